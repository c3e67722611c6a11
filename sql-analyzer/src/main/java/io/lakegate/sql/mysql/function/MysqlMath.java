package io.lakegate.sql.mysql.function;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.value.Numerics;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.Stream;

/**
 * MySQL's rounding, powers and trigonometry. An argument outside a function's domain gives null.
 */
final class MysqlMath {
  private static final String OVERFLOW = "_fail('22003', 'DOUBLE value is out of range')";

  /**
   * A quotient of 64-bit integers is typed with this many digits, and its floor is an integer
   * again.
   */
  private static final int WHOLE_DIGITS = 22;

  private MysqlMath() {}

  static void addTo(MysqlFunctions table) {
    table
        .scalar("abs(any) any")
        .means(
            call -> {
              Expr number = MysqlArithmetic.operand(call, 0);
              return call.sql(
                  number.type().kind().isInteger() ? "abs($1::int8)" : "abs($1)", number);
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
    table.scalar("format(any, int8) text").means(MysqlMath::format);
    table
        .block("_thousands(text) text")
        .means(
            """
        case when starts_with($1, '-') then '-' else '' end
        || ltrim(reverse(regexp_replace(reverse(ltrim(split_part($1, '.', 1), '-')), '(\\d{3})', '\\1,', 'g')), ',')
        || _substr($1, strpos($1 || '.', '.'))""");
    powers(table);
    table.scalar("pi() float8").means("pi()");
    table.scalar("rand() float8").means("random()");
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
    table.scalar("exp(float8) float8").means("exp($1)");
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
    if (!(places instanceof Expr.Literal)
        && function.equals("round")
        && !places.anyMatch(Expr.Parameter.class::isInstance)) {
      return call.cast(
          call.call(
              "_round_by_row",
              call.cast(exact, DataType.NUMERIC),
              call.cast(places, DataType.INTEGER)),
          type.kind().isInteger()
              ? DataType.BIGINT
              : Numerics.bounded(Numerics.integerDigits(type) + 1, type.scale(), type.form()));
    }
    long count =
        places instanceof Expr.Literal || !places.anyMatch(Expr.Parameter.class::isInstance)
            ? (Long) call.constant(1)
            : type.scale();
    if (count >= type.scale()) {
      return number;
    }
    Expr result = call.call(function, exact, Expr.Literal.of(count));
    return type.kind().isInteger() ? call.cast(result, DataType.BIGINT) : result;
  }

  private static Expr format(Invocation call) {
    int places = (int) Math.max(0, Math.min((Long) call.constant(1), Numerics.MAX_SCALE));
    Expr number = MysqlArithmetic.carried(MysqlArithmetic.operand(call, 0));
    Expr rounded =
        number.type().kind().isFloat()
            ? call.sql("_mysql_round($1, $2)", number, Expr.Literal.of(places))
            : number;
    return call.sql(
        "_thousands($1::text)",
        call.cast(rounded, DataType.numeric(DataType.MAX_PRECISION, places)));
  }
}
