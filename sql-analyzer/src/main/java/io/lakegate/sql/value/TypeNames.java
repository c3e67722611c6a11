package io.lakegate.sql.value;

import io.lakegate.api.type.CatalogType;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The names that PostgreSQL gives types. */
public final class TypeNames {
  /** The first name of each type is the one in PostgreSQL's catalog. */
  private static final Map<DataType, List<String>> NAMES =
      Map.ofEntries(
          Map.entry(DataType.BOOLEAN, List.of("bool", "boolean")),
          Map.entry(DataType.SMALLINT, List.of("int2", "smallint")),
          Map.entry(DataType.INTEGER, List.of("int4", "int", "integer")),
          Map.entry(DataType.BIGINT, List.of("int8", "bigint")),
          Map.entry(DataType.NUMERIC, List.of("numeric", "decimal", "dec")),
          Map.entry(DataType.REAL, List.of("float4", "real")),
          Map.entry(DataType.DOUBLE, List.of("float8", "float", "double")),
          Map.entry(DataType.character(1), List.of("bpchar", "char", "character")),
          Map.entry(DataType.VARCHAR, List.of("varchar")),
          Map.entry(DataType.TEXT, List.of("text", "name")),
          Map.entry(DataType.BYTEA, List.of("bytea")),
          Map.entry(DataType.DATE, List.of("date")),
          Map.entry(DataType.TIME, List.of("time")),
          Map.entry(DataType.TIMESTAMP, List.of("timestamp")),
          Map.entry(DataType.TIMESTAMPTZ, List.of("timestamptz")),
          Map.entry(DataType.INTERVAL, List.of("interval")),
          Map.entry(DataType.UUID, List.of("uuid")),
          Map.entry(DataType.JSON, List.of("json")),
          Map.entry(DataType.JSONB, List.of("jsonb")));

  private static final Map<String, DataType> TYPES =
      NAMES.entrySet().stream()
          .flatMap(type -> type.getValue().stream().map(name -> Map.entry(name, type.getKey())))
          .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  private TypeNames() {}

  /** The type that a name stands for with no length or precision after it. */
  public static Optional<DataType> plain(String name) {
    return Optional.ofNullable(TYPES.get(name))
        .or(() -> CatalogType.named(name).map(CatalogType::type));
  }

  /** The catalog's name for a name such as {@code integer}; other names unchanged. */
  public static String canonical(String name) {
    return plain(name).map(NAMES::get).map(names -> names.get(0)).orElse(name);
  }

  /** A type's name in messages, which leaves out lengths and precision. */
  public static String shown(DataType type) {
    return type.is(TypeKind.ARRAY)
        ? shown(type.element()) + "[]"
        : CatalogType.of(type).map(CatalogType::sqlName).orElse(type.kind().sqlName());
  }
}
