package io.lakegate.sql.mysql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.MysqlTypes;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.function.MathFunctions;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.value.Numerics;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** MySQL's operators on numbers: integers have 64 bits, and a quotient has four more decimals. */
public final class MysqlArithmetic {
  static final DataType UNSIGNED = MysqlTypes.UNSIGNED;

  private static final int EXTRA_DECIMALS = 4;

  /** MySQL computes decimals in words of this many digits. */
  private static final int WORD = 9;

  private MysqlArithmetic() {}

  static void addTo(MysqlFunctions table) {
    for (String operator : List.of("+", "-", "*")) {
      table.scalar(operator + "(any, any) any").means(call -> exact(call, operator));
    }
    table
        .scalar("-(any) any")
        .means(call -> keepingDecimals(call, call.call("-", widened(call, operand(call, 0)))));
    table.scalar("/(any, any) any").means(MysqlArithmetic::divide);
    table.scalar("%(any, any) any").means(MysqlArithmetic::remainder);
    table.alias("%", "mod");
    table.scalar("div(any, any) int8").means(MysqlArithmetic::wholeQuotient);
    table.block("_shown(any, any) any").all("$2");
    MysqlAverages.addTo(table);
    table
        .block("_cut(numeric, int4) numeric")
        .typed(MathFunctions::firstType)
        .all("trunc($1, $2)")
        .trino("truncate($1, $2)")
        .java(call -> call.decimal(0).setScale((int) call.integer(1), RoundingMode.DOWN));
    table.block("_float_product(float8, float8) float8").all("($1 * $2)");
    table.block("_float_remainder(float8, float8) float8").all("($1 % $2)");
    bits(table);
  }

  /** An average enters arithmetic with more decimals than it shows. */
  public static Expr carried(Expr value) {
    return value instanceof Expr.Call call && call.is("_shown") ? call.children().get(0) : value;
  }

  static Expr shown(Expr carried, Expr shown) {
    return new Expr.Call(
        FunctionTable.POSTGRES.withSignature("_shown(any, any) any"),
        List.of(carried, shown),
        shown.type());
  }

  static Expr operand(Invocation call, int index) {
    return MysqlConversions.number(call, call.argument(index));
  }

  /** Beside a double, even a wide constant is one. */
  private static Expr beside(Invocation call, int index) {
    return MysqlDecimals.isWide(call.argument(index))
            && call.argument(1 - index).type().kind().isFloat()
        ? call.cast(call.argument(index), DataType.DOUBLE)
        : operand(call, index);
  }

  private static Expr widened(Invocation call, Expr number) {
    return call.cast(
        number, number.type().kind().isInteger() ? DataType.BIGINT : number.type().carrier());
  }

  /** Some doubles, such as {@code PI()}, are shown with fixed decimals, and pass those on. */
  static Expr keepingDecimals(Invocation call, Expr result) {
    IntSummaryStatistics decimals =
        call.arguments().stream()
            .map(Expr::type)
            .mapToInt(
                type ->
                    type.kind().isFloat() || !type.kind().isNumber()
                        ? MysqlTypes.digits(type)
                        : type.scale())
            .summaryStatistics();
    int shown = decimals.getMax() + (call.routine().name().endsWith("/") ? EXTRA_DECIMALS : 0);
    return result.type().is(TypeKind.DOUBLE)
            && decimals.getMin() >= 0
            && shown <= MysqlDecimals.MAX_SCALE
        ? call.cast(result, MysqlTypes.withDigits(DataType.DOUBLE, shown))
        : result;
  }

  /** Whole numbers of which one has no sign give a result that has none. */
  private static Expr keepingUnsigned(Invocation call, Expr result, Expr left, Expr right) {
    List<DataType> types = List.of(left.type(), right.type());
    return types.contains(UNSIGNED)
            && types.stream().allMatch(type -> type.equals(UNSIGNED) || type.kind().isInteger())
        ? call.cast(
            call.sql(
                "case when $1 not between 0 and 18446744073709551615 then _fail('22003', 'BIGINT UNSIGNED value is out of range') else $1 end",
                result),
            UNSIGNED)
        : result;
  }

  private static boolean both(Expr left, Expr right, Predicate<TypeKind> test) {
    return test.test(left.type().kind()) && test.test(right.type().kind());
  }

  private static boolean isExact(TypeKind kind) {
    return !kind.isFloat();
  }

  private static Expr exact(Invocation call, String operator) {
    Expr left = beside(call, 0);
    Expr right = beside(call, 1);
    if (both(left, right, TypeKind::isInteger)) {
      return call.call(operator, widened(call, left), widened(call, right));
    } else if (!both(left, right, MysqlArithmetic::isExact)) {
      return floats(call, operator, left, right);
    }
    Expr first = decimal(call, carried(left));
    Expr second = decimal(call, carried(right));
    Optional<Expr> ofAverage =
        MysqlAverages.times(first, second).or(() -> MysqlAverages.times(second, first));
    if (operator.equals("*") && ofAverage.isPresent()) {
      return ofAverage.get();
    }
    Expr computed = call.call(operator, first, second);
    Expr result =
        keepingUnsigned(
            call,
            operator.equals("*") ? MysqlDecimals.product(call, first, second, computed) : computed,
            left,
            right);
    int scale =
        operator.equals("*")
            ? left.type().scale() + right.type().scale()
            : Math.max(left.type().scale(), right.type().scale());
    return scale < result.type().scale() && !(result instanceof Expr.Literal)
        ? shown(
            result,
            call.cast(
                result,
                Numerics.bounded(
                    Numerics.integerDigits(result.type()) + 1, scale, NumericForm.FIXED)))
        : result;
  }

  private static Expr floats(Invocation call, String operator, Expr left, Expr right) {
    Expr first = call.cast(carried(left), DataType.DOUBLE);
    Expr second = call.cast(carried(right), DataType.DOUBLE);
    if (first instanceof Expr.Literal a
        && a.value() instanceof Double x
        && second instanceof Expr.Literal b
        && b.value() instanceof Double y) {
      double result =
          switch (operator) {
            case "+" -> x + y;
            case "-" -> x - y;
            case "*" -> x * y;
            case "_divide" -> x / y;
            default -> x % y;
          };
      if (Double.isInfinite(result)) {
        throw new GatewayException(ErrorCode.NUMERIC_OUT_OF_RANGE, "DOUBLE value is out of range");
      }
      return keepingDecimals(call, new Expr.Literal(DataType.DOUBLE, result));
    }
    if (!operator.equals("*") && !operator.equals("_divide")) {
      return keepingDecimals(call, call.call(operator, first, second));
    }
    // Unlike in PostgreSQL, a result that is too small is simply zero.
    String result = operator.equals("*") ? "_float_product($1, $2)" : "_divide($1, $2)";
    return keepingDecimals(
        call,
        call.sql(
            "case when abs("
                + result
                + ") = 'Infinity' and abs($1) < 'Infinity' and abs($2) < 'Infinity' then "
                + MysqlMath.OVERFLOW
                + " else "
                + result
                + " end",
            first,
            second));
  }

  static Expr decimal(Invocation call, Expr exact) {
    return call.sql("$1::numeric", call.cast(exact, exact.type().carrier()));
  }

  /** Zero gives null in a query, and an error in a statement that writes. */
  private static Expr divisor(Invocation call, Expr number) {
    return call.sql(
        call.writes()
            ? "case when $1 = 0 then _fail('22012', 'Division by 0') else $1 end"
            : "nullif($1, 0)",
        number);
  }

  private static Expr divide(Invocation call) {
    Expr left = operand(call, 0);
    Expr right = operand(call, 1);
    if (!both(left, right, MysqlArithmetic::isExact)) {
      return floats(call, "_divide", left, divisor(call, carried(right)));
    }
    int scale = shownScale(left.type());
    Expr dividend = decimal(call, carried(left));
    Expr by = divisor(call, decimal(call, carried(right)));
    // MySQL cuts a quotient off after whole words, and so rounds only if that leaves a digit over.
    return scale == computedScale(dividend.type().scale(), by.type().scale())
        ? cutQuotient(call, dividend, by, scale)
        : quotient(call, dividend, by, scale);
  }

  static int shownScale(DataType dividend) {
    return Math.min(MysqlDecimals.shownScale(dividend) + EXTRA_DECIMALS, MysqlDecimals.MAX_SCALE);
  }

  static int computedScale(int dividend, int divisor) {
    return Math.max(words(dividend) + words(divisor), words(dividend + divisor + EXTRA_DECIMALS));
  }

  private static int words(int digits) {
    return (digits + WORD - 1) / WORD * WORD;
  }

  private static DataType quotientType(Expr dividend, Expr divisor, int scale) {
    return Numerics.bounded(
        Numerics.integerDigits(dividend.type()) + divisor.type().scale() + 1,
        scale,
        NumericForm.FIXED);
  }

  /** Rounds half away from zero. */
  static Expr quotient(Invocation call, Expr dividend, Expr divisor, int scale) {
    DataType type = quotientType(dividend, divisor, scale);
    if (dividend.isNullConstant() || divisor.isNullConstant()) {
      return new Expr.Literal(type, null);
    }
    if (dividend instanceof Expr.Literal a
        && a.value() instanceof BigDecimal x
        && divisor instanceof Expr.Literal b
        && b.value() instanceof BigDecimal y) {
      return Expr.Literal.of(x.divide(y, scale, RoundingMode.HALF_UP));
    }
    // Trino divides to the larger of the operands' scales, which must not round a second time.
    int working =
        divisor.type().scale() > scale
            ? Math.min(Numerics.MAX_SCALE, divisor.type().scale() + WORD)
            : scale;
    return call.cast(
        new Expr.Call(
            FunctionTable.POSTGRES.withSignature("/(numeric, numeric) numeric"),
            List.of(dividend, divisor),
            DataType.numeric(DataType.MAX_PRECISION, working)),
        type);
  }

  static Expr cutQuotient(Invocation call, Expr dividend, Expr divisor, int scale) {
    Expr longer =
        quotient(
            call,
            dividend,
            divisor,
            Math.max(scale + 1, Math.min(scale + WORD, Numerics.MAX_SCALE)));
    return call.cast(
        call.call("_cut", longer, Expr.Literal.of(scale)), quotientType(dividend, divisor, scale));
  }

  private static Expr remainder(Invocation call) {
    Expr left = operand(call, 0);
    Expr right = divisor(call, operand(call, 1));
    if (!both(left, right, MysqlArithmetic::isExact)) {
      return floats(call, "_float_remainder", left, right);
    }
    return both(left, right, TypeKind::isInteger)
        ? call.call("%", widened(call, left), widened(call, right))
        : keepingUnsigned(
            call,
            call.call("%", decimal(call, left), decimal(call, right)),
            left,
            left.type().equals(UNSIGNED) ? right : left);
  }

  private static Expr wholeQuotient(Invocation call) {
    Expr left = operand(call, 0);
    Expr right = operand(call, 1);
    if (both(left, right, TypeKind::isInteger)) {
      return call.call("/", widened(call, left), divisor(call, widened(call, right)));
    }
    UnaryOperator<Expr> exact =
        number ->
            number.type().kind().isFloat()
                ? call.cast(number, DataType.NUMERIC)
                : decimal(call, carried(number));
    Expr by = divisor(call, exact.apply(right));
    return quotient(call, call.sql("$1 - $1 % $2", exact.apply(left), by), by, 0);
  }

  /** These work on 64 bits without a sign, so their results are decimals. */
  private static void bits(MysqlFunctions table) {
    table
        .block("_unsigned(int8) numeric")
        .typed(arguments -> UNSIGNED)
        .means(
            call ->
                call.cast(
                    call.sql(
                        "case when $1 < 0 then $1 + 18446744073709551616 else $1 end",
                        call.arguments()),
                    UNSIGNED));
    table
        .block("_bits(any) int8")
        .means(
            call -> {
              Expr value = call.argument(0);
              // A decimal that does not fit is the nearest number that does, and so is text.
              boolean read = value.type().kind().isString() || value.type().kind().isJson();
              Expr number = read ? MysqlReading.whole(call, value) : value;
              return number.type().is(TypeKind.NUMERIC)
                      && Numerics.integerDigits(number.type()) > 18
                  ? call.sql(
                      number.type().equals(UNSIGNED)
                              || read
                              || (number.type().equals(UNSIGNED.carrier())
                                  && !(number instanceof Expr.Literal))
                          ? "(case when $1 > 18446744073709551615 then -1 when $1 > 9223372036854775807 then $1 - 18446744073709551616 else _saturated($1) end)::int8"
                          : "_saturated($1)",
                      number)
                  : call.call("_as_int8", value);
            });
    table
        .block("_read_whole(text) numeric")
        .means(
            "(case when length(ltrim($1, '+-0')) <= 20 then $1 when starts_with($1, '-') then '-' || repeat('9', 20) when $1 is not null then repeat('9', 20) end)::numeric(20, 0)");
    table
        .block("_saturated(any) int8")
        .means(
            "case when $1 >= 9223372036854775807 then 9223372036854775807 when $1 <= -9223372036854775808 then -9223372036854775808 else $1::int8 end");
    Map.of("&", "&", "|", "|", "^", "#")
        .forEach(
            (operator, ours) ->
                table
                    .scalar(operator + "(any, any) any")
                    .means("_unsigned(_bits($1) " + ours + " _bits($2))"));
    table.scalar("~(any) any").means("_unsigned(-1 - _bits($1))");
    table
        .scalar("<<(any, int8) any")
        .means(
            "_unsigned(case when $2 between 0 and 63 then _bits($1) << $2::int4 else _bits($1) * 0 * $2 end)");
    table
        .scalar(">>(any, int8) any")
        .means(
            """
        _unsigned(case when $2 = 0 then _bits($1)
        when $2 between 1 and 63 then ((_bits($1) >> 1) & 9223372036854775807) >> ($2 - 1)::int4 else _bits($1) * 0 * $2 end)""");
    table.scalar("bit_count(any) int8").means("_bit_count(_bits($1))");
    table.block("_bit_count(int8) int8").duckdb("bit_count($1)").trino("bit_count($1, 64)");
  }
}
