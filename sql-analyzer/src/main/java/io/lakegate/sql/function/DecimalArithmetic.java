package io.lakegate.sql.function;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.value.Numerics;
import java.util.List;

/** Exact products and quotients within the engines' 38 digits. */
final class DecimalArithmetic {
  static final DataType QUOTIENT =
      DataType.numeric(DataType.MAX_PRECISION, Numerics.QUOTIENT_SCALE, NumericForm.QUOTIENT);

  /** The digits of a decimal that DuckDB keeps in 64 bits. */
  private static final int NARROW = 18;

  private DecimalArithmetic() {}

  /**
   * When the exact product has too many decimals, whole parts and fractions are multiplied apart.
   */
  static Expr multiply(Invocation call) {
    Expr plain = call.plain();
    DataType type = plain.type();
    if (type.scale() == call.argument(0).type().scale() + call.argument(1).type().scale()) {
      return plain;
    }
    String left = "_carried($1, " + type.scale() + ")";
    String right = "_carried($2, " + type.scale() + ")";
    String fraction = "::numeric(" + (type.scale() + 1) + ", " + type.scale() + ")";
    String parts =
        "trunc(L) * R + (L % 1)F * trunc(R) + ((L % 1)::numeric(19, 18) * (R % 1)::numeric(19, 18))F"
            .replace("L", left)
            .replace("R", right)
            .replace("F", fraction);
    return call.sql("_long_product(" + parts + ", $1, $2)", call.arguments());
  }

  /** The type of an engine's value of a numeric, with at most the given decimals. */
  static DataType carried(List<Expr> operands) {
    DataType type = operands.get(0).type();
    int scale = ((Long) requireNonNull(((Expr.Literal) operands.get(1)).value())).intValue();
    return type.scale() <= scale
        ? DataType.numeric(type.precision(), type.scale())
        : Numerics.bounded(Numerics.integerDigits(type) + 1, scale, NumericForm.FIXED);
  }

  /** DuckDB keeps the product of two narrow decimals narrow, and fails if it does not fit. */
  static Template duckDbProduct(List<Expr> operands, DataType type) {
    DataType left = operands.get(0).type();
    boolean widen = type.precision() > NARROW && left.precision() <= NARROW;
    return new Template(
        widen
            ? "(CAST($1 AS DECIMAL(" + (NARROW + 1) + ", " + left.scale() + ")) * $2)"
            : "($1 * $2)",
        operands);
  }

  /** Snowflake rounds a product to 12 decimals, or to those of an operand that has more. */
  static Template snowflakeProduct(List<Expr> operands, DataType type) {
    int kept =
        Math.max(12, Math.max(operands.get(0).type().scale(), operands.get(1).type().scale()));
    return new Template(
        type.scale() <= kept ? "($1 * $2)" : "(CAST($1 AS NUMBER(38, " + type.scale() + ")) * $2)",
        operands);
  }

  /** DuckDB's exact division needs room for the scaled dividend; Java divides what has none. */
  static Template duckDbQuotient(List<Expr> operands, DataType type) {
    DataType dividend = operands.get(0).type();
    int room = Numerics.integerDigits(type) - operands.get(1).type().scale();
    String tail = ", $2, " + type.scale() + ")";
    if (Numerics.integerDigits(dividend) <= room) {
      return new Template("decimal_division($1" + tail, operands);
    }
    Expr inJava =
        new Expr.Call(
            FunctionTable.POSTGRES.withSignature("_exact_quotient(numeric, numeric) numeric"),
            operands,
            type);
    if (room < 2) {
      return Template.of("$1", inJava);
    }
    String narrowed =
        "CAST($1 AS DECIMAL(" + (room + dividend.scale()) + ", " + dividend.scale() + "))";
    return Template.of(
        "CASE WHEN abs($1) < 1e"
            + (room - 1)
            + " THEN decimal_division("
            + narrowed
            + tail
            + " ELSE $3 END",
        operands.get(0),
        operands.get(1),
        inJava);
  }

  /** Trino's quotient has the scale of its operands, so the dividend is given the result's. */
  static Template trinoQuotient(List<Expr> operands, DataType type) {
    int room = Numerics.integerDigits(type);
    String direct = "CAST(CAST($1 AS $T) / $2 AS $T)";
    if (Numerics.integerDigits(operands.get(0).type()) <= room) {
      return new Template(direct, operands);
    }
    String split = "CAST(($1 - $1 % $2) / $2 AS $T) + CAST(CAST($1 % $2 AS $T) / $2 AS $T)";
    return new Template(
        "IF(abs(CAST($1 AS DOUBLE)) < 1e" + (room - 1) + ", " + direct + ", " + split + ")",
        operands);
  }
}
