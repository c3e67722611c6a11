package io.lakegate.lake.scan;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.lakegate.api.type.DataType;
import java.util.Locale;
import org.apache.iceberg.variants.PhysicalType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * What a primitive field of a Parquet file holds.
 *
 * @param readAs the type that DuckDB gives it, if that is certain and one of ours
 * @param stored the footer's own words. Files that agree on them can be read as one
 * @param inVariant what its values are if they were shredded from a variant; null if none can be
 */
public record ParquetType(
    Kind kind, @Nullable DataType readAs, String stored, @Nullable PhysicalType inVariant) {
  /** The kinds of value, as far as reading them differs. */
  public enum Kind {
    BOOLEAN,
    /** Any integer that fits a signed one of 32 bits. */
    INT32,
    INT64,
    UINT32,
    UINT64,
    FLOAT,
    DOUBLE,
    DECIMAL,
    DATE,
    TIME,
    TIME_NANOS,
    TIMESTAMP,
    TIMESTAMP_NANOS,
    TEXT,
    BYTES,
    BYTES_16,
    UUID,
    /** A geometry or a geography. */
    SHAPE,
    /** A column that has no type, since it has no values. */
    NULLS,
    OTHER
  }

  private record Reading(Kind kind, @Nullable DataType readAs) {}

  static ParquetType of(SchemaElement column) {
    LogicalType logical = column.getLogicalType();
    ConvertedType converted = column.getConverted_type();
    Reading reading =
        logical != null
            ? logical(logical)
            : converted != null ? converted(converted, column) : unannotated(column);
    Object annotation = logical != null ? logical.getFieldValue() : converted;
    return new ParquetType(
        reading.kind(),
        reading.readAs(),
        annotation == null ? column.getType().name() : column.getType() + " " + annotation,
        inVariant(reading.kind(), column));
  }

  private static @Nullable PhysicalType inVariant(Kind kind, SchemaElement column) {
    LogicalType logical = requireNonNullElseGet(column.getLogicalType(), LogicalType::new);
    TimestampType timestamp = logical.isSetTIMESTAMP() ? logical.getTIMESTAMP() : null;
    boolean zoned = timestamp != null && timestamp.isAdjustedToUTC;
    return switch (kind) {
      case BOOLEAN -> PhysicalType.BOOLEAN_TRUE;
      case INT32 ->
          switch (requireNonNullElse(column.getConverted_type(), ConvertedType.INT_32)) {
            case INT_8 -> PhysicalType.INT8;
            case INT_16 -> PhysicalType.INT16;
            default -> PhysicalType.INT32;
          };
      case INT64 -> PhysicalType.INT64;
      case FLOAT -> column.getType() == Type.FLOAT ? PhysicalType.FLOAT : null;
      case DOUBLE -> PhysicalType.DOUBLE;
      case DECIMAL ->
          switch (column.getType()) {
            case INT32 -> PhysicalType.DECIMAL4;
            case INT64 -> PhysicalType.DECIMAL8;
            default -> PhysicalType.DECIMAL16;
          };
      case DATE -> PhysicalType.DATE;
      case TIME ->
          logical.isSetTIME() && logical.getTIME().getUnit().isSetMICROS()
              ? PhysicalType.TIME
              : null;
      case TIMESTAMP ->
          timestamp == null || !timestamp.getUnit().isSetMICROS()
              ? null
              : zoned ? PhysicalType.TIMESTAMPTZ : PhysicalType.TIMESTAMPNTZ;
      case TIMESTAMP_NANOS ->
          zoned ? PhysicalType.TIMESTAMPTZ_NANOS : PhysicalType.TIMESTAMPNTZ_NANOS;
      case TEXT -> PhysicalType.STRING;
      case BYTES -> PhysicalType.BINARY;
      case UUID -> PhysicalType.UUID;
      case UINT32, UINT64, TIME_NANOS, BYTES_16, SHAPE, NULLS, OTHER -> null;
    };
  }

  public String description() {
    return kind == Kind.OTHER
        ? stored
        : kind == Kind.DECIMAL && readAs != null
            ? "decimal(" + readAs.precision() + ", " + readAs.scale() + ")"
            : kind.name().toLowerCase(Locale.ROOT);
  }

  private static Reading cast(Kind kind) {
    return new Reading(kind, null);
  }

  private static Reading logical(LogicalType type) {
    if (!type.isSet()) {
      return cast(Kind.OTHER);
    }
    return switch (type.getSetField()) {
      case STRING -> new Reading(Kind.TEXT, DataType.TEXT);
      case ENUM, JSON -> cast(Kind.TEXT);
      case DECIMAL -> decimal(type.getDECIMAL().getPrecision(), type.getDECIMAL().getScale());
      case DATE -> new Reading(Kind.DATE, DataType.DATE);
      case TIME -> time(type.getTIME());
      case TIMESTAMP -> timestamp(type.getTIMESTAMP());
      case INTEGER -> integer(type.getINTEGER());
      case UUID -> new Reading(Kind.UUID, DataType.UUID);
      case GEOMETRY, GEOGRAPHY -> cast(Kind.SHAPE);
      case FLOAT16 -> cast(Kind.FLOAT);
      case UNKNOWN -> cast(Kind.NULLS);
      default -> cast(Kind.OTHER);
    };
  }

  /** DuckDB itself cuts a time in UTC to microseconds. */
  private static Reading time(TimeType type) {
    if (type.isAdjustedToUTC) {
      return cast(Kind.TIME);
    }
    return type.getUnit().isSetNANOS()
        ? cast(Kind.TIME_NANOS)
        : new Reading(Kind.TIME, DataType.TIME);
  }

  private static Reading timestamp(TimestampType type) {
    return type.getUnit().isSetNANOS()
        ? cast(Kind.TIMESTAMP_NANOS)
        : new Reading(
            Kind.TIMESTAMP, type.isAdjustedToUTC ? DataType.TIMESTAMPTZ : DataType.TIMESTAMP);
  }

  private static Reading integer(IntType type) {
    if (type.getBitWidth() == Long.SIZE) {
      return type.isSigned ? new Reading(Kind.INT64, DataType.BIGINT) : cast(Kind.UINT64);
    } else if (type.getBitWidth() == Integer.SIZE) {
      return type.isSigned ? new Reading(Kind.INT32, DataType.INTEGER) : cast(Kind.UINT32);
    }
    return cast(Kind.INT32);
  }

  private static Reading converted(ConvertedType type, SchemaElement column) {
    return switch (type) {
      case INT_8, INT_16, UINT_8, UINT_16 -> cast(Kind.INT32);
      case INT_32 -> new Reading(Kind.INT32, DataType.INTEGER);
      case INT_64 -> new Reading(Kind.INT64, DataType.BIGINT);
      case UINT_32 -> cast(Kind.UINT32);
      case UINT_64 -> cast(Kind.UINT64);
      case UTF8 -> new Reading(Kind.TEXT, DataType.TEXT);
      case ENUM, JSON -> cast(Kind.TEXT);
      case DATE -> new Reading(Kind.DATE, DataType.DATE);
      case TIME_MILLIS, TIME_MICROS -> cast(Kind.TIME);
      case TIMESTAMP_MILLIS, TIMESTAMP_MICROS -> cast(Kind.TIMESTAMP);
      case DECIMAL -> decimal(column.getPrecision(), column.getScale());
      default -> cast(Kind.OTHER);
    };
  }

  private static Reading unannotated(SchemaElement column) {
    Type type = column.getType();
    return switch (type) {
      case BOOLEAN -> new Reading(Kind.BOOLEAN, DataType.BOOLEAN);
      case INT32 -> new Reading(Kind.INT32, DataType.INTEGER);
      case INT64 -> new Reading(Kind.INT64, DataType.BIGINT);
      case FLOAT -> new Reading(Kind.FLOAT, DataType.REAL);
      case DOUBLE -> new Reading(Kind.DOUBLE, DataType.DOUBLE);
      case INT96 -> cast(Kind.TIMESTAMP);
      case BYTE_ARRAY -> new Reading(Kind.BYTES, DataType.BYTEA);
      case FIXED_LEN_BYTE_ARRAY ->
          new Reading(column.getType_length() == 16 ? Kind.BYTES_16 : Kind.BYTES, DataType.BYTEA);
    };
  }

  /** DuckDB would read a wider one as a floating-point number. */
  private static Reading decimal(int precision, int scale) {
    return precision >= 1 && precision <= DataType.MAX_PRECISION && scale >= 0 && scale <= precision
        ? new Reading(Kind.DECIMAL, DataType.numeric(precision, scale))
        : cast(Kind.OTHER);
  }
}
