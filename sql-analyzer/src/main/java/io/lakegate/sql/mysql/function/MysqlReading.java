package io.lakegate.sql.mysql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.mysql.value.MysqlTimes;
import io.lakegate.sql.mysql.value.MysqlValues;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import org.jspecify.annotations.Nullable;

/** How MySQL reads a number, a date or a time from text or from JSON. */
final class MysqlReading {
  private static final String ISO_POINT =
      "^[1-9]\\d{3}-\\d\\d-\\d\\d([ T]([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d{1,6})?)?$";

  private MysqlReading() {}

  static void addTo(MysqlFunctions table) {
    table
        .block("_leading_number(text) text")
        .means(call -> leading(call, MysqlValues.NUMBER))
        .java(call -> MysqlValues.leadingNumber(call.text(0)));
    table
        .block("_leading_integer(text) text")
        .means(call -> leading(call, MysqlValues.INTEGER))
        .java(call -> MysqlValues.leadingInteger(call.text(0)));
    table
        .block("_wholly_number(text) text")
        .means(
            call ->
                call.sql(
                    "case when not _matches($1, $2) then _fail('22007', 'Truncated incorrect DOUBLE value: ''' || $1 || '''') else $1 end",
                    call.argument(0),
                    Expr.Literal.of(MysqlValues.NUMBER + "? *$")))
        .java(
            call -> {
              if (!call.text(0).matches(MysqlValues.NUMBER + "? *")) {
                throw new GatewayException(
                    ErrorCode.INVALID_DATETIME_FORMAT,
                    "Truncated incorrect DOUBLE value: '" + call.text(0) + "'");
              }
              return call.text(0);
            });
    table
        .block("_read_float(text) float8")
        .all("$1")
        .java(call -> MysqlValues.floating(call.text(0)));
    table
        .block("_read_timestamp(text) timestamp")
        .means(
            "case when $1 ~ '"
                + ISO_POINT
                + "' then _iso_timestamp(_replace($1, 'T', ' ')) when $1 ~ '^\\s*\\d' then _unusual_timestamp($1) end")
        .java(MysqlReading::readTimestamp);
    table.block("_iso_timestamp(text) timestamp").both("TRY_CAST($1 AS $T)");
    table
        .block("_unusual_timestamp(text) timestamp")
        .trino(MysqlConversions.UNUSUAL_ON_TRINO)
        .java(MysqlReading::readTimestamp);
    table
        .block("_read_duration(text) int8")
        .java(call -> MysqlTimes.duration(call.text(0), call.conversions().zone()));
  }

  private static @Nullable Object readTimestamp(Arguments call) {
    MysqlTimes.Point point = MysqlTimes.point(call.text(0), call.conversions().zone());
    return point == null ? null : point.time();
  }

  private static Expr leading(Invocation call, String pattern) {
    return call.sql(
        "case when $1 is not null then coalesce(_group($1, $2, 1), '0') end",
        call.argument(0),
        Expr.Literal.of(pattern));
  }

  /** The text to read a number from. */
  static Expr numeral(Invocation call, Expr value) {
    return checked(call, source(call, value, "_json_numeral"));
  }

  /** The whole number that it starts with, or for a longer one the nearest of 20 digits. */
  static Expr whole(Invocation call, Expr value) {
    return call.sql(
        "_read_whole(_leading_integer($1))", checked(call, source(call, value, "_json_whole")));
  }

  private static Expr checked(Invocation call, Expr numeral) {
    return call.writes() ? call.call("_wholly_number", numeral) : numeral;
  }

  private static Expr source(Invocation call, Expr value, String ofJson) {
    return value.type().kind().isJson()
        ? call.call(ofJson, call.call("_json_value", value))
        : MysqlTexts.text(call, value);
  }

  static Expr read(Invocation call, String reader, Expr value, String type) {
    Expr result = call.call(reader, source(call, value, "_json_" + type));
    return call.writes() && !(result instanceof Expr.Literal literal && literal.value() != null)
        ? call.sql(
            "case when $1 is not null and $2 is null then _fail('22007', 'Incorrect "
                + type
                + " value: ''' || $1 || '''') else $2 end",
            MysqlTexts.text(call, value),
            result)
        : result;
  }
}
