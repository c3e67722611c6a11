package io.lakegate.lake.scan;

import com.google.common.collect.Range;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.lake.type.IcebergValues;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Translates scan filters into Iceberg's expressions. */
public final class IcebergFilters {
  /** Iceberg counts hours in an int, which this many microseconds from 1970 would overflow. */
  private static final long HOUR_LIMIT = (Integer.MAX_VALUE - 1) * 3_600_000_000L;

  private IcebergFilters() {}

  /**
   * An unbound expression that admits at least the filter's rows. A condition that Iceberg would
   * judge differently, or whose column the schema lacks, becomes true.
   */
  public static Expression toExpression(ScanFilter filter, Schema schema) {
    if (filter instanceof ScanFilter.And and) {
      return balanced(and.terms(), schema, Expressions.alwaysTrue(), Expressions::and);
    } else if (filter instanceof ScanFilter.Or or) {
      return balanced(or.terms(), schema, Expressions.alwaysFalse(), Expressions::or);
    }
    NestedField field = schema.findField(((ScanFilter.OnColumn) filter).fieldId());
    if (field == null
        || !field.type().isPrimitiveType()
        || field.type().typeId() == Type.TypeID.UNKNOWN) {
      return Expressions.alwaysTrue();
    }
    NestedField named =
        NestedField.from(field).withName(schema.findColumnName(field.fieldId())).build();
    return onField(named, filter);
  }

  /** The field has its full name. */
  private static Expression onField(NestedField field, ScanFilter filter) {
    if (filter instanceof ScanFilter.IsNull) {
      return Expressions.isNull(field.name());
    } else if (filter instanceof ScanFilter.NotNull) {
      return Expressions.notNull(field.name());
    } else if (filter instanceof ScanFilter.StartsWith starts) {
      return Expressions.startsWith(field.name(), starts.prefix());
    } else if (field.type().typeId() == Type.TypeID.TIMESTAMP_NANO) {
      return inNanos(field.name(), filter);
    } else if (filter instanceof ScanFilter.In in) {
      return in(field, in.values());
    }
    ScanFilter.Compare compare = (ScanFilter.Compare) filter;
    if (compare.operator() == ScanFilter.Operator.EQ) {
      return in(field, List.of(compare.value()));
    }
    return value(field, compare.value())
        .map(value -> compare(field.name(), field.type(), compare.operator(), value))
        .orElse(Expressions.alwaysTrue());
  }

  /** Iceberg walks expressions by recursion, so a long list of terms must not become a chain. */
  private static Expression balanced(
      List<ScanFilter> terms, Schema schema, Expression none, BinaryOperator<Expression> join) {
    if (terms.size() <= 1) {
      return terms.isEmpty() ? none : toExpression(terms.get(0), schema);
    }
    int half = terms.size() / 2;
    return join.apply(
        balanced(terms.subList(0, half), schema, none, join),
        balanced(terms.subList(half, terms.size()), schema, none, join));
  }

  /** SQL shows a thousand of the column's values as one. */
  private static Expression inNanos(String name, ScanFilter filter) {
    ScanFilter.Operator operator =
        filter instanceof ScanFilter.Compare compare ? compare.operator() : ScanFilter.Operator.EQ;
    List<Object> values =
        filter instanceof ScanFilter.In in
            ? in.values()
            : List.of(((ScanFilter.Compare) filter).value());
    List<Range<Long>> ranges =
        values.stream().flatMap(value -> IcebergValues.nanosOf(value).stream()).toList();
    if (ranges.isEmpty() || ranges.size() < values.size()) {
      return Expressions.alwaysTrue();
    }
    Range<Long> all = ranges.stream().reduce(Range::span).orElseThrow();
    Literal<Long> first = Expressions.nanos(all.lowerEndpoint());
    Literal<Long> last = Expressions.nanos(all.upperEndpoint());
    return switch (operator) {
      case EQ ->
          Expressions.and(
              Expressions.predicate(Expression.Operation.GT_EQ, name, first),
              Expressions.predicate(Expression.Operation.LT_EQ, name, last));
      case NE -> Expressions.notNull(name);
      case LT -> Expressions.predicate(Expression.Operation.LT, name, first);
      case LE -> Expressions.predicate(Expression.Operation.LT_EQ, name, last);
      case GT -> Expressions.predicate(Expression.Operation.GT, name, last);
      case GE -> Expressions.predicate(Expression.Operation.GT_EQ, name, first);
    };
  }

  private static Optional<Object> value(NestedField field, Object value) {
    return IcebergValues.toIceberg(field.type(), value)
        .filter(
            stored ->
                !(field.type() instanceof Types.FixedType fixed)
                    || ((ByteBuffer) stored).remaining() == fixed.length());
  }

  private static Expression in(NestedField field, List<Object> values) {
    Set<Object> stored = new LinkedHashSet<>();
    for (Object value : values) {
      Optional<Object> converted = value(field, value);
      if (converted.isEmpty()) {
        return Expressions.alwaysTrue();
      }
      stored.add(withZero(converted.get(), -0.0));
      stored.add(withZero(converted.get(), 0.0));
    }
    return stored.size() == 1
        ? Expressions.equal(field.name(), stored.iterator().next())
        : Expressions.in(field.name(), stored);
  }

  private static Expression compare(
      String name, Type type, ScanFilter.Operator operator, Object value) {
    if (operator != ScanFilter.Operator.NE && !ordersReliably(type, value)) {
      return Expressions.notNull(name);
    }
    Expression nan =
        value instanceof Float || value instanceof Double
            ? Expressions.isNaN(name)
            : Expressions.alwaysFalse();
    return switch (operator) {
      case EQ -> throw new IllegalArgumentException("Equality is a list of one");
      case NE -> Expressions.or(Expressions.notEqual(name, value), nan);
      case LT -> Expressions.lessThan(name, withZero(value, -0.0));
      case LE -> Expressions.lessThanOrEqual(name, withZero(value, 0.0));
      case GT -> Expressions.or(Expressions.greaterThan(name, withZero(value, 0.0)), nan);
      case GE -> Expressions.or(Expressions.greaterThanOrEqual(name, withZero(value, -0.0)), nan);
    };
  }

  /** Iceberg orders UUIDs as signed numbers, and its transforms wrap around at the types' ends. */
  private static boolean ordersReliably(Type type, Object value) {
    return switch (type.typeId()) {
      case UUID -> false;
      case INTEGER -> (Integer) value > Integer.MIN_VALUE / 2;
      case LONG -> (Long) value > Long.MIN_VALUE / 2;
      case TIMESTAMP -> (Long) value > -HOUR_LIMIT && (Long) value < HOUR_LIMIT;
      default -> true;
    };
  }

  /** Iceberg tells -0.0 from 0.0, so a zero takes the sign that makes the comparison SQL's. */
  private static Object withZero(Object value, double zero) {
    if (value instanceof Float number && number == 0) {
      return (float) zero;
    } else if (value instanceof Double number && number == 0) {
      return zero;
    }
    return value;
  }
}
