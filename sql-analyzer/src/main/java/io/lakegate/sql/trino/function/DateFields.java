package io.lakegate.sql.trino.function;

import io.lakegate.api.type.TrinoTypes;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.trino.type.TimeArithmetic;
import java.util.List;
import java.util.Map;

/** The fields of dates, times and intervals. */
final class DateFields {
  private static final String OFFSET_MINUTES = "((_micros($2) - _micros(_utc($1))) / 60000000)";

  private DateFields() {}

  static void addTo(TrinoFunctions table) {
    for (String type : Points.DATED) {
      Map.of(
              "year", "_year($1)",
              "quarter", "_quarter($1)",
              "month", "_month($1)",
              "week", "_week($1)",
              "day", "_day($1)",
              "day_of_week", "_isodow($1)",
              "day_of_year", "_doy($1)",
              "year_of_week", "_isoyear($1)")
          .forEach((name, field) -> local(table.scalar(name + "(" + type + ") bigint"), field));
      local(
          table.scalar("last_day_of_month(" + type + ") date"),
          "_add_months(_trunc_month($1::timestamp), 1)::date + -1");
    }
    for (String type : List.of("time", "timestamp", "zoned")) {
      Map.of(
              "hour", "_hour($1)",
              "minute", "_minute($1)",
              "second", "_second($1)",
              "millisecond", "(_micros($1) % 1000000 + 1000000) % 1000000 / 1000")
          .forEach((name, field) -> local(table.scalar(name + "(" + type + ") bigint"), field));
    }
    Map.of(
            "year(months)", "$1 / 12",
            "month(months)", "$1 % 12",
            "day(millis)", "$1 / 86400000000",
            "hour(millis)", "$1 / 3600000000 % 24",
            "minute(millis)", "$1 / 60000000 % 60",
            "second(millis)", "$1 / 1000000 % 60",
            "millisecond(millis)", "$1 / 1000 % 1000",
            "to_milliseconds(millis)", "$1 / 1000")
        .forEach(
            (head, field) ->
                table
                    .scalar(head + " bigint")
                    .means(
                        call ->
                            call.sql(
                                field,
                                new TimeArithmetic(call.binding()).amount(call.argument(0)))));
    Map.of(
            "day_of_month", "day",
            "dow", "day_of_week",
            "doy", "day_of_year",
            "yow", "year_of_week",
            "week_of_year", "week")
        .forEach(table::alias);
    zones(table);
  }

  private static void local(Entry entry, String expression) {
    entry.means(call -> call.sql(expression, Points.local(call, call.argument(0))));
  }

  private static void zones(TrinoFunctions table) {
    Map.of("timezone_hour", " / 60", "timezone_minute", " % 60")
        .forEach(
            (name, part) ->
                table
                    .scalar(name + "(zoned) bigint")
                    .means(
                        call ->
                            call.sql(
                                OFFSET_MINUTES + part,
                                call.argument(0),
                                Points.local(call, call.argument(0)))));
    table
        .scalar("timezone(zoned) varchar")
        .means(
            call ->
                call.sql(
                    "case when $1 is not null then $2 end",
                    call.argument(0),
                    Expr.Literal.of(TrinoTypes.requireZone(call.typeOf(0)).getId())));
  }
}
