package io.lakegate.lake.write;

import io.lakegate.lake.duckdb.DuckDbSession;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * The least and greatest value of a column in one file, NaN apart, in Iceberg's Java classes. Both
 * are null if the column has no such value.
 */
record ColumnRange(@Nullable Object min, @Nullable Object max, long nans) {
  /**
   * Empty for a type that has no order.
   *
   * @param source SQL that reads the file, for what its chunks do not say
   */
  static Optional<ColumnRange> of(
      DuckDbSession session, Type type, List<ColumnMetaData> chunks, String column, String source) {
    return switch (type.typeId()) {
      case VARIANT, GEOMETRY, GEOGRAPHY, UNKNOWN -> Optional.empty();
      default -> fromFooter(type, chunks).or(() -> fromRows(session, type, column, source));
    };
  }

  /** Empty if a row group has values but no bounds, as for NaN, infinity and some long strings. */
  private static Optional<ColumnRange> fromFooter(Type type, List<ColumnMetaData> chunks) {
    List<Object> bounds = new ArrayList<>();
    for (ColumnMetaData chunk : chunks) {
      Statistics stats = chunk.getStatistics();
      if (stats != null && stats.isSetMin_value() && stats.isSetMax_value()) {
        bounds.add(decode(type, stats.getMin_value()));
        bounds.add(decode(type, stats.getMax_value()));
      } else if (stats == null || stats.getNull_count() != chunk.getNum_values()) {
        return Optional.empty();
      }
    }
    return Optional.of(around(type, bounds, 0));
  }

  static ColumnRange around(Type type, List<Object> bounds, long nans) {
    Comparator<Object> order =
        type.typeId() == Type.TypeID.UUID
            ? Comparator.comparing(Object::toString)
            : Comparators.forType(type.asPrimitiveType());
    return new ColumnRange(
        bounds.stream().min(order).orElse(null), bounds.stream().max(order).orElse(null), nans);
  }

  /** Parquet's plain encoding is Iceberg's, but for decimals that fit an int or a long. */
  private static Object decode(Type type, byte[] plain) {
    ByteBuffer bytes = ByteBuffer.wrap(plain).order(ByteOrder.LITTLE_ENDIAN);
    if (type instanceof Types.DecimalType decimal && decimal.precision() <= 18) {
      return BigDecimal.valueOf(
          plain.length == Integer.BYTES ? bytes.getInt() : bytes.getLong(), decimal.scale());
    }
    return Conversions.fromByteBuffer(type, bytes);
  }

  /** Reads the column itself. Empty for a type whose footer is always enough. */
  private static Optional<ColumnRange> fromRows(
      DuckDbSession session, Type type, String column, String source) {
    String floats =
        "SELECT min(v) FILTER (NOT isnan(v)), max(v) FILTER (NOT isnan(v)), count(*) FILTER (isnan(v))";
    String from = " FROM (SELECT " + column + " AS v FROM " + source + ")";
    return switch (type.typeId()) {
      case FLOAT, DOUBLE ->
          session
              .query(
                  floats + from,
                  row -> new ColumnRange(row.getObject(1), row.getObject(2), row.getLong(3)))
              .stream()
              .findFirst();
      case STRING ->
          session
              .query(
                  "SELECT min(v), max(v)" + from,
                  row -> new ColumnRange(row.getString(1), row.getString(2), 0))
              .stream()
              .findFirst();
      case BINARY, FIXED ->
          session
              .query(
                  "SELECT min(v), max(v)" + from,
                  row ->
                      new ColumnRange(
                          ByteBuffer.wrap(row.getBytes(1)), ByteBuffer.wrap(row.getBytes(2)), 0))
              .stream()
              .findFirst();
      default -> Optional.empty();
    };
  }

  /** A value at or below all, cut to the length. DuckDB keeps whichever zero it meets first. */
  @Nullable Object lowerBound(int length) {
    if (min instanceof CharSequence text) {
      return UnicodeUtil.truncateStringMin(text.toString(), length);
    } else if (min instanceof ByteBuffer bytes) {
      return BinaryUtil.truncateBinaryMin(bytes, length);
    } else if (min instanceof Float number && number == 0) {
      return -0.0f;
    } else if (min instanceof Double number && number == 0) {
      return -0.0;
    }
    return straddlesSign() ? null : min;
  }

  /** A value at or above all, cut to the length; null if there is none so short. */
  @Nullable Object upperBound(int length) {
    if (max instanceof CharSequence text) {
      return UnicodeUtil.truncateStringMax(text.toString(), length);
    } else if (max instanceof ByteBuffer bytes) {
      return BinaryUtil.truncateBinaryMax(bytes, length);
    } else if (max instanceof Float number && number == 0) {
      return 0.0f;
    } else if (max instanceof Double number && number == 0) {
      return 0.0;
    }
    return straddlesSign() ? null : max;
  }

  /** Java readers compare UUIDs as signed numbers, and would skip a file with such bounds. */
  private boolean straddlesSign() {
    return min instanceof UUID low
        && max instanceof UUID high
        && ((low.getMostSignificantBits() ^ high.getMostSignificantBits()) < 0
            || low.compareTo(high) > 0);
  }
}
