package io.lakegate.sql.function;

import static io.lakegate.sql.tree.Routine.Kind.AGGREGATE;
import static io.lakegate.sql.tree.Trait.NULL_AWARE;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Json;
import io.lakegate.sql.value.ValueFormatter;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes JSON of SQL's values, with the blanks and line breaks that PostgreSQL puts in. */
final class JsonBuilders {
  private JsonBuilders() {}

  static void addTo(FunctionTable table) {
    table.scalar("_json(any) json").java(call -> json(call, ","));
    for (String type : List.of("jsonb", "json")) {
      table.scalar("to_" + type + "(any) " + type).means("_json($1)::" + type);
      for (String arguments : List.of("(any...) ", "() ")) {
        table
            .scalar(type + "_build_array" + arguments + type)
            .with(NULL_AWARE)
            .means(call -> built(call, "[", "]"));
        table
            .scalar(type + "_build_object" + arguments + type)
            .with(NULL_AWARE)
            .means(call -> built(call, "{", "}"));
      }
    }
    table.scalar("json_object(text[]) json").java(JsonBuilders::ofPairs);
    table
        .scalar("json_object(text[], text[]) json")
        .java(call -> object(call.list(0), call.list(1)));
    table.scalar("jsonb_object(text[]) jsonb").means("json_object($1)::jsonb");
    table.scalar("jsonb_object(text[], text[]) jsonb").means("json_object($1, $2)::jsonb");
    table.scalar("array_to_json(T[]) json").means("_json($1)");
    table.scalar("array_to_json(T[], bool) json").means("_json_lines($1, $2)");
    table.scalar("row_to_json(any) json").means(call -> ofRow(call, "_json($1)"));
    table.scalar("row_to_json(any, bool) json").means(call -> ofRow(call, "_json_lines($1, $2)"));
    table
        .scalar("_json_lines(any, bool) json")
        .java(call -> json(call, (Boolean) call.get(1) ? ",\n " : ","));
    table.scalar("jsonb_pretty(jsonb) text").java(call -> pretty(call.text(0), "\n"));
    aggregates(table);
  }

  private static void aggregates(FunctionTable table) {
    table.scalar("_json_agg(T[]) json").java(JsonBuilders::aggregated);
    table.scalar("_jsonb_agg(T[]) jsonb").means("_json($1)::jsonb");
    table.add(AGGREGATE, "json_agg(any) json").means("_json_agg(_gather($1))");
    table.add(AGGREGATE, "jsonb_agg(any) jsonb").means("_jsonb_agg(_gather($1))");
    table
        .add(AGGREGATE, "json_object_agg(any, any) json")
        .means(
            call -> {
              Expr pair =
                  call.sql(
                      "$1 || ' : ' || coalesce(_json($2)::text, 'null')",
                      key(call, call.argument(0)),
                      call.argument(1));
              return new Expr.Cast(
                  call.sql("'{ ' || string_agg($1, ', ') || ' }'", pair), DataType.JSON);
            });
    table
        .add(AGGREGATE, "jsonb_object_agg(any, any) jsonb")
        .means("json_object_agg($1, $2)::jsonb");
  }

  private static Expr ofRow(Invocation call, String meaning) {
    if (!call.argument(0).type().is(TypeKind.STRUCT)) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_FUNCTION,
          "function row_to_json(" + call.argument(0).type() + ") does not exist");
    }
    return call.sql(meaning, call.arguments());
  }

  private static Expr built(Invocation call, String open, String close) {
    boolean object = open.equals("{");
    if (object && call.arguments().size() % 2 != 0) {
      throw Errors.invalidArgument("argument list must have even number of elements");
    }
    List<Expr> pieces = new ArrayList<>();
    for (int i = 0; i < call.arguments().size(); i++) {
      pieces.add(Expr.Literal.of(i == 0 ? open : object && i % 2 == 1 ? " : " : ", "));
      pieces.add(
          object && i % 2 == 0
              ? key(call, call.argument(i))
              : call.sql("coalesce(_json($1)::text, 'null')", call.argument(i)));
    }
    pieces.add(Expr.Literal.of(pieces.isEmpty() ? open + close : close));
    return call.cast(
        new Expr.Cast(StringFunctions.concat(call, pieces), DataType.JSON), call.plain().type());
  }

  /** A key is the value's own JSON, made a string if it is none. */
  private static Expr key(Invocation call, Expr value) {
    DataType type = value.type();
    if (type.kind().isJson() || !type.fields().isEmpty()) {
      throw Errors.invalidArgument("key value must be scalar, not array, composite, or json");
    }
    String text = type.kind().isNumber() || type.is(TypeKind.BOOLEAN) ? "$1::text" : "$1";
    return call.sql(
        "coalesce(_json(" + text + ")::text, _fail('22023', 'a key cannot be null'))", value);
  }

  private static String ofPairs(Arguments call) {
    List<?> all = call.list(0);
    if (all.size() % 2 != 0) {
      throw new GatewayException(
          ErrorCode.SUBSCRIPT_OUT_OF_RANGE, "array must have even number of elements");
    }
    return object(
        IntStream.range(0, all.size() / 2).mapToObj(i -> all.get(2 * i)).toList(),
        IntStream.range(0, all.size() / 2).mapToObj(i -> all.get(2 * i + 1)).toList());
  }

  private static String object(List<?> keys, List<?> values) {
    if (keys.size() != values.size()) {
      throw new GatewayException(ErrorCode.SUBSCRIPT_OUT_OF_RANGE, "mismatched array dimensions");
    }
    StringJoiner members = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < keys.size(); i++) {
      if (keys.get(i) == null) {
        throw new GatewayException(
            ErrorCode.NULL_NOT_ALLOWED, "null value not allowed for object key");
      }
      members.add(
          Json.quoted((String) keys.get(i))
              + " : "
              + (values.get(i) instanceof String text ? Json.quoted(text) : "null"));
    }
    return members.toString();
  }

  /** Each row or array but the first starts a line. */
  private static String aggregated(Arguments call) {
    DataType type = call.types().get(0).element();
    StringBuilder array = new StringBuilder("[");
    for (Object value : call.list(0)) {
      if (array.length() > 1) {
        array.append(value instanceof List ? ", \n " : ", ");
      }
      array.append(json(value, type, call.conversions().zone(), ","));
    }
    return array.append(']').toString();
  }

  private static String pretty(String json, String lineStart) {
    boolean array = JsonFunctions.isArray(json);
    if (!array && !json.startsWith("{")) {
      return json;
    }
    String inner = lineStart + "    ";
    return Json.members(json).stream()
        .map(
            member ->
                inner
                    + (array ? "" : Json.quoted(member.key()) + ": ")
                    + pretty(member.json(), inner))
        .collect(joining(",", array ? "[" : "{", lineStart + (array ? "]" : "}")));
  }

  private static String json(Arguments call, String comma) {
    return json(call.get(0), call.types().get(0), call.conversions().zone(), comma);
  }

  private static String json(@Nullable Object value, DataType type, ZoneId zone, String comma) {
    if (value == null) {
      return "null";
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(
              entry -> {
                String key = json(entry.getKey(), type.fields().get(0).type(), zone, ",");
                return (key.startsWith("\"") ? key : Json.quoted(key))
                    + ":"
                    + json(entry.getValue(), type.fields().get(1).type(), zone, ",");
              })
          .collect(joining(comma, "{", "}"));
    } else if (!(value instanceof List<?> parts)) {
      return scalar(value, type, zone);
    } else if (type.is(TypeKind.ARRAY)) {
      return parts.stream()
          .map(element -> json(element, type.element(), zone, ","))
          .collect(joining(comma, "[", "]"));
    } else {
      return IntStream.range(0, parts.size())
          .mapToObj(
              i ->
                  Json.quoted(type.fields().get(i).name())
                      + ":"
                      + json(parts.get(i), type.fields().get(i).type(), zone, ","))
          .collect(joining(comma, "{", "}"));
    }
  }

  private static String scalar(Object value, DataType type, ZoneId zone) {
    String text = ValueFormatter.format(value, type, zone);
    return switch (type.kind()) {
      case BOOLEAN -> value.toString();
      case JSON, JSONB, SMALLINT, INTEGER, BIGINT, NUMERIC -> text;
      case REAL, DOUBLE ->
          Double.isFinite(((Number) value).doubleValue()) ? text : Json.quoted(text);
      case TIMESTAMP, TIMESTAMPTZ ->
          Json.quoted(
              text.replaceFirst(" ", "T").replaceFirst("(T.*[+-]\\d\\d)( BC)?$", "$1:00$2"));
      default -> Json.quoted(text);
    };
  }
}
