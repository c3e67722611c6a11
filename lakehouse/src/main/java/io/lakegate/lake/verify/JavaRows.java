package io.lakegate.lake.verify;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.scan.CachedInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetValueReader;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * A file's rows by way of Iceberg's Java reader, as a {@link RowAdapter} gives them. Asked for a
 * table's schema, that reader gets Parquet's unsigned numbers wrong, and structs that have lost
 * their fields. So it is asked for the file's own schema, and the adapter does the rest.
 */
public final class JavaRows {
  private final InputFile file;
  private final @Nullable NameMapping mapping;
  private final Map<Integer, NestedField> stored = new HashMap<>();
  private final Set<Integer> unreadable = new HashSet<>();
  private final Map<Integer, Function<Object, Object>> meanings = new HashMap<>();
  private final Map<Integer, @Nullable Object> constants;

  /** The wanted columns of a data file of any format, deleted rows included. */
  public static CloseableIterable<Record> of(Table table, DataFile file, Schema wanted) {
    InputFile input = CachedInput.of(table, file);
    if (file.format() == FileFormat.PARQUET) {
      return parquet(table, file, input).read(wanted);
    }
    Map<Integer, @Nullable Object> constants = partition(table, file);
    constants.keySet().retainAll(wanted.idToName().keySet());
    constants.replaceAll(
        (id, value) -> IdentityPartitionConverters.convertConstant(wanted.findType(id), value));
    ReadBuilder<Record, ?> reader =
        FormatModelRegistry.readBuilder(file.format(), Record.class, input)
            .project(wanted)
            .idToConstant(constants);
    NameMapping mapping = mapping(table);
    return CloseableIterable.transform(
        (mapping == null ? reader : reader.withNameMapping(mapping)).build(),
        new RowAdapter(Map.of(), Map.of()).of(wanted.asStruct(), wanted.asStruct()));
  }

  /** The keys in a Parquet file of equality deletes. */
  public static CloseableIterable<Record> keys(Table table, DeleteFile file, Schema wanted) {
    return new JavaRows(table.io().newInputFile(file), mapping(table), Map.of()).read(wanted);
  }

  /** Reads the footer of a Parquet file that holds the data file's rows. */
  static JavaRows parquet(Table table, DataFile file, InputFile parquet) {
    return new JavaRows(parquet, mapping(table), partition(table, file));
  }

  /** The rows of a Parquet file that was written in just this schema. */
  static CloseableIterable<Record> asWritten(InputFile file, Schema schema) {
    return CloseableIterable.transform(
        open(file, null, schema, type -> GenericParquetReaders.buildReader(schema, type)),
        new RowAdapter(Map.of(), Map.of()).of(schema.asStruct(), schema.asStruct()));
  }

  private static @Nullable NameMapping mapping(Table table) {
    String json = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    return json == null ? null : NameMappingParser.fromJson(json);
  }

  /** The values of identity partitions, which an imported file may not hold. */
  private static Map<Integer, @Nullable Object> partition(Table table, DataFile file) {
    Map<Integer, @Nullable Object> values = new HashMap<>();
    List<PartitionField> fields = requireNonNull(table.specs().get(file.specId())).fields();
    for (int i = 0; i < fields.size(); i++) {
      // Iceberg leaves out the value of a column that has been dropped.
      if (fields.get(i).transform().isIdentity()
          && table.schema().findField(fields.get(i).sourceId()) != null) {
        values.put(fields.get(i).sourceId(), file.partition().get(i, Object.class));
      }
    }
    return values;
  }

  private JavaRows(
      InputFile file, @Nullable NameMapping mapping, Map<Integer, @Nullable Object> partition) {
    this.file = file;
    this.mapping = mapping;
    this.constants = partition;
    List<MessageType> footer = new ArrayList<>();
    Schema nothing = new Schema();
    try (CloseableIterable<Record> rows =
        open(
            file,
            mapping,
            nothing,
            type -> {
              footer.add(type);
              return GenericParquetReaders.buildReader(nothing, type);
            })) {
      rows.iterator().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (var column : footer.get(0).getFields()) {
      if (column.getId() != null) {
        add(column.getId().intValue(), new MessageType("column", plain(column)));
      }
    }
  }

  private void add(int id, MessageType column) {
    if (hasOldList(column.getType(0)) || lacksId(column.getType(0))) {
      unreadable.add(id);
      return;
    }
    try {
      Schema own = ParquetSchemaUtil.convert(column);
      GenericParquetReaders.buildReader(own, column);
      stored.put(id, requireNonNull(own.asStruct().field(id)));
    } catch (RuntimeException unknownToIceberg) {
      unreadable.add(id);
    }
  }

  /** Takes off the annotations that the reader refuses or gets wrong, and notes what they mean. */
  private Type plain(Type type) {
    if (!type.isPrimitive()) {
      return type.asGroupType()
          .withNewFields(type.asGroupType().getFields().stream().map(this::plain).toList());
    }
    Function<Object, Object> meaning = meaning(type.getLogicalTypeAnnotation());
    if (meaning == null || type.getId() == null) {
      return type;
    }
    meanings.put(type.getId().intValue(), meaning);
    PrimitiveType stored = type.asPrimitiveType();
    return new PrimitiveType(
            type.getRepetition(),
            stored.getPrimitiveTypeName(),
            stored.getTypeLength(),
            type.getName())
        .withId(type.getId().intValue());
  }

  private static @Nullable Function<Object, Object> meaning(@Nullable LogicalTypeAnnotation type) {
    if (LogicalTypeAnnotation.intType(Integer.SIZE, false).equals(type)) {
      return number -> Integer.toUnsignedLong((Integer) number);
    } else if (LogicalTypeAnnotation.intType(Long.SIZE, false).equals(type)) {
      return number -> new BigDecimal(Long.toUnsignedString((Long) number));
    } else if (type instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation time
        && time.getUnit() == LogicalTypeAnnotation.TimeUnit.NANOS) {
      return number -> (Long) number / 1000;
    } else if (LogicalTypeAnnotation.float16Type().equals(type)) {
      return bytes ->
          half(ByteBuffer.wrap((byte[]) bytes).order(ByteOrder.LITTLE_ENDIAN).getShort());
    }
    // A column without a type has no values.
    return LogicalTypeAnnotation.unknownType().equals(type) ? Function.identity() : null;
  }

  private static float half(short bits) {
    int exponent = bits >> 10 & 0x1f;
    int fraction = bits & 0x3ff;
    float size =
        exponent == 0x1f
            ? (fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN)
            : Math.scalb((float) (exponent == 0 ? 2 * fraction : 0x400 + fraction), exponent - 25);
    return Math.copySign(size, bits);
  }

  /** The parts of a variant need no ids. */
  private static boolean lacksId(Type type) {
    LogicalTypeAnnotation annotation = type.getLogicalTypeAnnotation();
    return type.isPrimitive()
        ? type.getId() == null
        : !(annotation instanceof LogicalTypeAnnotation.VariantLogicalTypeAnnotation)
            && type.asGroupType().getFields().stream().anyMatch(JavaRows::lacksId);
  }

  /** The reader loses its place in a list whose repeated field is itself the element. */
  private static boolean hasOldList(Type type) {
    return (type.isRepetition(Type.Repetition.REPEATED) && type.getId() != null)
        || (!type.isPrimitive()
            && type.asGroupType().getFields().stream().anyMatch(JavaRows::hasOldList));
  }

  /** False for a column whose type or layout Iceberg's reader does not know. */
  boolean canRead(NestedField column) {
    return !unreadable.contains(column.fieldId());
  }

  CloseableIterable<Record> read(Schema wanted) {
    List<NestedField> columns = new ArrayList<>();
    for (NestedField column : wanted.columns()) {
      if (!canRead(column)) {
        throw new GatewayException(
            ErrorCode.FEATURE_NOT_SUPPORTED,
            "one of the table's files stores column \""
                + column.name()
                + "\" in a form that Iceberg's Java reader does not know");
      } else if (stored.containsKey(column.fieldId())) {
        columns.add(requireNonNull(stored.get(column.fieldId())));
      } else if (column.fieldId() == MetadataColumns.ROW_POSITION.fieldId()) {
        columns.add(column);
      }
    }
    Schema own = new Schema(columns);
    return CloseableIterable.transform(
        open(
            file,
            mapping,
            own,
            type ->
                GenericParquetReaders.buildReader(
                    own, new MessageType(type.getName(), plain(type).asGroupType().getFields()))),
        new RowAdapter(meanings, constants).of(wanted.asStruct(), own.asStruct()));
  }

  private static CloseableIterable<Record> open(
      InputFile file,
      @Nullable NameMapping mapping,
      Schema columns,
      Function<MessageType, ParquetValueReader<?>> reader) {
    return Parquet.read(file)
        .project(columns)
        .withNameMapping(mapping)
        .createReaderFunc(reader)
        .build();
  }
}
