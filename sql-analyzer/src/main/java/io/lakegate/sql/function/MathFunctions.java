package io.lakegate.sql.function;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.DecimalMath;
import io.lakegate.sql.value.Numerics;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.Stream;

/** Signs, rounding and buckets. */
public final class MathFunctions {
  private MathFunctions() {}

  static void addTo(FunctionTable table) {
    for (String type : List.of("int2", "int4", "int8", "numeric", "floating", "float8", "float4")) {
      table.scalar("abs(" + type + ") " + type).typed(MathFunctions::firstType).all("abs($1)");
    }
    List.of("numeric", "floating")
        .forEach(
            type ->
                table
                    .withSignature("abs(%s) %1$s".formatted(type))
                    .java(call -> call.decimal(0).abs()));
    table.alias("@", "abs");
    table
        .scalar("sign(float8) float8")
        .both("IF($1 = 0 OR $1 IS NOT DISTINCT FROM CAST('NaN' AS DOUBLE), 0, sign($1))")
        .snowflake("sign($1)");
    table
        .scalar("sign(numeric) numeric")
        .typed(arguments -> DataType.numeric(1, 0))
        .all("sign($1)");
    table
        .scalar("sign(floating) floating")
        .all("sign($1)")
        .java(call -> BigDecimal.valueOf(call.decimal(0).signum()));
    Stream.concat(ArithmeticOperators.INTEGERS.stream(), Stream.of("numeric", "floating"))
        .forEach(type -> table.scalar("mod(" + type + ", " + type + ") " + type).means("$1 % $2"));
    for (String type : List.of("numeric", "floating")) {
      table.scalar("div(%s, %1$s) numeric".formatted(type)).means("trunc(($1 - $1 % $2) / $2)");
    }
    rounding(table);
    PowerFunctions.addTo(table);
    Trigonometry.addTo(table);
    NumericTexts.addTo(table);
    ByteFunctions.addTo(table);
    table
        .scalar("random() float8")
        .with(Trait.VOLATILE)
        .both("random()")
        .snowflake("UNIFORM(0::DOUBLE, 1::DOUBLE, RANDOM())");
    for (String type : List.of("float8", "numeric", "floating")) {
      boolean floats = type.equals("float8");
      table
          .scalar("width_bucket(" + String.join(", ", type, type, type) + ", int4) int4")
          .means(
              """
              case when $1 is null or $2 is null or $3 is null or $4 is null then null
                when $4 <= 0 or $2 = $3 %s
                  then _fail('2201G', 'width_bucket needs a number, a positive count and two different finite bounds')
                when $2 < $3 and $1 < $2 or $2 > $3 and $1 > $2 then 0
                when $2 < $3 and $1 >= $3 or $2 > $3 and $1 <= $3 then $4 + 1
                else floor(($1 - $2) * $4 / ($3 - $2))::int + 1 end"""
                  .formatted(
                      floats
                          ? "or $1 = 'NaN' or abs($2) >= 'Infinity' or abs($3) >= 'Infinity'"
                          : ""));
    }
    for (String type : List.of("int4", "int8")) {
      table.scalar("gcd(" + type + ", " + type + ") " + type).duckdb("gcd($1, $2)");
      table.scalar("lcm(" + type + ", " + type + ") " + type).duckdb("lcm($1, $2)");
    }
    table
        .scalar("gcd(floating, floating) floating")
        .java(call -> commonDivisor(call.decimal(0), call.decimal(1)));
    table
        .scalar("lcm(floating, floating) floating")
        .java(call -> commonMultiple(call.decimal(0), call.decimal(1)));
  }

  private static BigDecimal commonDivisor(BigDecimal one, BigDecimal other) {
    int scale = Math.max(one.scale(), other.scale());
    return new BigDecimal(
        one.setScale(scale).unscaledValue().gcd(other.setScale(scale).unscaledValue()), scale);
  }

  private static BigDecimal commonMultiple(BigDecimal one, BigDecimal other) {
    BigDecimal divisor = commonDivisor(one, other);
    return divisor.signum() == 0
        ? divisor
        : one.multiply(other).abs().divide(divisor, divisor.scale(), RoundingMode.UNNECESSARY);
  }

  public static DataType firstType(List<Expr> arguments) {
    return arguments.get(0).type();
  }

  private static void rounding(FunctionTable table) {
    table
        .scalar("round(float8) float8")
        .duckdb("round_even($1, 0)")
        .trino(
            "IF(abs($1 - truncate($1)) = 0.5e0, 2 * round($1 / 2), IF($1 < 0, - round(- $1), round($1)))");
    table.scalar("trunc(float8) float8").all("trunc($1)").trino("truncate($1)");
    table
        .scalar("trunc(numeric) numeric")
        .typed(MathFunctions::whole)
        .all("trunc($1)")
        .trino("truncate($1)")
        .java(call -> call.decimal(0).setScale(0, RoundingMode.DOWN));
    for (String name : List.of("ceil", "floor")) {
      table.scalar(name + "(float8) float8").all(name + "($1)");
      table.scalar(name + "(numeric) numeric").typed(MathFunctions::whole).all(name + "($1)");
    }
    for (String name : List.of("ceil", "floor", "trunc")) {
      RoundingMode mode =
          name.equals("ceil")
              ? RoundingMode.CEILING
              : name.equals("floor") ? RoundingMode.FLOOR : RoundingMode.DOWN;
      table
          .scalar("_" + name + "(floating) floating")
          .java(call -> call.decimal(0).setScale(0, mode));
      table.scalar(name + "(floating) numeric").means(call -> wholeOfFloating(call, name));
    }
    table.alias("ceiling", "ceil");
    for (String type : List.of("numeric", "floating")) {
      table
          .scalar("_rounded(%s, int4) %1$s".formatted(type))
          .typed(arguments -> withOwnScale(firstType(arguments), 1))
          .java(
              call -> DecimalMath.rounded(call.decimal(0), call.integer(1), RoundingMode.HALF_UP));
      table
          .scalar("_truncated(%s, int4) %1$s".formatted(type))
          .typed(arguments -> withOwnScale(firstType(arguments), 0))
          .java(call -> DecimalMath.rounded(call.decimal(0), call.integer(1), RoundingMode.DOWN));
      table
          .scalar("trim_scale(%s) %1$s".formatted(type))
          .typed(
              arguments ->
                  firstType(arguments).form() == NumericForm.QUOTIENT
                      ? firstType(arguments)
                      : withOwnScale(firstType(arguments), 0))
          .all("$1")
          .java(call -> NumericForm.TRIMMED.shown(call.decimal(0)));
    }
    table.alias("_round_by_row", "_rounded");
    for (String type : List.of("numeric", "floating")) {
      table.scalar("round(" + type + ") numeric").means("round($1, 0)");
      table.scalar("round(" + type + ", int4) numeric").means(MathFunctions::round);
      table.scalar("trunc(" + type + ", int4) numeric").means(MathFunctions::truncate);
    }
  }

  private static DataType whole(List<Expr> arguments) {
    return Numerics.bounded(Numerics.integerDigits(firstType(arguments)) + 1, 0, NumericForm.FIXED);
  }

  private static DataType withOwnScale(DataType type, int carry) {
    return Numerics.isFloating(type)
        ? type
        : Numerics.bounded(Numerics.integerDigits(type) + carry, type.scale(), NumericForm.TRIMMED);
  }

  /** A double tells the result, unless it is large or all but whole. */
  private static Expr wholeOfFloating(Invocation call, String name) {
    Expr exact = call.call("_" + name, call.argument(0));
    if (exact instanceof Expr.Literal) {
      return narrowest(exact);
    }
    String sure = "abs($1::float8 - floor($1::float8 + 0.5)) > 1e-12 * abs($1::float8)";
    Expr close = call.sql(name + "($1::numeric(38, 15))", call.arguments());
    return ByEngine.of(
        call.sql(
            "case when "
                + sure
                + " then "
                + name
                + "($1::float8)::numeric(38, 0) else _"
                + name
                + "($1)::numeric(38, 0) end",
            call.arguments()),
        call.cast(close, DataType.numeric(DataType.MAX_PRECISION, 0)));
  }

  private static Expr narrowest(Expr value) {
    return value instanceof Expr.Literal literal && literal.value() instanceof BigDecimal number
        ? Expr.Literal.of(number)
        : value;
  }

  /** Whether Java must do it: to fold a constant, or since no type has the result's scale. */
  private static boolean goesByValue(Invocation call) {
    Expr places = call.argument(1);
    return (call.argument(0) instanceof Expr.Literal && places instanceof Expr.Literal)
        || places.anyMatch(part -> part instanceof Expr.ColumnRef || part instanceof Expr.Variable)
        || !(places instanceof Expr.Literal || places.anyMatch(Expr.Parameter.class::isInstance))
        || Math.abs((Long) call.constant(1)) > Numerics.MAX_SCALE;
  }

  private static Expr byValue(Invocation call, String function) {
    // A constant's own digits are folded only in a floating type.
    boolean constant = call.arguments().stream().allMatch(Expr.Literal.class::isInstance);
    return narrowest(
        call.call(
            function,
            constant ? call.cast(call.argument(0), DataType.FLOATING_NUMERIC) : call.argument(0),
            call.argument(1)));
  }

  /** A cast between decimals rounds half away from zero everywhere. */
  private static Expr round(Invocation call) {
    if (goesByValue(call)) {
      return byValue(call, "_rounded");
    }
    int places = ((Long) call.constant(1)).intValue();
    if (places < 0) {
      return call.sql(
          "round($1 * $2) * $3", call.argument(0), powerOfTen(places), powerOfTen(-places));
    }
    return rescaled(call, call.argument(0), places);
  }

  private static Expr truncate(Invocation call) {
    if (goesByValue(call)) {
      return byValue(call, "_truncated");
    }
    int places = ((Long) call.constant(1)).intValue();
    Expr value = call.argument(0);
    Expr cut =
        Numerics.isFloating(value.type())
            ? call.sql("trunc($1 * $2) * $3", value, powerOfTen(places), powerOfTen(-places))
            : call.sql("$1 - $1 % $2", value, powerOfTen(-places));
    return rescaled(call, cut, Math.max(places, 0));
  }

  /** The cast sets the digits that show, even where it changes no type. */
  private static Expr rescaled(Invocation call, Expr value, int places) {
    DataType type = withPlaces(value.type(), places);
    return value.type().equals(type) ? new Expr.Cast(value, type) : call.cast(value, type);
  }

  private static DataType withPlaces(DataType type, int places) {
    int digits =
        Numerics.isFloating(type) ? DataType.MAX_PRECISION : Numerics.integerDigits(type) + 1;
    return Numerics.bounded(digits, places, NumericForm.FIXED);
  }

  private static Expr powerOfTen(int exponent) {
    return Expr.Literal.of(BigDecimal.ONE.movePointRight(exponent));
  }
}
