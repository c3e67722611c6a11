package io.lakegate.sql.mysql.function;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.GeneralFunctions;
import io.lakegate.sql.mysql.value.MysqlJson;
import io.lakegate.sql.mysql.value.MysqlJsonType;
import io.lakegate.sql.mysql.value.MysqlValues;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** MySQL's JSON, carried as {@code jsonb}. It runs in Java, so all but {@code ->>} needs DuckDB. */
final class MysqlJsonFunctions {
  private MysqlJsonFunctions() {}

  static void addTo(MysqlFunctions table) {
    MysqlJsonValues.addTo(table);
    quoting(table);
    reading(table);
    testing(table);
    MysqlJsonEdits.addTo(table);
    MysqlJsonTable.addTo(table);
  }

  private static void quoting(MysqlFunctions table) {
    table.scalar("json_quote(text) text").java(call -> Json.quoted(call.text(0)));
    table.scalar("json_unquote(any) text").means(MysqlJsonFunctions::unquote);
    table.block("_unquoted(jsonb) text").java(call -> MysqlJson.unquoted(call.text(0)));
    table
        .block("_unquote(text) text")
        .java(
            call ->
                call.text(0).matches("(?s)\".*\"")
                    ? MysqlJson.unquoted(MysqlJson.parse(call.text(0)))
                    : call.text(0));
    table
        .block("_text_at(text, text) text")
        .on(EngineDialect.TRINO, (operands, type) -> trinoTextAt(operands))
        .java(
            call ->
                single(MysqlJson.parse(call.text(0)), call.text(1))
                    .map(MysqlJson::unquoted)
                    .orElse(null));
  }

  /** {@code column ->> path} is one call, which Trino can also make. */
  private static Expr unquote(Invocation call) {
    if (call.argument(0) instanceof Expr.Call found
        && found.is("_mysql_json_extract")
        && found.children().size() == 2
        && found.children().get(0) instanceof Expr.Call parsed
        && parsed.is("_parse_json")
        && found.children().get(1) instanceof Expr.Literal path
        && MysqlJsonPath.parse(String.valueOf(path.value())).isSingle()) {
      return call.call("_text_at", parsed.children().get(0), path);
    }
    return call.sql(
        call.argument(0).type().is(TypeKind.JSONB) ? "_unquoted($1)" : "_unquote(_as_text($1))",
        call.arguments());
  }

  /** Trino would write fractions, objects and arrays in a form of its own. */
  private static Template trinoTextAt(List<Expr> operands) {
    if (!(operands.get(1) instanceof Expr.Literal path)
        || !String.valueOf(path.value()).matches("\\$(\\.[a-zA-Z_]\\w*){1,20}")) {
      throw Errors.unsupported("->> needs a path made of plain keys");
    }
    return new Template(
        "transform(ARRAY[json_extract(json_parse($1), $2)], j -> CASE WHEN starts_with(json_format(j), '\"') THEN CAST(j AS VARCHAR)"
            + " WHEN regexp_like(json_format(j), '^(-?\\d{1,18}|true|false|null)\\z') THEN json_format(j) WHEN j IS NOT NULL THEN "
            + GeneralFunctions.trinoGivesUp("give this JSON value as text")
            + " END)[1]",
        operands);
  }

  private static Optional<String> single(String json, String path) {
    return MysqlJsonPath.parse(path).requireSingle().find(json).stream().findFirst();
  }

  static List<MysqlJsonPath> paths(Arguments call, int first) {
    return IntStream.range(first, call.count())
        .mapToObj(i -> MysqlJsonPath.parse(call.text(i)))
        .toList();
  }

  private static void reading(MysqlFunctions table) {
    table
        .scalar("json_extract(jsonb, text...) jsonb")
        .java(
            call -> {
              List<MysqlJsonPath> paths = paths(call, 1);
              List<String> found =
                  paths.stream().flatMap(path -> path.find(call.text(0)).stream()).toList();
              return found.isEmpty()
                  ? null
                  : paths.size() == 1 && paths.get(0).isSingle()
                      ? found.get(0)
                      : MysqlJson.array(found);
            });
    table
        .scalar("json_pretty(jsonb) text")
        .java(call -> pretty(MysqlJsonType.unmarked(call.text(0)), "\n"));
    table
        .scalar("json_search(jsonb, text, text) jsonb")
        .means("_mysql_json_search($1, $2, $3, null::text)");
    table
        .scalar("json_search(jsonb, text, text, text...) jsonb")
        .with(Trait.NULL_AWARE)
        .java(MysqlJsonFunctions::search);
    atPath(
        table,
        "json_length",
        "int8",
        json ->
            MysqlJson.is(json, "object")
                ? (long) MysqlJson.fields(json).size()
                : (long) MysqlJson.elements(json).size());
    atPath(
        table,
        "json_keys",
        "jsonb",
        json ->
            MysqlJson.is(json, "object")
                ? MysqlJson.array(
                    MysqlJson.fields(json).keySet().stream().map(Json::quoted).toList())
                : null);
    table.scalar("json_depth(jsonb) int8").java(call -> depth(call.text(0)));
    table
        .scalar("json_type(jsonb) text")
        .java(call -> MysqlJsonType.of(call.text(0)).name().replace('_', ' '));
  }

  private static void atPath(
      MysqlFunctions table,
      String name,
      String result,
      Function<String, @Nullable Object> function) {
    table.scalar(name + "(jsonb) " + result).java(call -> function.apply(call.text(0)));
    table
        .scalar(name + "(jsonb, text) " + result)
        .means(MysqlFunctions.PREFIX + name + "(_mysql_json_extract($1, $2))");
  }

  private static String pretty(String json, String line) {
    List<Json.Member> members = Json.members(json);
    boolean object = MysqlJson.is(json, "object");
    String inner = line + "  ";
    return members.isEmpty()
        ? json
        : members.stream()
            .map(
                member ->
                    inner
                        + (object ? Json.quoted(member.key()) + ": " : "")
                        + pretty(member.json(), inner))
            .collect(Collectors.joining(",", object ? "{" : "[", line + (object ? "}" : "]")));
  }

  /** Only the escape character, which is the fourth argument, may be null. */
  private static @Nullable String search(Arguments call) {
    if (IntStream.range(0, call.count()).anyMatch(i -> i != 3 && call.values().get(i) == null)) {
      return null;
    }
    boolean one = isOne(call.text(1));
    Pattern like =
        MysqlValues.like(
            call.text(2),
            call.values().get(3) == null || call.text(3).isEmpty() ? "\\" : call.text(3));
    List<String> found =
        (call.count() > 4 ? paths(call, 4) : List.of(MysqlJsonPath.parse("$")))
            .stream()
                .flatMap(path -> path.places(call.text(0)).stream())
                .flatMap(MysqlJsonPath.Place::withDescendants)
                .filter(
                    place ->
                        MysqlJsonType.of(place.json()) == MysqlJsonType.STRING
                            && like.matcher(MysqlJson.unquoted(place.json())).matches())
                .map(place -> Json.quoted(place.path()))
                .distinct()
                .toList();
    return found.isEmpty()
        ? null
        : one || found.size() == 1 ? found.get(0) : MysqlJson.array(found);
  }

  private static boolean isOne(String choice) {
    if (!choice.matches("(?i)one|all")) {
      throw new GatewayException(ErrorCode.SYNTAX_ERROR, "the second argument is 'one' or 'all'");
    }
    return choice.equalsIgnoreCase("one");
  }

  private static long depth(String json) {
    return 1
        + Json.members(json).stream().mapToLong(member -> depth(member.json())).max().orElse(0);
  }

  private static void testing(MysqlFunctions table) {
    table
        .scalar("json_valid(any) bool")
        .means(
            call ->
                call.sql(
                    call.argument(0).type().kind().isString()
                        ? "_parses($1)"
                        : "case when $1 is not null then "
                            + call.argument(0).type().kind().isJson()
                            + " end",
                    call.arguments()));
    table
        .block("_parses(text) bool")
        .java(
            call -> {
              try {
                return !MysqlJson.parse(call.text(0)).isEmpty();
              } catch (GatewayException invalid) {
                return false;
              }
            });
    table
        .scalar("json_contains(jsonb, jsonb) bool")
        .java(call -> MysqlJson.contains(call.text(0), call.text(1)));
    table
        .scalar("json_contains(jsonb, jsonb, text) bool")
        .java(
            call ->
                single(call.text(0), call.text(2))
                    .map(found -> MysqlJson.contains(found, call.text(1)))
                    .orElse(null));
    table
        .scalar("json_contains_path(jsonb, text, text...) bool")
        .java(
            call -> {
              long found =
                  paths(call, 2).stream()
                      .filter(path -> !path.find(call.text(0)).isEmpty())
                      .count();
              return found >= (isOne(call.text(1)) ? 1 : call.count() - 2);
            });
    table
        .scalar("json_overlaps(jsonb, jsonb) bool")
        .java(call -> overlap(call.text(0), call.text(1)));
    table
        .scalar("member of(any, jsonb) bool")
        .means("_mysql_json_overlaps(case when $1 is not null then _mysql_json_array($1) end, $2)");
  }

  private static boolean overlap(String left, String right) {
    if (MysqlJson.is(left, "object") && MysqlJson.is(right, "object")) {
      Map<String, String> others = MysqlJson.fields(right);
      return MysqlJson.fields(left).entrySet().stream()
          .anyMatch(
              field -> {
                String other = others.get(field.getKey());
                return other != null && MysqlJson.equal(field.getValue(), other);
              });
    }
    List<String> others = MysqlJson.elements(right);
    return MysqlJson.elements(left).stream()
        .anyMatch(element -> others.stream().anyMatch(other -> MysqlJson.equal(element, other)));
  }
}
