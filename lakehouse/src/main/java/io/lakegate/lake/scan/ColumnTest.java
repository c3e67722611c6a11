package io.lakegate.lake.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.api.scan.ScanFilter;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** One condition, tested against one file's statistics. A missing bound excludes nothing. */
interface ColumnTest {
  boolean mayMatch(ColumnStats stats, int file);

  /** Null for a condition that cannot exclude any file. */
  static @Nullable ColumnTest of(ScanFilter.OnColumn condition, Type type) {
    if (condition instanceof ScanFilter.IsNull) {
      return ColumnStats::mayHaveNull;
    } else if (condition instanceof ScanFilter.NotNull) {
      return ColumnStats::mayHaveNonNull;
    } else if (condition instanceof ScanFilter.StartsWith starts) {
      return startsWith(starts.prefix().getBytes(UTF_8));
    } else if (condition instanceof ScanFilter.In in) {
      return in(in.values(), type);
    }
    ScanFilter.Compare compare = (ScanFilter.Compare) condition;
    byte[] key = SortKeys.ofValue(type, compare.value());
    return key == null ? null : compare(compare.operator(), key);
  }

  private static ColumnTest compare(ScanFilter.Operator operator, byte[] key) {
    ColumnTest bounds =
        switch (operator) {
          case EQ ->
              (stats, file) -> lowerTo(stats, file, key) <= 0 && upperTo(stats, file, key) >= 0;
          case NE ->
              (stats, file) -> lowerTo(stats, file, key) != 0 || upperTo(stats, file, key) != 0;
          case LT -> (stats, file) -> lowerTo(stats, file, key) < 0;
          case LE -> (stats, file) -> lowerTo(stats, file, key) <= 0;
          case GT -> (stats, file) -> upperTo(stats, file, key) > 0;
          case GE -> (stats, file) -> upperTo(stats, file, key) >= 0;
        };
    boolean nanMatches =
        switch (operator) {
          case NE, GT, GE -> true;
          case EQ, LT, LE -> false;
        };
    return (stats, file) ->
        (bounds.mayMatch(stats, file) && stats.mayHaveOrdinary(file))
            || (nanMatches && stats.mayHaveNan(file));
  }

  private static @Nullable ColumnTest in(List<Object> values, Type type) {
    byte[][] keys = new byte[values.size()][];
    for (int i = 0; i < keys.length; i++) {
      byte[] key = SortKeys.ofValue(type, values.get(i));
      if (key == null) {
        return null;
      }
      keys[i] = key;
    }
    Arrays.sort(keys, Arrays::compareUnsigned);
    return (stats, file) -> {
      byte[] lower = stats.lower(file);
      int found = lower == null ? 0 : Arrays.binarySearch(keys, lower, Arrays::compareUnsigned);
      int first = found < 0 ? -found - 1 : found;
      return first < keys.length
          && upperTo(stats, file, keys[first]) >= 0
          && stats.mayHaveOrdinary(file);
    };
  }

  private static ColumnTest startsWith(byte[] prefix) {
    return (stats, file) -> {
      byte[] lower = stats.lower(file);
      return (lower == null
              || Arrays.compareUnsigned(
                      lower, 0, Math.min(lower.length, prefix.length), prefix, 0, prefix.length)
                  <= 0)
          && upperTo(stats, file, prefix) >= 0
          && stats.mayHaveOrdinary(file);
    };
  }

  private static int lowerTo(ColumnStats stats, int file, byte[] key) {
    byte[] lower = stats.lower(file);
    return lower == null ? -1 : Arrays.compareUnsigned(lower, key);
  }

  private static int upperTo(ColumnStats stats, int file, byte[] key) {
    byte[] upper = stats.upper(file);
    return upper == null ? 1 : Arrays.compareUnsigned(upper, key);
  }
}
