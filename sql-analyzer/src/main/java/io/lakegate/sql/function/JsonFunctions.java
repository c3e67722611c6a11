package io.lakegate.sql.function;

import static io.lakegate.sql.tree.Trait.NULL_AWARE;
import static io.lakegate.sql.tree.Trait.SET_RETURNING;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Json;
import io.lakegate.sql.value.ValueFormatter;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** JSON. Engines reformat what they extract, so most of this runs in Java, and only on DuckDB. */
final class JsonFunctions {
  private JsonFunctions() {}

  static void addTo(FunctionTable table) {
    for (String type : List.of("jsonb", "json")) {
      reading(table, type);
      table.scalar("to_" + type + "(any) " + type).means("_json($1)::" + type);
      table
          .scalar(type + "_build_array(any...) " + type)
          .with(NULL_AWARE)
          .means(call -> call.cast(built(call, "[", "]"), call.plain().type()));
      table
          .scalar(type + "_build_object(any...) " + type)
          .with(NULL_AWARE)
          .means(call -> call.cast(built(call, "{", "}"), call.plain().type()));
    }
    table.scalar("array_to_json(T[]) json").means("_json($1)");
    table
        .scalar("_json(any) json")
        .java(call -> json(call.get(0), call.types().get(0), call.conversions().zone()));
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
                    isArray(call.text(0))
                            && Json.members(call.text(1)).isEmpty()
                            && !isArray(call.text(1))
                        ? "[" + call.text(1) + "]"
                        : call.text(1)));
    table
        .scalar("||(jsonb, jsonb) jsonb")
        .java(call -> JsonEdits.merged(call.text(0), call.text(1)));
    table
        .scalar("-(jsonb, text) jsonb")
        .java(call -> JsonEdits.without(call.text(0), call.text(1)));
    table
        .scalar("jsonb_strip_nulls(jsonb) jsonb")
        .java(call -> JsonEdits.withoutNulls(call.text(0)));
    table
        .scalar("jsonb_set(jsonb, text[], jsonb) jsonb")
        .java(call -> JsonEdits.set(call.text(0), call.list(1), call.text(2)));
    table.scalar("<@(jsonb, jsonb) bool").means("$2 @> $1");
  }

  private static void reading(FunctionTable table, String type) {
    for (String key : List.of("text", "int4")) {
      table
          .scalar("->(" + type + ", " + key + ") " + type)
          .java(call -> member(call.text(0), call.get(1)));
      table
          .scalar("->>(" + type + ", " + key + ") text")
          .on(EngineDialect.TRINO, (operands, result) -> trinoText(operands))
          .java(call -> asText(member(call.text(0), call.get(1))));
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

  private static @Nullable String path(String json, List<?> steps) {
    String value = json;
    for (Object step : steps) {
      if (value == null || step == null) {
        return null;
      }
      value =
          member(
              value,
              isArray(value) && ((String) step).matches("-?\\d{1,9}")
                  ? Long.valueOf((String) step)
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

  private static Expr built(Invocation call, String open, String close) {
    boolean object = open.equals("{");
    if (object && call.arguments().size() % 2 != 0) {
      throw Errors.invalidArgument("argument list must have even number of elements");
    }
    List<Expr> pieces = new ArrayList<>();
    for (int i = 0; i < call.arguments().size(); i++) {
      pieces.add(Expr.Literal.of(i == 0 ? open : object && i % 2 == 1 ? " : " : ", "));
      pieces.add(
          call.sql(
              object && i % 2 == 0
                  ? "coalesce(_json($1::text)::text, _fail('22023', 'a key cannot be null'))"
                  : "coalesce(_json($1)::text, 'null')",
              call.argument(i)));
    }
    pieces.add(Expr.Literal.of(close));
    return new Expr.Cast(StringFunctions.concat(call, pieces), DataType.JSON);
  }

  private static String json(@Nullable Object value, DataType type, ZoneId zone) {
    if (value == null) {
      return "null";
    }
    if (value instanceof List<?> elements) {
      return elements.stream()
          .map(element -> json(element, type.element(), zone))
          .collect(joining(",", "[", "]"));
    }
    String text = ValueFormatter.format(value, type, zone);
    return switch (type.kind()) {
      case BOOLEAN -> value.toString();
      case JSON, JSONB, SMALLINT, INTEGER, BIGINT, NUMERIC -> text;
      case REAL, DOUBLE ->
          Double.isFinite(((Number) value).doubleValue()) ? text : Json.quoted(text);
      case TIMESTAMP, TIMESTAMPTZ ->
          Json.quoted(text.replaceFirst(" ", "T").replaceFirst("(T.*[+-]\\d\\d)$", "$1:00"));
      default -> Json.quoted(text);
    };
  }
}
