package io.lakegate.agent.layout;

import io.lakegate.lake.layout.CurveIndex;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * A list of one column's values, each replaced by its rank, so that a replay compares only ints.
 * Listed values have odd ranks; a constant that lies between two of them has the even rank in
 * between. Numbers and times are rounded to doubles, which is close enough for an estimate.
 */
final class RankedColumn {
  /** Above every rank, as nulls sort last. */
  static final int NULL = Integer.MAX_VALUE;

  /** A value sampled this often has a frequency of its own. */
  private static final int COMMON = 4;

  private static final Comparator<Object> ORDER =
      (a, b) ->
          a instanceof Double x && b instanceof Double y
              ? x.compareTo(y)
              : Comparators.charSequences().compare(a.toString(), b.toString());

  private final Object[] distinct;
  private final Object[] originals;
  private final int[] ranks;

  /** How many rows lie below each distinct value, and at the end how many are not null. */
  private final int[] below;

  private final long singles;
  private final double rareCount;

  RankedColumn(List<@Nullable Object> values) {
    Map<Object, Object> seen = new HashMap<>();
    values.stream().filter(Objects::nonNull).forEach(value -> seen.put(comparable(value), value));
    distinct = seen.keySet().stream().sorted(ORDER).toArray();
    originals = Arrays.stream(distinct).map(seen::get).toArray();
    ranks = values.stream().mapToInt(value -> value == null ? NULL : rankOf(value)).toArray();
    below = new int[distinct.length + 1];
    Arrays.stream(ranks).filter(rank -> rank != NULL).forEach(rank -> below[rank / 2 + 1]++);
    // Counts of rare values are Poisson's, whose mean shows in the pairs among the singles.
    singles = Arrays.stream(below).filter(count -> count == 1).count();
    rareCount =
        2.0
            * Arrays.stream(below).filter(count -> count == 2).count()
            / (double) Math.max(1, singles);
    Arrays.parallelPrefix(below, Integer::sum);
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

  /** For each row, a number that orders it by the coarsened value. */
  IntToLongFunction ranksAt(Grain grain) {
    int[] least = leastAlike(grain);
    return row -> ranks[row] == NULL ? NULL : least[ranks[row] / 2];
  }

  /** For each distinct value, the place of the least one that the grain does not tell from it. */
  private int[] leastAlike(Grain grain) {
    int[] least = new int[distinct.length];
    for (int i = 1; i < least.length; i++) {
      boolean alike = grain.apply(originals[i]).equals(grain.apply(originals[i - 1]));
      least[i] = alike ? least[i - 1] : i;
    }
    return least;
  }

  /** With the rows in order: where each coarsened value starts, then the nulls, and the end. */
  int[] starts(Grain grain) {
    return IntStream.concat(
            Arrays.stream(leastAlike(grain)).map(place -> below[place]),
            IntStream.of(below[distinct.length], ranks.length))
        .distinct()
        .toArray();
  }

  /** How many equally frequent values would make two rows agree as often as these do. */
  double effectiveValues(Grain grain) {
    int[] starts = starts(grain);
    double agreeing = 0;
    for (int i = 0; starts[i] < below[distinct.length]; i++) {
      agreeing += Math.pow(starts[i + 1] - starts[i], 2);
    }
    return Math.pow(ranks.length, 2) / Math.max(1, agreeing);
  }

  /** The distinct values of the whole, if these are a sample of it. */
  double likelyValues() {
    return distinct.length + singles / Math.max(rareCount, 1e-6);
  }

  int rankOf(Object value) {
    int found = Arrays.binarySearch(distinct, comparable(value), ORDER);
    return found >= 0 ? 2 * found + 1 : 2 * (-found - 1);
  }

  /** The listed value that has an odd rank. */
  Object valueOf(int rank) {
    return originals[rank / 2];
  }

  /** How many of the listed values lie below a rank. */
  int rowsBelow(int rank) {
    return below[Math.min(distinct.length, rank / 2)];
  }

  /** A row's cell on a curve, as the compactor scales it. */
  int cellAt(int row) {
    int rank = ranks[row];
    long twiceMiddle =
        rank == NULL
            ? (long) below[distinct.length] + ranks.length
            : (long) below[rank / 2] + below[rank / 2 + 1];
    return (int) (twiceMiddle * CurveIndex.CELLS / (2L * ranks.length));
  }

  /** The share of rows that are likely to have a value, if these are a sample. */
  double frequencyOf(Object value) {
    int rank = rankOf(value);
    int count = rank % 2 == 0 ? 0 : below[rank / 2 + 1] - below[rank / 2];
    return (count >= COMMON ? count : Math.min(COMMON, rareCount)) / Math.max(1, ranks.length);
  }

  private static Object comparable(Object value) {
    if (value instanceof Number number) {
      return number.doubleValue() + 0.0; // The sum turns -0.0 into 0.0.
    } else if (value instanceof Boolean flag) {
      return flag ? 1.0 : 0.0;
    } else if (value instanceof LocalDate date) {
      return comparable(date.atStartOfDay());
    } else if (value instanceof LocalTime time) {
      return (double) time.toNanoOfDay();
    } else if (value instanceof LocalDateTime time) {
      return comparable(time.toInstant(ZoneOffset.UTC));
    } else if (value instanceof Instant time) {
      return time.getEpochSecond() * 1e9 + time.getNano();
    }
    return value.toString();
  }
}
