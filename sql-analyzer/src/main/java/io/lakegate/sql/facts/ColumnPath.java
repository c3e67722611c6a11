package io.lakegate.sql.facts;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Conversions;
import io.lakegate.sql.value.Numerics;
import io.lakegate.sql.value.Ordering;
import io.lakegate.sql.value.Times;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table column, and the steps that lead from it to a compared value, such as a cast to a date or
 * {@code date_trunc}. No step ever falls as its input rises, so the column values that give a
 * certain result form a range, whose ends a binary search finds.
 */
record ColumnPath(Expr.ColumnRef column, List<Expr> steps, Conversions conversions) {
  /** Around a change of offset local time runs backwards, though never by this much. */
  private static final Duration ZONE_SLACK = Duration.ofDays(2);

  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  /** Whether the expression is such a step, from its first operand. */
  static boolean isMonotone(Expr step) {
    if (step instanceof Expr.Cast cast) {
      TypeKind from = cast.operand().type().kind();
      TypeKind to = cast.type().kind();
      // Engines may round a decimal to another double than Java does.
      return (from.isInteger() && to.isNumber() && !Numerics.isFloating(cast.type()))
          || (from == TypeKind.NUMERIC
              && to == TypeKind.NUMERIC
              && !Numerics.isFloating(cast.type()))
          || (isLocalPoint(from) && isLocalPoint(to))
          || (from == TypeKind.TIMESTAMPTZ && to == from);
    }
    return step instanceof Expr.Call call
        && call.routine().has(Trait.MONOTONE)
        && call.children().stream().skip(1).allMatch(Expr.Literal.class::isInstance);
  }

  private static boolean isLocalPoint(TypeKind kind) {
    return kind == TypeKind.DATE || kind == TypeKind.TIMESTAMP;
  }

  int fieldId() {
    return column.slot();
  }

  boolean isPlain() {
    return steps.isEmpty();
  }

  /** Admits the column values for which the path's result compares so with the constant. */
  ScanFilter where(Operator operator, Object constant) {
    if (isPlain()) {

      return new ScanFilter.Compare(fieldId(), operator, constant);
    }
    try {
      return switch (operator) {
        case NE -> ScanFilter.ALL;
        case GE -> from(firstAbove(constant, 0));
        case GT -> from(firstAbove(constant, 1));
        case LT -> before(firstAbove(constant, 0));
        case LE -> before(firstAbove(constant, 1));
        case EQ -> between(firstAbove(constant, 0), firstAbove(constant, 1));
      };
    } catch (GatewayException outOfRange) {
      return ScanFilter.ALL;
    }
  }

  private ScanFilter between(long start, long end) {
    boolean single = end == start + 1 && start > lowest() && slack(start) == 0;
    return single
        ? new ScanFilter.Compare(fieldId(), Operator.EQ, valueAt(start))
        : ScanFilter.and(List.of(from(start), before(end)));
  }

  private ScanFilter from(long start) {
    long bound = start - slack(start);
    return bound <= lowest()
        ? ScanFilter.ALL
        : new ScanFilter.Compare(fieldId(), Operator.GE, valueAt(Math.min(bound, highest())));
  }

  private ScanFilter before(long end) {
    long bound = end + slack(end);
    return bound > highest()
        ? ScanFilter.ALL
        : new ScanFilter.Compare(fieldId(), Operator.LT, valueAt(Math.max(bound, lowest())));
  }

  /**
   * The first searched value whose result compares with the constant at least as given; else one
   * past them.
   */
  private long firstAbove(Object constant, int order) {
    long low = lowest();
    long high = highest() + 1;
    while (low < high) {
      long middle = low + (high - low) / 2;
      if (Integer.signum(Ordering.compare(result(valueAt(middle)), constant)) >= order) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private Object result(Object start) {
    Object value = start;
    for (Expr step : steps) {
      if (step instanceof Expr.Call call) {
        List<@Nullable Object> values = new ArrayList<>(List.of(value));
        call.children().stream()
            .skip(1)
            .forEach(operand -> values.add(((Expr.Literal) operand).value()));
        value =
            requireNonNull(
                call.routine()
                    .evaluate(
                        new Arguments(
                            values,
                            call.children().stream().map(Expr::type).toList(),
                            call.type(),
                            conversions)));
      } else {
        value = conversions.convert(value, ((Expr.Cast) step).operand().type(), step.type(), true);
      }
    }
    return value;
  }

  /** How far to widen a bound because a zone on the path changes its offset near it. */
  private long slack(long index) {
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i) instanceof Expr.Call call && call.routine().name().endsWith("_region")) {
        Object input =
            new ColumnPath(column, steps.subList(0, i), conversions)
                .result(valueAt(Math.max(lowest(), Math.min(index, highest()))));
        Instant near =
            input instanceof LocalDateTime local
                ? local.toInstant(ZoneOffset.UTC)
                : (Instant) input;
        ZoneOffsetTransition next =
            ZoneId.of((String) requireNonNull(((Expr.Literal) call.children().get(1)).value()))
                .getRules()
                .nextTransition(near.minus(ZONE_SLACK));
        if (next != null && next.getInstant().isBefore(near.plus(ZONE_SLACK))) {
          return column.type().is(TypeKind.DATE)
              ? ZONE_SLACK.toDays()
              : ZONE_SLACK.toDays() * Times.MICROS_PER_DAY;
        }
      }
    }
    return 0;
  }

  /**
   * The search covers the usual values of the type, numbered in order; those beyond are never
   * skipped.
   */
  private long highest() {
    DataType type = column.type();
    return switch (type.kind()) {
      case DATE -> LAST_DAY;
      case TIMESTAMP, TIMESTAMPTZ -> LAST_DAY * Times.MICROS_PER_DAY;
      case NUMERIC -> BigInteger.TEN.pow(Math.min(type.precision(), 18)).longValue() - 1;
      default -> (1L << Math.min(Numerics.bits(type) - 1, 61)) - 1;
    };
  }

  private long lowest() {
    return switch (column.type().kind()) {
      case DATE -> FIRST_DAY;
      case TIMESTAMP, TIMESTAMPTZ -> FIRST_DAY * Times.MICROS_PER_DAY;
      default -> -highest();
    };
  }

  private Object valueAt(long index) {
    return switch (column.type().kind()) {
      case DATE -> LocalDate.ofEpochDay(index);
      case TIMESTAMP -> Times.timestamp(index);
      case TIMESTAMPTZ -> Times.instant(index);
      case NUMERIC -> BigDecimal.valueOf(index, column.type().scale());
      default -> index;
    };
  }
}
