package io.lakegate.sql.mysql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.MysqlTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.mysql.value.MysqlValues;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.ValueFormatter;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Optional;

/** How MySQL writes any value as text or as bytes. */
public final class MysqlTexts {
  /** Stands for the byte 0 where bytes are spread over characters. */
  private static final char SPREAD_ZERO = 0x100;

  private MysqlTexts() {}

  static void addTo(MysqlFunctions table) {
    table
        .block("_if_utf8(bytea) text")
        .trino("IF(to_utf8(from_utf8($1)) = $1, from_utf8($1))")
        .java(call -> utf8((ByteBuffer) call.get(0)).orElse(null));
    table
        .block("_as_utf8(bytea) text")
        .trino(
            "coalesce(IF(to_utf8(from_utf8($1)) = $1, from_utf8($1)), "
                + MysqlConversions.notOnTrino("read these bytes as text")
                + ")")
        .java(call -> utf8((ByteBuffer) call.get(0)).orElseThrow(MysqlTexts::notText));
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
  }

  static Expr text(Invocation call, Expr value) {
    Expr digits = Expr.Literal.of(MysqlTypes.digits(value.type()));
    return switch (value.type().kind()) {
      case BOOLEAN -> call.sql("$1::int4::text", value);
      case REAL, DOUBLE ->
          value.type().is(TypeKind.REAL) || value.type().detail().isEmpty()
              ? call.call("_float_text", value)
              : call.call("_fixed_text", value, digits);
      case NUMERIC ->
          MysqlDecimals.isWide(value)
              ? Expr.Literal.of(MysqlDecimals.exact(value).toPlainString())
              : MysqlDecimals.byBranch(
                  call, value, false, branch -> MysqlDecimals.text(call, branch));
      case DATE -> call.call("_date_text", value);
      case TIMESTAMP, TIMESTAMPTZ ->
          call.sql(
              "_date_text($1::date) || ' ' || _clock_text(_micros($1::time), $2)",
              call.cast(value, DataType.TIMESTAMP),
              digits);
      case TIME, INTERVAL -> call.call("_duration_text", call.call("_as_micros", value), digits);
      case BYTEA ->
          decoded(value)
              .orElseThrow(
                  () ->
                      Errors.unsupported("a binary string cannot be used as text here")
                          .withHint("Convert it with CAST(x AS CHAR)."));
      case JSONB -> call.sql("_json_shown($1)::text", value);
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
      return utf8(buffer).map(Expr.Literal::of);
    }
    return bytes instanceof Expr.Call encoded && encoded.is("_utf8")
        ? Optional.of(encoded.children().get(0))
        : Optional.empty();
  }

  public static GatewayException notText() {
    return new GatewayException(
        ErrorCode.INCORRECT_VALUE, "Cannot convert string from binary to utf8mb4");
  }

  private static Optional<String> utf8(ByteBuffer bytes) {
    String text = new String(ValueFormatter.bytes(bytes), StandardCharsets.UTF_8);
    return Optional.of(text).filter(each -> StandardCharsets.UTF_8.encode(each).equals(bytes));
  }

  static Expr bytes(Invocation call, Expr value) {
    if (value.type().is(TypeKind.BYTEA)) {
      return value;
    }
    Expr text = text(call, value);
    return text instanceof Expr.Literal literal && literal.value() instanceof String constant
        ? new Expr.Literal(
            DataType.BYTEA, ByteBuffer.wrap(constant.getBytes(StandardCharsets.UTF_8)))
        : call.call("_utf8", text);
  }
}
