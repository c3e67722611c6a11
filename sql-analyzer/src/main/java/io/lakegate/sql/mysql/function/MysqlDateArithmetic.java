package io.lakegate.sql.mysql.function;

import static io.lakegate.sql.tree.Trait.MONOTONE;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.MysqlTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.mysql.value.MysqlTimes;
import io.lakegate.sql.mysql.value.MysqlUnit;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Times;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;

/** MySQL's functions that shift dates and times, and measure between them. */
public final class MysqlDateArithmetic {
  private static final String OF_TEXT = "of text";

  // More than 10,000 years.
  private static final long MOST_MONTHS = 130_000;
  private static final long MOST_DAYS = 4_000_000;
  private static final long MOST_MICROS = 350_000_000_000L * Times.MICROS_PER_SECOND;

  private MysqlDateArithmetic() {}

  static void addTo(MysqlFunctions table) {
    table.scalar("date_add(any, any, text) any").means(call -> shifted(call, false));
    table.scalar("date_sub(any, any, text) any").means(call -> shifted(call, true));
    table
        .scalar("interval of(any, text) interval")
        .means(
            call -> {
              List<MysqlUnit> fields = MysqlUnit.named(call.text(1));
              return call.sql(
                  fields.get(0).months() > 0 ? "_interval($1::int4, 0, 0)" : "_interval(0, 0, $1)",
                  amount(call, call.argument(0), call.text(1)));
            });
    table
        .block("_read_amount(text, text) int8")
        .java(call -> MysqlTimes.amount(call.text(0), MysqlUnit.named(call.text(1))));
    // Null beyond the years that MySQL has. For pruning it is the identity, which admits more rows.
    table
        .block("_in_calendar(timestamp) timestamp")
        .with(MONOTONE, Trait.PARTIAL)
        .all("CASE WHEN year($1) BETWEEN 0 AND 9999 THEN $1 END")
        .java(call -> call.get(0));
    table.scalar("datediff(date, date) int8").means("_counted($1) - _counted($2)");
    table
        .scalar("timestampdiff(text, timestamp, timestamp) int8")
        .means(
            call -> {
              List<MysqlUnit> fields = MysqlUnit.named(call.text(0));
              if (fields.size() != 1) {
                throw new GatewayException(
                    ErrorCode.SYNTAX_ERROR, "TIMESTAMPDIFF takes a unit of one field");
              }
              MysqlUnit unit = fields.get(0);
              return call.sql(
                  unit.months() > 0
                      ? "_whole_months($1, $2) / $3"
                      : "(_micros(_counted($2)) - _micros(_counted($1))) / $3",
                  call.argument(1),
                  call.argument(2),
                  Expr.Literal.of(unit.months() + unit.micros()));
            });
    table.block("_into_month(timestamp) int8").means("_micros($1) - _micros(_trunc_month($1))");
    table
        .block("_whole_months(timestamp, timestamp) int8")
        .means(
            """
        (_year($2) - _year($1)) * 12 + _month($2) - _month($1)
        + case when $2 > $1 and _into_month($2) < _into_month($1) then -1 when $2 < $1 and _into_month($2) > _into_month($1) then 1 else 0 end""");
    table
        .block("_period_months(int8) int8")
        .means(
            "($1 / 100 + case when $1 < 7000 then 2000 when $1 < 10000 then 1900 else 0 end) * 12 + $1 % 100 - 1");
    table.scalar("period_diff(int8, int8) int8").means("_period_months($1) - _period_months($2)");
    table
        .scalar("period_add(int8, int8) int8")
        .means("(_period_months($1) + $2) / 12 * 100 + (_period_months($1) + $2) % 12 + 1");
    durations(table);
  }

  /** MySQL's {@code TIME} is also a duration, and is then carried as an interval. */
  private static void durations(MysqlFunctions table) {
    table
        .block("_duration(int8) interval")
        .means(
            "_interval(0, 0, case when $1 > MAX then MAX when $1 < -MAX then -MAX else $1 end)"
                .replace("MAX", String.valueOf(MysqlTimes.MAX_DURATION)));
    table
        .block("_if_duration(int8) interval")
        .means("case when abs($1) <= " + MysqlTimes.MAX_DURATION + " then _interval(0, 0, $1) end");
    table.scalar("sec_to_time(any) interval").means("_duration(_seconds($1))");
    table
        .block("_seconds(any) int8")
        .means(call -> call.sql("($1 * 1000000)::int8", seconds(call, call.argument(0))));
    table
        .scalar("maketime(int8, int8, any) interval")
        .means(
            """
        case when $2 between 0 and 59 and _seconds($3) between 0 and 59999999
        then _duration(((abs($1) * 60 + $2) * 60000000 + _seconds($3)) * case when $1 < 0 then -1 else 1 end) end""");
    table
        .scalar("timediff(any, any) interval")
        .means(
            call -> {
              boolean points = isPoint(call, call.argument(0));
              return points != isPoint(call, call.argument(1))
                      || call.argument(0).type().is(TypeKind.DATE)
                          != call.argument(1).type().is(TypeKind.DATE)
                  ? new Expr.Literal(DataType.INTERVAL, null)
                  : call.sql(
                      points
                          ? "_duration(_micros(_counted(_as_timestamp($1))) - _micros(_counted(_as_timestamp($2))))"
                          : "_duration(_as_micros($1) - _as_micros($2))",
                      call.arguments());
            });
    Map.of("addtime", "", "subtime", "-")
        .forEach(
            (name, sign) ->
                table
                    .scalar(name + "(any, any) any")
                    .means(
                        call ->
                            like(
                                call,
                                call.argument(0),
                                call.sql(
                                    isPoint(call, call.argument(0))
                                        ? "_in_calendar(_add_micros(_as_timestamp($1), "
                                            + sign
                                            + "_as_micros($2)))"
                                        : (call.argument(0).type().kind().isString()
                                                ? "_duration"
                                                : "_if_duration")
                                            + "(_as_micros($1) + "
                                            + sign
                                            + "_as_micros($2))",
                                    call.arguments()))));
  }

  /** Whether a value is a point in time, and no duration. Text from a table could be either. */
  private static boolean isPoint(Invocation call, Expr value) {
    if (!value.type().kind().isString()) {
      return MysqlDateFields.hasDate(value);
    } else if (value instanceof Expr.Literal literal && literal.value() instanceof String text) {
      MysqlTimes.Point point = MysqlTimes.point(text, call.context().timeZone());
      return point != null && point.hasClock();
    }
    throw Errors.unsupported("this function cannot tell whether a text holds a time or a datetime")
        .withHint("Cast it to TIME or DATETIME.");
  }

  /** In months or in microseconds. Only seconds have a fraction. */
  private static Expr amount(Invocation call, Expr value, String unit) {
    List<MysqlUnit> fields = MysqlUnit.named(unit);
    MysqlUnit first = fields.get(0);
    if (fields.size() > 1) {
      return call.sql("_read_amount(_as_text($1), $2)", value, Expr.Literal.of(unit));
    }
    return first == MysqlUnit.SECOND
        ? call.sql("_cut($1 * 1000000, 0)::int8", seconds(call, value))
        : counted(
            call,
            value,
            first.months() + first.micros(),
            first.months() > 0 ? MOST_MONTHS : MOST_MICROS);
  }

  /** As a decimal. */
  private static Expr seconds(Invocation call, Expr value) {
    Expr number =
        within(
            call,
            MysqlArithmetic.carried(call.call("_as_number", value)),
            MOST_MICROS / Times.MICROS_PER_SECOND);
    return number.type().kind().isFloat()
        ? call.cast(number, DataType.numeric(21, 9))
        : MysqlArithmetic.decimal(call, number);
  }

  private static Expr counted(Invocation call, Expr value, long each, long most) {
    return call.sql(
        each == 1 ? "$1" : "$1 * $2",
        within(call, call.call("_as_int8", value), most / each),
        Expr.Literal.of(each));
  }

  /** An amount that would overflow an engine's types becomes one that just leaves the calendar. */
  private static Expr within(Invocation call, Expr number, long most) {
    return call.sql(
        "case when $1 > $2 then $2 when $1 < -$2 then -$2 else $1 end",
        number,
        Expr.Literal.of(most));
  }

  /** A date stays one unless the unit has hours or less. Text gives text. */
  private static Expr shifted(Invocation call, boolean back) {
    Expr start = call.argument(0);
    List<MysqlUnit> fields = MysqlUnit.named(call.text(2));
    MysqlUnit last = fields.get(fields.size() - 1);
    boolean days = last == MysqlUnit.DAY || last == MysqlUnit.WEEK;
    Expr size =
        days
            ? counted(call, call.argument(1), last == MysqlUnit.DAY ? 1 : 7, MOST_DAYS)
            : amount(call, call.argument(1), call.text(2));
    Expr amount = back ? call.call("-", size) : size;
    boolean keepsDate = days || last.months() > 0;
    boolean duration = start.type().is(TypeKind.TIME) || start.type().is(TypeKind.INTERVAL);
    if (duration && fields.get(0).compareTo(MysqlUnit.DAY) > 0) {
      return call.sql("_if_duration(_as_micros($1) + $2)", start, amount);
    }
    // Counted in days, a result in the year 0 is MySQL's zero date.
    Expr moved =
        inCalendar(
            call,
            call.sql(
                days
                    ? "_real_year(_add_days(_counted(_as_timestamp($1)), $2::int4))"
                    : keepsDate
                        ? "_add_months(_as_timestamp($1), $2::int4)"
                        : "_real_year(_add_micros(_counted(_as_timestamp($1)), $2))",
                start,
                amount));
    if (!MysqlCalendar.mayBeInYearZero(start)
        && !isNear(amount, days ? MOST_DAYS : keepsDate ? MOST_MONTHS : MOST_MICROS)) {
      moved = call.call("_not_year_zero", moved);
    }
    if (MysqlDateFields.hasDate(start)
        || duration
        || start instanceof Expr.Literal
        || start instanceof Expr.Parameter) {
      return like(
          call,
          start,
          keepsDate && MysqlGeneral.isDate(call, start) ? call.cast(moved, DataType.DATE) : moved);
    }
    return call.sql(
        keepsDate
            ? "case when length(btrim(_as_text($2))) <= 10 then _as_text($1::date) else _as_text($1) end"
            : "_as_text($1)",
        moved,
        start);
  }

  /** Whether it is a constant of at most some hundred years, which leads to no year 0. */
  private static boolean isNear(Expr amount, long most) {
    return amount instanceof Expr.Literal literal
        && !(literal.value() instanceof Long size && size < -most / 20);
  }

  /** A shifted text is shown as text, and yet is a date in all else. */
  public static boolean isOfText(Expr value) {
    return value.type().detail().endsWith(OF_TEXT);
  }

  public static DataType ofText(DataType type) {
    return type.detail().endsWith(OF_TEXT)
        ? type
        : MysqlTypes.detailed(type, type.detail() + OF_TEXT);
  }

  private static Expr like(Invocation call, Expr start, Expr moved) {
    return start.type().kind().isString() || start.type().kind().isNumber() || isOfText(start)
        ? call.cast(moved, ofText(moved.type().carrier()))
        : moved;
  }

  static Expr inCalendar(Invocation call, Expr point) {
    if (point instanceof Expr.Literal literal && literal.value() instanceof LocalDateTime time) {
      return time.getYear() >= 0 && time.getYear() <= 9999
          ? point
          : new Expr.Literal(DataType.TIMESTAMP, null);
    }
    return call.call("_in_calendar", point);
  }
}
