package io.lakegate.sql.trino.type;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Numerics;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;

/** Trino's arithmetic on floats and decimals, and the roundings of its times. */
final class NumberPrimitives {
  /** The digits of a decimal that DuckDB keeps in 64 bits. */
  private static final int NARROW = 18;

  private NumberPrimitives() {}

  static void addTo(FunctionTable table) {
    floats(table, "+", (left, right) -> left + right);
    floats(table, "-", (left, right) -> left - right);
    floats(table, "*", (left, right) -> left * right);
    floats(table, "/", (left, right) -> left / right);
    floats(table, "%", (left, right) -> left % right);
    decimals(table, "+", BigDecimal::add).duckdb("(CAST($1 AS $T) + CAST($2 AS $T))");
    decimals(table, "-", BigDecimal::subtract).duckdb("(CAST($1 AS $T) - CAST($2 AS $T))");
    decimals(table, "*", BigDecimal::multiply)
        .on(EngineDialect.DUCKDB, NumberPrimitives::duckDbProduct);
    decimals(table, "%", (left, right) -> left.remainder(divisor(right)))
        .on(EngineDialect.DUCKDB, NumberPrimitives::duckDbRemainder);
    Primitives.add(table, "decimal /")
        .on(EngineDialect.DUCKDB, NumberPrimitives::duckDbQuotient)
        .trino("($1 / $2)")
        .java(
            call ->
                fitted(
                    call.decimal(0)
                        .divide(
                            divisor(call.decimal(1)),
                            call.resultType().scale(),
                            RoundingMode.HALF_UP),
                    call.resultType()));
    Primitives.add(table, "floor to multiple")
        .with(Trait.MONOTONE)
        .both("($1 - ($1 % $2 + $2) % $2)")
        .java(call -> call.integer(0) - Math.floorMod(call.integer(0), call.integer(1)));
    Primitives.add(table, "round to multiple")
        .with(Trait.MONOTONE)
        .duckdb("($1 + $2 // 2 - (($1 + $2 // 2) % $2 + $2) % $2)")
        .trino("($1 + $2 / 2 - (($1 + $2 / 2) % $2 + $2) % $2)")
        .java(
            call ->
                Math.floorDiv(call.integer(0) + call.integer(1) / 2, call.integer(1))
                    * call.integer(1));
  }

  /** A double holds the exact result of two reals closely enough to be rounded once more. */
  private static void floats(FunctionTable table, String symbol, DoubleBinaryOperator operator) {
    Primitives.add(table, "float " + symbol)
        .both("($1 " + symbol + " $2)")
        .java(
            call -> {
              double result = operator.applyAsDouble(call.floating(0), call.floating(1));
              return call.resultType().is(TypeKind.REAL)
                  ? (Object) (float) result
                  : (Object) result;
            });
  }

  private static Routine decimals(
      FunctionTable table, String symbol, BinaryOperator<BigDecimal> operator) {
    return Primitives.add(table, "decimal " + symbol)
        .trino("($1 " + symbol + " $2)")
        .java(call -> fitted(operator.apply(call.decimal(0), call.decimal(1)), call.resultType()));
  }

  private static BigDecimal fitted(BigDecimal value, DataType type) {
    BigDecimal scaled = value.setScale(type.scale());
    if (scaled.precision() > type.precision()) {
      throw TrinoError.NUMERIC_VALUE_OUT_OF_RANGE.error("Decimal overflow");
    }
    return scaled;
  }

  private static BigDecimal divisor(BigDecimal value) {
    if (value.signum() == 0) {
      throw TrinoError.DIVISION_BY_ZERO.error("Division by zero");
    }
    return value;
  }

  private static String as(String operand, int precision, int scale) {
    return "CAST(" + operand + " AS DECIMAL(" + precision + ", " + scale + "))";
  }

  /** DuckDB keeps the product of two narrow decimals narrow, and fails if it does not fit. */
  private static Template duckDbProduct(List<Expr> operands, DataType type) {
    DataType left = operands.get(0).type();
    boolean widen = type.precision() > NARROW && left.precision() <= NARROW;
    return new Template(
        "(" + (widen ? as("$1", NARROW + 1, left.scale()) : "$1") + " * $2)", operands);
  }

  private static Template duckDbRemainder(List<Expr> operands, DataType type) {
    int digits =
        Math.max(
                Numerics.integerDigits(operands.get(0).type()),
                Numerics.integerDigits(operands.get(1).type()))
            + type.scale();
    return new Template(
        digits > DataType.MAX_PRECISION
            ? Template.JAVA
            : "(" + as("$1", digits, type.scale()) + " % " + as("$2", digits, type.scale()) + ")",
        operands);
  }

  /**
   * DuckDB rounds half to even, so it must compute enough further digits that only a true half can
   * end in 5 and zeros. Java divides the values that leave no room for those.
   */
  private static Template duckDbQuotient(List<Expr> operands, DataType type) {
    DataType dividend = operands.get(0).type();
    DataType divisor = operands.get(1).type();
    int divisorDigits =
        operands.get(1) instanceof Expr.Literal literal
                && literal.value() instanceof BigDecimal constant
            ? constant.precision()
            : divisor.precision();
    int scale = type.scale() + divisorDigits + 1;
    int room = DataType.MAX_PRECISION - divisor.scale() - scale;
    if (Numerics.integerDigits(dividend) <= room) {
      return new Template("decimal_division($1, $2, " + scale + ")", operands);
    }
    return new Template(
        room < 2
            ? Template.JAVA
            : "CASE WHEN abs($1) < 1e"
                + (room - 1)
                + " THEN CAST(decimal_division("
                + as("$1", room + dividend.scale(), dividend.scale())
                + ", $2, "
                + scale
                + ") AS $T) ELSE "
                + Template.JAVA
                + " END",
        operands);
  }
}
