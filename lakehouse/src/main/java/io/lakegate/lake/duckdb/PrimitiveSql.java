package io.lakegate.lake.duckdb;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.scan.ParquetType;
import io.lakegate.lake.scan.ParquetType.Kind;
import io.lakegate.lake.type.SqlTypes;
import java.util.Optional;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Gives a file's primitive values the type of their column. DuckDB would cast almost anything, by
 * rounding, parsing or escaping it, so only the pairs named here are read.
 */
public final class PrimitiveSql {
  private PrimitiveSql() {}

  /** Whether DuckDB's own cast is right, and cannot fail. */
  public static boolean isPlain(ParquetType stored, NestedField wanted) {
    TypeID type = wanted.type().typeId();
    return switch (stored.kind()) {
      case BOOLEAN -> type == TypeID.BOOLEAN;
      case INT32 -> type == TypeID.INTEGER || type == TypeID.LONG;
      case INT64, UINT32 -> type == TypeID.LONG;
      case FLOAT -> type == TypeID.FLOAT || type == TypeID.DOUBLE;
      case DOUBLE -> type == TypeID.DOUBLE;
      case DECIMAL ->
          wanted.type() instanceof Types.DecimalType decimal
              && stored.readAs() != null
              && stored.readAs().scale() == decimal.scale()
              && stored.readAs().precision() <= decimal.precision();
      case DATE -> type == TypeID.DATE || type == TypeID.TIMESTAMP;
      case TIME -> type == TypeID.TIME;
      case TIMESTAMP -> type == TypeID.TIMESTAMP;
      case TEXT -> type == TypeID.STRING;
      case BYTES, BYTES_16 -> isBytes(type) || isShape(type);
      case SHAPE -> isShape(type);
      case TIMESTAMP_NANOS -> type == TypeID.TIMESTAMP_NANO;
      case UUID -> type == TypeID.UUID;
      case UINT64, TIME_NANOS, NULLS, OTHER -> false;
    };
  }

  /**
   * Empty if the file's type is not one that the column can have.
   *
   * @param name the column's name for an error
   */
  static Optional<String> value(ParquetType stored, NestedField wanted, String name, String sql) {
    DataType type = SqlTypes.stored(wanted);
    if (isPlain(stored, wanted)) {
      // A cast that does nothing still takes DuckDB a fiftieth of a lookup to parse and bind.
      return Optional.of(type.equals(stored.readAs()) ? sql : StoredValues.cast(sql, wanted));
    } else if (isCoarser(stored, wanted)) {
      return Optional.of(StoredValues.inNanos(wanted, name, sql));
    } else if (mayFit(stored, wanted)) {
      String message =
          "column \"%s\" has a %s in one of its files that is out of range for its type, %s"
              .formatted(name, stored.description(), wanted.type());
      return Optional.of(
          "CASE WHEN %1$s IS NULL OR TRY_%2$s IS NOT NULL THEN TRY_%2$s ELSE %3$s END"
              .formatted(
                  sql, cast(sql, type), DuckDbSql.raise(ErrorCode.NUMERIC_OUT_OF_RANGE, message)));
    }
    return converted(stored.kind(), wanted.type().typeId(), sql).map(value -> cast(value, type));
  }

  /** Whether every value that a file can have in this type can be read as the column's. */
  public static boolean alwaysFits(ParquetType stored, NestedField wanted) {
    return isPlain(stored, wanted)
        || stored.kind() == Kind.NULLS
        || converted(stored.kind(), wanted.type().typeId(), "").isPresent();
  }

  /** Not an INT96, whose nanoseconds DuckDB cuts off. */
  private static boolean isCoarser(ParquetType stored, NestedField wanted) {
    return wanted.type().typeId() == TypeID.TIMESTAMP_NANO
        && (stored.kind() == Kind.DATE
            || (stored.kind() == Kind.TIMESTAMP && stored.stored().startsWith("INT64")));
  }

  private static boolean mayFit(ParquetType stored, NestedField wanted) {
    Kind kind = stored.kind();
    if (wanted.type() instanceof Types.DecimalType decimal) {
      return kind == Kind.UINT64
          ? decimal.scale() == 0
          : kind == Kind.DECIMAL
              && stored.readAs() != null
              && stored.readAs().scale() == decimal.scale();
    }
    TypeID type = wanted.type().typeId();
    return (type == TypeID.INTEGER || type == TypeID.LONG)
        && (kind == Kind.UINT32 || kind == Kind.UINT64 || kind == Kind.INT64);
  }

  /** Nanoseconds are cut off, as they are from an INT96, where a cast would round them. */
  private static Optional<String> converted(Kind kind, TypeID type, String sql) {
    boolean bytes = kind == Kind.BYTES || kind == Kind.BYTES_16;
    if (bytes && type == TypeID.STRING) {
      return Optional.of("decode(" + sql + ")");
    } else if (kind == Kind.TEXT && type == TypeID.BINARY) {
      return Optional.of("encode(CAST(" + sql + " AS VARCHAR))");
    } else if ((kind == Kind.BYTES_16 && type == TypeID.UUID)
        || (kind == Kind.UUID && isBytes(type))) {
      return Optional.of(sql);
    } else if (kind == Kind.TIME_NANOS && type == TypeID.TIME) {
      return Optional.of("TIME '00:00:00' + to_microseconds(epoch_ns(" + sql + ") // 1000)");
    } else if (kind == Kind.TIMESTAMP_NANOS && type == TypeID.TIMESTAMP) {
      return Optional.of("make_timestamp(" + StoredValues.micros(sql) + ")");
    }
    return Optional.empty();
  }

  private static boolean isBytes(TypeID type) {
    return type == TypeID.BINARY || type == TypeID.FIXED;
  }

  private static boolean isShape(TypeID type) {
    return type == TypeID.GEOMETRY || type == TypeID.GEOGRAPHY;
  }

  static String cast(String sql, DataType type) {
    return "CAST(" + sql + " AS " + DuckDbSql.type(type) + ")";
  }
}
