package io.lakegate.server.types;

import static io.lakegate.lake.TestLake.row;
import static java.util.stream.Collectors.joining;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.EdgeAlgorithm;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.variants.PhysicalType;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.ValueArray;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.apache.iceberg.variants.Variants;
import org.apache.parquet.schema.MessageTypeParser;

/** Rows of the types that SQL shows as others, for Iceberg's Java writer and reader. */
public final class RareValues {
  private static final Types.StructType INNER =
      Types.StructType.of(
          optional(12, "v", Types.VariantType.get()),
          optional(13, "ns", Types.TimestampNanoType.withZone()),
          optional(14, "fx", Types.FixedType.ofLength(2)),
          optional(15, "d", Types.DoubleType.get()),
          optional(16, "u", Types.UnknownType.get()));

  public static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.IntegerType.get()),
          optional(2, "v", Types.VariantType.get()),
          optional(3, "ns", Types.TimestampNanoType.withoutZone()),
          optional(4, "tz", Types.TimestampNanoType.withZone()),
          optional(5, "fx", Types.FixedType.ofLength(2)),
          optional(6, "u", Types.UnknownType.get()),
          optional(7, "g", Types.GeometryType.of("srid:3857")),
          optional(8, "gg", Types.GeographyType.of("OGC:CRS84", EdgeAlgorithm.KARNEY)),
          optional(9, "s", INNER),
          optional(10, "l", Types.ListType.ofOptional(17, Types.VariantType.get())),
          optional(11, "note", Types.StringType.get()));

  /** A point in the byte order that DuckDB does not keep. */
  static final String POINT = "00000000013ff00000000000004000000000000000";

  private static final long[] NANOS = {
    1_700_000_000_123_456_789L, -1, Long.MAX_VALUE, -Long.MAX_VALUE, 1_700_000_000_123_457_000L
  };

  /** A value of each primitive type, by the Parquet type that it is shredded to. */
  private static final List<Map.Entry<String, VariantValue>> PRIMITIVES =
      List.of(
          Map.entry("boolean %s", Variants.of(false)),
          Map.entry("int32 %s (INTEGER(8,true))", Variants.of((byte) -1)),
          Map.entry("int32 %s (INTEGER(16,true))", Variants.of((short) 2)),
          Map.entry("int32 %s", Variants.of(3)),
          Map.entry("int64 %s", Variants.of(4L)),
          Map.entry("float %s", Variants.of(0.1f)),
          Map.entry("double %s", Variants.of(Double.NEGATIVE_INFINITY)),
          Map.entry("int32 %s (DECIMAL(9,2))", Variants.of(new BigDecimal("1.50"))),
          Map.entry(
              "int64 %s (DECIMAL(18,1))",
              Variants.of(PhysicalType.DECIMAL8, new BigDecimal("-0.1"))),
          Map.entry(
              "fixed_len_byte_array(16) %s (DECIMAL(38,0))",
              Variants.of(new BigDecimal("-12345678901234567890"))),
          Map.entry("int32 %s (DATE)", Variants.ofDate(-1)),
          Map.entry("int64 %s (TIME(MICROS,false))", Variants.ofTime(1)),
          Map.entry("int64 %s (TIMESTAMP(MICROS,true))", Variants.ofTimestamptz(1)),
          Map.entry("int64 %s (TIMESTAMP(MICROS,false))", Variants.ofTimestampntz(0)),
          Map.entry("int64 %s (TIMESTAMP(NANOS,true))", Variants.ofTimestamptzNanos(-1)),
          Map.entry(
              "int64 %s (TIMESTAMP(NANOS,false))", Variants.ofTimestampntzNanos(Long.MAX_VALUE)),
          Map.entry("binary %s", Variants.of(ByteBuffer.wrap(new byte[] {-1, 0}))),
          Map.entry("binary %s (STRING)", Variants.of("é \"\u001f")),
          Map.entry("fixed_len_byte_array(16) %s (UUID)", Variants.ofUUID(new UUID(-1, 1))));

  private static final VariantMetadata KEYS =
      Variants.metadata("A a b c d e f g h i j k l list m n o p q r rest s".split(" ", -1));

  private RareValues() {}

  private static String key(int primitive) {
    return Character.toString('a' + primitive);
  }

  /** Under each key, the value that lies so many places after its own. */
  private static VariantValue object(int shift) {
    ShreddedObject object = Variants.object(KEYS);
    for (int i = 0; i < PRIMITIVES.size(); i++) {
      object.put(key(i), PRIMITIVES.get((i + shift) % PRIMITIVES.size()).getValue());
    }
    return object;
  }

  private static Variant variant(int id) {
    ShreddedObject sparse = Variants.object(KEYS);
    ValueArray list = Variants.array();
    List.of(Variants.of(""), Variants.ofNull(), Variants.of(1e21), Variants.array())
        .forEach(list::add);
    sparse.put("list", id % 2 == 0 ? list : Variants.array());
    sparse.put("rest", Variants.object(KEYS));
    sparse.put("A", Variants.of(true));
    sparse.put("b", Variants.ofNull());
    List<VariantValue> values =
        Arrays.asList(object(0), Variants.ofNull(), sparse, null, object(id), list, sparse);
    VariantValue value = values.get(id % values.size());
    return value == null ? null : Variant.of(KEYS, value);
  }

  static OffsetDateTime time(long nanos) {
    return Instant.EPOCH.plusNanos(nanos).atOffset(ZoneOffset.UTC);
  }

  /** The ids from {@code from} to before {@code to}. One row in ten has nothing but its id. */
  public static List<Record> rows(int from, int to) {
    return IntStream.range(from, to).mapToObj(RareValues::withId).toList();
  }

  private static Record withId(int id) {
    if (id % 10 == 9) {
      return row(SCHEMA.asStruct(), id);
    }
    OffsetDateTime time = time(NANOS[id % NANOS.length]);
    byte[] fixed = {(byte) -id, (byte) (id % 3)};
    return row(
        SCHEMA.asStruct(),
        id,
        variant(id),
        time.toLocalDateTime(),
        time,
        fixed,
        null,
        ByteBuffer.wrap(HexFormat.of().parseHex(POINT)),
        ByteBuffer.wrap(HexFormat.of().parseHex(POINT)),
        row(INNER, variant(id + 1), time, new byte[] {0, (byte) (id % 2)}, Double.NaN),
        Arrays.asList(variant(id + 2), null, variant(1)).subList(0, id % 4),
        "old");
  }

  /** A file of an unpartitioned table, in which every variant is shredded. */
  public static DataFile shredded(Table table, String folder, List<Record> rows)
      throws IOException {
    String part = "required group %s {optional binary value; optional %s;}";
    String list =
        "required group list {optional binary value; optional group typed_value (LIST) {repeated group list {%s}}}"
            .formatted(part.formatted("element", "binary typed_value (STRING)"));
    String fields =
        IntStream.range(0, PRIMITIVES.size())
            .mapToObj(
                i -> part.formatted(key(i), PRIMITIVES.get(i).getKey().formatted("typed_value")))
            .collect(joining(" ", part.formatted("A", "boolean typed_value"), list));
    var typed =
        MessageTypeParser.parseMessageType(
            "message m {optional group typed_value {" + fields + "}}");
    DataWriter<Record> writer =
        Parquet.writeData(table.io().newOutputFile(folder + "/shredded.parquet"))
            .schema(table.schema())
            .withSpec(PartitionSpec.unpartitioned())
            .createWriterFunc(GenericParquetWriter::create)
            .variantShreddingFunc((id, name) -> typed.getType(0))
            .build();
    try (writer) {
      rows.forEach(writer::write);
    }
    return writer.toDataFile();
  }

  /** What Iceberg's Java reader finds, by id, as text that has every type and digit. */
  public static Map<Integer, String> read(Table table) throws IOException {
    Map<Integer, String> found = new TreeMap<>();
    try (var rows = IcebergGenerics.read(table).build()) {
      for (Record row : rows) {
        // After deletes a row has its position too.
        List<Object> values =
            IntStream.range(0, table.schema().columns().size()).mapToObj(row::get).toList();
        found.merge(row.get(0, Integer.class), text(values), String::concat);
      }
    }
    return found;
  }

  static String text(Object value) {
    if (value instanceof Record row) {
      return text(IntStream.range(0, row.size()).mapToObj(row::get).toList());
    } else if (value instanceof List<?> list) {
      return list.stream().map(RareValues::text).toList().toString();
    } else if (value instanceof Variant variant) {
      return text(variant.value());
    } else if (value instanceof VariantValue variant) {
      return variant.type() + " " + text(parts(variant));
    } else if (value instanceof ByteBuffer bytes) {
      return "bytes " + HexFormat.of().formatHex(ByteBuffers.toByteArray(bytes));
    }
    return value instanceof byte[] fixed ? HexFormat.of().formatHex(fixed) : String.valueOf(value);
  }

  private static List<Object> parts(VariantValue value) {
    List<Object> parts = new ArrayList<>();
    switch (value.type()) {
      case OBJECT -> {
        TreeSet<String> keys = new TreeSet<>();
        value.asObject().fieldNames().forEach(keys::add);
        keys.forEach(key -> parts.add(List.of(key, value.asObject().get(key))));
      }
      case ARRAY ->
          IntStream.range(0, value.asArray().numElements())
              .forEach(i -> parts.add(value.asArray().get(i)));
      default -> parts.add(value.asPrimitive().get());
    }
    return parts;
  }
}
