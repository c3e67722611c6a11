package io.lakegate.lake.duckdb;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.lake.type.IcebergValues;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** The values that a table's metadata gives to columns which a file leaves out. */
final class Constants {
  private Constants() {}

  /** The value of a field in files written before it was added, as text that DuckDB casts. */
  static String initialDefault(NestedField field) {
    if (field.initialDefault() != null && !field.type().isPrimitiveType()) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED,
          "the default of the nested column \"" + field.name() + "\" is not supported");
    }
    return text(field.type(), field.initialDefault());
  }

  /** The value of a column by which the file is partitioned, in Iceberg's own class. */
  static @Nullable Object partitionValue(PlannedFile file, int sourceId) {
    List<PartitionField> fields = file.spec().fields();
    int position =
        IntStream.range(0, fields.size())
            .filter(
                i -> fields.get(i).sourceId() == sourceId && fields.get(i).transform().isIdentity())
            .findFirst()
            .orElseThrow();
    if (file.spec().partitionType().fields().get(position).type().typeId() == Type.TypeID.UNKNOWN) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED,
          "the dropped partition column \""
              + fields.get(position).name()
              + "\" cannot be read from imported files");
    }
    return file.partition().get(position, Object.class);
  }

  /** An Iceberg value as text that DuckDB casts to its type. */
  static String text(Type type, @Nullable Object stored) {
    if (type.typeId() == Type.TypeID.TIMESTAMP_NANO && stored instanceof Long nanos) {
      return Math.abs(nanos) == Long.MAX_VALUE
          ? (nanos > 0 ? "'infinity'" : "'-infinity'")
          : DuckDbSql.string(Instant.EPOCH.plusNanos(nanos).toString());
    }
    Object value = IcebergValues.toSql(type, stored);
    if (value == null) {
      return "NULL";
    } else if (value instanceof ByteBuffer bytes) {
      return DuckDbSql.string(
          HexFormat.of().withPrefix("\\x").formatHex(ByteBuffers.toByteArray(bytes)));
    }
    String text = value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    if (value instanceof LocalDateTime time) {
      text = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }
    // Java marks a year of five digits with a plus sign.
    return DuckDbSql.string(
        value instanceof java.time.temporal.Temporal ? text.replaceFirst("^\\+", "") : text);
  }

  /** An expression that picks, for each row, the number that belongs to its file. */
  static <T> String byFile(List<T> files, Function<T, @Nullable Long> number) {
    StringJoiner list =
        new StringJoiner(",", "('[", "]'::BIGINT[])[" + ParquetRelation.FILE + " + 1]");
    files.forEach(file -> list.add(Objects.toString(number.apply(file), "NULL")));
    return list.toString();
  }
}
