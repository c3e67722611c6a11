package io.lakegate.sql.trino.type;

import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.Interval;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.tree.Operators;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Ordering;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compares arrays, maps and rows as Trino does, to which a null inside one is not a value. */
final class NestedOrder {
  private NestedOrder() {}

  static void addTo(FunctionTable table) {
    Primitives.add(table, "nested =")
        .trino("($1 = $2)")
        .java(call -> equal(call.get(0), call.get(1)));
    // Not for Trino as an engine, where a test of x = x for null misses the nulls inside x.
    Primitives.add(table, "equals itself").java(call -> equal(call.get(0), call.get(0)));
    for (Operator operator : List.of(Operator.LT, Operator.LE, Operator.GT, Operator.GE)) {
      Primitives.add(table, "nested " + Operators.symbol(operator))
          .trino("($1 " + Operators.symbol(operator) + " $2)")
          .java(call -> Operators.holds(operator, order(call.get(0), call.get(1))));
    }
  }

  private static @Nullable Boolean equal(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return null;
    } else if (left instanceof Map<?, ?> first && right instanceof Map<?, ?> second) {
      return first.keySet().equals(second.keySet())
          ? equal(
              new ArrayList<>(first.values()), first.keySet().stream().map(second::get).toList())
          : Boolean.FALSE;
    } else if (left instanceof List<?> first && right instanceof List<?> second) {
      Boolean all = first.size() == second.size();
      for (int i = 0; i < first.size() && !Boolean.FALSE.equals(all); i++) {
        Boolean pair = equal(first.get(i), second.get(i));
        all = Boolean.TRUE.equals(pair) ? all : pair;
      }
      return all;
    }
    return left instanceof Number
        ? !isNan(left) && Ordering.compare(left, right) == 0
        : left.equals(right);
  }

  private static boolean isNan(Object value) {
    return value instanceof Number number && Double.isNaN(number.doubleValue());
  }

  private static int order(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null || isNan(left) || isNan(right)) {
      throw Errors.unsupported(
          "the order of arrays or rows with nulls or NaN in them is not supported");
    } else if (left instanceof List<?> first && right instanceof List<?> second) {
      for (int i = 0; i < Math.min(first.size(), second.size()); i++) {
        int order = order(first.get(i), second.get(i));
        if (order != 0) {
          return order;
        }
      }
      return Integer.compare(first.size(), second.size());
    } else if (left instanceof ByteBuffer
        || left instanceof java.util.UUID
        || left instanceof Interval) {
      throw Errors.unsupported("the order of arrays or rows of this type is not supported");
    }
    return Ordering.compare(left, right);
  }
}
