package io.lakegate.sql.function;

import static io.lakegate.sql.tree.Trait.SET_RETURNING;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.jsonpath.JsonPath;
import io.lakegate.sql.regex.Regex;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The functions and operators that take a JSON path, which is carried as its text. */
final class JsonPathFunctions {
  private static final int MAX_KEPT = 200;
  private static final int MAX_KEPT_LENGTH = 2000;
  private static final Map<String, JsonPath> PARSED = new ConcurrentHashMap<>();

  private JsonPathFunctions() {}

  static void addTo(FunctionTable table) {
    add(
        table,
        "exists",
        "bool",
        call -> path(call).exists(call.text(0), call.text(2), silent(call)));
    add(
        table,
        "match",
        "bool",
        call -> path(call).matches(call.text(0), call.text(2), silent(call)));
    add(table, "query", "jsonb[]", JsonPathFunctions::query, SET_RETURNING);
    add(table, "query_array", "jsonb", call -> "[" + String.join(", ", query(call)) + "]");
    add(table, "query_first", "jsonb", call -> query(call).stream().findFirst().orElse(null));
    table.scalar("@?(jsonb, text) bool").means("jsonb_path_exists($1, $2, '{}', true)");
    table.scalar("@@(jsonb, text) bool").means("jsonb_path_match($1, $2, '{}', true)");
  }

  private static void add(
      FunctionTable table, String what, String result, Routine.Evaluation code, Trait... traits) {
    String name = "jsonb_path_" + what;
    table.scalar("_" + name + "(jsonb, text, jsonb, bool) " + result).java(code);
    new TreeMap<>(Map.of("", "'{}', false", ", jsonb", "$3, false", ", jsonb, bool", "$3, $4"))
        .forEach(
            (more, given) ->
                table
                    .scalar(name + "(jsonb, text" + more + ") " + result)
                    .with(traits)
                    .means(call -> checked(call, "_" + name + "($1, $2, " + given + ")")));
  }

  /** A path that is written out is an error even where there is no row. */
  private static Expr checked(Invocation call, String meaning) {
    if (call.argument(1) instanceof Expr.Literal) {
      parsed(call.text(1));
    }
    return call.sql(meaning, call.arguments());
  }

  private static List<String> query(Arguments call) {
    return path(call).query(call.text(0), call.text(2), silent(call));
  }

  private static boolean silent(Arguments call) {
    return (Boolean) call.get(3);
  }

  private static JsonPath path(Arguments call) {
    return parsed(call.text(1));
  }

  private static JsonPath parsed(String text) {
    if (PARSED.size() > MAX_KEPT) {
      PARSED.clear();
    }
    return text.length() > MAX_KEPT_LENGTH
        ? JsonPath.parse(text, JsonPathFunctions::regex)
        : PARSED.computeIfAbsent(text, key -> JsonPath.parse(key, JsonPathFunctions::regex));
  }

  /** XQuery's flags say what a line break means in other letters than PostgreSQL's. */
  private static Predicate<String> regex(String pattern, String flags) {
    if (!flags.matches("[ismxq]*")) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, "unrecognized flag character in LIKE_REGEX predicate");
    } else if (flags.contains("x") && !flags.contains("q")) {
      throw Errors.unsupported(
          "XQuery \"x\" flag (expanded regular expressions) is not implemented");
    }
    String lines =
        flags.contains("s") ? (flags.contains("m") ? "w" : "s") : flags.contains("m") ? "n" : "p";
    Regex regex =
        Regex.of(pattern, (flags.contains("i") ? "i" : "") + (flags.contains("q") ? "q" : lines));
    return text -> regex.in(text, 0).next();
  }
}
