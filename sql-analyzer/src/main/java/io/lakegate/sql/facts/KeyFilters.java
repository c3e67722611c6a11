package io.lakegate.sql.facts;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.JoinKeys;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Conversions;
import io.lakegate.sql.value.Numerics;
import io.lakegate.sql.value.Ordering;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The filters on a table that a join's keys make.
 *
 * @param key leads from one of the table's columns to the value that is compared
 */
record KeyFilters(From.Table table, Expr key, Conversions conversions) implements JoinKeys.Filters {
  /** The column behind a value that can be turned back into a filter on it; else null. */
  static Expr.@Nullable ColumnRef columnOf(Expr value) {
    if (value instanceof Expr.ColumnRef column) {
      return column;
    }
    boolean step =
        value instanceof Expr.GroupKey
            || isSame(value)
            || (value instanceof Expr.Call field && field.is("_field"))
            || (ColumnPath.isMonotone(value)
                && !(value instanceof Expr.Call call && call.routine().has(Trait.NULL_AWARE)));
    return step ? columnOf(value.children().get(0)) : null;
  }

  /** Without the casts around it that keep every value as it is. */
  static Expr bare(Expr value) {
    return isSame(value) ? bare(value.children().get(0)) : value;
  }

  private static boolean isSame(Expr value) {
    return value instanceof Expr.Cast cast
        && cast.type().kind() != TypeKind.NUMERIC
        && areAlike(cast.type(), cast.operand().type())
        && (isText(cast.type()) || cast.type().kind().isInteger());
  }

  /** Whether values of the types are equal only if they are the same in Java. */
  static boolean areAlike(DataType one, DataType other) {
    return switch (one.kind()) {
      case SMALLINT, INTEGER, BIGINT -> other.kind().isInteger();
      case TEXT, VARCHAR -> isText(other);
      case DATE, TIMESTAMP, TIMESTAMPTZ, UUID -> other.is(one.kind());
      case NUMERIC ->
          other.is(TypeKind.NUMERIC)
              && one.scale() == other.scale()
              && !Numerics.isFloating(one)
              && !Numerics.isFloating(other);
      default -> false;
    };
  }

  private static boolean isText(DataType type) {
    return type.is(TypeKind.TEXT) || type.is(TypeKind.VARCHAR);
  }

  @Override
  public ScanFilter among(List<Object> values) {
    List<Object> possible = values.stream().filter(this::fits).toList();
    if (possible.isEmpty()) {
      return ScanFilter.NONE;
    }
    ScanFilter filter = where(new Expr.In(key, possible.stream().map(this::literal).toList()));
    return filter.equals(ScanFilter.ALL) && Ordering.covers(key.type())
        ? between(
            Collections.min(possible, Ordering::compare),
            Collections.max(possible, Ordering::compare))
        : filter;
  }

  @Override
  public ScanFilter between(Object least, Object greatest) {
    return ScanFilter.and(List.of(bound(Operator.GE, least), bound(Operator.LE, greatest)));
  }

  private ScanFilter bound(Operator operator, Object value) {
    return fits(value) ? where(new Expr.Compare(operator, key, literal(value))) : ScanFilter.ALL;
  }

  /** The other side of a join may have a wider type. */
  private boolean fits(Object value) {
    DataType type = key.type();
    if (type.kind().isInteger()) {
      return BigInteger.valueOf((Long) value).bitLength() < Numerics.bits(type);
    }
    return !(value instanceof BigDecimal number) || number.precision() <= type.precision();
  }

  private Expr literal(Object value) {
    return new Expr.Literal(key.type(), value);
  }

  private ScanFilter where(Expr condition) {
    return new Pruning(table, Knowledge.NONE.and(condition), conversions).filter();
  }
}
