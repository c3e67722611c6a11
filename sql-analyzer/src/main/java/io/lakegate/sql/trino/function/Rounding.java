package io.lakegate.sql.trino.function;

import static io.lakegate.sql.trino.function.DuckDbText.where;

import com.google.common.math.LongMath;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Template;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;

/**
 * {@code round}, {@code truncate}, {@code floor} and {@code ceiling}. A half goes away from zero.
 */
final class Rounding {
  private Rounding() {}

  static void addTo(TrinoFunctions table) {
    for (String type : MathFunctions.INTEGERS) {
      for (String name : List.of("round", "floor", "ceiling")) {
        table.scalar(name + "(" + type + ") $1").means(call -> call.argument(0));
      }
      table
          .scalar("round(" + type + ", integer) $1")
          .duckdb(where("$2 >= 0", "$1"))
          .java(Rounding::roundWhole);
    }
    decimals(table);
    for (String type : MathFunctions.FLOATS) {
      floating(table, "floor(" + type + ") $1", "floor($1)", Math::floor);
      floating(table, "ceiling(" + type + ") $1", "ceil($1)", Math::ceil);
      floating(
          table,
          "truncate(" + type + ") $1",
          "trunc($1)",
          x -> Math.signum(x) * Math.floor(Math.abs(x)));
      floating(table, "round(" + type + ") $1", "round($1 + 0e0)", x -> round(x, 0));
      table
          .scalar("round(" + type + ", integer) $1")
          .duckdb(
              (operands, result) ->
                  new Template(
                      places(operands, 15)
                          .map(
                              places ->
                                  where(
                                      "abs($1) < 1e30",
                                      "round(($1 + 0e0) * 1e%1$d) / 1e%1$d".formatted(places)))
                          .orElse(Template.JAVA),
                      operands))
          .java(call -> MathFunctions.floating(call, round(call.floating(0), call.integer(1))));
    }
    table.alias("ceil", "ceiling");
  }

  private static Optional<Long> places(List<Expr> operands, int most) {
    return Call.integer(operands.get(1)).filter(places -> places >= 0 && places <= most);
  }

  private static void floating(
      TrinoFunctions table, String signature, String template, DoubleUnaryOperator function) {
    table
        .scalar(signature)
        .duckdb(template)
        .java(call -> MathFunctions.floating(call, function.applyAsDouble(call.floating(0))));
  }

  private static void decimals(TrinoFunctions table) {
    Map.of(
            "round", RoundingMode.HALF_UP,
            "floor", RoundingMode.FLOOR,
            "ceiling", RoundingMode.CEILING,
            "truncate", RoundingMode.DOWN)
        .forEach(
            (name, mode) -> {
              String function = name.replace("truncate", "trunc");
              int carry = mode == RoundingMode.DOWN ? 0 : 1;
              table
                  .scalar(name + "(decimal) $1")
                  .typed(
                      call -> {
                        DataType type = call.typeOf(0);
                        int digits =
                            type.precision() - type.scale() + Math.min(type.scale(), carry);
                        return DataType.numeric(Math.max(1, digits), 0);
                      })
                  .duckdb(function + "($1)")
                  .java(call -> call.decimal(0).setScale(0, mode));
              if (mode == RoundingMode.HALF_UP || mode == RoundingMode.DOWN) {
                toPlaces(table.scalar(name + "(decimal, integer) $1"), function, mode, carry);
              }
            });
  }

  private static void toPlaces(Entry entry, String function, RoundingMode mode, int carry) {
    entry
        .typed(
            call ->
                DataType.numeric(
                    Math.min(DataType.MAX_PRECISION, call.typeOf(0).precision() + carry),
                    call.typeOf(0).scale()))
        .duckdb(
            (operands, type) ->
                new Template(
                    places(operands, DataType.MAX_PRECISION)
                        .map(places -> function + "(CAST($1 AS $T), " + places + ")")
                        .orElse(Template.JAVA),
                    operands))
        .java(
            call -> {
              DataType type = call.types().get(0);
              if (call.integer(1) + type.precision() - type.scale()
                  < (mode == RoundingMode.DOWN ? 1 : 0)) {
                return BigDecimal.ZERO;
              }
              BigDecimal rounded =
                  call.decimal(0)
                      .setScale((int) Math.min(call.integer(1), type.scale()), mode)
                      .setScale(type.scale());
              if (rounded.precision() > DataType.MAX_PRECISION) {
                throw new ArithmeticException();
              }
              return rounded;
            });
  }

  private static long roundWhole(Arguments call) {
    if (call.integer(1) >= 0) {
      return call.integer(0);
    }
    long step = LongMath.checkedPow(10, Math.toIntExact(-call.integer(1)));
    return MathFunctions.whole(
        call,
        Math.multiplyExact(LongMath.divide(call.integer(0), step, RoundingMode.HALF_UP), step));
  }

  /** Trino rounds the product with a power of ten. */
  private static double round(double value, long places) {
    double factor = Math.pow(10, (double) places);
    double scaled = Math.abs(value) * factor;
    if (!Double.isFinite(value) || Double.isInfinite(scaled)) {
      return value;
    }
    double whole = scaled < Long.MAX_VALUE ? (double) Math.round(scaled) : scaled;
    return (value < 0 ? -1 : 1) * ((Double.isNaN(whole) ? 0 : whole) / factor);
  }
}
