package io.lakegate.lake.scan;

import io.lakegate.lake.catalog.Tables;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * What one manifest says of one column or field, for each of its files by position; or a footer,
 * for each of its row groups.
 */
final class ColumnStats {
  private static final double YEAR_10000_IN_MILLIS = 2.6e14;
  private static final double YEAR_2286_IN_MICROS = 1e16;

  private final byte[] @Nullable [] lower;
  private final byte[] @Nullable [] upper;
  private final BitSet noNulls = new BitSet();
  private final BitSet onlyNulls = new BitSet();
  private final BitSet maybeNan = new BitSet();
  private final BitSet noNumbers = new BitSet();
  private final BitSet unsized = new BitSet();
  private final long[] bytes;

  /** Knows nothing yet. */
  ColumnStats(int size) {
    lower = new byte[size][];
    upper = new byte[size][];
    bytes = new long[size];
  }

  /**
   * Takes in the files' metrics.
   *
   * @param imports whether files may have been imported into the table
   */
  ColumnStats(NestedField field, List<DataFile> files, boolean imports) {
    this(files.size());
    List<Integer> leaves =
        TypeUtil.indexById(Types.StructType.of(field)).values().stream()
            .filter(part -> !part.type().isNestedType())
            .map(NestedField::fieldId)
            .toList();
    for (int i = 0; i < files.size(); i++) {
      DataFile file = files.get(i);
      for (int leaf : leaves) {
        Long size = Tables.metric(file.columnSizes(), leaf);
        bytes[i] += Objects.requireNonNullElse(size, 0L);
        unsized.set(i, unsized.get(i) || size == null);
      }
      if (field.type().isPrimitiveType()) {
        record(i, field, file);
        if (imports && file.splitOffsets() == null && mayBeRaw(field.type(), lower[i], upper[i])) {
          lower[i] = null;
          upper[i] = null;
        }
      }
    }
  }

  private void record(int i, NestedField field, DataFile file) {
    int id = field.fieldId();
    recordCounts(
        i,
        field.type(),
        Tables.metric(file.valueCounts(), id),
        Tables.metric(file.nullValueCounts(), id),
        Tables.metric(file.nanValueCounts(), id));
    // Java writers merge the UUID bounds of row groups in signed order, which bounds nothing.
    if (field.type().typeId() != Type.TypeID.UUID
        || (file.splitOffsets() != null && file.splitOffsets().size() == 1)) {
      recordBounds(
          i,
          field.type(),
          Tables.metric(file.lowerBounds(), id),
          Tables.metric(file.upperBounds(), id));
    }
  }

  private static boolean isFloating(Type type) {
    return type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE;
  }

  void recordCounts(
      int i, Type type, @Nullable Long values, @Nullable Long nulls, @Nullable Long nans) {
    noNulls.set(i, nulls != null && nulls == 0);
    onlyNulls.set(i, values != null && values.equals(nulls));
    maybeNan.set(i, isFloating(type) && !onlyNulls.get(i) && (nans == null || nans > 0));
    noNumbers.set(
        i,
        onlyNulls.get(i)
            || (values != null && nulls != null && nans != null && values == nulls + nans));
  }

  void recordBounds(int i, Type type, @Nullable ByteBuffer least, @Nullable ByteBuffer most) {
    byte[] low = SortKeys.ofBound(type, least);
    byte[] high = SortKeys.ofBound(type, most);
    // One NaN bound discredits the other, as bounds in the wrong order do.
    if ((low != null && high != null)
        ? Arrays.compareUnsigned(low, high) <= 0
        : !isFloating(type)) {
      lower[i] = low;
      upper[i] = high;
    }
  }

  /**
   * Importers built on Iceberg's Java library, which give no split offsets, copy bounds from the
   * footer whatever they mean there: a large unsigned number turns negative, and milliseconds and
   * nanoseconds pass for microseconds. Bounds that look like those prove nothing.
   */
  private static boolean mayBeRaw(Type type, byte @Nullable [] lowKey, byte @Nullable [] highKey) {
    if (lowKey == null || highKey == null) {
      return false;
    } else if (type.typeId() == Type.TypeID.LONG) {
      long low = SortKeys.toLong(lowKey);
      return low < 0 && low >= Integer.MIN_VALUE && SortKeys.toLong(highKey) <= Integer.MAX_VALUE;
    } else if (type.typeId() == Type.TypeID.TIMESTAMP
        || type.typeId() == Type.TypeID.TIMESTAMP_NANO) {
      double size = Math.max(-(double) SortKeys.toLong(lowKey), (double) SortKeys.toLong(highKey));
      return size < YEAR_10000_IN_MILLIS || size > YEAR_2286_IN_MICROS;
    }
    return false;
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
