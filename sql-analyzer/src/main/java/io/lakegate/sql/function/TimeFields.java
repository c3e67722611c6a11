package io.lakegate.sql.function;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Numerics;
import io.lakegate.sql.value.Times;
import java.util.List;
import java.util.Map;

/** {@code extract}, {@code date_part} and {@code date_trunc}, one expression for each field. */
final class TimeFields {
  private static final String SECONDS = " * 0.000001";
  private static final Map<String, String> OF_DATE =
      Map.ofEntries(
          Map.entry("year", "_year($1)"),
          Map.entry("quarter", "_quarter($1)"),
          Map.entry("month", "_month($1)"),
          Map.entry("week", "_week($1)"),
          Map.entry("day", "_day($1)"),
          Map.entry("doy", "_doy($1)"),
          Map.entry("dow", "_isodow($1) % 7"),
          Map.entry("isodow", "_isodow($1)"),
          Map.entry("isoyear", "_isoyear($1)"),
          Map.entry("decade", "_year($1) / 10"),
          Map.entry("century", "(_year($1) + 99) / 100"),
          Map.entry("millennium", "(_year($1) + 999) / 1000"));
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
          "_add_months(_trunc_year($1), _year($1) % 10 * -12)",
          "century",
          "_add_months(_trunc_year($1), (_year($1) - 1) % 100 * -12)",
          "millennium",
          "_add_months(_trunc_year($1), (_year($1) - 1) % 1000 * -12)");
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

  private TimeFields() {}

  static void addTo(FunctionTable table) {
    for (String type : List.of("timestamptz", "timestamp", "date", "time", "interval")) {
      table
          .scalar("extract(text, " + type + ") numeric")
          .means(
              call -> {
                Expr field = extract(call, Times.unit(call.text(0)), call.argument(1));
                return call.cast(field, Numerics.holding(field.type()));
              });
      table
          .scalar("date_part(text, " + type + ") float8")
          .means(
              call -> {
                Expr value =
                    type.equals("date")
                        ? call.cast(call.argument(1), DataType.TIMESTAMP)
                        : call.argument(1);
                return call.cast(extract(call, Times.unit(call.text(0)), value), DataType.DOUBLE);
              });
    }
    table.scalar("date_trunc(text, timestamptz) timestamptz").means(TimeFields::truncateInstant);
    table
        .scalar("date_trunc(text, timestamp) timestamp")
        .means(
            call -> {
              String unit = Times.unit(call.text(0));
              return call.sql(
                  TimePrimitives.TRUNCATIONS.contains(unit)
                      ? "_trunc_" + unit + "($1)"
                      : lookUp(TRUNCATED, unit, call),
                  call.argument(1));
            });
    table
        .scalar("date_trunc(text, timestamptz, text) timestamptz")
        .means("timezone($3, date_trunc($1, timezone($3, $2)))");
    table.scalar("date_trunc(text, interval) interval").means(TimeFields::truncateInterval);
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
  private static Expr truncateInstant(Invocation call) {
    boolean keepsOffset =
        MICROS.containsKey(Times.unit(call.text(0)))
            && !call.context().timeZone().getRules().isFixedOffset();
    return call.sql(
        keepsOffset
            ? "_add_micros($2, _micros(date_trunc($1, $2::timestamp)) - _micros($2::timestamp))"
            : "date_trunc($1, $2::timestamp)::timestamptz",
        call.arguments());
  }

  private static Expr truncateInterval(Invocation call) {
    String unit = Times.unit(call.text(0));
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
                    "_interval(_months($1) / 12 * 12, 0, 0)"),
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
        OF_DATE.containsKey(unit)
            || OF_MICROS.containsKey(unit)
            || unit.startsWith("timezone")
            || unit.equals("julian");
    String message =
        "unit \""
            + call.text(0)
            + "\" not "
            + (known ? "supported" : "recognized")
            + " for type "
            + call.argument(1).type();
    throw known ? Errors.unsupported(message) : Errors.invalidArgument(message);
  }
}
