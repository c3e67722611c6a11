package io.lakegate.sql.trino.type;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.value.Errors;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** How each engine casts as Trino does. DuckDB leaves unusual values to Java. */
final class CastPrimitives {
  private static final String DAY = "[1-9]\\d{3}-\\d\\d-\\d\\d";
  private static final String CLOCK = "([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d";

  /** The digits that a double, and a real, are sure to hold. */
  private static final int DOUBLE_DIGITS = 15;

  private static final int REAL_DIGITS = 7;
  private static final int SHORT_DECIMAL = 18;

  private CastPrimitives() {}

  static void addTo(FunctionTable table) {
    Primitives.add(table, "try_cast")
        .on(
            EngineDialect.DUCKDB,
            (operands, type) -> new Template(duckDbCast(operands.get(0).type(), type), operands))
        .on(EngineDialect.TRINO, CastPrimitives::trinoCast)
        .java(call -> TrinoValues.cast(call.get(0), call.resultType(), call.conversions().zone()));
    Primitives.add(table, "text")
        .on(
            EngineDialect.DUCKDB,
            (operands, type) -> new Template(duckDbText(operands.get(0).type()), operands))
        .on(
            EngineDialect.TRINO,
            (operands, type) -> new Template(trinoText(operands.get(0).type()), operands))
        .java(call -> TrinoValues.text(call.get(0), call.types().get(0)));
    Primitives.add(table, "decimal to float")
        .on(
            EngineDialect.DUCKDB,
            (operands, type) -> new Template(duckDbFloat(operands.get(0).type(), type), operands))
        .trino("$1")
        .java(call -> toFloat(call.decimal(0), call.types().get(0), call.resultType()));
    Primitives.add(table, "utf8")
        .duckdb("encode($1)")
        .trino("to_utf8($1)")
        .java(call -> ByteBuffer.wrap(call.text(0).getBytes(StandardCharsets.UTF_8)));
  }

  private static Template trinoCast(List<Expr> operands, DataType type) {
    if (type.is(TypeKind.TIMESTAMPTZ)) {
      throw Errors.unsupported(
          "it cannot give the exact answer for a cast of text to " + TrinoTypes.name(type));
    }
    return new Template("CAST(TRY_CAST($1 AS " + TrinoTypes.name(type) + ") AS $T)", operands);
  }

  private static String duckDbCast(DataType from, DataType to) {
    String target = to.equals(TrinoTypes.TINYINT) ? "TINYINT" : "$T";
    if (from.kind().isString()) {
      String form = usualForm(to);
      return form.isEmpty()
          ? Template.JAVA
          : "CASE WHEN regexp_full_match($1, '"
              + form
              + "') THEN TRY_CAST($1 AS "
              + target
              + ") ELSE "
              + Template.JAVA
              + " END";
    } else if (to.is(TypeKind.REAL)) {
      return "COALESCE(TRY_CAST($1 AS REAL), CAST($1 * CAST('inf' AS DOUBLE) AS REAL))";
    } else if (from.kind().isFloat() && to.is(TypeKind.NUMERIC)) {
      // Trino rounds the shortest digits that stand for the float, which DuckDB's text has too.
      return "CASE WHEN abs($1) BETWEEN 0.001 AND 1e"
          + (from.is(TypeKind.REAL) ? REAL_DIGITS : DOUBLE_DIGITS)
          + " OR $1 = 0 THEN TRY_CAST(CAST(CAST($1 AS VARCHAR) AS DECIMAL(38, 20)) AS $T) ELSE "
          + Template.JAVA
          + " END";
    }
    return "TRY_CAST("
        + (from.kind().isFloat() ? "round(CAST($1 AS DOUBLE))" : "$1")
        + " AS "
        + target
        + ")";
  }

  /** A pattern for the texts that DuckDB reads as Trino does; empty if none is known. */
  private static String usualForm(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "true|false";
      case SMALLINT, INTEGER, BIGINT -> "-?\\d{1,19}";
      case NUMERIC ->
          "-?\\d{1,18}" + (type.scale() == 0 ? "" : "(\\.\\d{1," + type.scale() + "})?");
      case REAL, DOUBLE -> "-?\\d{1,18}(\\.\\d{1,20})?";
      case UUID -> "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}";
      case DATE -> DAY;
      case TIMESTAMP ->
          DAY
              + "( "
              + CLOCK
              + (TrinoTypes.digits(type) == 0 ? "" : "(\\.\\d{1," + TrinoTypes.digits(type) + "})?")
              + ")?";
      default -> "";
    };
  }

  private static String duckDbText(DataType type) {
    String ordinary =
        "CASE WHEN year($1) BETWEEN 1 AND 9999 THEN %s ELSE " + Template.JAVA + " END";
    return switch (type.kind()) {
      case BOOLEAN, SMALLINT, INTEGER, BIGINT, UUID -> "CAST($1 AS VARCHAR)";
      // DuckDB leaves out the zero before the point if the type has no room for it.
      case NUMERIC ->
          type.scale() < type.precision()
              ? "CAST($1 AS VARCHAR)"
              : "replace(CAST($1 AS VARCHAR), '.', '0.')";
      case DATE -> ordinary.formatted("CAST($1 AS VARCHAR)");
      case TIMESTAMP -> ordinary.formatted(cut("strftime($1, '%Y-%m-%d %H:%M:%S.%f')", type));
      default -> Template.JAVA;
    };
  }

  private static String trinoText(DataType type) {
    return switch (type.kind()) {
      case TIME, TIMESTAMP -> "CAST(CAST($1 AS " + TrinoTypes.name(type) + ") AS VARCHAR)";
      case INTERVAL ->
          "CAST("
              + (type.equals(TrinoTypes.YEAR_MONTH)
                  ? "$1[1] * INTERVAL '1' MONTH"
                  : "$1[3] / 1000 * INTERVAL '0.001' SECOND")
              + " AS VARCHAR)";
      default -> "CAST($1 AS VARCHAR)";
    };
  }

  private static String cut(String text, DataType timestamp) {
    return "substr("
        + text
        + ", 1, "
        + ("0000-00-00 ".length() + TrinoValues.clockLength(TrinoTypes.digits(timestamp)))
        + ")";
  }

  /** Trino divides a short decimal's digits by a power of ten, and so may round twice. */
  private static Object toFloat(BigDecimal value, DataType from, DataType to) {
    if (from.precision() > SHORT_DECIMAL) {
      return to.is(TypeKind.REAL)
          ? (Object) Float.parseFloat(value.toString())
          : (Object) Double.parseDouble(value.toString());
    }
    long digits = value.setScale(from.scale()).unscaledValue().longValueExact();
    long power = BigInteger.TEN.pow(from.scale()).longValueExact();
    return to.is(TypeKind.REAL)
        ? (Object) ((float) digits / (float) power)
        : (Object) ((double) digits / (double) power);
  }

  private static String duckDbFloat(DataType from, DataType to) {
    int sure = to.is(TypeKind.REAL) ? REAL_DIGITS : DOUBLE_DIGITS;
    String text = "CAST($1 AS VARCHAR)";
    String slow =
        from.precision() > SHORT_DECIMAL
            ? "CAST(" + text + " AS $T)"
            : "CAST(CAST(replace("
                + text
                + ", '.', '') AS BIGINT) AS $T) / CAST(1e"
                + from.scale()
                + " AS $T)";
    if (from.precision() <= sure) {
      return "$1";
    }
    return from.scale() >= sure
        ? slow
        : "CASE WHEN abs($1) < "
            + BigInteger.TEN.pow(sure - from.scale())
            + " THEN CAST($1 AS $T) ELSE "
            + slow
            + " END";
  }
}
