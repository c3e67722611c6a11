package io.lakegate.sql.mysql.function;

import static io.lakegate.sql.tree.Trait.NULL_AWARE;
import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.MysqlTypes;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.GeneralFunctions;
import io.lakegate.sql.mysql.value.MysqlTimes;
import io.lakegate.sql.mysql.value.MysqlValues;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Numerics;
import io.lakegate.sql.value.ValueFormatter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * MySQL's implicit conversions, under which any value can stand for any type. They are lenient in a
 * query, and strict in a statement that writes.
 */
public final class MysqlConversions {
  private static final String ISO_POINT =
      "^[1-9]\\d{3}-\\d\\d-\\d\\d([ T]([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d{1,6})?)?$";

  static final String UNUSUAL_ON_TRINO = notOnTrino("read a date or a time in this form");

  /** Stands for the byte 0 where bytes are spread over characters. */
  private static final char SPREAD_ZERO = 0x100;

  private MysqlConversions() {}

  /**
   * Trino's SQL for a branch that only Java can compute. A row that takes it sends the query on.
   */
  static String notOnTrino(String what) {
    return "IF($1 IS NOT NULL, CAST(" + GeneralFunctions.trinoGivesUp(what) + " AS $T))";
  }

  static void addTo(MysqlFunctions table) {
    conversion(table, "_as_number(any) any", DataType.BIGINT, MysqlConversions::number);
    conversion(table, "_as_int8(any) int8", DataType.BIGINT, MysqlConversions::integer);
    conversion(
        table,
        "_as_float8(any) float8",
        DataType.DOUBLE,
        (call, value) ->
            call.cast(
                MysqlDecimals.isWide(value) ? value : MysqlArithmetic.carried(number(call, value)),
                DataType.DOUBLE));
    conversion(
        table,
        "_as_bool(any) bool",
        DataType.BOOLEAN,
        (call, value) ->
            value.type().is(TypeKind.BOOLEAN) ? value : call.sql("$1 <> 0", number(call, value)));
    conversion(table, "_as_text(any) text", DataType.TEXT, MysqlConversions::text);
    conversion(table, "_as_bytea(any) bytea", DataType.BYTEA, MysqlConversions::bytes);
    conversion(
        table, "_as_timestamp(any) timestamp", DataType.TIMESTAMP, MysqlConversions::timestamp);
    conversion(
        table,
        "_as_date(any) date",
        DataType.DATE,
        (call, value) ->
            value.type().is(TypeKind.DATE)
                ? value
                : call.cast(timestamp(call, value), DataType.DATE));
    conversion(table, "_as_micros(any) int8", DataType.BIGINT, MysqlConversions::micros);
    conversion(
        table,
        "_as_interval(any) interval",
        DataType.INTERVAL,
        (call, value) -> call.sql("_interval(0, 0, $1)", micros(call, value)));
    table
        .block("_as_time(any) time")
        .means(
            """
        case when _as_micros($1) not between 0 and 86399999999 then _fail('22007', 'a stored time must be a time of day')
        else _timestamp(_as_micros($1))::time end""");
    fromText(table);
    table.block("_float_text(any) text").java(call -> MysqlValues.floatText((Number) call.get(0)));
    table
        .block("_digits(int8, int4) text")
        .means("case when length($1::text) < $2 then _lpad($1::text, $2, '0') else $1::text end");
    table
        .block("_fixed_text(float8, int4) text")
        .java(call -> String.format(Locale.ROOT, "%." + call.integer(1) + "f", call.floating(0)));
    table
        .block("_duration_text(int8, int4) text")
        .means("case when $1 < 0 then '-' else '' end || _clock_text(abs($1), $2)");
    table
        .block("_clock_text(int8, int4) text")
        .means(
            """
      _digits($1 / 3600000000, 2) || ':' || _digits($1 / 60000000 % 60, 2) || ':' || _digits($1 / 1000000 % 60, 2)
      || _fraction_text($1 % 1000000, $2)""");
    // A fraction that outgrows its type has all its digits.
    table
        .block("_fraction_text(int8, int4) text")
        .means(
            call -> {
              int digits = Math.max(0, ((Long) call.constant(1)).intValue());
              return call.sql(
                  "case when $1 % $2 <> 0 then '.' || _lpad($1::text, 6, '0') else "
                      + (digits == 0 ? "''" : "'.' || _lpad(($1 / $2)::text, " + digits + ", '0')")
                      + " end",
                  call.argument(0),
                  Expr.Literal.of(BigInteger.TEN.pow(6 - digits).longValue()));
            });
    table
        .block("_latin1_text(bytea) text")
        .java(
            call ->
                new String(
                        ValueFormatter.bytes((ByteBuffer) call.get(0)), StandardCharsets.ISO_8859_1)
                    .replace('\0', SPREAD_ZERO));
    table
        .block("_latin1_bytes(text) bytea")
        .java(
            call ->
                ByteBuffer.wrap(
                    call.text(0).replace(SPREAD_ZERO, '\0').getBytes(StandardCharsets.ISO_8859_1)));
    table
        .block("_packed_clock(int8) int8")
        .means("$1 / 3600000000 * 10000 + $1 / 60000000 % 60 * 100 + $1 / 1000000 % 60");
  }

  /** A null or a parameter that has no type yet simply takes the given one. */
  private static void conversion(
      MysqlFunctions table,
      String signature,
      DataType untyped,
      BiFunction<Invocation, Expr, Expr> rule) {
    table
        .block(signature)
        .with(NULL_AWARE)
        .means(
            call -> {
              Expr value = call.argument(0);
              return value.type().is(TypeKind.UNKNOWN)
                      && (value.isNullConstant() || !(value instanceof Expr.Literal))
                  ? call.cast(value, untyped)
                  : rule.apply(
                      call,
                      value.type().is(TypeKind.UNKNOWN) ? call.cast(value, DataType.TEXT) : value);
            });
  }

  private static void fromText(MysqlFunctions table) {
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
        .java(MysqlConversions::readTimestamp);
    table.block("_iso_timestamp(text) timestamp").both("TRY_CAST($1 AS $T)");
    table
        .block("_unusual_timestamp(text) timestamp")
        .trino(UNUSUAL_ON_TRINO)
        .java(MysqlConversions::readTimestamp);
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

  /** An integer, a decimal or a double. Dates and times are their digits. */
  static Expr number(Invocation call, Expr value) {
    return switch (value.type().kind()) {
      case SMALLINT, INTEGER, BIGINT, DOUBLE -> value;
      case NUMERIC -> {
        MysqlDecimals.requireCarried(value);
        yield Numerics.isFloating(value.type()) ? call.cast(value, DataType.DOUBLE) : value;
      }
      case REAL -> call.cast(value, DataType.DOUBLE);
      case BOOLEAN -> call.cast(value, DataType.INTEGER);
      case UNKNOWN -> call.call("_as_number", value);
      case DATE -> call.sql("_year($1) * 10000 + _month($1) * 100 + _day($1)", value);
      case TIMESTAMP, TIMESTAMPTZ ->
          withFraction(
              call,
              call.sql(
                  "_as_number($1::date)::int8 * 1000000 + _packed_clock(_as_micros($1))", value),
              micros(call, value),
              value.type());
      case TIME, INTERVAL ->
          withFraction(
              call,
              call.call("_packed_clock", micros(call, value)),
              micros(call, value),
              value.type());
      default ->
          isShortConstant(value)
              ? bigEndian(value)
              : call.sql("_read_float(_leading_number($1))", numeral(call, value));
    };
  }

  /**
   * Adds to a whole number the fraction of a second in a count of microseconds, as the type has it.
   */
  static Expr withFraction(Invocation call, Expr whole, Expr micros, DataType type) {
    int digits = MysqlTypes.digits(type);
    return digits == 0
        ? whole
        : call.cast(
            call.sql("$1 + ($2 % 1000000)::numeric(6, 0) * 0.000001", whole, micros),
            digits == MysqlTypes.UNSTATED
                ? DataType.numeric(20, 6, NumericForm.TRIMMED)
                : DataType.numeric(14 + digits, digits));
  }

  private static boolean isShortConstant(Expr value) {
    return value instanceof Expr.Literal literal
        && literal.value() instanceof ByteBuffer bytes
        && bytes.remaining() <= Long.BYTES;
  }

  /** A constant such as {@code 0xFF}. */
  private static Expr bigEndian(Expr value) {
    BigInteger number =
        new BigInteger(
            1, ValueFormatter.bytes((ByteBuffer) requireNonNull(((Expr.Literal) value).value())));
    return number.bitLength() < Long.SIZE
        ? Expr.Literal.of(number.longValue())
        : Expr.Literal.of(new BigDecimal(number));
  }

  /** The text to read a number from. */
  static Expr numeral(Invocation call, Expr value) {
    Expr text =
        value.type().kind().isJson()
            ? call.sql(
                "case $1 when 'true' then '1' when 'false' then '0' else $1 end",
                call.call("_mysql_json_unquote", value))
            : text(call, value);
    return call.writes() ? call.call("_wholly_number", text) : text;
  }

  /** Numbers and times are rounded, and text is cut at the point. */
  private static Expr integer(Invocation call, Expr value) {
    if (value.type().kind().isString()) {
      return call.sql("_leading_integer($1)::int8", numeral(call, value));
    } else if (MysqlTypes.hasClock(value.type())) {
      Expr rounded =
          call.call(
              MysqlDateFields.hasDate(value) ? "_mysql_cast as datetime" : "_mysql_cast as time",
              MysqlDateFields.hasDate(value) ? timestamp(call, value) : value);
      return number(call, call.cast(rounded, MysqlTypes.withDigits(rounded.type(), 0)));
    }
    return call.cast(MysqlArithmetic.carried(number(call, value)), DataType.BIGINT);
  }

  static Expr text(Invocation call, Expr value) {
    Expr digits = Expr.Literal.of(MysqlTypes.digits(value.type()));
    return switch (value.type().kind()) {
      case BOOLEAN -> call.sql("$1::int4::text", value);
      case REAL, DOUBLE ->
          value.type().detail().isEmpty()
              ? call.call("_float_text", value)
              : call.call("_fixed_text", value, digits);
      case NUMERIC ->
          MysqlDecimals.isWide(value)
              ? Expr.Literal.of(MysqlDecimals.exact(value).toPlainString())
              : MysqlDecimals.byBranch(
                  call, value, false, branch -> call.cast(branch, DataType.TEXT));
      case DATE -> call.call("_date_text", value);
      case TIMESTAMP, TIMESTAMPTZ ->
          call.sql(
              "_date_text($1::date) || ' ' || _clock_text(_micros($1::time), $2)",
              call.cast(value, DataType.TIMESTAMP),
              digits);
      case TIME, INTERVAL -> call.call("_duration_text", micros(call, value), digits);
      case BYTEA ->
          decoded(value)
              .orElseThrow(
                  () ->
                      Errors.unsupported("a binary string cannot be used as text here")
                          .withHint("Convert it with CAST(x AS CHAR)."));
      case ARRAY, STRUCT, MAP -> call.sql("_json_value($1)::text", value);
      default -> call.cast(value, DataType.TEXT);
    };
  }

  /** The text that a binary string is known to hold, as after {@code BINARY name}. */
  public static Optional<Expr> decoded(Expr bytes) {
    if (bytes instanceof Expr.Literal literal) {
      if (!(literal.value() instanceof ByteBuffer buffer)) {
        return Optional.of(new Expr.Literal(DataType.TEXT, null));
      }
      String text = new String(ValueFormatter.bytes(buffer), StandardCharsets.UTF_8);
      return StandardCharsets.UTF_8.encode(text).equals(buffer)
          ? Optional.of(Expr.Literal.of(text))
          : Optional.empty();
    }
    return bytes instanceof Expr.Call encoded && encoded.is("_utf8")
        ? Optional.of(encoded.children().get(0))
        : Optional.empty();
  }

  private static Expr bytes(Invocation call, Expr value) {
    if (value.type().is(TypeKind.BYTEA)) {
      return value;
    }
    Expr text = text(call, value);
    return text instanceof Expr.Literal literal && literal.value() instanceof String constant
        ? new Expr.Literal(
            DataType.BYTEA, ByteBuffer.wrap(constant.getBytes(StandardCharsets.UTF_8)))
        : call.call("_utf8", text);
  }

  private static Expr timestamp(Invocation call, Expr value) {
    return switch (value.type().kind()) {
      case DATE, TIMESTAMP, TIMESTAMPTZ -> call.cast(value, DataType.TIMESTAMP);
      case TIME, INTERVAL ->
          call.sql("_add_micros(current_date::timestamp, $1)", micros(call, value));
      default -> read(call, "_read_timestamp", value, "datetime");
    };
  }

  /** A time of day or a duration, in microseconds. */
  private static Expr micros(Invocation call, Expr value) {
    return switch (value.type().kind()) {
      case TIME -> call.call("_micros", value);
      case INTERVAL ->
          (value instanceof Expr.Cast stated && stated.operand().type().is(TypeKind.INTERVAL)
                          ? stated.operand()
                          : value)
                      instanceof Expr.Call built
                  && built.is("_interval")
              ? built.children().get(2)
              : call.call("_micros", value);
      case DATE, TIMESTAMP, TIMESTAMPTZ -> call.sql("_micros($1::timestamp::time)", value);
      default -> read(call, "_read_duration", value, "time");
    };
  }

  private static Expr read(Invocation call, String reader, Expr value, String type) {
    Expr text =
        value.type().kind().isJson() ? call.call("_mysql_json_unquote", value) : text(call, value);
    Expr result = call.call(reader, text);
    return call.writes() && !(result instanceof Expr.Literal literal && literal.value() != null)
        ? call.sql(
            "case when $1 is not null and $2 is null then _fail('22007', 'Incorrect "
                + type
                + " value: ''' || $1 || '''') else $2 end",
            text,
            result)
        : result;
  }
}
