package io.lakegate.sql.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.table.Counters;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.RenderableSql;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Infinities;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Works out the rows of an {@code INSERT ... VALUES} without an engine, as far as the binder has
 * folded them to constants and their {@code CHECK}s are plain comparisons. It gives up on anything
 * else, errors included: those are the engine's to report.
 */
final class ConstantRows {
  /** Carries no trace, since it is the usual way out. */
  private static final class NeedsEngine extends RuntimeException {
    NeedsEngine() {
      super(null, null, false, false);
    }
  }

  private final List<@Nullable Object> row;

  private final RenderableSql.Numbers numbers;

  private ConstantRows(List<@Nullable Object> row, RenderableSql.Numbers numbers) {
    this.numbers = numbers;
    this.row = row;
  }

  static Optional<List<List<@Nullable Object>>> of(Query query, RenderableSql.Numbers numbers) {
    try {
      return Optional.of(rows(query, numbers));
    } catch (NeedsEngine e) {
      return Optional.empty();
    }
  }

  private static List<List<@Nullable Object>> rows(Query query, RenderableSql.Numbers numbers) {
    if (query instanceof Query.Values values) {
      return values.rows().stream().map(new ConstantRows(List.of(), numbers)::values).toList();
    } else if (query instanceof Query.Select select
        && select.from() instanceof From.Derived source
        && select.equals(
            Query.Select.of(select.columns(), select.items(), source, Expr.Literal.TRUE))) {
      return rows(source.query(), numbers).stream()
          .map(each -> new ConstantRows(each, numbers).values(select.items()))
          .toList();
    }
    throw new NeedsEngine();
  }

  private List<@Nullable Object> values(List<Expr> items) {
    List<@Nullable Object> values = new ArrayList<>(items.size());
    items.forEach(item -> values.add(value(item)));
    return values;
  }

  private @Nullable Object value(Expr expr) {
    if (expr instanceof Expr.Literal literal && !Infinities.areIn(literal.value())) {
      return literal.value();
    } else if (expr instanceof Expr.ColumnRef column && column.slot() <= row.size()) {
      return row.get(column.slot() - 1);
    } else if (expr instanceof Expr.Call call
        && call.is("_number")
        && Counters.Use.NEXT.name().equals(value(call.children().get(1)))) {
      return numbers.next(
          String.valueOf(value(call.children().get(0))), (Long) value(call.children().get(2)));
    } else if (expr instanceof Expr.Cast cast
        && cast.type().kind().isInteger()
        && cast.operand().type().kind().isInteger()) {
      return inRange((Long) value(cast.operand()), cast.type().kind());
    } else if (expr instanceof Expr.Case choice) {
      for (int i = 0; i < choice.conditions().size(); i++) {
        if (Boolean.TRUE.equals(value(choice.conditions().get(i)))) {
          return value(choice.results().get(i));
        }
      }
      return value(choice.otherwise());
    } else if (expr instanceof Expr.IsNull test) {
      return value(test.operand()) == null;
    } else if (expr instanceof Expr.Not not) {
      return value(not.operand()) instanceof Boolean operand ? (Object) !operand : null;
    } else if (expr instanceof Expr.And || expr instanceof Expr.Or) {
      return junction(values(expr.children()), expr instanceof Expr.Or);
    } else if (expr instanceof Expr.Compare compare) {
      return compare(compare.operator(), compare.left(), compare.right());
    } else if (expr instanceof Expr.In in) {
      List<@Nullable Object> each = new ArrayList<>();
      in.values().forEach(value -> each.add(compare(Operator.EQ, in.operand(), value)));
      return junction(each, true);
    }
    throw new NeedsEngine();
  }

  private static @Nullable Long inRange(@Nullable Long number, TypeKind kind) {
    if (number != null
        && ((kind == TypeKind.SMALLINT && number != number.shortValue())
            || (kind == TypeKind.INTEGER && number != number.intValue()))) {
      throw new NeedsEngine();
    }
    return number;
  }

  /** One term with the {@code decisive} value settles it: true for OR, false for AND. */
  private static @Nullable Object junction(List<@Nullable Object> terms, boolean decisive) {
    if (terms.contains(decisive)) {
      return decisive;
    }
    return terms.contains(null) ? null : (Object) !decisive;
  }

  private @Nullable Object compare(Operator operator, Expr left, Expr right) {
    Object a = value(left);
    Object b = value(right);
    if (a == null || b == null) {
      return null;
    }
    int order;
    if (a instanceof Long x && b instanceof Long y) {
      order = x.compareTo(y);
    } else if (a instanceof BigDecimal x && b instanceof BigDecimal y) {
      order = x.compareTo(y);
    } else if (a instanceof LocalDate x && b instanceof LocalDate y) {
      order = x.compareTo(y);
    } else if (a instanceof String x && b instanceof String y && isText(left) && isText(right)) {
      order = Arrays.compareUnsigned(x.getBytes(UTF_8), y.getBytes(UTF_8));
    } else {
      throw new NeedsEngine();
    }
    return switch (operator) {
      case EQ -> order == 0;
      case NE -> order != 0;
      case LT -> order < 0;
      case LE -> order <= 0;
      case GT -> order > 0;
      case GE -> order >= 0;
    };
  }

  private static boolean isText(Expr value) {
    return value.type().is(TypeKind.TEXT) || value.type().is(TypeKind.VARCHAR);
  }
}
