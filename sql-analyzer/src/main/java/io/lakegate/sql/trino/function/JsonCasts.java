package io.lakegate.sql.trino.function;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.trino.type.TrinoValues;
import io.lakegate.sql.value.Errors;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Casts to and from JSON. */
final class JsonCasts {
  private JsonCasts() {}

  static void addTo(TrinoFunctions table) {
    table
        .scalar("_to_json(any) json")
        .trino(
            (operands, type) -> {
              requireNativeOnTrino(operands.get(0).type());
              return new Template("json_format(CAST($1 AS JSON))", operands);
            })
        .java(call -> JsonText.of(out -> write(call.get(0), call.types().get(0), out)));
    table
        .scalar("_from_json(any) any")
        .trino(
            (operands, type) -> {
              requireNativeOnTrino(type);
              return new Template("CAST(json_parse($1) AS $T)", operands);
            })
        .java(
            call ->
                JsonText.readWhole(
                    call.text(0),
                    parser -> read(parser, call.resultType()),
                    () -> {
                      throw invalid(call.resultType());
                    }));
  }

  /** Trino's own cast sees only the type that carries a value. */
  private static void requireNativeOnTrino(DataType type) {
    if (type.kind().isJson()
        || !type.detail().isEmpty()
        || type.fields().stream().anyMatch(field -> TrinoTypes.fieldName(field).isEmpty())) {
      throw Errors.unsupported("it cannot cast between JSON and " + TrinoTypes.name(type));
    }
    type.fields().forEach(field -> requireNativeOnTrino(field.type()));
  }

  /** One of the two types is JSON. */
  static Expr cast(Binding binding, Expr value, DataType type) {
    boolean writes = type.kind().isJson();
    if (value.isNullConstant() || TrinoTypes.isUnknown(value.type())) {
      return new Expr.Literal(type, null);
    } else if (!isCastable(writes ? value.type() : type, writes)) {
      throw TrinoError.TYPE_MISMATCH.error(
          "Cannot cast " + TrinoTypes.name(value.type()) + " to " + TrinoTypes.name(type));
    } else if (writes && value.type().kind().isJson()) {
      return value;
    }
    // Trino reads an array, a map or a row straight from the text, so keys stay in their order.
    Expr operand =
        !type.fields().isEmpty()
                && value instanceof Expr.Call parse
                && parse.routine().equals(TrinoFunctions.ALL.named("json_parse").get(0).routine())
            ? parse.children().get(0)
            : value;
    return TrinoFunctions.ALL
        .named(writes ? "_to_json" : "_from_json")
        .get(0)
        .apply(binding, List.of(operand), Modifiers.NONE, type);
  }

  private static boolean isCastable(DataType type, boolean writes) {
    return switch (type.kind()) {
      case ARRAY, STRUCT ->
          type.fields().stream().allMatch(field -> isCastable(field.type(), writes));
      case MAP ->
          isPlain(type.fields().get(0).type()) && isCastable(type.fields().get(1).type(), writes);
      case DATE, TIMESTAMP -> writes;
      default -> type.kind().isJson() || isPlain(type);
    };
  }

  private static boolean isPlain(DataType type) {
    return type.kind().isNumber()
        || type.is(TypeKind.BOOLEAN)
        || (type.kind().isString() && !type.is(TypeKind.CHAR));
  }

  private static void write(@Nullable Object value, DataType type, JsonGenerator out)
      throws IOException {
    if (value instanceof Map<?, ?> map) {
      Map<String, @Nullable Object> sorted = new TreeMap<>();
      map.forEach((key, each) -> sorted.put(keyText(key), each));
      out.writeStartObject();
      for (Map.Entry<String, @Nullable Object> entry : sorted.entrySet()) {
        out.writeFieldName(entry.getKey());
        write(entry.getValue(), type.fields().get(1).type(), out);
      }
      out.writeEndObject();
    } else if (value instanceof List<?> fields && type.is(TypeKind.STRUCT)) {
      out.writeStartObject();
      for (int i = 0; i < fields.size(); i++) {
        out.writeFieldName(TrinoTypes.fieldName(type.fields().get(i)).orElse(""));
        write(fields.get(i), type.fields().get(i).type(), out);
      }
      out.writeEndObject();
    } else if (value instanceof List<?> elements) {
      out.writeStartArray();
      for (Object element : elements) {
        write(element, type.element(), out);
      }
      out.writeEndArray();
    } else if (value instanceof String json && type.kind().isJson()) {
      out.writeRawValue(json);
    } else if (value instanceof BigDecimal number) {
      out.writeNumber(number.setScale(type.scale()));
    } else {
      out.writeObject(value instanceof Temporal ? TrinoValues.text(value, type) : value);
    }
  }

  private static String keyText(Object key) {
    if (key instanceof Double || key instanceof Float) {
      return key instanceof Float real
          ? NumberOutput.toString(real, true)
          : NumberOutput.toString((Double) key, true);
    }
    return key instanceof BigDecimal number ? number.toPlainString() : key.toString();
  }

  private static @Nullable Object read(JsonParser parser, DataType type) throws IOException {
    if (type.kind().isJson()) {
      return JsonText.copyTree(parser);
    } else if (parser.hasToken(JsonToken.VALUE_NULL)) {
      return null;
    } else if (type.is(TypeKind.MAP) && parser.isExpectedStartObjectToken()) {
      Map<Object, @Nullable Object> map = new LinkedHashMap<>();
      while (parser.nextValue() != JsonToken.END_OBJECT) {
        Object key = scalar(parser.currentName(), type.fields().get(0).type());
        check(!map.containsKey(key), type);
        map.put(key, read(parser, type.fields().get(1).type()));
      }
      return map;
    } else if (type.is(TypeKind.STRUCT) && parser.isExpectedStartObjectToken()) {
      return namedFields(parser, type);
    } else if (!type.fields().isEmpty()) {
      check(parser.isExpectedStartArrayToken() && !type.is(TypeKind.MAP), type);
      List<@Nullable Object> values = new ArrayList<>();
      boolean row = type.is(TypeKind.STRUCT);
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        check(!row || values.size() < type.fields().size(), type);
        values.add(read(parser, type.fields().get(row ? values.size() : 0).type()));
      }
      check(!row || values.size() == type.fields().size(), type);
      return values;
    }
    check(parser.currentToken().isScalarValue(), type);
    boolean exact =
        parser.currentToken().isNumeric() && (type.is(TypeKind.NUMERIC) || type.is(TypeKind.REAL));
    return scalar(
        exact ? parser.getText() : requireNonNull(JsonText.tree(parser, HashMap::new)), type);
  }

  private static List<@Nullable Object> namedFields(JsonParser parser, DataType row)
      throws IOException {
    List<String> names =
        row.fields().stream().flatMap(field -> TrinoTypes.fieldName(field).stream()).toList();
    check(names.size() == row.fields().size(), row);
    Map<Integer, @Nullable Object> found = new HashMap<>();
    while (parser.nextValue() != JsonToken.END_OBJECT) {
      int index = names.indexOf(parser.currentName().toLowerCase(Locale.ROOT));
      check(!found.containsKey(index), row);
      if (index < 0) {
        parser.skipChildren();
      } else {
        found.put(index, read(parser, row.fields().get(index).type()));
      }
    }
    return IntStream.range(0, names.size()).<@Nullable Object>mapToObj(found::get).toList();
  }

  /** Casts a leaf of a tree. */
  static Object scalar(Object leaf, DataType type) {
    Object value;
    if (type.kind().isString()) {
      String text =
          leaf instanceof Double ? TrinoValues.text(leaf, DataType.DOUBLE) : leaf.toString();
      value = StringFunctions.length(text) > TrinoTypes.length(type) ? null : text;
    } else if (type.is(TypeKind.BOOLEAN) && !(leaf instanceof String)) {
      value = leaf instanceof Number number ? number.doubleValue() != 0 : leaf;
    } else if (leaf instanceof String || type.kind().isNumber()) {
      Object source =
          leaf instanceof Boolean flag
              ? (flag ? BigDecimal.ONE : BigDecimal.ZERO)
              : leaf instanceof BigInteger whole ? new BigDecimal(whole) : leaf;
      value = TrinoValues.cast(source, type, ZoneOffset.UTC);
    } else {
      value = null;
    }
    if (value == null) {
      throw invalid(type);
    }
    return value;
  }

  private static void check(boolean holds, DataType type) {
    if (!holds) {
      throw invalid(type);
    }
  }

  private static GatewayException invalid(DataType type) {
    return TrinoError.INVALID_CAST_ARGUMENT.error(
        "Cannot cast this JSON to " + TrinoTypes.name(type));
  }
}
