package io.lakegate.sql.function;

import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.value.TimeZones;
import io.lakegate.sql.value.Times;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Arithmetic on dates, times and intervals, and conversion between zones. */
public final class TimeOperators {
  private static final String DAY = String.valueOf(Times.MICROS_PER_DAY);

  private TimeOperators() {}

  static void addTo(FunctionTable table) {
    zones(table);
    points(table);
    intervals(table);
  }

  private static void zones(FunctionTable table) {
    String from = "timestamptz '" + TimeZones.MOSCOW_AHEAD_FROM + "'";
    String until = "timestamptz '" + TimeZones.MOSCOW_AHEAD_UNTIL + "'";
    String moscow = "case when %s >= %s and %1$s < %s then 14400000000 else 10800000000 end";
    table
        .scalar("timezone(text, timestamptz) timestamp")
        .means(
            call ->
                inZone(
                    call,
                    TimeOperators::local,
                    "_add_micros(_utc($1), " + moscow.formatted("$1", from, until) + ")"))
        .java(call -> TimeZones.toLocal((Instant) call.get(1), call.text(0)));
    table
        .scalar("timezone(text, timestamp) timestamptz")
        .means(
            call ->
                inZone(
                    call,
                    TimeOperators::instant,
                    "_from_utc(_add_micros($1, - "
                        + moscow.formatted(
                            "$1",
                            "_utc(" + from + ") + interval '4 hours'",
                            "_utc(" + until + ") + interval '3 hours'")
                        + "))"))
        .java(call -> TimeZones.toInstant(call.timestamp(1), call.text(0)));
    table
        .scalar("_zone_offset(interval) int8")
        .means(
            "case when _months($1) <> 0 or _days($1) <> 0 then _fail('22023', 'interval time zone must not include months or days') else _micros($1) / 1000000 * 1000000 end");
    table
        .scalar("timezone(interval, timestamptz) timestamp")
        .means("_add_micros(_utc($2), _zone_offset($1))");
    table
        .scalar("timezone(interval, timestamp) timestamptz")
        .means("_from_utc(_add_micros($2, -_zone_offset($1)))");
    table
        .scalar("_in_session_zone(timestamptz) timestamp")
        .means(call -> local(call, call.argument(0), call.context().timeZone()));
    table
        .scalar("_from_session_zone(timestamp) timestamptz")
        .means(call -> instant(call, call.argument(0), call.context().timeZone()));
  }

  private interface Shift {
    Expr of(Invocation call, Expr point, ZoneId zone);
  }

  private static Expr inZone(Invocation call, Shift shift, String inMoscow) {
    if (!(call.argument(0) instanceof Expr.Literal)) {
      return call.plain();
    }
    return call.text(0).equalsIgnoreCase(TimeZones.MOSCOW)
        ? call.sql(inMoscow, call.argument(1))
        : shift.of(call, call.argument(1), TimeZones.named(call.text(0)));
  }

  public static Expr local(Invocation call, Expr instant, ZoneId zone) {
    if (zone.normalized() instanceof ZoneOffset offset) {
      return shift(
          call,
          "_add_micros",
          utc(call, instant),
          Expr.Literal.of(offset.getTotalSeconds() * Times.MICROS_PER_SECOND));
    }
    return call.call("_in_region", instant, Expr.Literal.of(zone.getId()));
  }

  public static Expr instant(Invocation call, Expr local, ZoneId zone) {
    if (zone.normalized() instanceof ZoneOffset offset) {
      return call.call(
          "_from_utc",
          shift(
              call,
              "_add_micros",
              local,
              Expr.Literal.of(-offset.getTotalSeconds() * Times.MICROS_PER_SECOND)));
    }
    return call.call("_from_region", local, Expr.Literal.of(zone.getId()));
  }

  private static Expr utc(Invocation call, Expr instant) {
    return instant instanceof Expr.Call inner && inner.is("_from_utc")
        ? inner.children().get(0)
        : call.call("_utc", instant);
  }

  private static boolean isZero(Expr amount) {
    return amount instanceof Expr.Literal literal && Objects.equals(literal.value(), 0L);
  }

  private static Expr shift(Invocation call, String function, Expr point, Expr amount) {
    return isZero(amount) ? point : call.call(function, point, amount);
  }

  /** An interval's months, days and microseconds. If the interval is null, at least one is. */
  private static List<Expr> parts(Invocation call, Expr interval) {
    if (interval instanceof Expr.Call built && built.is("_interval")) {
      return built.children();
    }
    return Stream.of("_months", "_days", "_micros").map(part -> call.call(part, interval)).toList();
  }

  private static void points(FunctionTable table) {
    table.scalar("+(int4, date) date").means("$2 + $1");
    table.scalar("-(date, int4) date").means("$1 + -$2");
    table.scalar("+(date, time) timestamp").means("_add_micros($1::timestamp, _micros($2))");
    table.scalar("+(time, date) timestamp").means("$2 + $1");
    table
        .scalar("+(timestamp, interval) timestamp")
        .means(call -> plus(call, "_add_months", "_add_days"));
    table
        .scalar("+(timestamptz, interval) timestamptz")
        .means(call -> plus(call, "_add_local_months", "_add_local_days"));
    table.scalar("+(date, interval) timestamp").means("$1::timestamp + $2");
    table
        .scalar("+(time, interval) time")
        .means("_timestamp(_micros($1) + _micros($2) % " + DAY + " + " + DAY + ")::time");
    table
        .scalar("_add_micros(timestamptz, int8) timestamptz")
        .means(
            call ->
                call.call(
                    "_from_utc",
                    call.call("_add_micros", utc(call, call.argument(0)), call.argument(1))));
    for (String unit : List.of("months", "days")) {
      table
          .scalar("_add_local_" + unit + "(timestamptz, int4) timestamptz")
          .means(
              "case when $2 = 0 then $1 else _add_"
                  + unit
                  + "($1::timestamp, $2)::timestamptz end");
    }
    for (String type : List.of("timestamptz", "timestamp", "date", "time")) {
      String result = type.equals("date") ? "timestamp" : type;
      table.scalar("+(interval, " + type + ") " + result).means("$2 + $1");
      table.scalar("-(" + type + ", interval) " + result).means("$1 + -$2");
    }
    table.scalar("-(timestamptz, timestamptz) interval").means("_utc($1) - _utc($2)");
    table.scalar("-(timestamp, timestamp) interval").means("_in_days(_micros($1) - _micros($2))");
    table
        .scalar("_in_days(int8) interval")
        .means("_interval(0, ($1 / " + DAY + ")::int, $1 % " + DAY + ")");
    table.scalar("-(time, time) interval").means("_interval(0, 0, _micros($1) - _micros($2))");
  }

  private static Expr plus(Invocation call, String addMonths, String addDays) {
    List<Expr> parts = parts(call, call.argument(1));
    Expr point = shift(call, addMonths, call.argument(0), parts.get(0));
    return shift(call, "_add_micros", shift(call, addDays, point, parts.get(1)), parts.get(2));
  }

  private static void intervals(FunctionTable table) {
    table
        .scalar("+(interval, interval) interval")
        .means(
            call -> {
              List<Expr> left = parts(call, call.argument(0));
              List<Expr> right = parts(call, call.argument(1));
              return call.call(
                  "_interval",
                  IntStream.range(0, 3)
                      .mapToObj(i -> call.call("+", left.get(i), right.get(i)))
                      .toList());
            });
    table.scalar("-(interval, interval) interval").means("$1 + -$2");
    table
        .scalar("-(interval) interval")
        .means(
            call ->
                call.call(
                    "_interval",
                    parts(call, call.argument(0)).stream()
                        .map(part -> call.call("-", part))
                        .toList()));
    table.scalar("*(interval, float8) interval").means(TimeOperators::times);
    table.scalar("*(float8, interval) interval").means("$2 * $1");
    table
        .scalar("/(interval, float8) interval")
        .means("_spread(_months($1) / $2, _days($1) / $2, _micros($1) / $2)");
    // Fractions of a month go on as days, and fractions of a day as time.
    table
        .scalar("_spread(float8, float8, float8) interval")
        .means(
            "_spread_days(trunc($1)::int, $2, round(($1 - trunc($1)) * 30 * 1000000) / 1000000, $3)");
    table
        .scalar("_spread_days(int4, float8, float8, float8) interval")
        .means(
            "_spread_time($1, (trunc($2) + trunc($3))::int, round(($2 - trunc($2) + $3 - trunc($3)) * 86400 * 1000000)::int8, $4)");
    table
        .scalar("_spread_time(int4, int4, int8, float8) interval")
        .means("_interval($1, ($2 + $3 / " + DAY + ")::int, ($4 + $3 % " + DAY + ")::int8)");
    // Intervals compare as if every month had 30 days.
    table
        .scalar("_span(interval) int8")
        .means(
            call ->
                call.sql("($1::int8 * 30 + $2) * " + DAY + " + $3", parts(call, call.argument(0))));
    table
        .scalar("_span_as_days(interval) interval")
        .means("_in_days(_days($1) * " + DAY + " + _micros($1))");
    table
        .scalar("justify_hours(interval) interval")
        .means("_interval(_months($1), 0, 0) + _span_as_days($1)");
    table
        .scalar("justify_days(interval) interval")
        .means(
            "_interval((_months($1) * 30 + _days($1)) / 30, (_months($1) * 30 + _days($1)) % 30, _micros($1))");
    table.scalar("justify_interval(interval) interval").means("justify_days(_in_days(_span($1)))");
  }

  /** A whole factor, the usual case, leaves no fractions to pass on. */
  private static Expr times(Invocation call) {
    List<Expr> parts = parts(call, call.argument(0));
    if (call.argument(1) instanceof Expr.Cast cast
        && cast.operand().type().kind().isInteger()
        && !parts.stream().allMatch(TimeOperators::isZero)) {
      return call.call(
          "_interval",
          parts.stream()
              .map(
                  part ->
                      isZero(part)
                          ? part
                          : call.cast(call.call("*", part, cast.operand()), part.type()))
              .toList());
    }
    if (isZero(parts.get(0)) && isZero(parts.get(1))) {
      return call.sql("_interval(0, 0, ($1 * $2)::int8)", parts.get(2), call.argument(1));
    }
    return call.sql(
        "_spread(_months($1) * $2, _days($1) * $2, _micros($1) * $2)", call.arguments());
  }
}
