package io.lakegate.sql.mysql.function;

import static io.lakegate.sql.tree.Trait.NULL_AWARE;
import static java.util.Objects.requireNonNull;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.MysqlTypes;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.GeneralFunctions;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.value.Numerics;
import io.lakegate.sql.value.ValueFormatter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.function.BiFunction;

/**
 * MySQL's implicit conversions, under which any value can stand for any type. They are lenient in a
 * query, and strict in a statement that writes.
 */
public final class MysqlConversions {
  static final String UNUSUAL_ON_TRINO = notOnTrino("read a date or a time in this form");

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
    conversion(table, "_as_text(any) text", DataType.TEXT, MysqlTexts::text);
    conversion(table, "_as_bytea(any) bytea", DataType.BYTEA, MysqlTexts::bytes);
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
    MysqlReading.addTo(table);
    MysqlTexts.addTo(table);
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
              : call.sql("_read_float(_leading_number($1))", MysqlReading.numeral(call, value));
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

  /** Numbers and times are rounded, and text is cut at the point. */
  private static Expr integer(Invocation call, Expr value) {
    if (value.type().kind().isString() || value.type().kind().isJson()) {
      return call.call("_saturated", MysqlReading.whole(call, value));
    } else if (MysqlTypes.hasClock(value.type())) {
      Expr rounded =
          call.call(
              MysqlDateFields.hasDate(value) ? "_mysql_cast as datetime" : "_mysql_cast as time",
              MysqlDateFields.hasDate(value) ? timestamp(call, value) : value);
      return number(call, call.cast(rounded, MysqlTypes.withDigits(rounded.type(), 0)));
    }
    return call.cast(MysqlArithmetic.carried(number(call, value)), DataType.BIGINT);
  }

  private static Expr timestamp(Invocation call, Expr value) {
    return switch (value.type().kind()) {
      case DATE, TIMESTAMP, TIMESTAMPTZ -> call.cast(value, DataType.TIMESTAMP);
      case TIME, INTERVAL ->
          call.sql("_add_micros(current_date::timestamp, $1)", micros(call, value));
      default -> MysqlReading.read(call, "_read_timestamp", value, "datetime");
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
      default -> MysqlReading.read(call, "_read_duration", value, "time");
    };
  }
}
