package io.lakegate.sql.mysql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.MysqlTypes;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.value.Conversions;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Numerics;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/**
 * What MySQL's decimals have beyond an engine's: up to 65 digits, which constants keep, and in a
 * choice such as {@code IF} the decimals of the chosen branch.
 */
public final class MysqlDecimals {
  private static final int MAX_DIGITS = 65;
  static final int MAX_SCALE = 30;
  private static final String BRANCHES = "branches";

  private MysqlDecimals() {}

  static void addTo(MysqlFunctions table) {
    table.block("_padded(any) any").all("$1");
    table
        .block("_exact_product(numeric, numeric) numeric")
        .trino(MysqlConversions.notOnTrino("multiply these decimals"))
        .java(
            call -> {
              BigDecimal product = call.decimal(0).multiply(call.decimal(1));
              if (product.setScale(MAX_SCALE, RoundingMode.HALF_UP).stripTrailingZeros().scale()
                  > call.resultType().scale()) {
                throw Errors.unsupported(
                        "a product with more than "
                            + call.resultType().scale()
                            + " decimals is not supported")
                    .withHint("Round its factors, or cast one to DOUBLE.");
              }
              return product.setScale(call.resultType().scale(), RoundingMode.HALF_UP);
            });
  }

  /** The decimals that MySQL shows, of which the last may be zeros that no engine has room for. */
  public static int shownScale(DataType type) {
    return type.is(TypeKind.NUMERIC) ? Math.max(type.scale(), MysqlTypes.digits(type)) : 0;
  }

  /** The type of a call's result, with the zeros that it does not carry. */
  public static DataType withZeros(DataType type, String name, List<Expr> arguments) {
    if (!type.is(TypeKind.NUMERIC) || Numerics.isFloating(type) || arguments.isEmpty()) {
      return type;
    }
    IntSummaryStatistics scales =
        arguments.stream().mapToInt(value -> shownScale(value.type())).summaryStatistics();
    int first = shownScale(arguments.get(0).type());
    long shown =
        switch (name) {
          case "*" -> Math.min(scales.getSum(), MAX_SCALE);
          case "round", "truncate" ->
              arguments.size() == 1
                  ? 0
                  : arguments.get(1) instanceof Expr.Literal places
                          && places.value() instanceof Long count
                      ? Math.min(count, first)
                      : first;
          case "nullif" -> first;
          default ->
              name.matches("/|cast as .*|floor|ceil.*|[&|^~<>]+|bit_.*") ? 0 : scales.getMax();
        };
    return shown > type.scale() && type.scale() > 0
        ? MysqlTypes.withDigits(type, (int) shown)
        : type;
  }

  static Expr text(Invocation call, Expr value) {
    Expr text = call.cast(call.cast(value, value.type().carrier()), DataType.TEXT);
    int zeros = shownScale(value.type()) - value.type().scale();
    return zeros <= 0 ? text : call.sql("$1 || $2", text, Expr.Literal.of("0".repeat(zeros)));
  }

  /** Marks the common type of a choice, for {@link #branch}. */
  public static DataType ofBranches(DataType type) {
    return type.is(TypeKind.NUMERIC) && !Numerics.isFloating(type) && type.detail().isEmpty()
        ? new DataType(
            type.kind(), type.precision(), type.scale(), type.form(), List.of(), BRANCHES)
        : type;
  }

  public static DataType withoutBranches(DataType type) {
    return type.detail().equals(BRANCHES) ? type.carrier() : type;
  }

  /** Converts a value to a common type. A branch that gains decimals stays recognizable. */
  public static Expr branch(Expr value, DataType type, BiFunction<Expr, DataType, Expr> cast) {
    return type.detail().equals(BRANCHES)
            && value.type().scale() < type.scale()
            && !value.isNullConstant()
        ? new Expr.Call(
            FunctionTable.POSTGRES.withSignature("_padded(any) any"),
            List.of(value),
            type.carrier())
        : cast.apply(value, withoutBranches(type));
  }

  /**
   * Converts each branch of a choice by itself. Only in JSON does {@code COALESCE} count as one.
   */
  static Expr byBranch(
      Invocation call, Expr value, boolean inJson, UnaryOperator<Expr> conversion) {
    UnaryOperator<Expr> each = branch -> byBranch(call, branch, inJson, conversion);
    if (value instanceof Expr.Call padded && padded.is("_padded")) {
      return each.apply(padded.children().get(0));
    } else if (!value.anyMatch(part -> part instanceof Expr.Call padded && padded.is("_padded"))) {
      return conversion.apply(value);
    } else if (value instanceof Expr.Case choice) {
      return new Expr.Case(
          choice.conditions(),
          choice.results().stream().map(each).toList(),
          each.apply(choice.otherwise()));
    }
    return inJson && value instanceof Expr.Call first && first.is("coalesce")
        ? call.call("coalesce", first.children().stream().map(each).toList())
        : conversion.apply(value);
  }

  /** Whether it is a constant that no engine's decimal holds. */
  public static boolean isWide(Expr value) {
    return value instanceof Expr.Literal literal
        && literal.value() instanceof BigDecimal
        && Numerics.isFloating(value.type());
  }

  public static void requireCarried(Expr value) {
    if (isWide(value)) {
      throw Errors.unsupported(
              "a decimal of more than 38 digits can only be computed with other constants")
          .withHint("Cast it to DOUBLE.");
    }
  }

  public static Expr shown(Expr value) {
    return isWide(value)
        ? new Expr.Literal(MysqlTypes.WIDE_DECIMAL, exact(value).toPlainString())
        : value;
  }

  /**
   * Constants become their ranks. Beside a double they are doubles, and beside a column refused.
   */
  public static List<Expr> comparable(List<Expr> values) {
    if (values.stream().allMatch(MysqlDecimals::isExactConstant)) {
      return values.stream()
          .<Expr>map(
              value ->
                  Expr.Literal.of(
                      values.stream()
                          .filter(other -> exact(other).compareTo(exact(value)) < 0)
                          .count()))
          .toList();
    } else if (values.stream().noneMatch(value -> value.type().kind().isFloat())) {
      values.forEach(MysqlDecimals::requireCarried);
    }
    return values;
  }

  private static boolean isExactConstant(Expr value) {
    return value instanceof Expr.Literal literal
        && (literal.value() instanceof BigDecimal || literal.value() instanceof Long);
  }

  static BigDecimal exact(Expr constant) {
    return Conversions.decimal(Objects.requireNonNull(((Expr.Literal) constant).value()));
  }

  /** A constant with all the decimals that it was written or computed with. */
  public static Expr constant(BigDecimal value) {
    if (value.precision() - value.scale() > MAX_DIGITS) {
      throw new GatewayException(ErrorCode.NUMERIC_OUT_OF_RANGE, "DECIMAL value is out of range");
    }
    int digits = Math.max(value.precision(), value.scale() + 1);
    return new Expr.Literal(
        digits > DataType.MAX_PRECISION
            ? DataType.FLOATING_NUMERIC
            : DataType.numeric(digits, value.scale()),
        value);
  }

  /** Computes a call on constants, if one of them or the result is too wide for the usual way. */
  public static Optional<Expr> folded(String name, List<Expr> arguments) {
    if (arguments.isEmpty()
        || arguments.size() > 2
        || !arguments.stream().allMatch(MysqlDecimals::isExactConstant)
        || arguments.stream()
            .allMatch(
                value ->
                    value.type().kind().isInteger() || value.type().equals(MysqlTypes.UNSIGNED))) {
      return Optional.empty();
    }
    BigDecimal x = exact(arguments.get(0));
    BigDecimal y = arguments.size() > 1 ? exact(arguments.get(1)) : BigDecimal.ZERO;
    int places = Math.max(-MAX_DIGITS, Math.min(x.scale(), y.intValue()));
    BigDecimal result =
        switch (name + arguments.size()) {
          case "+2" -> x.add(y);
          case "-2" -> x.subtract(y);
          case "*2" ->
              x.multiply(y)
                  .setScale(Math.min(x.scale() + y.scale(), MAX_SCALE), RoundingMode.HALF_UP);
          case "/2" ->
              y.signum() == 0
                  ? null
                  : x.divide(
                          y, MysqlArithmetic.computedScale(x.scale(), y.scale()), RoundingMode.DOWN)
                      .setScale(Math.min(x.scale() + 4, MAX_SCALE), RoundingMode.HALF_UP);
          case "%2", "mod2" ->
              y.signum() == 0 ? null : x.remainder(y).setScale(Math.max(x.scale(), y.scale()));
          case "-1" -> x.negate();
          case "abs1" -> x.abs();
          case "floor1" -> x.setScale(0, RoundingMode.FLOOR);
          case "ceil1", "ceiling1" -> x.setScale(0, RoundingMode.CEILING);
          case "round1", "round2" ->
              x.setScale(places, RoundingMode.HALF_UP).setScale(Math.max(places, 0));
          case "truncate2" -> x.setScale(places, RoundingMode.DOWN).setScale(Math.max(places, 0));
          default -> null;
        };
    return Optional.ofNullable(result)
        .map(MysqlDecimals::constant)
        .filter(
            value ->
                isWide(value)
                    || value.type().scale() > Numerics.MAX_SCALE
                    || arguments.stream().anyMatch(MysqlDecimals::isWide));
  }

  /** The engines' product loses decimals where two wide types meet. Those rows go to Java. */
  static Expr product(Invocation call, Expr left, Expr right, Expr rounded) {
    int scale = rounded.type().scale();
    if (scale >= left.type().scale() + right.type().scale()
        || rounded instanceof Expr.Literal
        || left.type().form() != NumericForm.FIXED
        || right.type().form() != NumericForm.FIXED) {
      return rounded;
    }
    DataType type = DataType.numeric(rounded.type().precision(), scale);
    Expr isShort =
        call.sql(
            "_cut($1, $3) = $1 and _cut($2, $3) = $2", left, right, Expr.Literal.of(scale / 2));
    Expr inJava =
        new Expr.Call(
            FunctionTable.POSTGRES.withSignature("_exact_product(numeric, numeric) numeric"),
            List.of(left, right),
            type);
    return new Expr.Case(List.of(isShort), List.of(call.cast(rounded, type)), inJava);
  }
}
