package io.lakegate.sql.function;

import static io.lakegate.sql.tree.Trait.MONOTONE;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.type.Interval;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.value.TimeZones;
import io.lakegate.sql.value.Times;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * The few operations on times that each engine is asked for. All other date and time functions are
 * built from these, so no engine's session zone, week numbering or interval type comes into play.
 * Trino has no interval of months, days and microseconds, and carries one as an array of the three.
 */
final class TimePrimitives {
  static final List<String> TRUNCATIONS =
      List.of("second", "minute", "hour", "day", "week", "month", "quarter", "year");

  private static final String TRINO_FRACTION = "CAST(substr(CAST($1 AS VARCHAR), -6) AS BIGINT)";
  private static final String TRINO_MICROS =
      "(date_diff('second', TIMESTAMP '1970-01-01 00:00:00', date_trunc('second', $1)) * 1000000 + "
          + TRINO_FRACTION
          + ")";

  private TimePrimitives() {}

  static void addTo(FunctionTable table) {
    counting(table);
    zones(table);
    fields(table);
    intervals(table);
    for (String unit : TRUNCATIONS) {
      table
          .scalar("_trunc_" + unit + "(timestamp) timestamp")
          .with(MONOTONE)
          .all("date_trunc('" + unit + "', $1)")
          .java(call -> Times.truncate(unit, call.timestamp(0)));
    }
  }

  private static String trinoTimestamp(String micros) {
    return "CAST(from_unixtime_nanos(CAST("
        + micros
        + " AS DECIMAL(19, 0)) * 1000) AT TIME ZONE 'UTC' AS TIMESTAMP(6))";
  }

  private static void counting(FunctionTable table) {
    // Trino's own cast is a second early for a time with a fraction before 1970.
    table
        .scalar("_time_of(timestamp) time")
        .trino("CAST(substr(CAST(CAST($1 AS TIMESTAMP(6)) AS VARCHAR), -15) AS TIME(6))");
    table
        .scalar("_micros(timestamp) int8")
        .with(MONOTONE)
        .duckdb("epoch_us($1)")
        .trino(TRINO_MICROS)
        .snowflake("DATE_PART(epoch_microsecond, $1)")
        .java(call -> Times.epochMicros(call.timestamp(0)));
    table
        .scalar("_micros(time) int8")
        .duckdb("epoch_us($1)")
        .trino(
            "((hour($1) * 3600 + minute($1) * 60 + second($1)) * 1000000 + " + TRINO_FRACTION + ")")
        .java(call -> ((LocalTime) call.get(0)).toNanoOfDay() / 1000);
    table
        .scalar("_timestamp(int8) timestamp")
        .with(MONOTONE)
        .duckdb("make_timestamp($1)")
        .trino(trinoTimestamp("$1"))
        .snowflake("TO_TIMESTAMP_NTZ($1, 6)")
        .java(call -> Times.timestamp(call.integer(0)));
    table
        .scalar("_add_months(timestamp, int4) timestamp")
        .duckdb("($1 + to_months($2))")
        .trino("date_add('month', $2, $1)")
        .snowflake("DATEADD(month, $2, $1)")
        .java(call -> call.timestamp(0).plusMonths(call.integer(1)));
    table
        .scalar("_add_days(timestamp, int4) timestamp")
        .with(MONOTONE)
        .duckdb("($1 + to_days($2))")
        .trino("date_add('day', $2, $1)")
        .snowflake("DATEADD(day, $2, $1)")
        .java(call -> call.timestamp(0).plusDays(call.integer(1)));
    table
        .scalar("_add_micros(timestamp, int8) timestamp")
        .with(MONOTONE)
        .duckdb("($1 + to_microseconds($2))")
        .on(
            EngineDialect.TRINO,
            (operands, type) ->
                new Template(
                    isWholeMillis(operands.get(1))
                        ? "date_add('millisecond', $2 / 1000, $1)"
                        : trinoTimestamp(TRINO_MICROS + " + $2"),
                    operands))
        .snowflake("DATEADD(microsecond, $2, $1)")
        .java(call -> call.timestamp(0).plus(call.integer(1), ChronoUnit.MICROS));
    table
        .scalar("+(date, int4) date")
        .with(MONOTONE)
        .duckdb("($1 + $2)")
        .trino("date_add('day', $2, $1)")
        .snowflake("DATEADD(day, $2, $1)")
        .java(call -> ((LocalDate) call.get(0)).plusDays(call.integer(1)));
    table
        .scalar("-(date, date) int4")
        .all("($1 - $2)")
        .trino("date_diff('day', $2, $1)")
        .java(call -> ChronoUnit.DAYS.between((LocalDate) call.get(1), (LocalDate) call.get(0)));
  }

  private static boolean isWholeMillis(Expr micros) {
    return micros instanceof Expr.Literal literal
        && literal.value() instanceof Long value
        && value % 1000 == 0;
  }

  private static void zones(FunctionTable table) {
    table
        .scalar("_utc(timestamptz) timestamp")
        .with(MONOTONE)
        .duckdb("make_timestamp(epoch_us($1))")
        .trino("CAST($1 AT TIME ZONE 'UTC' AS TIMESTAMP(6))")
        .snowflake("CAST(CONVERT_TIMEZONE('UTC', $1) AS TIMESTAMP_NTZ(6))")
        .java(call -> LocalDateTime.ofInstant((Instant) call.get(0), ZoneOffset.UTC));
    table
        .scalar("_from_utc(timestamp) timestamptz")
        .with(MONOTONE)
        .duckdb("make_timestamptz(epoch_us($1))")
        .trino("with_timezone($1, 'UTC')")
        .snowflake("TO_TIMESTAMP_LTZ(DATE_PART(epoch_microsecond, $1), 6)")
        .java(call -> call.timestamp(0).toInstant(ZoneOffset.UTC));
    // These two are monotone except around a change of offset, which pruning allows for.
    table
        .scalar("_in_region(timestamptz, text) timestamp")
        .with(MONOTONE)
        .duckdb("timezone($2, $1)")
        .trino("CAST(at_timezone($1, $2) AS TIMESTAMP(6))")
        .snowflake("CAST(CONVERT_TIMEZONE($2, $1) AS TIMESTAMP_NTZ(6))")
        .java(call -> LocalDateTime.ofInstant((Instant) call.get(0), ZoneId.of(call.text(1))));
    table
        .scalar("_from_region(timestamp, text) timestamptz")
        .with(MONOTONE)
        .duckdb("timezone($2, $1)")
        .trino(trinoFromRegion())
        .java(call -> TimeZones.toInstant(call.timestamp(0), ZoneId.of(call.text(1))));
  }

  /**
   * Takes the next day's offset if that gives back the same local time, else the previous day's.
   */
  private static String trinoFromRegion() {
    IntFunction<String> withOffsetOf =
        day -> {
          String near = "at_timezone(with_timezone(date_add('day', " + day + ", $1), 'UTC'), $2)";
          return "date_add('minute', -60 * timezone_hour("
              + near
              + ") - timezone_minute("
              + near
              + "), with_timezone($1, 'UTC'))";
        };
    return "IF(CAST(at_timezone("
        + withOffsetOf.apply(1)
        + ", $2) AS TIMESTAMP(6)) = $1, "
        + withOffsetOf.apply(1)
        + ", "
        + withOffsetOf.apply(-1)
        + ")";
  }

  private static void fields(FunctionTable table) {
    // Engines count 1 BC as the year 0, and PostgreSQL as -1.
    table
        .scalar("_civil_year(int4) int4")
        .with(MONOTONE)
        .all("($1 - CAST($1 < 1 AS INTEGER))")
        .java(call -> call.integer(0) - (call.integer(0) < 1 ? 1 : 0));
    for (String type : List.of("timestamp", "date")) {
      String unary = "(" + type + ") int4";
      table
          .scalar("_year" + unary)
          .with(MONOTONE)
          .all("year($1)")
          .java(call -> (long) date(call).getYear());
      table
          .scalar("_month" + unary)
          .all("month($1)")
          .java(call -> (long) date(call).getMonthValue());
      table.scalar("_day" + unary).all("day($1)").java(call -> (long) date(call).getDayOfMonth());
      table
          .scalar("_quarter" + unary)
          .all("quarter($1)")
          .java(call -> date(call).getLong(IsoFields.QUARTER_OF_YEAR));
      table
          .scalar("_doy" + unary)
          .all("dayofyear($1)")
          .trino("day_of_year($1)")
          .java(call -> (long) date(call).getDayOfYear());
      table
          .scalar("_isodow" + unary)
          .duckdb("isodow($1)")
          .trino("day_of_week($1)")
          .snowflake("DAYOFWEEKISO($1)")
          .java(call -> (long) date(call).getDayOfWeek().getValue());
      table
          .scalar("_week" + unary)
          .both("week($1)")
          .snowflake("WEEKISO($1)")
          .java(call -> date(call).getLong(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
      table
          .scalar("_isoyear" + unary)
          .duckdb("isoyear($1)")
          .trino("year_of_week($1)")
          .snowflake("YEAROFWEEKISO($1)")
          .java(call -> date(call).getLong(IsoFields.WEEK_BASED_YEAR));
    }
    Map.of(
            "hour",
            ChronoField.HOUR_OF_DAY,
            "minute",
            ChronoField.MINUTE_OF_HOUR,
            "second",
            ChronoField.SECOND_OF_MINUTE)
        .forEach(
            (name, field) ->
                table
                    .scalar("_" + name + "(timestamp) int4")
                    .all(name + "($1)")
                    .java(call -> call.timestamp(0).getLong(field)));
  }

  private static LocalDate date(Arguments call) {
    return call.get(0) instanceof LocalDate date ? date : call.timestamp(0).toLocalDate();
  }

  private static void intervals(FunctionTable table) {
    String micros = "((hour($1) * 60 + minute($1)) * 60000000 + microsecond($1))";
    table
        .scalar("_interval_parts(interval) text")
        .duckdb("(12 * year($1) + month($1) || ' ' || day($1) || ' ' || " + micros + ")");
    // Arrow counts nanoseconds in 64 bits.
    table
        .scalar("_is_long(interval) bool")
        .duckdb("(abs(hour($1)) >= 2562047)")
        .trino("(abs($1[3] / 3600000000) >= 2562047)");
    table
        .scalar("_interval(int4, int4, int8) interval")
        .duckdb("(to_months($1) + to_days($2) + to_microseconds($3))")
        .trino("IF($1 IS NOT NULL AND $2 IS NOT NULL AND $3 IS NOT NULL, ARRAY[$1, $2, $3])")
        .java(call -> new Interval((int) call.integer(0), (int) call.integer(1), call.integer(2)));
    table
        .scalar("_months(interval) int4")
        .duckdb("(12 * year($1) + month($1))")
        .trino("$1[1]")
        .java(call -> (long) call.interval(0).months());
    table
        .scalar("_days(interval) int4")
        .duckdb("day($1)")
        .trino("$1[2]")
        .java(call -> (long) call.interval(0).days());
    table
        .scalar("_micros(interval) int8")
        .duckdb(micros)
        .trino("$1[3]")
        .java(call -> call.interval(0).micros());
  }
}
