package io.lakegate.lake;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * For each primitive type, its awkward values in ascending SQL order, as Iceberg's records hold
 * them.
 */
public final class EdgeValues {
  public static final Map<Type, List<Object>> BY_TYPE = new LinkedHashMap<>();

  static {
    add(Types.BooleanType.get(), false, true);
    add(Types.IntegerType.get(), Integer.MIN_VALUE + 10, -11, -1, 0, 34, Integer.MAX_VALUE);
    add(Types.LongType.get(), Long.MIN_VALUE + 10, -11L, 0L, 34L, Long.MAX_VALUE);
    add(
        Types.FloatType.get(),
        Float.NEGATIVE_INFINITY,
        -1.1f,
        -0.0f,
        0.0f,
        Float.MIN_VALUE,
        2f,
        Float.POSITIVE_INFINITY,
        Float.NaN);
    add(
        Types.DoubleType.get(),
        Double.NEGATIVE_INFINITY,
        -1.1,
        -0.0,
        0.0,
        Double.MIN_VALUE,
        2.0,
        Double.MAX_VALUE,
        Double.NaN);
    decimals(4, 2, "-99.00", "-0.05", "0.00", "14.20", "99.99");
    decimals(3, 3, "-0.500", "0.001", "0.999");
    decimals(18, 0, "-128", "127", "128", "999999999999999999");
    decimals(
        38,
        9,
        "-9999999999999999999999999999.999999999",
        "-0.000000001",
        "1.000000000",
        "99999999999999999999999999999.999999999");
    add(
        Types.DateType.get(),
        LocalDate.of(-100, 3, 1),
        LocalDate.of(1582, 10, 10),
        LocalDate.of(1969, 12, 31),
        LocalDate.EPOCH,
        LocalDate.of(2024, 2, 29),
        LocalDate.of(9999, 12, 31));
    add(
        Types.TimeType.get(),
        LocalTime.MIDNIGHT,
        LocalTime.of(12, 0, 0, 999_000),
        LocalTime.of(23, 59, 59, 999_999_000));
    List<LocalDateTime> times =
        Stream.of(
                "1000-03-01T00:00",
                "1969-12-31T23:00",
                "1969-12-31T23:59:59.999999",
                "1970-01-01T00:00",
                "2024-06-01T12:00:00.000999",
                "9999-12-31T23:59:59.999999")
            .map(LocalDateTime::parse)
            .toList();
    add(Types.TimestampType.withoutZone(), times.toArray());
    add(
        Types.TimestampType.withZone(),
        times.stream().map(time -> time.atOffset(ZoneOffset.UTC)).toArray());
    add(
        Types.StringType.get(),
        "",
        "\0",
        "../a/*'\"",
        "NULL",
        "a".repeat(15) + "é€x",
        "a".repeat(15) + "😀😀",
        "e\u0301x",
        "é".repeat(500),
        "\uFFFD",
        "😀",
        "\uDBFF\uDFFF".repeat(20));
    add(
        Types.UUIDType.get(),
        Stream.of(
                "00000000-0000-4000-8000-000000000000",
                "7fffffff-ffff-4fff-bfff-ffffffffffff",
                "80000000-0000-4000-8000-000000000000",
                "ffffffff-ffff-4fff-bfff-ffffffffffff")
            .map(UUID::fromString)
            .toArray());
    add(
        Types.BinaryType.get(),
        Stream.of("", "00", "7f27", "80".repeat(300), "ff".repeat(300))
            .map(hex -> ByteBuffer.wrap(HexFormat.of().parseHex(hex)))
            .toArray());
  }

  private EdgeValues() {}

  private static void add(Type type, Object... values) {
    BY_TYPE.put(type, List.of(values));
  }

  private static void decimals(int precision, int scale, String... values) {
    add(Types.DecimalType.of(precision, scale), Stream.of(values).map(BigDecimal::new).toArray());
  }

  /** A row number with id 1, then a column of each type with ids from 2. */
  public static Schema schema() {
    List<NestedField> fields =
        new ArrayList<>(List.of(NestedField.required(1, "n", Types.IntegerType.get())));
    BY_TYPE
        .keySet()
        .forEach(
            type ->
                fields.add(
                    NestedField.optional(fields.size() + 1, "c" + (fields.size() + 1), type)));
    return new Schema(fields);
  }

  /** Row n has each type's nth value, or null past the last. */
  public static List<org.apache.iceberg.data.Record> rows() {
    return IntStream.range(0, 12)
        .mapToObj(
            n ->
                TestLake.row(
                    schema().asStruct(),
                    Stream.concat(
                            Stream.of(n),
                            BY_TYPE.values().stream()
                                .map(values -> n < values.size() ? values.get(n) : null))
                        .toArray()))
        .toList();
  }
}
