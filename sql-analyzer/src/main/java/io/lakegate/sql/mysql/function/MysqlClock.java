package io.lakegate.sql.mysql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.function.TimeOperators;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.value.TimeZones;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** MySQL's clock and time zones, and its functions that build dates. */
final class MysqlClock {
  /** The last second that MySQL counts from 1970, early in the year 3001. */
  private static final long LAST_SECOND = 32_536_771_199L;

  private MysqlClock() {}

  static void addTo(MysqlFunctions table) {
    clock(table, "now", "curtime", "curdate", AnalysisContext::timeZone);
    clock(table, "utc_timestamp", "utc_time", "utc_date", context -> ZoneOffset.UTC);
    table.alias("now", "current_timestamp", "localtime", "localtimestamp", "sysdate");
    table.alias("curtime", "current_time");
    table.alias("curdate", "current_date");
    for (String type : List.of("date", "time", "timestamp")) {
      table.scalar(type + " constant(text) any").means(call -> constant(call, type));
    }
    table.scalar("timestamp(timestamp) timestamp").means("$1");
    table.scalar("timestamp(timestamp, any) timestamp").means("_add_micros($1, _as_micros($2))");
    table
        .scalar("makedate(int8, int8) date")
        .means(
            call ->
                MysqlDateArithmetic.inCalendar(
                    call,
                    call.sql(
                        """
        case when $1 between 0 and 9999 and $2 between 1 and 3652424
        then _day_of(($1 + case when $1 < 70 then 2000 when $1 < 100 then 1900 else 0 end)::int4, 1, $2::int4)::timestamp end""",
                        call.arguments())));
    table
        .scalar("from_days(int8) date")
        .means(
            "case when $1 < 366 then _fail('0A000', 'the zero date is not supported') when $1 <= 3652424 then date '1970-01-01' + ($1 - 719528)::int4 end");
    table.scalar("unix_timestamp() int8").means("_micros(_utc(now())) / 1000000");
    table.scalar("unix_timestamp(any) any").means(MysqlClock::unixTime);
    table
        .scalar("from_unixtime(any) timestamp")
        .means(
            call ->
                call.sql(
                    "case when $1 >= 0 and $1 < "
                        + (LAST_SECOND + 1)
                        + " then _from_utc(_timestamp(_seconds($1)))::timestamp end",
                    MysqlArithmetic.operand(call, 0)));
    table
        .scalar("from_unixtime(any, text) text")
        .means("_mysql_date_format(_mysql_from_unixtime($1), $2)");
    table
        .scalar("convert_tz(timestamp, text, text) timestamp")
        .means(MysqlClock::convertZone)
        .java(MysqlClock::converted);
  }

  private static void clock(
      MysqlFunctions table,
      String timestamp,
      String time,
      String date,
      Function<AnalysisContext, ZoneId> zone) {
    table.scalar(timestamp + "() timestamp").means(MysqlFunctions.PREFIX + timestamp + "(0)");
    table
        .scalar(timestamp + "(int8) timestamp")
        .means(
            call -> {
              LocalDateTime now =
                  LocalDateTime.ofInstant(call.context().now(), zone.apply(call.context()));
              return new Expr.Literal(
                  DataType.TIMESTAMP,
                  now.minusNanos(
                      now.toLocalTime().toNanoOfDay() % (MysqlGeneral.step(call) * 1000)));
            });
    table.scalar(time + "() time").means(MysqlFunctions.PREFIX + timestamp + "()::time");
    table.scalar(time + "(int8) time").means(MysqlFunctions.PREFIX + timestamp + "($1)::time");
    table.scalar(date + "() date").means(MysqlFunctions.PREFIX + timestamp + "()::date");
  }

  /** {@code DATE '…'} and its kin, which unlike a cast refuse what they cannot read. */
  private static Expr constant(Invocation call, String type) {
    Expr value = call.call(type.equals("time") ? "_as_interval" : "_as_" + type, call.arguments());
    if (value.isNullConstant()
        || (!type.equals("time")
            && MysqlGeneral.isDate(call, call.argument(0)) != type.equals("date"))) {
      throw new GatewayException(
          ErrorCode.INCORRECT_VALUE,
          "Incorrect " + type.toUpperCase(Locale.ROOT) + " value: '" + call.text(0) + "'");
    }
    Expr clock = type.equals("time") ? call.call("_as_time", value) : value;
    return clock instanceof Expr.Literal ? clock : value;
  }

  private static Expr unixTime(Invocation call) {
    Expr value = call.argument(0);
    Expr micros =
        call.sql(
            value.type().is(TypeKind.TIMESTAMPTZ)
                ? "_micros(_utc($1))"
                : "_micros(_utc(_instant($1)))",
            value);
    Expr counted =
        call.sql(
            "case when $1 < 1000000 or $1 / 1000000 > " + LAST_SECOND + " then 0 else $1 end",
            micros);
    return MysqlConversions.withFraction(
        call, call.sql("$1 / 1000000", counted), counted, value.type());
  }

  /** Null for a name that is no zone's. */
  private static @Nullable ZoneId zone(String name) {
    Matcher offset = Pattern.compile("([-+])(\\d{1,2}):([0-5]\\d)").matcher(name);
    if (offset.matches()) {
      int seconds =
          (Integer.parseInt(offset.group(2)) * 60 + Integer.parseInt(offset.group(3))) * 60;
      return seconds > 14 * 3600
          ? null
          : ZoneOffset.ofTotalSeconds(offset.group(1).equals("-") ? -seconds : seconds);
    }
    return name.equalsIgnoreCase("SYSTEM") ? ZoneOffset.UTC : TimeZones.region(name).orElse(null);
  }

  /** MySQL leaves a time before 1970, or after its last second, as it is. */
  private static Expr convertZone(Invocation call) {
    if (!(call.argument(1) instanceof Expr.Literal && call.argument(2) instanceof Expr.Literal)) {
      return call.plain();
    }
    ZoneId from = zone(call.text(1));
    ZoneId to = zone(call.text(2));
    if (from == null || to == null || from.equals(to)) {
      return from == null || to == null
          ? new Expr.Literal(DataType.TIMESTAMP, null)
          : call.argument(0);
    }
    Expr instant = MysqlCalendar.instant(call, call.argument(0), from);
    return call.sql(
        "case when $1 < $3 or $1 >= $4 then $1 else $2 end",
        call.argument(0),
        TimeOperators.local(call, instant, to),
        new Expr.Literal(
            DataType.TIMESTAMP, LocalDateTime.ofInstant(Instant.ofEpochSecond(1), from)),
        new Expr.Literal(
            DataType.TIMESTAMP,
            LocalDateTime.ofInstant(Instant.ofEpochSecond(LAST_SECOND + 1), from)));
  }

  private static @Nullable Object converted(Arguments call) {
    ZoneId from = zone(call.text(1));
    ZoneId to = zone(call.text(2));
    if (from == null || to == null) {
      return null;
    }
    Instant instant = MysqlCalendar.instant(call.timestamp(0), from);
    return instant.getEpochSecond() < 1 || instant.getEpochSecond() > LAST_SECOND
        ? call.get(0)
        : LocalDateTime.ofInstant(instant, to);
  }
}
