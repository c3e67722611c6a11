package io.lakegate.sql.mysql.function;

import static io.lakegate.sql.tree.Routine.Kind.AGGREGATE;
import static io.lakegate.sql.tree.Trait.NULL_AWARE;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.function.StringFunctions;
import io.lakegate.sql.mysql.value.MysqlJson;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Routine;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** MySQL's functions that build JSON or change it. */
final class MysqlJsonEdits {
  private MysqlJsonEdits() {}

  static void addTo(MysqlFunctions table) {
    building(table);
    editing(table);
  }

  private static void building(MysqlFunctions table) {
    table
        .block("_json_text(any) text")
        .with(NULL_AWARE)
        .means("coalesce(_json_value($1)::text, 'null')");
    table
        .block("_json_member(text, any) text")
        .with(NULL_AWARE)
        .means(
            "coalesce(_mysql_json_quote($1), _fail('22032', 'a JSON object cannot have a null key')) || ': ' || _json_text($2)");
    table
        .block("_sorted_object(text) jsonb")
        .java(call -> MysqlJson.object(MysqlJson.fields("{" + call.text(0) + "}")));
    table.scalar("json_array() jsonb").means("'[]'::jsonb");
    table
        .scalar("json_array(any...) jsonb")
        .with(NULL_AWARE)
        .means(
            call ->
                asArray(
                    call,
                    listed(
                        call,
                        call.arguments().stream().map(value -> call.call("_json_text", value)))));
    table.scalar("json_object() jsonb").means("'{}'::jsonb");
    table
        .scalar("json_object(any, any...) jsonb")
        .with(NULL_AWARE)
        .means(
            call -> {
              requirePairs(call.arguments().size());
              return call.call(
                  "_sorted_object",
                  listed(
                      call,
                      IntStream.range(0, call.arguments().size() / 2)
                          .mapToObj(
                              i ->
                                  call.sql(
                                      "_json_member(_as_text($1), $2)",
                                      call.argument(2 * i),
                                      call.argument(2 * i + 1)))));
            });
    table
        .add(AGGREGATE, "json_arrayagg(any) jsonb")
        .means(
            call -> asArray(call, call.sql("string_agg(_json_text($1), ', ')", call.arguments())));
    table
        .add(AGGREGATE, "json_objectagg(text, any) jsonb")
        .means("_sorted_object(string_agg(_json_member($1, $2), ', '))");
  }

  private static Expr listed(Invocation call, Stream<Expr> texts) {
    return StringFunctions.concat(
        call, texts.flatMap(text -> Stream.of(Expr.Literal.of(", "), text)).skip(1).toList());
  }

  private static Expr asArray(Invocation call, Expr elements) {
    return MysqlJsonValues.written(call.sql("'[' || $1 || ']'", elements));
  }

  private static void requirePairs(int count) {
    if (count % 2 != 0) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_FUNCTION,
          "Incorrect parameter count: keys or paths come in pairs with their values");
    }
  }

  private static void editing(MysqlFunctions table) {
    edit(table, "json_set", value -> old -> value);
    change(table, "json_array_insert", call -> path(call).insert(call.text(0), call.text(2)));
    table
        .scalar("json_merge_preserve(jsonb, jsonb...) jsonb")
        .java(
            call ->
                IntStream.range(0, call.count())
                    .mapToObj(call::text)
                    .reduce(MysqlJsonEdits::merged)
                    .orElseThrow());
    table.alias("json_merge_preserve", "json_merge");
    edit(table, "json_insert", value -> old -> old == null ? value : old);
    edit(table, "json_replace", value -> old -> old == null ? null : value);
    edit(
        table,
        "json_array_append",
        value ->
            old ->
                old == null
                    ? null
                    : MysqlJson.array(
                        Stream.concat(MysqlJson.elements(old).stream(), Stream.of(value))
                            .toList()));
    table
        .scalar("json_remove(jsonb, text...) jsonb")
        .java(
            call -> {
              String json = call.text(0);
              for (MysqlJsonPath path : MysqlJsonFunctions.paths(call, 1)) {
                json = path.requireSingle().edit(json, old -> null);
              }
              return json;
            });
    table
        .scalar("json_merge_patch(jsonb, jsonb...) jsonb")
        .with(NULL_AWARE)
        .java(
            call -> {
              // A patch that is no object replaces even a null.
              String json = (String) call.values().get(0);
              for (Object next : call.values().subList(1, call.count())) {
                json =
                    !(next instanceof String patch)
                        ? null
                        : json != null
                            ? patched(json, patch)
                            : MysqlJson.is(patch, "object") ? null : patch;
              }
              return json;
            });
  }

  private static void edit(
      MysqlFunctions table, String name, Function<String, MysqlJsonPath.Edit> edit) {
    change(table, name, call -> path(call).edit(call.text(0), edit.apply(call.text(2))));
  }

  private static MysqlJsonPath path(Arguments call) {
    return MysqlJsonPath.parse(call.text(1)).requireSingle();
  }

  /** A function of a document and pairs of a path and a value, by what it does for one pair. */
  private static void change(MysqlFunctions table, String name, Routine.Evaluation once) {
    table.block("_" + name + "(jsonb, text, text) jsonb").java(once);
    table
        .scalar(name + "(jsonb, any, any...) jsonb")
        .with(NULL_AWARE)
        .means(
            call -> {
              requirePairs(call.arguments().size() - 1);
              Expr json = call.argument(0);
              for (int i = 1; i < call.arguments().size(); i += 2) {
                json =
                    call.sql(
                        "_" + name + "($1, _as_text($2), _json_text($3))",
                        json,
                        call.argument(i),
                        call.argument(i + 1));
              }
              return json;
            });
  }

  private static String merged(String left, String right) {
    if (MysqlJson.is(left, "object") && MysqlJson.is(right, "object")) {
      Map<String, String> fields = MysqlJson.fields(left);
      MysqlJson.fields(right)
          .forEach((key, value) -> fields.merge(key, value, MysqlJsonEdits::merged));
      return MysqlJson.object(fields);
    }
    return MysqlJson.array(
        Stream.of(left, right).flatMap(json -> MysqlJson.elements(json).stream()).toList());
  }

  private static String patched(String json, String patch) {
    if (!MysqlJson.is(patch, "object")) {
      return patch;
    }
    Map<String, String> fields = MysqlJson.fields(json);
    MysqlJson.fields(patch)
        .forEach(
            (key, value) ->
                fields.compute(
                    key,
                    (same, old) ->
                        value.equals("null") ? null : patched(old == null ? "{}" : old, value)));
    return MysqlJson.object(fields);
  }
}
