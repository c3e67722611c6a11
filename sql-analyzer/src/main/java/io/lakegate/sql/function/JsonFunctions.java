package io.lakegate.sql.function;

import static io.lakegate.sql.tree.Trait.SET_RETURNING;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.value.Dimensions;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Json;
import io.lakegate.sql.value.Records;
import io.lakegate.sql.value.TypeNames;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** JSON. Engines reformat what they extract, so most of this runs in Java, and only on DuckDB. */
final class JsonFunctions {
  private JsonFunctions() {}

  static void addTo(FunctionTable table) {
    for (String type : List.of("jsonb", "json")) {
      reading(table, type);
    }
    JsonBuilders.addTo(table);
    JsonEdits.addTo(table);
    JsonOrder.addTo(table);
    JsonPathFunctions.addTo(table);
    table.scalar("?(jsonb, text) bool").java(call -> hasKey(call.text(0), call.text(1)));
    table
        .scalar("?|(jsonb, text[]) bool")
        .java(
            call ->
                call.list(1).stream()
                    .anyMatch(key -> key != null && hasKey(call.text(0), (String) key)));
    table
        .scalar("?&(jsonb, text[]) bool")
        .java(
            call ->
                call.list(1).stream()
                    .allMatch(key -> key == null || hasKey(call.text(0), (String) key)));
    table
        .scalar("@>(jsonb, jsonb) bool")
        .java(
            call ->
                contains(
                    call.text(0),
                    isArray(call.text(0)) && isScalar(call.text(1))
                        ? "[" + call.text(1) + "]"
                        : call.text(1)));
    Map.of(
            "exists(jsonb, text)",
            "?",
            "exists_any(jsonb, text[])",
            "?|",
            "exists_all(jsonb, text[])",
            "?&",
            "contains(jsonb, jsonb)",
            "@>",
            "contained(jsonb, jsonb)",
            "<@")
        .forEach(
            (function, operator) ->
                table.scalar("jsonb_" + function + " bool").means("$1 " + operator + " $2"));
    table.scalar("_json_elements(json, bool) text[]").java(JsonFunctions::elements);
    table.scalar("<@(jsonb, jsonb) bool").means("$2 @> $1");
  }

  private static void reading(FunctionTable table, String type) {
    for (String key : List.of("text", "int4")) {
      table.scalar("->(" + type + ", " + key + ") " + type).java(JsonFunctions::member);
      table
          .scalar("->>(" + type + ", " + key + ") text")
          .on(EngineDialect.TRINO, (operands, result) -> trinoText(operands))
          .java(call -> asText(member(call)));
    }
    table.scalar("#>(" + type + ", text[]) " + type).java(call -> path(call.text(0), call.list(1)));
    table
        .scalar("#>>(" + type + ", text[]) text")
        .java(call -> asText(path(call.text(0), call.list(1))));
    table
        .scalar(type + "_extract_path(" + type + ", text...) " + type)
        .java(call -> path(call.text(0), call.values().subList(1, call.count())));
    table
        .scalar(type + "_extract_path_text(" + type + ", text...) text")
        .java(call -> asText(path(call.text(0), call.values().subList(1, call.count()))));
    String unary = "(" + type + ") ";
    table.scalar(type + "_typeof" + unary + "text").java(call -> Json.typeOf(call.text(0)));
    table
        .scalar(type + "_array_length" + unary + "int4")
        .java(call -> members(call, "array").count());
    table
        .scalar(type + "_array_elements" + unary + type + "[]")
        .with(SET_RETURNING)
        .java(call -> members(call, "array").map(Json.Member::json).toList());
    table
        .scalar(type + "_array_elements_text" + unary + "text[]")
        .with(SET_RETURNING)
        .java(call -> members(call, "array").map(member -> Json.asText(member.json())).toList());
    table
        .scalar("_" + type + "_each" + unary + type + "[]")
        .java(call -> members(call, "object").map(Json.Member::json).toList());
    table
        .scalar("_" + type + "_each_text" + unary + "text[]")
        .java(call -> members(call, "object").map(member -> Json.asText(member.json())).toList());
    for (String form : List.of("", "_text")) {
      DataType value = form.isEmpty() ? TypeNames.plain(type).orElseThrow() : DataType.TEXT;
      DataType pair =
          Records.of(List.of(new Column("key", DataType.TEXT), new Column("value", value)));
      table
          .scalar(type + "_each" + form + unary + "any")
          .with(SET_RETURNING)
          .typed(given -> DataType.array(pair))
          .java(
              call ->
                  members(call, "object")
                      .map(
                          member ->
                              Arrays.asList(
                                  member.key(),
                                  form.isEmpty() ? member.json() : Json.asText(member.json())))
                      .toList());
    }
    table.scalar("_" + type + "_object" + unary + type).java(call -> requireObject(call.text(0)));
    table
        .scalar("_" + type + "_objects" + unary + type + "[]")
        .java(call -> members(call, "array").map(member -> requireObject(member.json())).toList());
    table
        .scalar(type + "_object_keys" + unary + "text[]")
        .with(SET_RETURNING)
        .java(call -> members(call, "object").map(Json.Member::key).toList());
  }

  private static Stream<Json.Member> members(Arguments call, String type) {
    if (!Json.typeOf(call.text(0)).equals(type)) {
      throw Errors.invalidArgument(
          "a JSON " + type + " is needed, not a JSON " + Json.typeOf(call.text(0)));
    }
    return Json.members(call.text(0)).stream();
  }

  private static String requireObject(String json) {
    if (!Json.typeOf(json).equals("object")) {
      throw Errors.invalidArgument(
          "a record is made of a JSON object, not a JSON " + Json.typeOf(json));
    }
    return json;
  }

  /** The texts of an array's elements, or with the second argument their JSON. */
  private static @Nullable List<@Nullable String> elements(Arguments call) {
    String json = call.text(0);
    if (Json.typeOf(json).equals("null")) {
      return null;
    }
    if (!isArray(json)) {
      throw Json.typeOf(json).equals("string")
          ? Errors.unsupported("an array must be given as a JSON array, not as a string")
          : new GatewayException(ErrorCode.INVALID_TEXT_REPRESENTATION, "expected JSON array");
    }
    List<@Nullable String> texts = new ArrayList<>();
    for (Json.Member element : Json.members(json)) {
      if (isArray(element.json())) {
        throw Dimensions.refusal("reading a record");
      }
      texts.add(
          (Boolean) call.get(1) && !element.json().equals("null")
              ? element.json()
              : Json.asText(element.json()));
    }
    return texts;
  }

  static boolean isIndex(String step) {
    return step.matches("\\s*[+-]?\\d{1,9}");
  }

  static boolean isScalar(String json) {
    return !isArray(json) && !Json.typeOf(json).equals("object");
  }

  static boolean isArray(String json) {
    return Json.typeOf(json).equals("array");
  }

  private static @Nullable String asText(@Nullable String json) {
    return json == null ? null : Json.asText(json);
  }

  /**
   * The last member with this key, or the element at this index; a negative one counts from the
   * end.
   */
  private static @Nullable String member(String json, Object key) {
    if (isArray(json) != (key instanceof Long)) {
      return null;
    }
    List<Json.Member> members = Json.members(json);
    if (key instanceof Long index) {
      long position = index < 0 ? index + members.size() : index;
      return position >= 0 && position < members.size() ? members.get((int) position).json() : null;
    }
    return members.stream()
        .filter(member -> member.key().equals(key))
        .reduce((first, last) -> last)
        .map(Json.Member::json)
        .orElse(null);
  }

  /** To these operators, a {@code jsonb} scalar is an array of itself. */
  private static @Nullable String member(Arguments call) {
    boolean wrapped =
        call.get(1) instanceof Long
            && call.types().get(0).is(TypeKind.JSONB)
            && isScalar(call.text(0));
    return member(wrapped ? "[" + call.text(0) + "]" : call.text(0), call.get(1));
  }

  private static @Nullable String path(String json, List<?> steps) {
    String value = json;
    for (Object step : steps) {
      if (value == null || step == null) {
        return null;
      }
      value =
          member(
              value,
              isArray(value) && isIndex((String) step)
                  ? Long.valueOf(((String) step).strip())
                  : step);
    }
    return value;
  }

  private static boolean hasKey(String json, String key) {
    return isArray(json)
        ? contains(json, "[" + Json.quoted(key) + "]")
        : member(json, key) != null || json.equals(Json.quoted(key));
  }

  private static boolean contains(String outer, String inner) {
    String type = Json.typeOf(outer);
    if (!type.equals(Json.typeOf(inner))) {
      return false;
    }
    List<Json.Member> offered = Json.members(outer);
    return switch (type) {
      case "object", "array" ->
          Json.members(inner).stream()
              .allMatch(
                  wanted ->
                      offered.stream()
                          .anyMatch(
                              member ->
                                  member.key().equals(wanted.key())
                                      && contains(member.json(), wanted.json())));
      case "number" -> new BigDecimal(outer).compareTo(new BigDecimal(inner)) == 0;
      default -> outer.equals(inner);
    };
  }

  /** Trino gives scalars as they stand. It would reformat an object or an array, so that fails. */
  private static Template trinoText(List<Expr> operands) {
    StringBuilder path = new StringBuilder();
    List<Expr> step = operands;
    while (true) {
      if (!(step.get(1) instanceof Expr.Literal key)
          || !(key.value() instanceof String name)
          || !name.matches("[\\w ]*[a-zA-Z_][\\w ]*")) {
        throw Errors.unsupported("->> needs a constant key made of letters, digits and blanks");
      }
      path.insert(0, "[\"" + name + "\"]");
      if (!(step.get(0) instanceof Expr.Call inner) || !inner.is("->")) {
        return Template.of(
            "IF(substr(json_format(json_extract($1, $2)), 1, 1) IN ('{', '['), "
                + GeneralFunctions.trinoGivesUp("give a JSON object or array as text")
                + ", json_extract_scalar($1, $2))",
            step.get(0),
            Expr.Literal.of("$" + path));
      }
      step = inner.children();
    }
  }
}
