package io.lakegate.sql.function;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Numerics;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.Stream;

/** Rounding, powers, logarithms and trigonometry. */
public final class MathFunctions {
  private MathFunctions() {}

  static void addTo(FunctionTable table) {
    for (String type : List.of("int2", "int4", "int8", "numeric", "floating", "float8", "float4")) {
      table.scalar("abs(" + type + ") " + type).typed(MathFunctions::firstType).all("abs($1)");
    }
    table.alias("@", "abs");
    table
        .scalar("sign(float8) float8")
        .both("IF($1 = 0 OR $1 IS NOT DISTINCT FROM CAST('NaN' AS DOUBLE), 0, sign($1))")
        .snowflake("sign($1)");
    table
        .scalar("sign(numeric) numeric")
        .typed(arguments -> DataType.numeric(1, 0))
        .all("sign($1)");
    table.scalar("sign(floating) floating").all("sign($1)");
    Stream.concat(ArithmeticOperators.INTEGERS.stream(), Stream.of("numeric", "floating"))
        .forEach(type -> table.scalar("mod(" + type + ", " + type + ") " + type).means("$1 % $2"));
    table.scalar("div(numeric, numeric) numeric").means("trunc(($1 - $1 % $2) / $2)");
    rounding(table);
    powers(table);
    trigonometry(table);
    table
        .scalar("random() float8")
        .with(Trait.VOLATILE)
        .both("random()")
        .snowflake("UNIFORM(0::DOUBLE, 1::DOUBLE, RANDOM())");
    for (String type : List.of("numeric", "float8")) {
      table
          .scalar("width_bucket(" + String.join(", ", type, type, type) + ", int4) int4")
          .means(
              """
          case when $4 <= 0 or $2 = $3 then _fail('22023', 'width_bucket needs a positive count and two different bounds')
               when $2 < $3 and $1 < $2 or $2 > $3 and $1 > $2 then 0
               when $2 < $3 and $1 >= $3 or $2 > $3 and $1 <= $3 then $4 + 1
               else floor(($1 - $2) * $4 / ($3 - $2))::int + 1 end""");
    }
    for (String type : List.of("int4", "int8")) {
      table.scalar("gcd(" + type + ", " + type + ") " + type).duckdb("gcd($1, $2)");
      table.scalar("lcm(" + type + ", " + type + ") " + type).duckdb("lcm($1, $2)");
    }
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
      table.scalar(name + "(floating) numeric").means(name + "($1::numeric(38, 15))");
    }
    table.alias("ceiling", "ceil");
    table
        .scalar("_round_by_row(numeric, int4) numeric")
        .java(
            call ->
                call.decimal(0)
                    .setScale(
                        (int)
                            Math.max(
                                -DataType.MAX_PRECISION,
                                Math.min(call.integer(1), DataType.NUMERIC.scale())),
                        RoundingMode.HALF_UP)
                    .setScale(DataType.NUMERIC.scale()));
    table
        .scalar("trim_scale(numeric) numeric")
        .means(
            call ->
                call.cast(
                    call.argument(0),
                    DataType.numeric(
                        firstType(call.arguments()).precision(),
                        firstType(call.arguments()).scale(),
                        NumericForm.TRIMMED)));
    for (String type : List.of("numeric", "floating")) {
      table.scalar("round(" + type + ") numeric").means("round($1, 0)");
      table.scalar("round(" + type + ", int4) numeric").means(MathFunctions::round);
      table.scalar("trunc(" + type + ", int4) numeric").means(MathFunctions::truncate);
    }
  }

  private static DataType whole(List<Expr> arguments) {
    return Numerics.bounded(Numerics.integerDigits(firstType(arguments)) + 1, 0, NumericForm.FIXED);
  }

  private static int places(Invocation call) {
    long places = (Long) call.constant(1);
    if (Math.abs(places) > Numerics.MAX_SCALE) {
      throw Errors.unsupported(
          call.routine().name() + " takes at most " + Numerics.MAX_SCALE + " places");
    }
    return (int) places;
  }

  /** A cast between decimals rounds half away from zero everywhere. */
  private static Expr round(Invocation call) {
    if (call.argument(1).anyMatch(Expr.ColumnRef.class::isInstance)) {
      return call.call(
          "_round_by_row", call.cast(call.argument(0), DataType.NUMERIC), call.argument(1));
    }
    int places = places(call);
    if (places < 0) {
      return call.sql(
          "round($1 * $2) * $3", call.argument(0), powerOfTen(places), powerOfTen(-places));
    }
    return call.cast(call.argument(0), withPlaces(call.argument(0).type(), places));
  }

  private static Expr truncate(Invocation call) {
    int places = places(call);
    Expr value = call.argument(0);
    Expr exact = Numerics.isFloating(value.type()) ? call.cast(value, DataType.NUMERIC) : value;
    return call.cast(
        call.sql("$1 - $1 % $2", exact, powerOfTen(-places)),
        withPlaces(exact.type(), Math.max(places, 0)));
  }

  private static DataType withPlaces(DataType type, int places) {
    int digits =
        Numerics.isFloating(type) ? DataType.MAX_PRECISION : Numerics.integerDigits(type) + 1;
    return Numerics.bounded(digits, places, NumericForm.FIXED);
  }

  private static Expr powerOfTen(int exponent) {
    return Expr.Literal.of(BigDecimal.ONE.movePointRight(exponent));
  }

  private static void powers(FunctionTable table) {
    for (String type : List.of("float8", "floating")) {
      String unary = "(" + type + ") " + type;
      String binary = "(" + type + ", " + type + ") " + type;
      List.of("sqrt", "ln", "exp")
          .forEach(name -> table.scalar("_" + name + unary).all(name + "($1)"));
      table.scalar("_log10" + unary).both("log10($1)");
      table.scalar("_power" + binary).all("power($1, $2)");
      table
          .scalar("sqrt" + unary)
          .means(
              "case when $1 < 0 then _fail('2201F', 'cannot take square root of a negative number') else _sqrt($1) end");
      table.scalar("ln" + unary).means(logarithm("_ln"));
      table.scalar("log10" + unary).means(logarithm("_log10"));
      table.scalar("log" + unary).means("log10($1)");
      table
          .scalar("exp" + unary)
          .means(
              "case when $1 > 709.782712893384 and $1::float8 < 'Infinity' then _fail('22003', 'value out of range: overflow') else _exp($1) end");
      table
          .scalar("power" + binary)
          .means(
              """
          case when $1 = 0 and $2 < 0 then _fail('2201F', 'zero raised to a negative power is undefined')
               when $1 < 0 and $2::float8 <> trunc($2::float8)
               then _fail('2201F', 'a negative number raised to a non-integer power yields a complex result')
               else _power($1, $2) end""");
    }
    table.scalar("log(floating, floating) floating").means("ln($2) / ln($1)");
    table.scalar("cbrt(float8) float8").all("cbrt($1)");
    table.alias("pow", "power");
    table.alias("^", "power");
    table.alias("|/", "sqrt");
    table.alias("||/", "cbrt");
  }

  private static String logarithm(String function) {
    return "case when $1 = 0 then _fail('2201E', 'cannot take logarithm of zero') when $1 < 0 then _fail('2201E', 'cannot take logarithm of a negative number') else "
        + function
        + "($1) end";
  }

  private static void trigonometry(FunctionTable table) {
    table.scalar("pi() float8").means(call -> new Expr.Literal(DataType.DOUBLE, Math.PI));
    table.scalar("degrees(float8) float8").means("$1 / 0.0174532925199432957692::float8");
    table.scalar("radians(float8) float8").means("$1 * 0.0174532925199432957692::float8");
    List.of("sin", "cos", "tan", "atan", "sinh", "cosh", "tanh")
        .forEach(name -> table.scalar(name + "(float8) float8").all(name + "($1)"));
    for (String name : List.of("asin", "acos")) {
      table.scalar("_" + name + "(float8) float8").all(name + "($1)");
      table
          .scalar(name + "(float8) float8")
          .means(
              "case when abs($1) > 1 and $1 <> 'NaN' then _fail('22003', 'input is out of range') else _"
                  + name
                  + "($1) end");
    }
    table.scalar("cot(float8) float8").means("_divide(1::float8, tan($1))");
    table.scalar("atan2(float8, float8) float8").all("atan2($1, $2)");
  }
}
