package io.lakegate.lake.type;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The Iceberg form of a new table's columns.
 *
 * @param properties the table properties that remember what Iceberg has no place for
 */
public record StoredSchema(Schema schema, Map<String, String> properties) {
  public static StoredSchema of(TableSchema columns) {
    Set<String> names = new HashSet<>();
    var ids = new AtomicInteger();
    List<NestedField> fields = new ArrayList<>();
    for (TableColumn column : columns.columns()) {
      if (!names.add(column.name())) {
        throw new GatewayException(
            ErrorCode.DUPLICATE_COLUMN,
            "column \"" + column.name() + "\" specified more than once");
      }
      Type type = type(column.name(), column.type(), ids::incrementAndGet);
      int id = ids.incrementAndGet();
      fields.add(
          NestedField.builder()
              .withId(id)
              .withName(column.name())
              .ofType(type)
              .isOptional(!column.required())
              .withDoc(columns.declared().column(column.id()).comment())
              .build());
    }
    // These are the ids that Iceberg gives a new table.
    Schema schema = TypeUtil.assignIncreasingFreshIds(new Schema(fields));
    Map<String, String> properties = new HashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      remember(schema.columns().get(i), columns.columns().get(i).type(), properties);
    }
    StoredDeclarations.property(columns.declared())
        .ifPresent(json -> properties.put(StoredDeclarations.PROPERTY, json));
    return new StoredSchema(
        new Schema(
            schema.columns(), StoredDeclarations.identifierFields(columns.declared(), schema)),
        properties);
  }

  /** A column's type in Iceberg. Its nested field ids are for a schema's update to replace. */
  public static Type type(TableColumn column) {
    return type(column.name(), column.type(), new AtomicInteger()::incrementAndGet);
  }

  /**
   * Adds the properties that remember the types which a field and those in it were declared with.
   */
  public static void remember(NestedField field, DataType type, Map<String, String> properties) {
    SqlTypes.declaration(type)
        .ifPresent(text -> properties.put(SqlTypes.DECLARED_TYPE + field.fieldId(), text));
    for (int i = 0; i < type.fields().size(); i++) {
      remember(
          field.type().asNestedType().fields().get(i), type.fields().get(i).type(), properties);
    }
  }

  private static Type type(String column, DataType type, TypeUtil.NextID ids) {
    return switch (type.kind()) {
      case BOOLEAN -> Types.BooleanType.get();
      case SMALLINT, INTEGER -> Types.IntegerType.get();
      case BIGINT -> Types.LongType.get();
      case NUMERIC -> {
        if (type.precision() < 1
            || type.precision() > DataType.MAX_PRECISION
            || type.scale() < 0
            || type.scale() > type.precision()) {
          throw refusal(column, type)
              .withHint("Give a precision from 1 to 38, and a scale from 0 to the precision.");
        }
        yield Types.DecimalType.of(type.precision(), type.scale());
      }
      case REAL -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case CHAR, VARCHAR, TEXT, JSON, JSONB -> Types.StringType.get();
      case BYTEA -> Types.BinaryType.get();
      case DATE -> Types.DateType.get();
      case TIME -> Types.TimeType.get();
      case TIMESTAMP -> Types.TimestampType.withoutZone();
      case TIMESTAMPTZ -> Types.TimestampType.withZone();
      case UUID -> Types.UUIDType.get();
      case ARRAY -> Types.ListType.ofOptional(ids.get(), type(column, type.element(), ids));
      case MAP ->
          Types.MapType.ofOptional(
              ids.get(),
              ids.get(),
              type(column, type.fields().get(0).type(), ids),
              type(column, type.fields().get(1).type(), ids));
      case STRUCT -> {
        if (!SqlTypes.hasDistinctNames(type.fields())) {
          throw refusal(column, type)
              .withHint("Give the fields names that differ in more than case.");
        }
        yield Types.StructType.of(
            type.fields().stream()
                .map(
                    field ->
                        NestedField.optional(
                            ids.get(), field.name(), type(column, field.type(), ids)))
                .toList());
      }
      case INTERVAL ->
          throw refusal(column, type)
              .withHint("Iceberg has no interval type. Store extract(epoch from ...) or the text.");
      case UNKNOWN -> throw refusal(column, type);
    };
  }

  private static GatewayException refusal(String column, DataType type) {
    return new GatewayException(
        ErrorCode.FEATURE_NOT_SUPPORTED,
        "column \"" + column + "\" cannot be stored: an Iceberg table cannot hold type " + type);
  }
}
