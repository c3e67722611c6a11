package io.lakegate.lake.write;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.duckdb.BucketHashes;
import io.lakegate.lake.duckdb.Row;
import io.lakegate.lake.duckdb.StoredValues;
import java.math.BigDecimal;
import java.math.BigInteger;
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
  private final boolean wraps;
  private final List<String> expressions = new ArrayList<>();

  /**
   * For a table's files.
   *
   * @param wraps whether a value that its type cannot hold wraps around, as in Iceberg's library,
   *     or is an error. Other engines' filters miss such a row, so only stored rows may do that
   */
  PartitionKeys(PartitionSpec spec, FileColumns columns, boolean wraps) {
    this.spec = spec;
    this.wraps = wraps;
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
      case LONG, TIME, TIMESTAMP, TIMESTAMP_NANO -> Long.valueOf(text);
      case FLOAT -> Float.valueOf(javaFloat(text));
      case DOUBLE -> Double.valueOf(javaFloat(text));
      case DECIMAL -> new BigDecimal(text);
      case UUID -> UUID.fromString(text);
      case BINARY, FIXED -> ByteBuffer.wrap(HexFormat.of().parseHex(text));
      default -> text;
    };
  }

  private static String javaFloat(String text) {
    return text.endsWith("nan") ? "NaN" : text.replace("inf", "Infinity");
  }

  private String expression(PartitionField field, Type type, String value) {
    Matcher transform = TRANSFORM.matcher(field.transform().toString());
    String kind = transform.matches() ? transform.group(1) : "";
    // Through microseconds, a timestamptz avoids the calendar library and its Julian dates.
    String wallClock =
        type.typeId() == Type.TypeID.DATE ? value : "make_timestamp(" + micros(type, value) + ")";
    return switch (kind) {
      case "identity" -> plain(type, value);
      case "year" -> "year(" + wallClock + ") - 1970";
      case "month" -> "(year(" + wallClock + ") - 1970) * 12 + month(" + wallClock + ") - 1";
      case "day" -> "CAST(" + wallClock + " AS DATE) - DATE '1970-01-01'";
      case "hour" ->
          narrowed(
              roundedDown("CAST(" + micros(type, value) + " AS HUGEINT)", "3600000000")
                  + " // 3600000000",
              Integer.SIZE);
      case "bucket" -> "(" + hash(type, value) + " & 2147483647) % " + transform.group(2);
      case "truncate" -> truncated(type, value, Integer.parseInt(transform.group(2)));
      default ->
          throw new GatewayException(
              ErrorCode.FEATURE_NOT_SUPPORTED,
              "the partition transform \"" + field.transform() + "\" is not supported");
    };
  }

  private static String micros(Type type, String value) {
    return type.typeId() == Type.TypeID.TIMESTAMP_NANO
        ? StoredValues.micros(value)
        : "epoch_us(" + value + ")";
  }

  /** A wider integer as one of 32 or 64 bits. */
  private String narrowed(String value, int bits) {
    String half = BigInteger.ONE.shiftLeft(bits - 1).toString();
    String mask = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE).toString();
    return "CAST(%s AS %s)"
        .formatted(
            wraps ? "((" + value + " + " + half + ") & " + mask + ") - " + half : value,
            bits == Integer.SIZE ? "INTEGER" : "BIGINT");
  }

  /** The value in a form whose text {@link #parse} reads. */
  private static String plain(Type type, String value) {
    return switch (type.typeId()) {
      case DATE -> value + " - DATE '1970-01-01'";
      case TIME, TIMESTAMP -> "epoch_us(" + value + ")";
      case TIMESTAMP_NANO -> StoredValues.nanos(value);
      case BINARY, FIXED -> "hex(" + value + ")";
      default -> value;
    };
  }

  private static String hash(Type type, String value) {
    return switch (type.typeId()) {
      case TIMESTAMP_NANO -> BucketHashes.OF_LONG + "(" + micros(type, value) + ")";
      case STRING, BINARY, FIXED -> BucketHashes.OF_HEX + "(hex(" + value + "))";
      case UUID -> BucketHashes.OF_HEX + "(replace(CAST(" + value + " AS VARCHAR), '-', ''))";
      case DECIMAL -> BucketHashes.OF_DECIMAL + "(CAST(" + value + " AS VARCHAR))";
      default -> BucketHashes.OF_LONG + "(CAST(" + plain(type, value) + " AS BIGINT))";
    };
  }

  private String truncated(Type type, String value, int width) {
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
      case INTEGER -> {
        String number = "CAST(" + value + " AS BIGINT)";
        // Iceberg's library adds the width to the remainder in an int too.
        String sum = "(%s %% %d + %2$d)".formatted(number, width);
        String over = wraps ? narrowed(sum, Integer.SIZE) : sum;
        yield narrowed("%s - %s %% %d".formatted(number, over, width), Integer.SIZE);
      }
      default ->
          narrowed(
              roundedDown("CAST(" + value + " AS HUGEINT)", Integer.toString(width)), Long.SIZE);
    };
  }

  private static String roundedDown(String value, String step) {
    return "(" + value + " - (" + value + " % " + step + " + " + step + ") % " + step + ")";
  }
}
