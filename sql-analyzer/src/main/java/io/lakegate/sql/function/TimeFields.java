package io.lakegate.sql.function;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Numerics;
import io.lakegate.sql.value.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** {@code extract}, {@code date_part} and {@code date_trunc}, one expression for each field. */
final class TimeFields {
  private static final String SECONDS = " * 0.000001";
  private static final Map<String, String> OF_DATE =
      Map.ofEntries(
          Map.entry("year", "_civil_year(_year($1))"),
          Map.entry("quarter", "_quarter($1)"),
          Map.entry("month", "_month($1)"),
          Map.entry("week", "_week($1)"),
          Map.entry("day", "_day($1)"),
          Map.entry("doy", "_doy($1)"),
          Map.entry("dow", "_isodow($1) % 7"),
          Map.entry("isodow", "_isodow($1)"),
          Map.entry("isoyear", "_civil_year(_isoyear($1))"),
          Map.entry("decade", "(_year($1) + 10000) / 10 - 1000"),
          Map.entry("century", "_civil_year((_year($1) + 10099) / 100 - 100)"),
          Map.entry("millennium", "_civil_year((_year($1) + 10999) / 1000 - 10)"),
          Map.entry("julian", "$1::date - date '2000-01-01' + 2451545"));
  private static final Map<String, String> OF_MICROS =
      Map.of(
          "hour",
          "$1 / 3600000000",
          "minute",
          "$1 / 60000000 % 60",
          "second",
          "$1 % 60000000" + SECONDS,
          "millisecond",
          "$1 % 60000000 * 0.001",
          "microsecond",
          "$1 % 60000000");
  private static final Map<String, String> OF_INTERVAL =
      Map.of(
          "day",
          "_days($1)",
          "month",
          "_months($1) % 12",
          "quarter",
          "_months($1) % 12 / 3 + 1",
          "year",
          "_months($1) / 12",
          "decade",
          "_months($1) / 120",
          "century",
          "_months($1) / 1200",
          "millennium",
          "_months($1) / 12000",
          "epoch",
          "((_months($1)::int8 / 12 * 1461 + _months($1) % 12 * 120 + _days($1) * 4) * 21600000000 + _micros($1))"
              + SECONDS);
  private static final Map<String, String> TRUNCATED =
      Map.of(
          "microsecond",
          "$1",
          "millisecond",
          "_add_micros(_trunc_second($1), _micros($1::time) % 1000000 / 1000 * 1000)",
          "decade",
          "_add_months(_trunc_year($1), (_year($1) + 10000) % 10 * -12)",
          "century",
          "_add_months(_trunc_year($1), (_year($1) + 9999) % 100 * -12)",
          "millennium",
          "_add_months(_trunc_year($1), (_year($1) + 9999) % 1000 * -12)");
  private static final Map<String, Long> MICROS =
      Map.of(
          "microsecond",
          1L,
          "millisecond",
          1000L,
          "second",
          1_000_000L,
          "minute",
          60_000_000L,
          "hour",
          3_600_000_000L);

  private static final List<String> UNITS =
      Stream.of(
              OF_DATE.keySet(),
              OF_MICROS.keySet(),
              Set.of("epoch", "timezone", "timezone_hour", "timezone_minute"))
          .flatMap(Set::stream)
          .sorted()
          .toList();

  private TimeFields() {}

  static void addTo(FunctionTable table) {
    for (String type : List.of("timestamptz", "timestamp", "date", "time", "interval")) {
      table
          .scalar("extract(text, " + type + ") numeric")
          .means(
              call ->
                  byUnit(
                      call,
                      unit -> {
                        Expr field = extract(call, unit, call.argument(1));
                        return call.cast(field, Numerics.holding(field.type()));
                      }));
      table
          .scalar("date_part(text, " + type + ") float8")
          .means(
              call -> {
                Expr value =
                    type.equals("date")
                        ? call.cast(call.argument(1), DataType.TIMESTAMP)
                        : call.argument(1);
                return byUnit(call, unit -> call.cast(extract(call, unit, value), DataType.DOUBLE));
              });
    }
    table
        .scalar("date_trunc(text, timestamptz) timestamptz")
        .means(
            call ->
                byUnit(
                    call,
                    unit ->
                        truncateInstant(
                            call,
                            unit,
                            call.context().timeZone().getRules().isFixedOffset(),
                            instant -> call.cast(instant, DataType.TIMESTAMP),
                            local -> call.cast(local, DataType.TIMESTAMPTZ))));
    table
        .scalar("date_trunc(text, timestamptz, text) timestamptz")
        .means(
            call ->
                byUnit(
                    call,
                    unit ->
                        truncateInstant(
                            call,
                            unit,
                            false,
                            instant -> call.call("timezone", call.argument(2), instant),
                            local -> call.call("timezone", call.argument(2), local))));
    table
        .scalar("date_trunc(text, timestamp) timestamp")
        .means(call -> byUnit(call, unit -> truncate(call, unit, call.argument(1))));
    table
        .scalar("date_trunc(text, interval) interval")
        .means(call -> byUnit(call, unit -> truncateInterval(call, unit)));
    table.scalar("_unit(text) text").java(call -> Times.unit(call.text(0)));
  }

  /** A unit that is no constant picks among the expressions for all units. */
  private static Expr byUnit(Invocation call, Function<String, Expr> expression) {
    if (call.argument(0) instanceof Expr.Literal || call.argument(0) instanceof Expr.Parameter) {
      return expression.apply(Times.unit(call.text(0)));
    }
    List<Expr> operands =
        new ArrayList<>(List.of(call.call("_unit", call.argument(0)), call.argument(1)));
    StringBuilder choice = new StringBuilder("case when $1 is null or $2 is null then null");
    for (String unit : UNITS) {
      choice.append(" when $1 = '").append(unit).append("' then ");
      try {
        operands.add(expression.apply(unit));
        choice.append('$').append(operands.size());
      } catch (GatewayException e) {
        choice.append(
            "_fail('%s', '%s')".formatted(e.code().sqlState(), e.getMessage().replace("'", "''")));
      }
    }
    return call.sql(
        choice + " else _fail('22023', 'unit \"' || $1 || '\" not recognized') end", operands);
  }

  private static Expr truncate(Invocation call, String unit, Expr local) {
    return call.sql(
        TimePrimitives.TRUNCATIONS.contains(unit)
            ? "_trunc_" + unit + "($1)"
            : lookUp(TRUNCATED, unit, call),
        local);
  }

  private static Expr extract(Invocation call, String unit, Expr value) {
    TypeKind kind = value.type().kind();
    if (kind == TypeKind.TIMESTAMPTZ) {
      String offset = "(_micros($1::timestamp) - _micros(_utc($1)))";
      return switch (unit) {
        case "epoch" -> extract(call, unit, call.call("_utc", value));
        case "timezone" -> call.sql(offset + " / 1000000", value);
        case "timezone_hour", "timezone_minute" ->
            call.sql(
                lookUp(OF_MICROS, unit.substring("timezone_".length()), call),
                call.sql(offset, value));
        default -> extract(call, unit, call.cast(value, DataType.TIMESTAMP));
      };
    }
    if (unit.equals("epoch") && kind != TypeKind.INTERVAL) {
      return call.sql(
          kind == TypeKind.DATE
              ? "($1 - date '1970-01-01')::int8 * 86400"
              : "_micros($1)" + SECONDS,
          value);
    }
    if (kind == TypeKind.TIMESTAMP && unit.equals("julian")) {
      return call.sql(
          OF_DATE.get(unit) + " + _micros($1::time)::numeric / " + Times.MICROS_PER_DAY, value);
    }
    if (kind == TypeKind.TIMESTAMP && (unit.equals("hour") || unit.equals("minute"))) {
      return call.call("_" + unit, value);
    }
    if (kind == TypeKind.TIME || (kind != TypeKind.DATE && OF_MICROS.containsKey(unit))) {
      return call.sql(
          lookUp(OF_MICROS, unit, call),
          call.sql(kind == TypeKind.TIMESTAMP ? "_micros($1::time)" : "_micros($1)", value));
    }
    return call.sql(lookUp(kind == TypeKind.INTERVAL ? OF_INTERVAL : OF_DATE, unit, call), value);
  }

  /**
   * Up to the hour an instant keeps its offset, which tells the two halves of a repeated hour
   * apart.
   */
  private static Expr truncateInstant(
      Invocation call,
      String unit,
      boolean fixedOffset,
      UnaryOperator<Expr> toLocal,
      UnaryOperator<Expr> toInstant) {
    Expr local = toLocal.apply(call.argument(1));
    Expr truncated = truncate(call, unit, local);
    return MICROS.containsKey(unit) && !fixedOffset
        ? call.sql("_add_micros($1, _micros($2) - _micros($3))", call.argument(1), truncated, local)
        : toInstant.apply(truncated);
  }

  private static Expr truncateInterval(Invocation call, String unit) {
    Long micros = MICROS.get(unit);
    String expression =
        micros != null
            ? "_interval(_months($1), _days($1), _micros($1) / " + micros + " * " + micros + ")"
            : lookUp(
                Map.of(
                    "day",
                    "_interval(_months($1), _days($1), 0)",
                    "month",
                    "_interval(_months($1), 0, 0)",
                    "year",
                    "_interval(_months($1) / 12 * 12, 0, 0)",
                    "quarter",
                    "_interval(_months($1) / 3 * 3, 0, 0)",
                    "decade",
                    "_interval(_months($1) / 120 * 120, 0, 0)",
                    "century",
                    "_interval(_months($1) / 1200 * 1200, 0, 0)",
                    "millennium",
                    "_interval(_months($1) / 12000 * 12000, 0, 0)"),
                unit,
                call);
    return call.sql(expression, call.argument(1));
  }

  private static String lookUp(Map<String, String> expressions, String unit, Invocation call) {
    String expression = expressions.get(unit);
    if (expression != null) {
      return expression;
    }
    boolean known =
        OF_MICROS.containsKey(unit) || unit.startsWith("timezone") || OF_DATE.containsKey(unit);
    if (Set.of("dow", "isodow", "doy", "isoyear", "julian").contains(unit)
        && call.routine().name().equals("date_trunc")) {
      known = false;
    }
    String message =
        "unit \""
            + unit
            + "\" not "
            + (known ? "supported" : "recognized")
            + " for type "
            + call.argument(1).type();
    throw known ? Errors.unsupported(message) : Errors.invalidArgument(message);
  }
}
