package io.lakegate.lake.write;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.duckdb.BucketHashes;
import io.lakegate.lake.duckdb.Row;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Computes a partition spec's values in DuckDB, and reads them back as Iceberg's. */
final class PartitionKeys {
  private static final Pattern TRANSFORM = Pattern.compile("(\\w+)(?:\\[(\\d+)])?");

  private final PartitionSpec spec;
  private final List<String> expressions = new ArrayList<>();

  PartitionKeys(PartitionSpec spec, FileColumns columns) {
    this.spec = spec;
    for (PartitionField field : spec.fields()) {
      expressions.add(
          field.transform().isVoid()
              ? "CAST(NULL AS INTEGER)"
              : expression(
                  field,
                  spec.schema().findType(field.sourceId()),
                  columns.reference(field.sourceId()).orElseThrow()));
    }
  }

  /** One {@code VARCHAR} for each field of the spec, comma-separated. */
  String list() {
    return expressions.stream()
        .map(value -> "CAST(" + value + " AS VARCHAR)")
        .collect(joining(", "));
  }

  int size() {
    return expressions.size();
  }

  /** The partition whose {@link #list} is at the start of the row. */
  StructLike read(Row row) {
    PartitionData partition = new PartitionData(spec.partitionType());
    for (int i = 0; i < size(); i++) {
      String text = row.getString(i + 1);
      partition.set(
          i, text == null ? null : parse(spec.partitionType().fields().get(i).type(), text));
    }
    return partition;
  }

  private static Object parse(Type type, String text) {
    return switch (type.typeId()) {
      case BOOLEAN -> Boolean.valueOf(text);
      case INTEGER, DATE -> Integer.valueOf(text);
      case LONG, TIME, TIMESTAMP -> Long.valueOf(text);
      case FLOAT -> Float.valueOf(javaFloat(text));
      case DOUBLE -> Double.valueOf(javaFloat(text));
      case DECIMAL -> new BigDecimal(text);
      case UUID -> UUID.fromString(text);
      case BINARY -> ByteBuffer.wrap(HexFormat.of().parseHex(text));
      default -> text;
    };
  }

  private static String javaFloat(String text) {
    return text.endsWith("nan") ? "NaN" : text.replace("inf", "Infinity");
  }

  private static String expression(PartitionField field, Type type, String value) {
    Matcher transform = TRANSFORM.matcher(field.transform().toString());
    String kind = transform.matches() ? transform.group(1) : "";
    // Through microseconds, a timestamptz avoids the calendar library and its Julian dates.
    String wallClock =
        type.typeId() == Type.TypeID.DATE ? value : "make_timestamp(epoch_us(" + value + "))";
    return switch (kind) {
      case "identity" -> plain(type, value);
      case "year" -> "year(" + wallClock + ") - 1970";
      case "month" -> "(year(" + wallClock + ") - 1970) * 12 + month(" + wallClock + ") - 1";
      case "day" -> "CAST(" + wallClock + " AS DATE) - DATE '1970-01-01'";
      case "hour" ->
          "CAST("
              + roundedDown("epoch_us(" + value + ")", "3600000000")
              + " // 3600000000 AS INTEGER)";
      case "bucket" -> "(" + hash(type, value) + " & 2147483647) % " + transform.group(2);
      case "truncate" -> truncated(type, value, Integer.parseInt(transform.group(2)));
      default ->
          throw new GatewayException(
              ErrorCode.FEATURE_NOT_SUPPORTED,
              "the partition transform \"" + field.transform() + "\" is not supported");
    };
  }

  /** The value in a form whose text {@link #parse} reads. */
  private static String plain(Type type, String value) {
    return switch (type.typeId()) {
      case DATE -> value + " - DATE '1970-01-01'";
      case TIME, TIMESTAMP -> "epoch_us(" + value + ")";
      case BINARY -> "hex(" + value + ")";
      default -> value;
    };
  }

  private static String hash(Type type, String value) {
    return switch (type.typeId()) {
      case STRING, BINARY -> BucketHashes.OF_HEX + "(hex(" + value + "))";
      case UUID -> BucketHashes.OF_HEX + "(replace(CAST(" + value + " AS VARCHAR), '-', ''))";
      case DECIMAL -> BucketHashes.OF_DECIMAL + "(CAST(" + value + " AS VARCHAR))";
      default -> BucketHashes.OF_LONG + "(CAST(" + plain(type, value) + " AS BIGINT))";
    };
  }

  private static String truncated(Type type, String value, int width) {
    return switch (type.typeId()) {
      case STRING -> "substring(" + value + ", 1, " + width + ")";
      case BINARY -> "substring(hex(" + value + "), 1, " + 2L * width + ")";
      case DECIMAL -> {
        Types.DecimalType decimal = (Types.DecimalType) type;
        String step =
            "CAST('"
                + BigDecimal.valueOf(width, decimal.scale()).toPlainString()
                + "' AS DECIMAL(38, "
                + decimal.scale()
                + "))";
        yield "CAST("
            + roundedDown(value, step)
            + " AS DECIMAL("
            + decimal.precision()
            + ", "
            + decimal.scale()
            + "))";
      }
      case INTEGER ->
          "CAST("
              + roundedDown("CAST(" + value + " AS BIGINT)", Integer.toString(width))
              + " AS INTEGER)";
      default -> roundedDown(value, Integer.toString(width));
    };
  }

  private static String roundedDown(String value, String step) {
    return "(" + value + " - (" + value + " % " + step + " + " + step + ") % " + step + ")";
  }
}
