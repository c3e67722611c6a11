package io.lakegate.sql.mysql.function;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.MysqlTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.MathFunctions;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Numerics;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * MySQL's rounding, powers and trigonometry. An argument outside a function's domain gives null.
 */
final class MysqlMath {
  static final String OVERFLOW = "_fail('22003', 'DOUBLE value is out of range')";

  /**
   * A quotient of 64-bit integers is typed with this many digits, and its floor is an integer
   * again.
   */
  private static final int WHOLE_DIGITS = 22;

  private static final long RANDOM_MODULUS = 0x3FFF_FFFF;

  private MysqlMath() {}

  static void addTo(MysqlFunctions table) {
    table
        .scalar("abs(any) any")
        .means(
            call -> {
              Expr number = MysqlArithmetic.operand(call, 0);
              return MysqlArithmetic.keepingDecimals(
                  call,
                  call.sql(number.type().kind().isInteger() ? "abs($1::int8)" : "abs($1)", number));
            });
    table
        .scalar("sign(any) int8")
        .means(
            call ->
                call.sql(
                    "case when $1 > 0 then 1 when $1 < 0 then -1 when $1 = 0 then 0 end",
                    MysqlArithmetic.operand(call, 0)));
    for (String name : List.of("ceil", "floor")) {
      table.scalar(name + "(any) any").means(call -> whole(call, name));
    }
    table.alias("ceil", "ceiling");
    table.scalar("round(any) any").means("_mysql_round($1, 0)");
    table.scalar("round(any, int8) any").means(call -> toPlaces(call, "round"));
    table.scalar("truncate(any, int8) any").means(call -> toPlaces(call, "trunc"));
    powers(table);
    table
        .scalar("pi() float8")
        .means(call -> new Expr.Literal(MysqlTypes.withDigits(DataType.DOUBLE, 6), Math.PI));
    table.scalar("rand() float8").means("random()");
    table.scalar("rand(int8) float8").with(Trait.NULL_AWARE).means("_seeded($1, 1)");
    table
        .block("_seeded(int8, int8) float8")
        .with(Trait.NULL_AWARE)
        .java(call -> seeded(call.values().get(0) == null ? 0 : call.integer(0), call.integer(1)));
    table
        .block("_to_row_places(numeric, int8, bool) numeric")
        .typed(MathFunctions::firstType)
        .java(
            call ->
                call.decimal(0)
                    .setScale(
                        (int)
                            Math.max(
                                -DataType.MAX_PRECISION,
                                Math.min(call.integer(1), call.resultType().scale())),
                        (Boolean) call.get(2) ? RoundingMode.HALF_UP : RoundingMode.DOWN)
                    .setScale(call.resultType().scale()));
    Stream.of("sin", "cos", "tan", "atan", "degrees", "radians")
        .forEach(name -> table.scalar(name + "(float8) float8").means(name + "($1)"));
    Stream.of("asin", "acos")
        .forEach(
            name ->
                table
                    .scalar(name + "(float8) float8")
                    .means("case when abs($1) <= 1 then _" + name + "($1) end"));
    Stream.of("atan", "atan2")
        .forEach(name -> table.scalar(name + "(float8, float8) float8").means("atan2($1, $2)"));
    table
        .scalar("cot(float8) float8")
        .means("case when $1 = 0 then " + OVERFLOW + " else cot($1) end");
  }

  private static void powers(MysqlFunctions table) {
    table.scalar("sqrt(float8) float8").means("case when $1 >= 0 then _sqrt($1) end");
    table.scalar("exp(float8) float8").means("_finite(_unchecked_exp($1))");
    table.block("_unchecked_exp(float8) float8").all("exp($1)");
    table.scalar("ln(float8) float8").means("case when $1 > 0 then _ln($1) end");
    table.scalar("log(float8) float8").means("_mysql_ln($1)");
    table
        .scalar("log(float8, float8) float8")
        .means("_divide(_mysql_ln($2), nullif(_mysql_ln($1), 0))");
    table.scalar("log10(float8) float8").means("case when $1 > 0 then _log10($1) end");
    table.scalar("log2(float8) float8").means("case when $1 > 0 then _log2($1) end");
    table.block("_log2(float8) float8").both("log2($1)");
    table.scalar("pow(float8, float8) float8").means("_finite(_power($1, $2))");
    table.alias("pow", "power");
    table
        .block("_finite(float8) float8")
        .means("case when abs($1) >= 'Infinity' then " + OVERFLOW + " else $1 end");
  }

  /**
   * The number at a place, from 1, in MySQL's sequence for a seed. Each step is one linear map of
   * two states, so the map is squared rather than repeated.
   */
  private static double seeded(long seed, long place) {
    long[] state = {
      ((seed * 0x10001 + 55_555_555) & 0xFFFF_FFFFL) % RANDOM_MODULUS,
      ((seed * 0x1000_0001) & 0xFFFF_FFFFL) % RANDOM_MODULUS,
      1
    };
    long[][] step = {{3, 3, 0}, {1, 2, 0}, {0, 33, 1}};
    for (long left = place; left > 0; left >>= 1) {
      state = (left & 1) == 1 ? mapped(state, step) : state;
      step = new long[][] {mapped(step[0], step), mapped(step[1], step), mapped(step[2], step)};
    }
    return (double) state[0] / RANDOM_MODULUS;
  }

  private static long[] mapped(long[] row, long[][] map) {
    return IntStream.range(0, 3)
        .mapToLong(
            i -> (row[0] * map[0][i] + row[1] * map[1][i] + row[2] * map[2][i]) % RANDOM_MODULUS)
        .toArray();
  }

  private static Expr whole(Invocation call, String name) {
    Expr number = MysqlArithmetic.carried(MysqlArithmetic.operand(call, 0));
    if (number.type().kind().isInteger()) {
      return call.cast(number, DataType.BIGINT);
    }
    if (number.type().is(TypeKind.NUMERIC) && number.type().scale() == 0) {
      return number;
    }
    Expr whole =
        number instanceof Expr.Literal literal && literal.value() instanceof BigDecimal value
            ? Expr.Literal.of(
                value.setScale(0, name.equals("ceil") ? RoundingMode.CEILING : RoundingMode.FLOOR))
            : call.call(name, number);
    return number.type().is(TypeKind.NUMERIC)
            && Numerics.integerDigits(number.type()) <= WHOLE_DIGITS
            && !(whole instanceof Expr.Literal && whole.type().precision() > 18)
        ? call.cast(whole, DataType.BIGINT)
        : whole;
  }

  /**
   * The result keeps the argument's type, and never gains decimals. Halves of a double go to the
   * even side.
   */
  private static Expr toPlaces(Invocation call, String function) {
    Expr number = MysqlArithmetic.operand(call, 0);
    Expr places = call.argument(1);
    if (number.type().kind().isFloat()) {
      return call.sql(
          "case when $2 < 0 then "
              + function
              + "(_divide($1, _power(10::float8, -$2))) * _power(10::float8, -$2) when $2 > 30 then $1 "
              + "else _divide("
              + function
              + "($1 * _power(10::float8, $2)), _power(10::float8, $2)) end",
          number,
          places);
    }
    DataType type = number.type();
    Expr exact = MysqlArithmetic.decimal(call, MysqlArithmetic.carried(number));
    if (!(places instanceof Expr.Literal) && !places.anyMatch(Expr.Parameter.class::isInstance)) {
      Expr roomy =
          call.cast(
              exact,
              Numerics.bounded(
                  Numerics.integerDigits(exact.type()) + 1, exact.type().scale(), type.form()));
      return call.cast(
          call.call(
              "_to_row_places",
              roomy,
              places,
              function.equals("round") ? Expr.Literal.TRUE : Expr.Literal.FALSE),
          type.kind().isInteger()
              ? DataType.BIGINT
              : Numerics.bounded(Numerics.integerDigits(type) + 1, type.scale(), type.form()));
    }
    long count = places instanceof Expr.Literal ? (Long) call.constant(1) : type.scale();
    if (count >= type.scale()) {
      return number;
    }
    Expr result = call.call(function, exact, Expr.Literal.of(count));
    return type.kind().isInteger() ? call.cast(result, DataType.BIGINT) : result;
  }
}
