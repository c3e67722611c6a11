package io.lakegate.lake.type;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** The SQL types of Iceberg's columns. */
public final class SqlTypes {
  /** Followed by a field id: the table property that holds a declared type which Iceberg lacks. */
  public static final String DECLARED_TYPE = "lakegate.sql-type.";

  private static final Pattern SIZED_STRING = Pattern.compile("(varchar|char)\\((\\d{1,9})\\)");

  private SqlTypes() {}

  /** A schema's columns, with the declared types that the table's properties remember. */
  public static TableSchema columns(Schema schema, Map<String, String> properties) {
    return new TableSchema(
        schema.columns().stream()
            .map(
                field ->
                    new TableColumn(
                        field.fieldId(), field.name(), of(field, properties), field.isRequired()))
            .toList());
  }

  /** As {@link #columns}, with all else that the definition of the table of this name declares. */
  public static TableSchema declared(String table, Schema schema, Map<String, String> properties) {
    return new TableSchema(
        columns(schema, properties).columns(),
        StoredDeclarations.read(table, schema, properties),
        null,
        StructFields.ids(schema));
  }

  /** The type as stored, whatever was declared; {@link DataType#UNKNOWN} if it cannot be served. */
  public static DataType stored(NestedField field) {
    return of(field, Map.of());
  }

  /** False if a column refuses some values of its SQL type, which only a write finds out. */
  public static boolean holdEveryValue(Schema schema) {
    return TypeUtil.find(
            schema,
            type ->
                switch (type.typeId()) {
                  case FIXED, UNKNOWN, TIMESTAMP_NANO, VARIANT, GEOMETRY, GEOGRAPHY -> true;
                  default -> false;
                })
        == null;
  }

  private static DataType of(NestedField field, Map<String, String> properties) {
    Type type = field.type();
    String declared = properties.getOrDefault(DECLARED_TYPE + field.fieldId(), "");
    return switch (type.typeId()) {
      case BOOLEAN -> DataType.BOOLEAN;
      case INTEGER -> declared.equals("smallint") ? DataType.SMALLINT : DataType.INTEGER;
      case LONG -> DataType.BIGINT;
      case FLOAT -> DataType.REAL;
      case DOUBLE -> DataType.DOUBLE;
      case DATE -> DataType.DATE;
      case TIME -> DataType.TIME;
      case TIMESTAMP ->
          ((Types.TimestampType) type).shouldAdjustToUTC()
              ? DataType.TIMESTAMPTZ
              : DataType.TIMESTAMP;
      case TIMESTAMP_NANO ->
          ((Types.TimestampNanoType) type).shouldAdjustToUTC()
              ? DataType.TIMESTAMPTZ
              : DataType.TIMESTAMP;
      case STRING -> string(declared);
      case UNKNOWN -> DataType.TEXT;
      case VARIANT -> DataType.JSONB;
      case UUID -> DataType.UUID;
      case FIXED, BINARY, GEOMETRY, GEOGRAPHY -> DataType.BYTEA;
      case DECIMAL -> numeric((Types.DecimalType) type, declared);
      case STRUCT, LIST, MAP -> nested(type.asNestedType(), properties);
    };
  }

  private static DataType string(String declared) {
    Matcher sized = SIZED_STRING.matcher(declared);
    if (sized.matches()) {
      int length = Integer.parseInt(sized.group(2));
      return sized.group(1).equals("char") ? DataType.character(length) : DataType.varchar(length);
    }
    return switch (declared) {
      case "json" -> DataType.JSON;
      case "jsonb" -> DataType.JSONB;
      default -> DataType.TEXT;
    };
  }

  private static DataType numeric(Types.DecimalType type, String declared) {
    if (type.scale() < 0 || type.scale() > type.precision()) {
      return DataType.UNKNOWN;
    }
    return DataType.numeric(
        type.precision(),
        type.scale(),
        declared.equals("numeric") ? NumericForm.TRIMMED : NumericForm.FIXED);
  }

  private static DataType nested(Type.NestedType type, Map<String, String> properties) {
    List<Column> fields =
        type.fields().stream()
            .map(field -> new Column(field.name(), of(field, properties)))
            .toList();
    if (!hasDistinctNames(fields)
        || fields.stream().anyMatch(field -> field.type().is(TypeKind.UNKNOWN))) {
      return DataType.UNKNOWN;
    } else if (type.isListType()) {
      return DataType.array(fields.get(0).type());
    }
    return type.isMapType()
        ? DataType.map(fields.get(0).type(), fields.get(1).type())
        : DataType.struct(fields);
  }

  /**
   * Whether DuckDB can hold a struct of these fields: at least one, told apart whatever the case.
   */
  public static boolean hasDistinctNames(List<Column> fields) {
    return !fields.isEmpty()
        && fields.stream().map(field -> field.name().toLowerCase(Locale.ROOT)).distinct().count()
            == fields.size();
  }

  /** The value of {@link #DECLARED_TYPE} for a type; empty when Iceberg's own type says it all. */
  static Optional<String> declaration(DataType type) {
    return Optional.ofNullable(
        switch (type.kind()) {
          case SMALLINT, JSON, JSONB -> type.kind().sqlName();
          case CHAR -> "char(" + type.precision() + ")";
          case VARCHAR -> "varchar(" + type.precision() + ")";
          case NUMERIC -> type.form() == NumericForm.FIXED ? null : "numeric";
          default -> null;
        });
  }

  /** The error for using a column whose SQL type is {@link DataType#UNKNOWN}. */
  public static GatewayException unsupported(NestedField field) {
    return new GatewayException(
        ErrorCode.FEATURE_NOT_SUPPORTED,
        "column \""
            + field.name()
            + "\" has the Iceberg type "
            + field.type()
            + ", which is not supported");
  }
}
