package io.lakegate.sql.function;

import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Infinities;
import io.lakegate.sql.value.TimeZones;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** The clock, and the functions that build, bin and format dates and times. */
final class TimeFunctions {
  private TimeFunctions() {}

  static void addTo(FunctionTable table) {
    clock(table);
    building(table);
    ages(table);
    for (String type : List.of("timestamptz", "timestamp", "date")) {
      table
          .scalar("isfinite(" + type + ") bool")
          .all("CASE WHEN $1 IS NOT NULL THEN true END")
          .duckdb("isfinite($1)")
          .java(call -> Infinities.sign(call.get(0)) == 0);
    }
    table.scalar("isfinite(interval) bool").means("case when $1 is not null then true end");
    table
        .scalar("date_bin(interval, timestamptz, timestamptz) timestamptz")
        .means("_from_utc(date_bin($1, _utc($2), _utc($3)))");
    table
        .scalar("date_bin(interval, timestamp, timestamp) timestamp")
        .means(
            """
        case when _months($1) <> 0 then _fail('0A000', 'timestamps cannot be binned into intervals containing months or years')
             when _span($1) <= 0 then _fail('22008', 'stride must be greater than zero')
             else _add_micros($2, -(((_micros($2) - _micros($3)) % _span($1) + _span($1)) % _span($1))) end""");
    table.scalar("to_char(timestamptz, text) text").means(DateFormat::toChar);
    table.scalar("to_char(timestamp, text) text").means(DateFormat::toChar);
    table.scalar("to_char(interval, text) text").means(DateFormat::toChar);
    table.scalar("to_char(time, text) text").means("to_char($1::interval, $2)");
    table
        .scalar("_zone_abbreviation(timestamptz) text")
        .java(call -> TimeZones.abbreviation((Instant) call.get(0), call.conversions().zone()));
    for (String type : List.of("float8", "float4", "int4", "int8", "numeric", "floating")) {
      table
          .scalar("to_char(" + type + ", text) text")
          .java(call -> NumberFormat.format(call.get(0), call.text(1)));
    }
    table
        .scalar("to_number(text, text) numeric")
        .java(
            call -> call.text(1).isEmpty() ? null : NumberScanner.scan(call.text(0), call.text(1)));
    table
        .scalar("to_date(text, text) date")
        .java(call -> DateScanner.scan(call.text(0), call.text(1)).local().toLocalDate());
    table
        .scalar("to_timestamp(text, text) timestamptz")
        .java(
            call ->
                DateScanner.scan(call.text(0), call.text(1)).instant(call.conversions().zone()));
  }

  private static void clock(FunctionTable table) {
    table
        .scalar("now() timestamptz")
        .means(
            call ->
                new Expr.Literal(
                    DataType.TIMESTAMPTZ, call.context().now().truncatedTo(ChronoUnit.MICROS)));
    table.alias("transaction_timestamp", "now");
    table.scalar("current_timestamp() timestamptz").means("now()");
    table.scalar("current_timestamp(int4) timestamptz").means("_round_time(now(), $1)");
    table.scalar("localtimestamp() timestamp").means("now()::timestamp");
    table.scalar("localtimestamp(int4) timestamp").means("current_timestamp($1)::timestamp");
    table.scalar("localtime() time").means("now()::time");
    table.scalar("localtime(int4) time").means("_round_time(localtime, $1)");
    table.scalar("current_date() date").means("now()::date");
    table.scalar("clock_timestamp() timestamptz").with(Trait.CLOCK).both("CAST(now() AS $T)");
    table.alias("statement_timestamp", "clock_timestamp");
    table
        .scalar("_round_time(timestamptz, int4) timestamptz")
        .means("_from_utc(_round_time(_utc($1), $2))");
    table
        .scalar("_round_time(time, int4) time")
        .means("_time_of_day(round(_micros($1)::numeric, $2 - 6)::int8)");
    table
        .scalar("_time_of_day(int8) time")
        .means(
            "case when $1 = 86400000000 then _fail('0A000', 'the time 24:00:00 is not supported') else _timestamp($1)::time end");
    table
        .scalar("_round_time(interval, int4) interval")
        .means("_interval(_months($1), _days($1), round(_micros($1)::numeric, $2 - 6)::int8)");
    // PostgreSQL counts from the year 2000, and rounds halves away from it.
    table
        .scalar("_round_time(timestamp, int4) timestamp")
        .means(
            "_timestamp(round((_micros($1) - 946684800000000)::numeric, $2 - 6)::int8 + 946684800000000)");
  }

  private static void building(FunctionTable table) {
    table
        .scalar("to_timestamp(float8) timestamptz")
        .means(
            """
            case when abs($1) = 'Infinity' then _fail('0A000', 'to_timestamp does not take an infinite value')
              when $1 < -210866803200 or $1 > 9223372036854 then _fail('22008', 'timestamp out of range')
              else _from_utc(_timestamp(trunc($1)::int8 * 1000000 + (($1 - trunc($1)) * 1000000)::int8)) end""");
    table
        .scalar("_day_of(int4, int4, int4) date")
        .means("_add_months(timestamp '2000-01-01', ($1 - 2000) * 12 + $2 - 1)::date + ($3 - 1)");
    table
        .scalar("make_date(int4, int4, int4) date")
        .means(
            """
            case when $1 is null or $2 is null or $3 is null then null
              when $1 = 0 or $1 < -4713 or $2 not between 1 and 12 or $3 not between 1 and 31
                or _day(_day_of($1 + ($1 < 0)::int, $2, $3)) <> $3 then _fail('22008', 'date field value out of range')
              else _day_of($1 + ($1 < 0)::int, $2, $3) end""");
    table
        .scalar("_micros_of_day(int4, int4, float8) int8")
        .means(
            """
            case when $1 is null or $2 is null or $3 is null then null
              when $1 < 0 or $2 not between 0 and 59 or $3 not between 0 and 60 or ($1::int8 * 60 + $2) * 60 + $3 > 86400
                then _fail('22008', 'time field value out of range')
              else ($1::int8 * 60 + $2) * 60000000 + ($3 * 1000000)::int8 end""");
    table
        .scalar("make_time(int4, int4, float8) time")
        .means("_time_of_day(_micros_of_day($1, $2, $3))");
    String fields = "(int4, int4, int4, int4, int4, float8";
    table
        .scalar("make_timestamp" + fields + ") timestamp")
        .means("_add_micros(make_date($1, $2, $3)::timestamp, _micros_of_day($4, $5, $6))");
    table
        .scalar("make_timestamptz" + fields + ") timestamptz")
        .means("make_timestamp($1, $2, $3, $4, $5, $6)::timestamptz");
    table
        .scalar("make_timestamptz" + fields + ", text) timestamptz")
        .means("timezone(_posix_zone($7), make_timestamp($1, $2, $3, $4, $5, $6))");
    table.scalar("_posix_zone(text) text").java(call -> posixZone(call.text(0)));
    table
        .scalar("make_interval(int4, int4, int4, int4, int4, int4, float8) interval")
        .optional("years", "months", "weeks", "days", "hours", "mins", "secs")
        .means(
            "_interval($1 * 12 + $2, $3 * 7 + $4, ($5::int8 * 60 + $6) * 60000000 + ($7 * 1000000)::int8)");
  }

  /** Here, unlike after {@code AT TIME ZONE}, a bare offset counts east. */
  private static String posixZone(String name) {
    if (name.matches("\\d.*")) {
      throw Errors.invalidArgument(
              "invalid input syntax for type numeric time zone: " + Errors.quoted(name))
          .withHint("Numeric time zones must have \"-\" or \"+\" as first character.");
    }
    return TimeZones.isoOffset(name)
        .map(east -> ZoneOffset.ofTotalSeconds(-east.getTotalSeconds()).getId())
        .orElse(name);
  }

  private static void ages(FunctionTable table) {
    table
        .scalar("age(timestamptz, timestamptz) interval")
        .means("age($1::timestamp, $2::timestamp)");
    table.scalar("age(timestamptz) interval").means("age(current_date, $1::timestamp)");
    table.scalar("age(timestamp) interval").means("age(current_date, $1)");
    table
        .scalar("age(timestamp, timestamp) interval")
        .means("case when $1 < $2 then -_age($2, $1) else _age($1, $2) end");
    // Subtracts field by field. Days are borrowed from the month of the earlier date.
    table
        .scalar("_age(timestamp, timestamp) interval")
        .means(
            """
        _borrow((_year($1) - _year($2)) * 12 + _month($1) - _month($2),
                _day($1) - _day($2) - ($1::time < $2::time)::int,
                (_micros($1::time) - _micros($2::time) + 86400000000) % 86400000000,
                _day(_add_days(_add_months(_trunc_month($2), 1), -1)))""");
    table
        .scalar("_borrow(int4, int4, int8, int4) interval")
        .means("_interval($1 - ($2 < 0)::int, $2 + ($2 < 0)::int * $4, $3)");
  }
}
