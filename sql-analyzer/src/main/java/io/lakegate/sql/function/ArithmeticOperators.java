package io.lakegate.sql.function;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Conversions;
import io.lakegate.sql.value.DecimalMath;
import io.lakegate.sql.value.Numerics;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;

/** The operators on numbers. */
final class ArithmeticOperators {
  static final List<String> INTEGERS = List.of("int2", "int4", "int8");

  private static final String ZERO_DIVISOR = "_fail('22012', 'division by zero')";

  private ArithmeticOperators() {}

  static void addTo(FunctionTable table) {
    INTEGERS.forEach(type -> integers(table, type));
    numerics(table);
    floating(table);
    for (String type : List.of("float8", "float4")) {
      String operands = "(" + type + ", " + type + ") " + type;
      List.of("+", "-", "*")
          .forEach(
              operator -> FloatArithmetic.checked(table.scalar(operator + operands), operator));
      FloatArithmetic.checked(table.scalar("_quotient" + operands), "/");
      table.scalar("_divide" + operands).all("($1 / $2)");
      table
          .scalar("/" + operands)
          .means(
              "case when $2 = 0 and $1 <> 'NaN' then "
                  + ZERO_DIVISOR
                  + " else _quotient($1, $2) end");
    }
    FloatArithmetic.narrowing(table.scalar("_narrowed(float8) float4"));
    // A real with any other number is computed in double precision.
    for (String operator : List.of("+", "-", "*", "/")) {
      table.scalar(operator + "(float4, float8) float8").means("$1::float8 " + operator + " $2");
      table.scalar(operator + "(float8, float4) float8").means("$1 " + operator + " $2::float8");
    }
    for (String type : List.of("int2", "int4", "int8", "numeric", "floating", "float8", "float4")) {
      String operand = "(" + type + ") " + type;
      table.scalar("+" + operand).means("$1");
      table
          .scalar("-" + operand)
          .typed(MathFunctions::firstType)
          .all("(- $1)")
          .java(call -> negate(call.get(0)));
    }
  }

  /** Engines compute these numerics as doubles, and Java their digits. */
  private static void floating(FunctionTable table) {
    String binary = "(floating, floating) floating";
    table.scalar("+" + binary).all("($1 + $2)").java(call -> call.decimal(0).add(call.decimal(1)));
    table
        .scalar("-" + binary)
        .all("($1 - $2)")
        .java(call -> call.decimal(0).subtract(call.decimal(1)));
    table.scalar("*" + binary).all("($1 * $2)").java(ArithmeticOperators::product);
    table.scalar("_divide" + binary).all("($1 / $2)").java(ArithmeticOperators::quotient);
    table
        .scalar("/" + binary)
        .means(
            "case when $2 = 0 and $1 is not null then "
                + ZERO_DIVISOR
                + " else _divide($1, $2) end")
        .java(ArithmeticOperators::quotient);
    table.scalar("%" + binary).java(ArithmeticOperators::remainder);
  }

  private static BigDecimal product(Arguments call) {
    return DecimalMath.checked(call.decimal(0).multiply(call.decimal(1)));
  }

  private static BigDecimal quotient(Arguments call) {
    return DecimalMath.checked(Numerics.divide(call.decimal(0), divisor(call)));
  }

  private static BigDecimal remainder(Arguments call) {
    return call.decimal(0)
        .remainder(divisor(call))
        .setScale(Math.max(call.decimal(0).scale(), call.decimal(1).scale()));
  }

  private static Object negate(Object value) {
    if (value instanceof Long number) {
      return Math.negateExact(number);
    }
    if (value instanceof BigDecimal number) {
      return number.negate();
    }
    return value instanceof Float number ? (Object) (-number) : (Object) (-(Double) value);
  }

  private static void integers(FunctionTable table, String type) {
    String binary = "(" + type + ", " + type + ") " + type;
    table
        .scalar("+" + binary)
        .all("($1 + $2)")
        .java(call -> Math.addExact(call.integer(0), call.integer(1)));
    table
        .scalar("-" + binary)
        .all("($1 - $2)")
        .java(call -> Math.subtractExact(call.integer(0), call.integer(1)));
    table
        .scalar("*" + binary)
        .all("($1 * $2)")
        .java(call -> Math.multiplyExact(call.integer(0), call.integer(1)));
    table
        .scalar("/" + binary)
        .duckdb("($1 // $2)")
        .trino("($1 / $2)")
        .snowflake("(($1 - MOD($1, $2)) / $2)")
        .java(call -> decimal(call, 0).divideToIntegralValue(divisor(call)).longValueExact());
    table
        .scalar("%" + binary)
        .all("($1 % $2)")
        .java(call -> decimal(call, 0).remainder(divisor(call)).longValueExact());
    table
        .scalar("&" + binary)
        .duckdb("($1 & $2)")
        .trino("bitwise_and($1, $2)")
        .snowflake("BITAND($1, $2)");
    table
        .scalar("|" + binary)
        .duckdb("($1 | $2)")
        .trino("bitwise_or($1, $2)")
        .snowflake("BITOR($1, $2)");
    table
        .scalar("#" + binary)
        .duckdb("xor($1, $2)")
        .trino("bitwise_xor($1, $2)")
        .snowflake("BITXOR($1, $2)");
    table
        .scalar("~(" + type + ") " + type)
        .duckdb("(~ $1)")
        .trino("bitwise_not($1)")
        .snowflake("BITNOT($1)");
    // The processor takes a shift's distance modulo the width, and a left shift wraps around.
    String distance = type.equals("int8") ? "63" : "31";
    int bits = 8 * Integer.parseInt(type.substring(3));
    String half = "CAST(" + BigInteger.ONE.shiftLeft(bits - 1) + " AS HUGEINT)";
    String shift = "(" + type + ", int4) " + type;
    table
        .scalar("<<" + shift)
        .duckdb(
            "(((CAST($1 AS HUGEINT) * (CAST(1 AS HUGEINT) << ($2 & "
                + distance
                + ")) + "
                + half
                + ") & (2 * "
                + half
                + " - 1)) - "
                + half
                + ")")
        .trino("bitwise_left_shift($1, CAST(bitwise_and($2, " + distance + ") AS INTEGER))");
    table
        .scalar(">>" + shift)
        .duckdb("(CAST($1 AS BIGINT) >> ($2 & " + distance + "))")
        .trino(
            "bitwise_right_shift_arithmetic($1, CAST(bitwise_and($2, "
                + distance
                + ") AS INTEGER))");
  }

  private static BigDecimal decimal(Arguments call, int index) {
    return Conversions.decimal(call.get(index));
  }

  private static BigDecimal divisor(Arguments call) {
    if (decimal(call, 1).signum() == 0) {
      throw new GatewayException(ErrorCode.DIVISION_BY_ZERO, "division by zero");
    }
    return decimal(call, 1);
  }

  private static void numerics(FunctionTable table) {
    String binary = "(numeric, numeric) numeric";
    table
        .scalar("+" + binary)
        .typed(operands -> common(operands, 1))
        .all("($1 + $2)")
        .java(call -> call.decimal(0).add(call.decimal(1)));
    table
        .scalar("-" + binary)
        .typed(operands -> common(operands, 1))
        .all("($1 - $2)")
        .java(call -> call.decimal(0).subtract(call.decimal(1)));
    table
        .scalar("*" + binary)
        .typed(operands -> Numerics.product(operands.get(0).type(), operands.get(1).type()))
        .means(DecimalArithmetic::multiply)
        .all("($1 * $2)")
        .on(EngineDialect.DUCKDB, DecimalArithmetic::duckDbProduct)
        .on(EngineDialect.SNOWFLAKE, DecimalArithmetic::snowflakeProduct)
        .java(ArithmeticOperators::product);
    table
        .scalar("/" + binary)
        .typed(operands -> DecimalArithmetic.QUOTIENT)
        .on(EngineDialect.DUCKDB, DecimalArithmetic::duckDbQuotient)
        .on(EngineDialect.TRINO, DecimalArithmetic::trinoQuotient)
        .snowflake("(CAST($1 AS $T) / $2)")
        .java(ArithmeticOperators::quotient);
    table
        .scalar("%" + binary)
        .typed(operands -> common(operands, 0))
        .all("(CAST($1 AS $T) % CAST($2 AS $T))")
        .java(ArithmeticOperators::remainder);
    table.scalar("_carried(numeric, int4) numeric").typed(DecimalArithmetic::carried).all("$1");
    table
        .scalar("_exact_quotient" + binary)
        .java(
            call ->
                call.decimal(0)
                    .divide(divisor(call), call.resultType().scale(), RoundingMode.HALF_UP));
  }

  private static DataType common(List<Expr> operands, int carry) {
    return Numerics.common(operands.get(0).type(), operands.get(1).type(), carry);
  }
}
