package io.lakegate.lake.scan;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** What one manifest says of one top-level column, for each of its files by position. */
final class ColumnStats {
  private final byte[] @Nullable [] lower;
  private final byte[] @Nullable [] upper;
  private final BitSet noNulls = new BitSet();
  private final BitSet onlyNulls = new BitSet();
  private final BitSet maybeNan = new BitSet();
  private final BitSet noNumbers = new BitSet();
  private final BitSet unsized = new BitSet();
  private final long[] bytes;

  ColumnStats(NestedField field, List<DataFile> files) {
    lower = new byte[files.size()][];
    upper = new byte[files.size()][];
    bytes = new long[files.size()];
    List<Integer> leaves =
        TypeUtil.indexById(Types.StructType.of(field)).values().stream()
            .filter(part -> !part.type().isNestedType())
            .map(NestedField::fieldId)
            .toList();
    for (int i = 0; i < files.size(); i++) {
      DataFile file = files.get(i);
      for (int leaf : leaves) {
        Long size = get(file.columnSizes(), leaf);
        bytes[i] += Objects.requireNonNullElse(size, 0L);
        unsized.set(i, unsized.get(i) || size == null);
      }
      if (field.type().isPrimitiveType()) {
        record(i, field, file);
      }
    }
  }

  private void record(int i, NestedField field, DataFile file) {
    Type type = field.type();
    Long values = get(file.valueCounts(), field.fieldId());
    Long nulls = get(file.nullValueCounts(), field.fieldId());
    Long nans = get(file.nanValueCounts(), field.fieldId());
    boolean floating = type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE;
    noNulls.set(i, nulls != null && nulls == 0);
    onlyNulls.set(i, values != null && values.equals(nulls));
    maybeNan.set(i, floating && !onlyNulls.get(i) && (nans == null || nans > 0));
    noNumbers.set(
        i,
        onlyNulls.get(i)
            || (values != null && nulls != null && nans != null && values == nulls + nans));

    // Java writers merge the UUID bounds of row groups in signed order, which bounds nothing.
    if (type.typeId() == Type.TypeID.UUID
        && (file.splitOffsets() == null || file.splitOffsets().size() != 1)) {
      return;
    }
    byte[] low = SortKeys.ofBound(type, get(file.lowerBounds(), field.fieldId()));
    byte[] high = SortKeys.ofBound(type, get(file.upperBounds(), field.fieldId()));
    // One NaN bound discredits the other, as bounds in the wrong order do.
    if ((low != null && high != null) ? Arrays.compareUnsigned(low, high) <= 0 : !floating) {
      lower[i] = low;
      upper[i] = high;
    }
  }

  private static <T> @Nullable T get(@Nullable Map<Integer, T> metrics, int id) {
    return metrics == null ? null : metrics.get(id);
  }

  byte @Nullable [] lower(int file) {
    return lower[file];
  }

  byte @Nullable [] upper(int file) {
    return upper[file];
  }

  boolean mayHaveNull(int file) {
    return !noNulls.get(file);
  }

  boolean mayHaveNonNull(int file) {
    return !onlyNulls.get(file);
  }

  boolean mayHaveNan(int file) {
    return maybeNan.get(file);
  }

  /** Whether the file may hold values that are neither null nor NaN: those that bounds describe. */
  boolean mayHaveOrdinary(int file) {
    return !noNumbers.get(file);
  }

  /** Whether the manifest gives no size for some part of the column. */
  boolean isUnsized(int file) {
    return unsized.get(file);
  }

  long bytes(int file) {
    return bytes[file];
  }
}
