package io.lakegate.api.type;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * The type of a value, as clients see it.
 *
 * @param precision the digits of a numeric or the length of a string; 0 where there is no bound. It
 *     also marks a {@link CatalogType}
 * @param scale the digits of a numeric after the point
 * @param form {@link NumericForm#FIXED} for all but numerics
 * @param fields a struct's fields, an array's {@code element}, or a map's {@code key} and {@code
 *     value}
 * @param detail what a dialect knows of the type beyond the way that engines carry it, as {@link
 *     TrinoTypes} does; mostly empty
 */
public record DataType(
    TypeKind kind, int precision, int scale, NumericForm form, List<Column> fields, String detail) {
  /** The most digits that Iceberg and the engines give a decimal. */
  public static final int MAX_PRECISION = 38;

  public static final DataType BOOLEAN = plain(TypeKind.BOOLEAN);
  public static final DataType SMALLINT = plain(TypeKind.SMALLINT);
  public static final DataType INTEGER = plain(TypeKind.INTEGER);
  public static final DataType BIGINT = plain(TypeKind.BIGINT);
  public static final DataType REAL = plain(TypeKind.REAL);
  public static final DataType DOUBLE = plain(TypeKind.DOUBLE);
  public static final DataType VARCHAR = plain(TypeKind.VARCHAR);
  public static final DataType TEXT = plain(TypeKind.TEXT);
  public static final DataType BYTEA = plain(TypeKind.BYTEA);
  public static final DataType DATE = plain(TypeKind.DATE);
  public static final DataType TIME = plain(TypeKind.TIME);
  public static final DataType TIMESTAMP = plain(TypeKind.TIMESTAMP);
  public static final DataType TIMESTAMPTZ = plain(TypeKind.TIMESTAMPTZ);
  public static final DataType INTERVAL = plain(TypeKind.INTERVAL);
  public static final DataType UUID = plain(TypeKind.UUID);
  public static final DataType JSON = plain(TypeKind.JSON);
  public static final DataType JSONB = plain(TypeKind.JSONB);
  public static final DataType UNKNOWN = plain(TypeKind.UNKNOWN);

  /** {@code numeric} with no precision given. */
  public static final DataType NUMERIC = numeric(MAX_PRECISION, 18, NumericForm.TRIMMED);

  public static final DataType FLOATING_NUMERIC = numeric(0, 0, NumericForm.FLOATING);

  public DataType {
    fields = List.copyOf(fields);
  }

  public DataType(TypeKind kind, int precision, int scale, NumericForm form, List<Column> fields) {
    this(kind, precision, scale, form, fields, "");
  }

  /** The type without its details, at any depth. */
  public DataType carrier() {
    return new DataType(
        kind,
        precision,
        scale,
        form,
        fields.stream().map(field -> new Column(field.name(), field.type().carrier())).toList());
  }

  private static DataType plain(TypeKind kind) {
    return sized(kind, 0);
  }

  private static DataType sized(TypeKind kind, int length) {
    return new DataType(kind, length, 0, NumericForm.FIXED, List.of());
  }

  private static DataType nested(TypeKind kind, List<Column> fields) {
    return new DataType(kind, 0, 0, NumericForm.FIXED, fields);
  }

  public static DataType numeric(int precision, int scale) {
    return numeric(precision, scale, NumericForm.FIXED);
  }

  public static DataType numeric(int precision, int scale, NumericForm form) {
    return new DataType(TypeKind.NUMERIC, precision, scale, form, List.of());
  }

  public static DataType varchar(int length) {
    return sized(TypeKind.VARCHAR, length);
  }

  public static DataType character(int length) {
    return sized(TypeKind.CHAR, length);
  }

  public static DataType array(DataType element) {
    return nested(TypeKind.ARRAY, List.of(new Column("element", element)));
  }

  public static DataType struct(List<Column> fields) {
    return nested(TypeKind.STRUCT, fields);
  }

  public static DataType map(DataType key, DataType value) {
    return nested(TypeKind.MAP, List.of(new Column("key", key), new Column("value", value)));
  }

  /** The type of an array's elements. */
  public DataType element() {
    return fields.get(0).type();
  }

  public boolean is(TypeKind other) {
    return kind == other;
  }

  /** The name that PostgreSQL gives the type, such as {@code numeric(10,2)}. */
  @Override
  public String toString() {
    return switch (kind) {
      case NUMERIC ->
          form == NumericForm.FIXED ? "numeric(" + precision + "," + scale + ")" : "numeric";
      case CHAR, VARCHAR -> kind.sqlName() + (precision == 0 ? "" : "(" + precision + ")");
      case ARRAY -> element() + "[]";
      case STRUCT ->
          fields.stream()
              .map(field -> field.name() + " " + field.type())
              .collect(joining(", ", "row(", ")"));
      case MAP -> "map(" + fields.get(0).type() + ", " + fields.get(1).type() + ")";
      default -> CatalogType.of(this).map(CatalogType::sqlName).orElse(kind.sqlName());
    };
  }
}
