package io.lakegate.sql.trino.function;

import static io.lakegate.sql.trino.function.DuckDbText.unless;
import static io.lakegate.sql.trino.function.DuckDbText.where;
import static io.lakegate.sql.trino.function.StringFunctions.require;

import io.lakegate.api.error.TrinoError;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.trino.type.TrinoArithmetic;
import io.lakegate.sql.value.Errors;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;

/** Mathematics. Floats follow IEEE 754, and never fail. */
final class MathFunctions {
  static final List<String> INTEGERS = List.of("tinyint", "smallint", "integer", "bigint");
  static final List<String> FLOATS = List.of("real", "double");

  private MathFunctions() {}

  static void addTo(TrinoFunctions table) {
    Map.of("pi", Math.PI, "e", Math.E, "nan", Double.NaN, "infinity", Double.POSITIVE_INFINITY)
        .forEach((name, value) -> table.scalar(name + "() double").java(call -> value));
    unary(table, "sqrt", "sqrt($1)", Math::sqrt);
    unary(table, "exp", "exp($1)", Math::exp);
    unary(table, "ln", "ln($1)", Math::log);
    unary(table, "log2", "(ln($1) / ln(2e0))", x -> Math.log(x) / Math.log(2));
    unary(table, "log10", "log10($1)", Math::log10);
    unary(table, "sin", "sin($1)", Math::sin);
    unary(table, "cos", "cos($1)", Math::cos);
    unary(table, "tan", "tan($1)", Math::tan);
    unary(table, "asin", "asin($1)", Math::asin);
    unary(table, "acos", "acos($1)", Math::acos);
    unary(table, "atan", "atan($1)", Math::atan);
    unary(table, "degrees", "($1 * " + Math.toDegrees(1) + "e0)", Math::toDegrees);
    unary(table, "radians", "($1 * " + Math.toRadians(1) + "e0)", Math::toRadians);
    unary(table, "cbrt", Template.JAVA, Math::cbrt);
    unary(table, "sinh", Template.JAVA, Math::sinh);
    unary(table, "cosh", Template.JAVA, Math::cosh);
    unary(table, "tanh", Template.JAVA, Math::tanh);
    binary(table, "atan2", "atan2($1, $2)", Math::atan2);
    binary(table, "log", "(ln($2) / ln($1))", (base, x) -> Math.log(x) / Math.log(base));
    binary(table, "power", where("isfinite($2)", "pow($1, $2)"), Math::pow);
    table.alias("pow", "power");
    Map.<String, DoublePredicate>of(
            "nan", Double::isNaN, "finite", Double::isFinite, "infinite", Double::isInfinite)
        .forEach(
            (name, test) ->
                table
                    .scalar("is_" + name + "(double) boolean")
                    .duckdb("is" + name.replace("infinite", "inf") + "($1)")
                    .java(call -> test.test(call.floating(0))));
    Function<Call, Expr> remainder =
        call -> new TrinoArithmetic(call.binding()).apply("%", call.argument(0), call.argument(1));
    table.scalar("mod(any, any) $1").typed(call -> remainder.apply(call).type()).means(remainder);
    signs(table);
    random(table);
    table
        .scalar("width_bucket(double, double, double, bigint) bigint")
        .java(MathFunctions::evenBucket);
    table.scalar("width_bucket(double, array(double)) bigint").java(MathFunctions::listedBucket);
    table
        .scalar("to_base(bigint, bigint) varchar(64)")
        .java(call -> Long.toString(call.integer(0), radix(call)));
    table
        .scalar("from_base(varchar, bigint) bigint")
        .java(call -> Long.parseLong(call.text(0), radix(call)));
  }

  private static void unary(
      TrinoFunctions table, String name, String template, DoubleUnaryOperator function) {
    table
        .scalar(name + "(double) double")
        .duckdb(template)
        .java(call -> function.applyAsDouble(call.floating(0)));
  }

  private static void binary(
      TrinoFunctions table, String name, String template, DoubleBinaryOperator function) {
    table
        .scalar(name + "(double, double) double")
        .duckdb(template)
        .java(call -> function.applyAsDouble(call.floating(0), call.floating(1)));
  }

  /** A float of the result's own width. */
  static Object floating(Arguments call, double value) {
    return call.resultType().is(TypeKind.REAL) ? (Object) (float) value : (Object) value;
  }

  /** The table checks every range but a tinyint's. */
  static long whole(Arguments call, long value) {
    if (call.resultType().equals(TrinoTypes.TINYINT) && value != (byte) value) {
      throw TrinoError.NUMERIC_VALUE_OUT_OF_RANGE.error("tinyint out of range");
    }
    return value;
  }

  private static void signs(TrinoFunctions table) {
    for (String type : INTEGERS) {
      table
          .scalar("abs(" + type + ") $1")
          .duckdb(type.equals("tinyint") ? "abs(CAST($1 AS TINYINT))" : "abs($1)")
          .java(call -> whole(call, Math.absExact(call.integer(0))));
      table
          .scalar("sign(" + type + ") $1")
          .duckdb("sign($1)")
          .java(call -> (long) Long.signum(call.integer(0)));
    }
    table.scalar("abs(decimal) $1").duckdb("abs($1)").java(call -> call.decimal(0).abs());
    table
        .scalar("sign(decimal) decimal(1)")
        .duckdb("sign($1)")
        .java(call -> BigDecimal.valueOf(call.decimal(0).signum()));
    for (String type : FLOATS) {
      table
          .scalar("abs(" + type + ") $1")
          .duckdb("abs($1)")
          .java(call -> floating(call, Math.abs(call.floating(0))));
      table
          .scalar("sign(" + type + ") $1")
          .duckdb("CASE WHEN $1 = 0 OR isnan($1) THEN $1 ELSE sign($1) END")
          .java(call -> floating(call, Math.signum(call.floating(0))));
    }
  }

  private static void random(TrinoFunctions table) {
    table.scalar("random() double").with(Trait.VOLATILE).duckdb("random()");
    for (String type : INTEGERS) {
      table
          .scalar("random(" + type + ") $1")
          .with(Trait.VOLATILE)
          .duckdb(unless("$1 <= 0", "bound must be positive", "floor(random() * $1)"));
      table
          .scalar("random(" + type + ", " + type + ") $1")
          .with(Trait.VOLATILE)
          .duckdb(
              unless(
                  "$1 >= $2",
                  "start value must be less than stop value",
                  "$1 + CAST(floor(random() * (CAST($2 AS HUGEINT) - $1)) AS HUGEINT)"));
    }
    table.alias("rand", "random");
  }

  private static int radix(Arguments call) {
    require(call.integer(1) >= 2 && call.integer(1) <= 36, "Radix must be between 2 and 36");
    return (int) call.integer(1);
  }

  private static long evenBucket(Arguments call) {
    double value = call.floating(0);
    double low = Math.min(call.floating(1), call.floating(2));
    double high = Math.max(call.floating(1), call.floating(2));
    long count = call.integer(3);
    require(
        count > 0
            && !Double.isNaN(value)
            && Double.isFinite(low)
            && Double.isFinite(high)
            && low != high,
        "width_bucket needs a number, two finite bounds that differ, and a positive count");
    long bucket =
        value < low
            ? 0
            : value >= high
                ? Math.addExact(count, 1)
                : (long) (count * (value - low) / (high - low) + 1);
    return call.floating(1) > call.floating(2) ? count - bucket + 1 : bucket;
  }

  private static long listedBucket(Arguments call) {
    double value = call.floating(0);
    List<?> bounds = call.list(1);
    require(
        !bounds.isEmpty() && !Double.isNaN(value), "width_bucket needs a number and some bounds");
    double previous = Double.NEGATIVE_INFINITY;
    long bucket = 0;
    for (Object each : bounds) {
      if (!(each instanceof Double bound && Double.isFinite(bound) && bound >= previous)) {
        throw Errors.invalidArgument("the bounds of width_bucket must be finite, and ascend");
      }
      previous = bound;
      bucket += value >= bound ? 1 : 0;
    }
    return bucket;
  }
}
