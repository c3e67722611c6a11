package io.lakegate.lake.duckdb;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.type.SqlTypes;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * A column's values inside DuckDB, <i>as stored</i> and <i>as shown</i> to SQL. The two differ
 * where SQL's type holds less: it has no nanoseconds, and JSON lacks a variant's types. Whatever
 * moves rows from one file to another keeps them as stored.
 */
public final class StoredValues {
  private static final long LAST_MICROSECOND = Long.MAX_VALUE / 1000;

  private StoredValues() {}

  /** Whether a value may not come back the same from being shown. */
  public static boolean areConverted(Type type) {
    return TypeUtil.find(
            type,
            part ->
                switch (part.typeId()) {
                  case TIMESTAMP_NANO, VARIANT, GEOMETRY, GEOGRAPHY -> true;
                  default -> false;
                })
        != null;
  }

  /** DuckDB's type for a field's values as stored. */
  public static String type(NestedField field) {
    Type type = field.type();
    if (type instanceof Types.TimestampNanoType nanos) {
      return nanos.shouldAdjustToUTC() ? "TIMESTAMPTZ_NS" : "TIMESTAMP_NS";
    } else if (type.isVariantType()) {
      return VariantSql.TYPE;
    } else if (!type.isNestedType()) {
      return DuckDbSql.type(SqlTypes.stored(field));
    }
    List<NestedField> fields = type.asNestedType().fields();
    if (type.isListType()) {
      return type(fields.get(0)) + "[]";
    }
    return type.isMapType()
        ? "MAP(" + type(fields.get(0)) + ", " + type(fields.get(1)) + ")"
        : fields.stream()
            .map(child -> DuckDbSql.identifier(child.name()) + " " + type(child))
            .collect(joining(", ", "STRUCT(", ")"));
  }

  public static String cast(String sql, NestedField field) {
    return "CAST(" + sql + " AS " + type(field) + ")";
  }

  /** A stored value as SQL sees it. */
  public static String shown(NestedField field, String stored) {
    return converted(
        field,
        stored,
        (leaf, sql) -> {
          if (leaf.type() instanceof Types.TimestampNanoType nanos) {
            return (nanos.shouldAdjustToUTC() ? "make_timestamptz(" : "make_timestamp(")
                + micros(sql)
                + ")";
          }
          return leaf.type().isVariantType() ? VariantSql.toJson(sql) : sql;
        });
  }

  /** What the field stores for a value of any type that casts to its SQL type. */
  public static String stored(NestedField field, String given) {
    DataType type = SqlTypes.stored(field);
    return converted(
        field,
        PrimitiveSql.cast(given, type),
        (leaf, sql) -> {
          if (leaf.type().typeId() == TypeID.TIMESTAMP_NANO) {
            return inNanos(leaf, field.name(), sql);
          }
          return leaf.type().isVariantType() ? VariantSql.fromJson(sql) : geometry(field, sql);
        });
  }

  private static String geometry(NestedField column, String bytes) {
    return "CASE WHEN %1$s IS NOT NULL AND try(st_geomfromwkb(%1$s)) IS NULL THEN %2$s ELSE %1$s END"
        .formatted(
            bytes,
            DuckDbSql.raise(
                ErrorCode.INVALID_BINARY_REPRESENTATION,
                "column \"" + column.name() + "\" holds only shapes in well-known binary (WKB)"));
  }

  /** A date or a timestamp of microseconds, for a field of nanoseconds. */
  static String inNanos(NestedField field, String name, String sql) {
    return cast(
        "make_timestamp_ns(1000 * CASE WHEN isinf(%1$s) OR abs(epoch_us(%1$s)) > %2$d THEN %3$s ELSE epoch_us(%1$s) END)"
            .formatted(
                sql,
                LAST_MICROSECOND,
                DuckDbSql.raise(
                    ErrorCode.DATETIME_OUT_OF_RANGE,
                    "column \"" + name + "\" counts nanoseconds, so only from 1677 to 2262")),
        field);
  }

  /** Nanoseconds since 1970. The last and the first are ordinary, but infinite to DuckDB. */
  public static String nanos(String timestamp) {
    return "coalesce(epoch_ns(%1$s), CASE WHEN %1$s = 'infinity' THEN %2$d WHEN %1$s = '-infinity' THEN -%2$d END)"
        .formatted(timestamp, Long.MAX_VALUE);
  }

  /** The microsecond in which a timestamp of nanoseconds lies. A cast would round it. */
  public static String micros(String timestamp) {
    return "(%1$s // 1000 - CAST(%1$s %% 1000 < 0 AS BIGINT))".formatted(nanos(timestamp));
  }

  private static String converted(
      NestedField field, String sql, BiFunction<NestedField, String, String> leaf) {
    Type type = field.type();
    if (!areConverted(type)) {
      return sql;
    } else if (!type.isNestedType()) {
      return leaf.apply(field, sql);
    }
    List<NestedField> fields = type.asNestedType().fields();
    if (type.isListType()) {
      return each(fields.get(0), sql, leaf);
    } else if (type.isMapType()) {
      return "map(%s, %s)"
          .formatted(
              each(fields.get(0), "map_keys(" + sql + ")", leaf),
              each(fields.get(1), "map_values(" + sql + ")", leaf));
    }
    return fields.stream()
        .map(
            child ->
                DuckDbSql.identifier(child.name())
                    + " := "
                    + converted(child, DuckDbSql.member(sql, child), leaf))
        .collect(joining(", ", "CASE WHEN " + sql + " IS NOT NULL THEN struct_pack(", ") END"));
  }

  private static String each(
      NestedField element, String list, BiFunction<NestedField, String, String> leaf) {
    String item = "item" + element.fieldId();
    return "list_transform(%s, lambda %s: %s)"
        .formatted(list, item, converted(element, item, leaf));
  }
}
