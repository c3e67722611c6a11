package io.lakegate.lake.verify;

import io.lakegate.lake.scan.SortKeys;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Holds the counts and bounds of new files against those that the writers of the old ones recorded.
 * It reads no data. Writers do record wrong metrics, so a contradiction is a doubt and no proof.
 */
public final class ManifestEvidence {
  /** A truncated upper bound ends in a character that was raised, of at most so many bytes. */
  private static final int RAISED_BYTES = 4;

  /** Stands for a count that a manifest lacks. */
  private static final long UNKNOWN = -1;

  private final NestedField leaf;
  private final List<DataFile> old;
  private final List<DataFile> written;
  private final boolean allRows;

  private ManifestEvidence(NestedField leaf, List<DataFile> old, List<DataFile> written) {
    this.leaf = leaf;
    this.old = old;
    this.written = written;
    this.allRows = sum(old, DataFile::recordCount) == sum(written, DataFile::recordCount);
  }

  /** The top-level columns in which {@code written} cannot hold only rows of {@code old}. */
  public static List<NestedField> doubted(
      Schema schema, List<DataFile> old, List<DataFile> written) {
    return schema.columns().stream()
        .filter(
            column ->
                TypeUtil.indexById(Types.StructType.of(column)).values().stream()
                    .filter(field -> field.type().isPrimitiveType())
                    .anyMatch(leaf -> new ManifestEvidence(leaf, old, written).contradicts()))
        .toList();
  }

  /** Deletes only lower a count. Without them the rows are as many, so none may be lower either. */
  private boolean contradicts() {
    return hasGrown(this::nulls)
        || hasGrown(file -> rest(file, nulls(file)))
        || hasGrown(this::nans)
        || hasGrown(file -> rest(file, nans(file)))
        // Writers disagree on the order of UUIDs.
        || (leaf.type().typeId() != TypeID.UUID && (lowerHasMoved() || upperHasMoved()));
  }

  private boolean hasGrown(ToLongFunction<DataFile> count) {
    long least = sum(written, file -> Math.max(0, count.applyAsLong(file)));
    return least > 0
        && least
            > sum(
                old,
                file -> {
                  long known = count.applyAsLong(file);
                  return known == UNKNOWN ? file.recordCount() : known;
                });
  }

  private long nulls(DataFile file) {
    return count(file, file.nullValueCounts());
  }

  private long nans(DataFile file) {
    return count(file, file.nanValueCounts());
  }

  /** Some writers count a field only in the rows that have its struct. */
  private long count(DataFile file, @Nullable Map<Integer, Long> counts) {
    Long values = get(file.valueCounts());
    Long count = get(counts);
    return count == null || values == null || values != file.recordCount() ? UNKNOWN : count;
  }

  private static long rest(DataFile file, long count) {
    return count == UNKNOWN ? UNKNOWN : file.recordCount() - count;
  }

  private boolean lowerHasMoved() {
    byte[] before = extreme(old, -1);
    byte[] after = extreme(written, -1);
    if (before == null || after == null) {
      return false;
    }
    return mayBeTruncated()
        ? Arrays.compareUnsigned(
                after, Arrays.copyOf(before, Math.min(before.length, after.length)))
            < 0
        : hasMoved(Arrays.compareUnsigned(before, after));
  }

  private boolean upperHasMoved() {
    byte[] before = extreme(old, 1);
    byte[] after = extreme(written, 1);
    if (before == null || after == null) {
      return false;
    }
    return mayBeTruncated()
        ? Arrays.compareUnsigned(
                Arrays.copyOf(after, Math.max(0, after.length - RAISED_BYTES)), before)
            > 0
        : hasMoved(Arrays.compareUnsigned(after, before));
  }

  private boolean hasMoved(int outwards) {
    return outwards > 0 || (allRows && outwards < 0);
  }

  private boolean mayBeTruncated() {
    return leaf.type().typeId() == TypeID.STRING || leaf.type().typeId() == TypeID.BINARY;
  }

  /** The greatest upper bound, or for -1 the least lower. Null if a file with values has none. */
  private byte @Nullable [] extreme(List<DataFile> files, int direction) {
    byte[] extreme = null;
    for (DataFile file : files) {
      if (Math.max(0, nulls(file)) + Math.max(0, nans(file)) == file.recordCount()) {
        continue;
      }
      byte[] bound =
          SortKeys.ofBound(
              leaf.type(), get(direction > 0 ? file.upperBounds() : file.lowerBounds()));
      if (bound == null) {
        return null;
      } else if (extreme == null || direction * Arrays.compareUnsigned(bound, extreme) > 0) {
        extreme = bound;
      }
    }
    return extreme;
  }

  private <T> @Nullable T get(@Nullable Map<Integer, T> metrics) {
    return metrics == null ? null : metrics.get(leaf.fieldId());
  }

  private static long sum(List<DataFile> files, ToLongFunction<DataFile> count) {
    return files.stream().mapToLong(count).sum();
  }
}
