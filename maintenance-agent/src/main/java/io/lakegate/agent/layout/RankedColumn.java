package io.lakegate.agent.layout;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * One column of a row sample, with each value replaced by its rank, so that a replay compares only
 * ints. Sampled values have odd ranks; a constant that lies between two of them has the even rank
 * in between. Numbers and times are rounded to doubles, which is close enough for an estimate.
 */
final class RankedColumn {
  /** Above every rank, as nulls sort last, and small enough to pack three into a long. */
  static final int NULL = (1 << 20) - 1;

  private static final Comparator<Object> ORDER =
      (a, b) ->
          a instanceof Double x && b instanceof Double y
              ? x.compareTo(y)
              : Comparators.charSequences().compare(a.toString(), b.toString());

  private final Object[] distinct;
  private final int[] ranks;

  RankedColumn(List<@Nullable Object> values) {
    distinct =
        values.stream()
            .filter(Objects::nonNull)
            .map(RankedColumn::comparable)
            .distinct()
            .sorted(ORDER)
            .toArray();
    ranks = values.stream().mapToInt(value -> value == null ? NULL : rankOf(value)).toArray();
  }

  static boolean canRank(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, DECIMAL, DATE, TIME, TIMESTAMP, STRING, UUID ->
          true;
      default -> false;
    };
  }

  int rankAt(int row) {
    return ranks[row];
  }

  int distinctValues() {
    return distinct.length;
  }

  int rankOf(Object value) {
    int found = Arrays.binarySearch(distinct, comparable(value), ORDER);
    return found >= 0 ? 2 * found + 1 : 2 * (-found - 1);
  }

  private static Object comparable(Object value) {
    if (value instanceof Number number) {
      return number.doubleValue() + 0.0; // The sum turns -0.0 into 0.0.
    } else if (value instanceof Boolean flag) {
      return flag ? 1.0 : 0.0;
    } else if (value instanceof LocalDate date) {
      return (double) date.toEpochDay();
    } else if (value instanceof LocalTime time) {
      return (double) time.toNanoOfDay();
    } else if (value instanceof LocalDateTime time) {
      return comparable(time.toInstant(ZoneOffset.UTC));
    } else if (value instanceof OffsetDateTime time) {
      return comparable(time.toInstant());
    } else if (value instanceof Instant time) {
      return time.getEpochSecond() * 1e9 + time.getNano();
    }
    return value.toString();
  }
}
