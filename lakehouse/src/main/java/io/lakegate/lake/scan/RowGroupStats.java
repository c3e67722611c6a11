package io.lakegate.lake.scan;

import io.lakegate.lake.fetch.Footer;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Puts what a footer says of a column's row groups into the terms of a manifest. */
final class RowGroupStats {
  private record Key(int leaf, Type type) {}

  private RowGroupStats() {}

  /** Whether a file's values, read as the type, keep their meaning and their order. */
  static boolean areComparable(ParquetType stored, SchemaElement element, Type type) {
    TypeID wanted = type.typeId();
    return switch (stored.kind()) {
      case BOOLEAN -> wanted == TypeID.BOOLEAN;
      case INT32 -> wanted == TypeID.INTEGER || wanted == TypeID.LONG;
      case INT64 -> wanted == TypeID.LONG;
      case FLOAT -> stored.readAs() != null && (wanted == TypeID.FLOAT || wanted == TypeID.DOUBLE);
      case DOUBLE -> wanted == TypeID.DOUBLE;
      case DECIMAL ->
          type instanceof Types.DecimalType decimal
              && stored.readAs() != null
              && stored.readAs().scale() == decimal.scale();
      case DATE -> wanted == TypeID.DATE;
      case TIMESTAMP ->
          wanted == TypeID.TIMESTAMP && element.getType() == org.apache.parquet.format.Type.INT64;
      case TEXT -> wanted == TypeID.STRING;
      case UUID -> wanted == TypeID.UUID;
      case BYTES, BYTES_16 ->
          wanted == TypeID.STRING || wanted == TypeID.BINARY || wanted == TypeID.FIXED;
      case TIMESTAMP_NANOS -> wanted == TypeID.TIMESTAMP_NANO;
      case UINT32, UINT64, TIME, TIME_NANOS, SHAPE, NULLS, OTHER -> false;
    };
  }

  /** For a column whose values {@link #areComparable}. */
  static ColumnStats of(Footer footer, Footer.Leaf column, Type type) {
    return footer.derived(
        new Key(column.place(), type), ColumnStats.class, () -> read(footer, column, type));
  }

  private static ColumnStats read(Footer footer, Footer.Leaf column, Type type) {
    ColumnStats stats = new ColumnStats(footer.groups());
    SchemaElement element = column.element();
    for (int group = 0; group < footer.groups(); group++) {
      ColumnMetaData chunk = footer.chunk(group, column);
      Statistics known = chunk.isSetStatistics() ? chunk.getStatistics() : new Statistics();
      stats.recordCounts(
          group,
          type,
          chunk.getNum_values(),
          known.isSetNull_count() ? known.getNull_count() : null,
          null);
      // The older fields, min and max, were often written in the wrong order.
      stats.recordBounds(
          group,
          type,
          bound(type, element, known.getMin_value()),
          bound(type, element, known.getMax_value()));
    }
    return stats;
  }

  /** Parquet's form of a bound is Iceberg's, but for milliseconds and for small decimals. */
  private static @Nullable ByteBuffer bound(
      Type type, SchemaElement element, byte @Nullable [] bytes) {
    if (bytes == null) {
      return null;
    }
    ByteBuffer bound = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int width =
        switch (element.getType()) {
          case INT32 -> Integer.BYTES;
          case INT64 -> Long.BYTES;
          default -> 0;
        };
    if (width == 0) {
      return bound;
    } else if (bytes.length != width) {
      return null;
    }
    long number = width == Long.BYTES ? bound.getLong(0) : bound.getInt(0);
    if (type.typeId() == TypeID.DECIMAL) {
      return ByteBuffer.wrap(BigInteger.valueOf(number).toByteArray());
    } else if (!isInMillis(element)) {
      return bound;
    }
    return number * 1000 / 1000 == number
        ? ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(0, number * 1000)
        : null;
  }

  private static boolean isInMillis(SchemaElement element) {
    return element.isSetLogicalType()
        ? element.getLogicalType().isSetTIMESTAMP()
            && element.getLogicalType().getTIMESTAMP().getUnit().isSetMILLIS()
        : element.getConverted_type() == ConvertedType.TIMESTAMP_MILLIS;
  }
}
