package io.lakegate.sql.mysql.function;

import io.lakegate.api.type.DataType;
import io.lakegate.sql.function.TimeOperators;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Errors;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.zone.ZoneOffsetTransition;
import java.util.regex.Pattern;

/**
 * Where MySQL's calendar is not the engines'. Its year 0 has no 29 February, a month or a day may
 * be zero, and a local time that occurs twice is the earlier one.
 */
final class MysqlCalendar {
  private static final String ZERO_PART =
      "^\\s*(\\d*[1-9]\\d*\\W(0?0\\W\\d|\\d\\d?\\W0?0(\\D|$))|[1-9]\\d{3}(00\\d\\d|\\d\\d00)(\\d{6})?$)";

  private MysqlCalendar() {}

  static void addTo(MysqlFunctions table) {
    inYearZero(
        table,
        "_counted(date) date",
        "case when _year($1) = 0 and _month($1) < 3 then $1 + 1 else $1 end");
    inYearZero(
        table,
        "_counted(timestamp) timestamp",
        "case when _year($1) = 0 and _month($1) < 3 then _add_days($1, 1) else $1 end");
    table
        .block("_not_year_zero(any) any")
        .means(
            "case when _year($1) = 0 then _fail('0A000', 'a date in the year 0 is not supported here') else $1 end");
    inYearZero(table, "_real_year(any) any", "_not_year_zero($1)");
    // The calendar repeats after 400 years.
    table
        .block("_date_text(date) text")
        .means(
            call ->
                call.sql(
                    mayBeInYearZero(call.argument(0))
                        ? "case when _year($1) = 0 then '0000' || _substr(($1 + 146097)::text, 5) else $1::text end"
                        : "$1::text",
                    call.arguments()));
    table
        .block("_no_zero_part(text) text")
        .means(
            call ->
                call.argument(0) instanceof Expr.Literal
                    ? withoutZeroPart(call)
                    : call.sql(
                        "case when _matches($1, $2) then _fail('0A000', 'a date with a zero month or day is not supported: ' || $1) else $1 end",
                        call.argument(0),
                        Expr.Literal.of(ZERO_PART)));
    table
        .block("_instant(any) timestamptz")
        .means(
            call ->
                instant(
                    call,
                    call.cast(call.argument(0), DataType.TIMESTAMP),
                    call.context().timeZone()));
    table
        .block("_skipped(timestamp, text) timestamptz")
        .trino(MysqlConversions.notOnTrino("place a local time that does not occur"))
        .java(call -> instant(call.timestamp(0), ZoneId.of(call.text(1))));
  }

  private static Expr withoutZeroPart(Invocation call) {
    if (Pattern.compile(ZERO_PART).matcher(call.text(0)).find()) {
      throw Errors.unsupported("a date with a zero month or day is not supported: " + call.text(0));
    }
    return call.argument(0);
  }

  private static void inYearZero(MysqlFunctions table, String signature, String meaning) {
    table
        .block(signature)
        .with(Trait.NULL_AWARE)
        .means(
            call ->
                mayBeInYearZero(call.argument(0))
                    ? call.sql(meaning, call.arguments())
                    : call.argument(0));
  }

  /** MySQL's clients cannot store such a date, so only a constant or a text brings one in. */
  static boolean mayBeInYearZero(Expr value) {
    return value.anyMatch(
        part ->
            (part instanceof Expr.Call call && call.is("_unusual_timestamp"))
                || (part instanceof Expr.Literal literal
                    && literal.value() instanceof TemporalAccessor point
                    && point.isSupported(ChronoField.YEAR)
                    && point.get(ChronoField.YEAR) == 0));
  }

  /** A local time that is skipped is the moment of the change. */
  static Instant instant(LocalDateTime local, ZoneId zone) {
    ZoneOffsetTransition change = zone.getRules().getTransition(local);
    return change != null && change.isGap()
        ? change.getInstant().plusNanos(local.get(ChronoField.NANO_OF_SECOND))
        : local.atZone(zone).toInstant();
  }

  static Expr instant(Invocation call, Expr local, ZoneId zone) {
    if (zone.getRules().isFixedOffset()) {
      return TimeOperators.instant(call, local, zone);
    }
    Expr name = Expr.Literal.of(zone.getId());
    return local instanceof Expr.Literal
        ? call.call("_skipped", local, name)
        : call.sql(
            "case when _in_region($3, $2) = $1 then $3 when _in_region(_from_region($1, $2), $2) = $1 then _from_region($1, $2) else _skipped($1, $2) end",
            local,
            name,
            call.sql(
                "_from_utc(_add_days(_utc(_from_region(_add_days($1, -1), $2)), 1))", local, name));
  }
}
