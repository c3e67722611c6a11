package io.lakegate.sql.bind;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Numerics;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;

/**
 * Spark's arithmetic. A decimal gets the engine's own precision and scale, since those decide where
 * a later quotient is rounded. An overflow is an error, and a division by zero too, as in its ANSI
 * mode.
 */
record SparkNumbers(Binding binding) {
  private static final int MAX = DataType.MAX_PRECISION;

  /** The fewest decimals that Spark gives a quotient, or leaves a result that is too wide. */
  private static final int SPARK_SCALE = 6;

  Expr constant(String digits) {
    if (digits.contains("e") || digits.contains("E")) {
      return new Expr.Literal(DataType.DOUBLE, Double.valueOf(digits));
    }
    BigDecimal value = new BigDecimal(digits);
    if (!digits.contains(".") && value.toBigInteger().bitLength() < Long.SIZE) {
      return Expr.Literal.of(value.longValue());
    }
    return decimal(value);
  }

  static Expr decimal(BigDecimal value) {
    int precision = Math.max(value.precision(), value.scale());
    if (precision > MAX || value.scale() < 0) {
      throw Errors.unsupported("the number " + value);
    }
    return new Expr.Literal(DataType.numeric(precision, value.scale()), value);
  }

  /** The values, with integers as decimals if they stand beside one. */
  List<Expr> asDecimals(List<Expr> values) {
    return any(values, TypeKind.NUMERIC) ? values.stream().map(this::asDecimal).toList() : values;
  }

  private Expr asDecimal(Expr value) {
    return value.type().is(TypeKind.BIGINT)
        ? binding.casts.to(value, DataType.numeric(20, 0))
        : value.type().kind().isInteger()
            ? binding.casts.to(value, Numerics.holding(value.type()))
            : value;
  }

  private static boolean any(List<Expr> values, TypeKind kind) {
    return values.stream().anyMatch(value -> value.type().is(kind));
  }

  Expr operator(String symbol, List<SqlNode> nodes, List<Expr> operands) {
    if (!List.of("+", "-", "*", "/", "%").contains(symbol)
        || any(operands, TypeKind.REAL)
        || !operands.stream().allMatch(operand -> operand.type().kind().isNumber())
        || (symbol.equals("%") && any(operands, TypeKind.DOUBLE))) {
      throw SparkRules.refusal("the operator " + symbol, operands);
    } else if (operands.size() == 1) {
      return binding.casts.to(binding.calls.call(symbol, operands), operands.get(0).type());
    } else if (any(operands, TypeKind.DOUBLE)
        || (symbol.equals("/") && !any(operands, TypeKind.NUMERIC))) {
      Expr left = binding.casts.to(operands.get(0), DataType.DOUBLE);
      Expr right = binding.casts.to(operands.get(1), DataType.DOUBLE);
      return binding.calls.call(symbol, left, right);
    } else if (!any(operands, TypeKind.NUMERIC)) {
      return binding.calls.call(symbol, operands);
    }
    // Spark gives an integer that is written out only the digits that it has.
    List<Expr> decimals =
        IntStream.range(0, 2)
            .mapToObj(
                i ->
                    SyntaxNode.of(nodes.get(i)) instanceof Syntax.Numeral number
                        ? decimal(new BigDecimal(number.digits()))
                        : asDecimal(operands.get(i)))
            .toList();
    return exact(symbol, decimals.get(0), decimals.get(1));
  }

  private Expr exact(String symbol, Expr left, Expr right) {
    int leftDigits = Numerics.integerDigits(left.type());
    int rightDigits = Numerics.integerDigits(right.type());
    int leftScale = left.type().scale();
    int rightScale = right.type().scale();
    int scale = symbol.equals("*") ? leftScale + rightScale : Math.max(leftScale, rightScale);
    if (symbol.equals("/")) {
      return quotient(
          left,
          right,
          bounded(
              leftDigits + rightScale,
              Math.max(SPARK_SCALE, leftScale + right.type().precision() + 1)));
    }
    Expr result = binding.calls.call(symbol, left, right);
    if (result.type().scale() != scale && !result.isNullConstant()) {
      throw SparkRules.refusal(
          "the operator " + symbol + " with so many decimals", List.of(left, right));
    }
    int digits =
        switch (symbol) {
          case "*" -> leftDigits + rightDigits + 1;
          case "%" -> Math.min(leftDigits, rightDigits);
          default -> Math.max(leftDigits, rightDigits) + 1;
        };
    return binding.casts.to(result, bounded(digits, scale));
  }

  /** Where 38 digits are too few, Spark gives up decimals. */
  private DataType bounded(int digits, int scale) {
    return digits + scale <= MAX
        ? DataType.numeric(Math.max(1, digits + scale), scale)
        : DataType.numeric(MAX, Math.max(MAX - digits, Math.min(scale, SPARK_SCALE)));
  }

  /**
   * Rounded half up. DuckDB rounds half to even, so it must compute enough further digits that only
   * a true half can end in 5 and zeros. Java divides where there is no room for those.
   */
  private Expr quotient(Expr dividend, Expr divisor, DataType type) {
    int scale = Math.max(type.scale(), dividend.type().scale()) + divisor.type().precision() + 1;
    boolean fits = Numerics.integerDigits(dividend.type()) + divisor.type().scale() + scale <= MAX;
    return binding.casts.to(
        new Expr.Call(
            FunctionTable.POSTGRES.withSignature(
                (fits ? "/" : "_exact_quotient") + "(numeric, numeric) numeric"),
            List.of(dividend, divisor),
            DataType.numeric(MAX, fits ? scale : type.scale())),
        type);
  }

  /** {@code sum} or {@code avg}. */
  Expr total(String name, Expr value, Modifiers modifiers) {
    DataType type = value.type();
    if (!type.kind().isNumber()) {
      throw SparkRules.refusal(name, List.of(value));
    } else if (type.kind().isFloat() || (name.equals("avg") && type.kind().isInteger())) {
      return binding.calls.sql(name + "($1::float8)", List.of(value), modifiers);
    }
    Expr sum = binding.calls.sql("sum($1)", List.of(value), modifiers);
    if (name.equals("sum")) {
      return binding.casts.to(
          sum,
          type.kind().isInteger()
              ? DataType.BIGINT
              : DataType.numeric(Math.min(MAX, type.precision() + 10), type.scale()));
    }
    return quotient(
        sum,
        binding.calls.sql("nullif(count($1), 0)::numeric(19, 0)", List.of(value), modifiers),
        DataType.numeric(Math.min(MAX, type.precision() + 4), Math.min(MAX, type.scale() + 4)));
  }

  Expr rounded(List<Expr> arguments) {
    Expr value = arguments.get(0);
    Expr given = arguments.size() > 1 ? arguments.get(1) : Expr.Literal.of(0);
    if (!(given instanceof Expr.Literal literal && literal.value() instanceof Long places)
        || places < 0
        || places > Numerics.MAX_SCALE) {
      throw Errors.unsupported("round to places that are not a small constant");
    } else if (value.type().is(TypeKind.DOUBLE)) {
      return binding.calls.call("_spark_round", value, given);
    } else if (value.type().kind().isInteger()) {
      return value;
    }
    int scale = (int) Math.min(places, value.type().scale());
    int digits = Numerics.integerDigits(value.type()) + 1;
    return binding.casts.to(value, DataType.numeric(Math.min(MAX, digits + scale), scale));
  }

  /** {@code floor} or {@code ceil}. */
  Expr whole(String name, Expr value) {
    DataType type = value.type();
    if (type.kind().isInteger()) {
      return binding.casts.to(value, DataType.BIGINT);
    } else if (type.is(TypeKind.NUMERIC) && type.scale() == 0) {
      return value;
    }
    Expr whole = binding.calls.call(name, value);
    return type.is(TypeKind.DOUBLE) ? binding.casts.to(whole, DataType.BIGINT) : whole;
  }
}
