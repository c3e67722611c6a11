package io.lakegate.agent;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Random nested types and values, and what Iceberg's specification says that a value is under a
 * later schema. A struct is kept as its values by field id, and no reader has a part in it.
 */
final class NestedModel {
  private static final List<Type> PRIMITIVES =
      List.of(
          Types.IntegerType.get(),
          Types.LongType.get(),
          Types.FloatType.get(),
          Types.DecimalType.of(5, 2),
          Types.StringType.get());

  /** A struct as it was written: a field that is not here was added later. */
  record Struct(Map<Integer, Object> values) {}

  private final Random random;
  private int lastId = 1000;

  NestedModel(Random random) {
    this.random = random;
  }

  Type type(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(6)) {
      case 0, 1 -> PRIMITIVES.get(random.nextInt(PRIMITIVES.size()));
      case 2 ->
          random.nextInt(4) > 0
              ? Types.ListType.ofOptional(++lastId, type(depth - 1))
              : Types.ListType.ofRequired(++lastId, type(depth - 1));
      case 3 ->
          Types.MapType.ofOptional(++lastId, ++lastId, Types.IntegerType.get(), type(depth - 1));
      default ->
          Types.StructType.of(
              IntStream.range(0, 1 + random.nextInt(2))
                  .mapToObj(i -> field("n" + (lastId + 1), depth - 1))
                  .toList());
    };
  }

  private NestedField field(String name, int depth) {
    NestedField.Builder field = NestedField.builder().withId(++lastId).withName(name);
    return field.isOptional(random.nextInt(4) > 0).ofType(type(depth)).build();
  }

  Object value(NestedField field) {
    return field.isOptional() && random.nextInt(4) == 0 ? null : value(field.type());
  }

  Object value(Type type) {
    switch (type.typeId()) {
      case STRUCT -> {
        Map<Integer, Object> values = new HashMap<>();
        type.asStructType().fields().forEach(field -> values.put(field.fieldId(), value(field)));
        return new Struct(values);
      }
      case LIST -> {
        return IntStream.range(0, random.nextInt(3))
            .mapToObj(i -> value(type.asListType().fields().get(0)))
            .toList();
      }
      case MAP -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        IntStream.range(0, random.nextInt(3))
            .forEach(key -> map.put(key, value(type.asMapType().fields().get(1))));
        return map;
      }
      default -> {
        int number = random.nextInt(2000) - 1000;
        return switch (type.typeId()) {
          case INTEGER -> (Object) number;
          case LONG -> (Object) (number * 10_000_000L);
          case FLOAT -> (Object) (number + 0.5f);
          case DOUBLE -> (Object) (number + 0.25);
          case DECIMAL -> BigDecimal.valueOf(number, 2);
          default -> "v" + number;
        };
      }
    }
  }

  /** A value in the classes of Iceberg's writers, for the type that it was made for. */
  static Object toIceberg(Type type, Object value) {
    if (value instanceof Struct struct) {
      Record row = GenericRecord.create(type.asStructType());
      for (NestedField field : type.asStructType().fields()) {
        row.setField(field.name(), toIceberg(field.type(), struct.values().get(field.fieldId())));
      }
      return row;
    } else if (value instanceof List<?> list) {
      return list.stream().map(item -> toIceberg(type.asListType().elementType(), item)).toList();
    } else if (value instanceof Map<?, ?> map) {
      Map<Object, Object> copy = new LinkedHashMap<>();
      map.forEach((key, item) -> copy.put(key, toIceberg(type.asMapType().valueType(), item)));
      return copy;
    }
    return value;
  }

  /** A field of a struct of the model, or of a row that Iceberg has read. */
  static Object member(Object struct, NestedField field) {
    return struct instanceof Record row
        ? row.getField(field.name())
        : ((Struct) struct).values().getOrDefault(field.fieldId(), field.initialDefault());
  }

  /** A value under the given type, spelt as DuckDB would. */
  static String text(Type type, Object value) {
    if (value == null) {
      return "NULL";
    } else if (type.isStructType()) {
      return type.asStructType().fields().stream()
          .map(field -> "'" + field.name() + "': " + text(field.type(), member(value, field)))
          .collect(joining(", ", "{", "}"));
    } else if (value instanceof List<?> list) {
      return list.stream()
          .map(item -> text(type.asListType().elementType(), item))
          .collect(joining(", ", "[", "]"));
    } else if (value instanceof Map<?, ?> map) {
      List<String> entries = new ArrayList<>();
      map.forEach((key, item) -> entries.add(key + "=" + text(type.asMapType().valueType(), item)));
      return "{" + String.join(", ", entries) + "}";
    }
    return value.toString();
  }
}
