package io.lakegate.sql.function;

import static io.lakegate.sql.tree.Routine.Kind.AGGREGATE;
import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.value.DecimalMath;
import io.lakegate.sql.value.Numerics;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Variances and standard deviations. Those of numerics come from the exact sums of the values and
 * of their squares. A wide value is cut into limbs, whose products fit a decimal.
 */
final class Deviations {
  private static final int LIMB_DIGITS = 13;

  /** With so few digits, the whole formula fits a decimal. */
  private static final int NARROW = 10;

  private static final int MAX_SCALE = 18;

  private Deviations() {}

  static void addTo(FunctionTable table) {
    for (String name : List.of("stddev_samp", "stddev_pop", "var_samp", "var_pop")) {
      table.add(AGGREGATE, "_" + name + "(float8) float8").all(name + "($D$1)$@");
      // A value that is not finite makes the sum NaN, and would make DuckDB fail.
      table
          .add(AGGREGATE, name + "(float8) float8")
          .means("_" + name + "(case when abs($1) >= 'Infinity' then 0 else $1 end) + sum($1 * 0)");
      for (String type : List.of("int2", "int4", "int8", "numeric")) {
        table.add(AGGREGATE, name + "(" + type + ") floating").means(Deviations::exact);
      }
      table.add(AGGREGATE, name + "(floating) floating").all(name + "($D$1)$@");
    }
    table.alias("stddev", "stddev_samp");
    table.alias("variance", "var_samp");
    table
        .scalar("_limb(numeric, int4) numeric")
        .typed(operands -> DataType.numeric(LIMB_DIGITS, 0))
        .on(EngineDialect.DUCKDB, (operands, type) -> limb(operands));
    table
        .scalar("_deviation(text, int8, int4, int4, numeric...) floating")
        .java(Deviations::fromSums);
    table.scalar("_deviation_of(text, T[]) floating").java(Deviations::fromValues);
  }

  private static Expr exact(Invocation call) {
    String name = call.routine().name();
    DataType type = Numerics.holding(call.argument(0).type());
    Expr value = call.cast(call.argument(0), type);
    Expr rough = call.call(name, call.cast(value, DataType.FLOATING_NUMERIC));
    if (type.form() == NumericForm.QUOTIENT) {
      return rough;
    }
    Expr label = Expr.Literal.of(name);
    Expr exact;
    if (call.modifiers().distinct() || type.scale() > MAX_SCALE) {
      exact = call.sql("_deviation_of($2, array_agg($1))", value, label);
    } else if (type.precision() <= NARROW) {
      String variance =
          "(count($1) * sum($1 * $1) - sum($1) * sum($1))::float8 / nullif(count($1)::float8 * (count($1) - %d), 0)"
              .formatted(name.endsWith("pop") ? 0 : 1);
      Expr close = call.sql(name.startsWith("var") ? variance : "_sqrt(" + variance + ")", value);
      return NumericTexts.approximation(
          new Expr.Cast(close, DataType.FLOATING_NUMERIC),
          call.sql("_deviation($2, count($1), 0, 0, sum($1), sum($1 * $1))", value, label));
    } else {
      exact = fromLimbs(call, value, label);
    }
    // A double loses as many digits as the values have in common.
    String choice =
        "case when $2 is null or min($1) = max($1) or (max($1)::float8 - min($1)::float8) * %s > abs(max($1)) then $2 else %s end";
    return NumericTexts.approximation(
        ByEngine.of(
            call.sql(choice.formatted("100", "$3"), value, rough, exact),
            call.sql(
                choice.formatted(
                    "10000",
                    "_fail('0A000', 'this engine cannot compute the deviation of values so close together')"),
                value,
                rough)),
        exact);
  }

  private static Expr fromLimbs(Invocation call, Expr value, Expr label) {
    int count = (value.type().precision() + LIMB_DIGITS - 1) / LIMB_DIGITS;
    List<Expr> operands =
        new ArrayList<>(
            List.of(
                label,
                call.call("count", value),
                Expr.Literal.of(count),
                Expr.Literal.of(value.type().scale()),
                call.call("sum", value)));
    List<Expr> limbs = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      limbs.add(call.call("_limb", value, Expr.Literal.of(i)));
      for (int j = 0; j <= i; j++) {
        operands.add(call.call("sum", call.call("*", limbs.get(i), limbs.get(j))));
      }
    }
    return call.call("_deviation", operands);
  }

  /**
   * Counts the value in units of its last decimal, and takes one group of digits from the right.
   */
  private static Template limb(List<Expr> operands) {
    DataType type = operands.get(0).type();
    String unit = "1" + "0".repeat(type.scale());
    String units =
        type.precision() + type.scale() < MAX_SCALE
            ? "CAST(CAST($1 AS DECIMAL(18, %d)) * %s AS BIGINT)".formatted(type.scale(), unit)
            : "(CAST(trunc($1) AS HUGEINT) * %s + CAST(CAST($1 - trunc($1) AS DECIMAL(19, %d)) * %1$s AS BIGINT))"
                .formatted(unit, type.scale());
    long index = (Long) requireNonNull(((Expr.Literal) operands.get(1)).value());
    String zeros = "0".repeat(LIMB_DIGITS);
    return Template.of(
        "(%s // 1%s %% 1%s)".formatted(units, zeros.repeat((int) index), zeros), operands.get(0));
  }

  /**
   * After the name and the count: the number of limbs, their scale, the sum, and sums of products.
   */
  private static @Nullable BigDecimal fromSums(Arguments call) {
    BigDecimal sum = call.decimal(4);
    int next = 5;
    BigDecimal squares = call.integer(2) == 0 ? call.decimal(next) : BigDecimal.ZERO;
    for (int i = 0; i < call.integer(2); i++) {
      for (int j = 0; j <= i; j++) {
        BigDecimal products = call.decimal(next++).multiply(BigDecimal.valueOf(i == j ? 1 : 2));
        squares =
            squares.add(
                products.scaleByPowerOfTen((i + j) * LIMB_DIGITS - 2 * (int) call.integer(3)));
      }
    }
    int scale = Math.max(2 * sum.scale(), squares.stripTrailingZeros().scale());
    return DecimalMath.deviation(call.text(0), call.integer(1), sum, squares.setScale(scale));
  }

  private static @Nullable BigDecimal fromValues(Arguments call) {
    List<BigDecimal> values = NumericTexts.present(call.list(1));
    return DecimalMath.deviation(
        call.text(0),
        values.size(),
        values.stream().reduce(BigDecimal.ZERO, BigDecimal::add),
        values.stream()
            .map(value -> value.multiply(value))
            .reduce(BigDecimal.ZERO, BigDecimal::add));
  }
}
