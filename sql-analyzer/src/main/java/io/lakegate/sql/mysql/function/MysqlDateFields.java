package io.lakegate.sql.mysql.function;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.mysql.value.MysqlUnit;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Trait;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** MySQL's functions that take a date or a time apart. */
final class MysqlDateFields {
  private MysqlDateFields() {}

  static void addTo(MysqlFunctions table) {
    Map.of(
            "year",
            "_year($1)",
            "quarter",
            "_quarter($1)",
            "month",
            "_month($1)",
            "day",
            "_day($1)",
            "dayofyear",
            "_doy(_real_year($1))",
            "dayofweek",
            "_isodow(_counted($1)) % 7 + 1",
            "weekday",
            "_isodow(_counted($1)) - 1",
            "weekofyear",
            "_week(_real_year($1))",
            "to_days",
            "_counted($1) - date '1970-01-01' + 719528")
        .forEach((name, meaning) -> table.scalar(name + "(date) int8").means(meaning));
    table.alias("day", "dayofmonth");
    table
        .scalar("to_seconds(timestamp) int8")
        .means("_micros(_trunc_second(_counted($1))) / 1000000 + 62167219200");
    table.scalar("monthname(date) text").means(names("_month", 1, Month.values()));
    table.scalar("dayname(date) text").means(names("_mysql_weekday", 0, DayOfWeek.values()));
    Map.of(
            "hour",
            "/ 3600000000",
            "minute",
            "/ 60000000 % 60",
            "second",
            "/ 1000000 % 60",
            "microsecond",
            "% 1000000")
        .forEach(
            (name, part) ->
                table
                    .scalar(name + "(any) int8")
                    .means(
                        call ->
                            call.sql(
                                hasDate(call.argument(0)) && !name.equals("microsecond")
                                    ? "_" + name + "(_as_timestamp($1))"
                                    : "abs(_as_micros($1)) " + part,
                                call.arguments())));
    table.scalar("time_to_sec(any) int8").means("_as_micros($1) / 1000000");
    table.scalar("date(date) date").means("$1");
    table
        .scalar("time(any) any")
        .means(
            call ->
                call.sql(
                    hasDate(call.argument(0)) ? "_as_timestamp($1)::time" : "_as_interval($1)",
                    call.arguments()));
    table
        .scalar("last_day(date) date")
        .means("_add_days(_add_months(_trunc_month(_real_year($1)::timestamp), 1), -1)::date");
    table.scalar("extract(text, any) int8").means(MysqlDateFields::extract);
    weeks(table);
  }

  static boolean hasDate(Expr value) {
    TypeKind kind = value.type().kind();
    return kind == TypeKind.DATE || kind == TypeKind.TIMESTAMP || kind == TypeKind.TIMESTAMPTZ;
  }

  static String english(Enum<?> constant) {
    return constant.name().charAt(0) + constant.name().substring(1).toLowerCase(Locale.ROOT);
  }

  private static String names(String field, int first, Enum<?>[] constants) {
    return IntStream.range(0, constants.length)
        .mapToObj(
            i ->
                "when " + field + "($1) = " + (i + first) + " then '" + english(constants[i]) + "'")
        .collect(joining(" ", "case ", " end"));
  }

  /** A unit of several fields gives their digits side by side. */
  private static Expr extract(Invocation call) {
    String digits = "";
    for (MysqlUnit field : MysqlUnit.named(call.text(0))) {
      boolean ofDate = field.compareTo(MysqlUnit.DAY) <= 0;
      String part = MysqlFunctions.PREFIX + field.word() + (ofDate ? "(_as_date($1))" : "($1)");
      digits =
          digits.isEmpty()
              ? part
              : "("
                  + digits
                  + ") * "
                  + (field == MysqlUnit.MICROSECOND ? 1_000_000 : 100)
                  + " + "
                  + part;
    }
    return call.sql(
        hasDate(call.argument(1))
                || MysqlUnit.named(call.text(0)).get(0).compareTo(MysqlUnit.DAY) <= 0
            ? digits
            : "(" + digits + ") * case when _as_micros($1) < 0 then -1 else 1 end",
        call.argument(1));
  }

  /**
   * A week belongs to the year of one of its days: the first or the fourth, by the mode. An odd
   * mode starts weeks on Monday, and in modes 0, 1, 4 and 5 a date keeps its own year, in week 0 if
   * need be.
   */
  private static void weeks(MysqlFunctions table) {
    table.scalar("week(date) int8").means("_mysql_week($1, 0)");
    table
        .scalar("week(date, int8) int8")
        .with(Trait.NULL_AWARE)
        .means(
            call ->
                byMode(
                    call,
                    (date, mode) ->
                        call.sql(
                            (mode & 2) == 0
                                ? "(" + toDecidingDay(mode) + " + _doy($1) + 6) / 7"
                                : "(_doy($1 + " + toDecidingDay(mode) + ") + 6) / 7",
                            date)));
    table.scalar("yearweek(date) int8").means("_mysql_yearweek($1, 0)");
    table
        .scalar("yearweek(date, int8) int8")
        .with(Trait.NULL_AWARE)
        .means(
            call ->
                byMode(
                    call,
                    (date, mode) ->
                        call.sql(
                            "_year($1) * 100 + (_doy($1) + 6) / 7",
                            call.sql("$1 + " + toDecidingDay(mode), date))));
  }

  /** A null mode is 0. */
  private static Expr byMode(Invocation call, BiFunction<Expr, Integer, Expr> week) {
    Expr date = call.call("_real_year", call.argument(0));
    if (call.argument(1) instanceof Expr.Literal literal) {
      return week.apply(date, literal.value() instanceof Long mode ? mode.intValue() & 7 : 0);
    }
    return new Expr.Case(
        IntStream.range(1, 8)
            .mapToObj(mode -> call.sql("$1 & 7 = " + mode, call.argument(1)))
            .toList(),
        IntStream.range(1, 8).mapToObj(mode -> week.apply(date, mode)).toList(),
        week.apply(date, 0));
  }

  private static String toDecidingDay(int mode) {
    return "("
        + (Set.of(1, 3, 4, 6).contains(mode) ? 3 : 0)
        + (mode % 2 == 1 ? " + 1 - _isodow($1))" : " - _isodow($1) % 7)");
  }
}
