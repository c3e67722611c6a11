package io.lakegate.sql.function;

import static io.lakegate.sql.tree.Trait.NULL_AWARE;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Changes to {@code jsonb} values. Each takes and gives canonical text. */
final class JsonEdits {
  /** What happens at the end of a path. */
  private enum Edit {
    SET,
    REPLACE,
    INSERT_BEFORE,
    INSERT_AFTER,
    DELETE
  }

  private JsonEdits() {}

  static void addTo(FunctionTable table) {
    table.scalar("||(jsonb, jsonb) jsonb").java(call -> merged(call.text(0), call.text(1)));
    table.scalar("jsonb_concat(jsonb, jsonb) jsonb").means("$1 || $2");
    table.scalar("-(jsonb, text) jsonb").java(call -> without(call.text(0), List.of(call.get(1))));
    table.scalar("-(jsonb, text[]) jsonb").java(call -> without(call.text(0), call.list(1)));
    table.scalar("-(jsonb, int4) jsonb").java(JsonEdits::withoutElement);
    table.scalar("#-(jsonb, text[]) jsonb").java(call -> edited(call, "", Edit.DELETE));
    table.scalar("jsonb_delete_path(jsonb, text[]) jsonb").means("$1 #- $2");
    table.scalar("json_strip_nulls(json) json").java(call -> withoutNulls(call.text(0)));
    table
        .scalar("jsonb_strip_nulls(jsonb) jsonb")
        .java(call -> Json.canonical(withoutNulls(call.text(0))));
    String three = "(jsonb, text[], jsonb";
    table.scalar("jsonb_set" + three + ") jsonb").means("jsonb_set($1, $2, $3, true)");
    table
        .scalar("jsonb_set" + three + ", bool) jsonb")
        .java(call -> edited(call, call.text(2), (Boolean) call.get(3) ? Edit.SET : Edit.REPLACE));
    table.scalar("jsonb_insert" + three + ") jsonb").means("jsonb_insert($1, $2, $3, false)");
    table
        .scalar("jsonb_insert" + three + ", bool) jsonb")
        .java(
            call ->
                edited(
                    call,
                    call.text(2),
                    (Boolean) call.get(3) ? Edit.INSERT_AFTER : Edit.INSERT_BEFORE));
    table
        .scalar("jsonb_set_lax" + three + ") jsonb")
        .with(NULL_AWARE)
        .means("jsonb_set($1, $2, coalesce($3, 'null'))");
    table
        .scalar("jsonb_set_lax" + three + ", bool) jsonb")
        .with(NULL_AWARE)
        .means("jsonb_set($1, $2, coalesce($3, 'null'), $4)");
    table
        .scalar("jsonb_set_lax" + three + ", bool, text) jsonb")
        .with(NULL_AWARE)
        .means(
            """
            case when $1 is null or $2 is null or $4 is null then null
            when $5 is not null and ($3 is not null or $5 = 'use_json_null') then jsonb_set_lax($1, $2, $3, $4)
            when $5 = 'delete_key' then $1 #- $2 when $5 = 'return_target' then $1
            when $5 = 'raise_exception' then _fail('22004', 'JSON value must not be null')
            else _fail('22023', 'null_value_treatment must be delete_key, return_target, use_json_null or raise_exception') end""");
  }

  private static boolean isObject(String json) {
    return Json.typeOf(json).equals("object");
  }

  private static String compact(boolean object, Stream<Json.Member> members) {
    return members
        .map(member -> (object ? Json.quoted(member.key()) + ":" : "") + member.json())
        .collect(joining(",", object ? "{" : "[", object ? "}" : "]"));
  }

  /** Two objects make one. Anything else makes an array. */
  private static String merged(String left, String right) {
    boolean objects = isObject(left) && isObject(right);
    return Json.canonical(
        compact(
            objects,
            Stream.of(left, right)
                .flatMap(
                    json ->
                        objects || JsonFunctions.isArray(json)
                            ? Json.members(json).stream()
                            : Stream.of(new Json.Member("", json)))));
  }

  /** Drops keys from an object, or strings from an array. */
  private static String without(String json, List<?> keys) {
    requireContainer(json);
    boolean object = isObject(json);
    return Json.canonical(
        compact(
            object,
            Json.members(json).stream()
                .filter(
                    member ->
                        object
                            ? !keys.contains(member.key())
                            : !(member.json().startsWith("\"")
                                && keys.contains(Json.asText(member.json()))))));
  }

  private static String withoutElement(Arguments call) {
    if (!JsonFunctions.isArray(call.text(0))) {
      throw Errors.invalidArgument("only an element of a JSON array can be deleted by its index");
    }
    return Json.canonical(edited(call.text(0), List.of(call.get(1).toString()), "", Edit.DELETE));
  }

  private static String withoutNulls(String json) {
    if (JsonFunctions.isScalar(json)) {
      return Json.typeOf(json).equals("string")
          ? Json.quoted(String.valueOf(Json.asText(json)))
          : json.strip();
    }
    return compact(
        isObject(json),
        Json.members(json).stream()
            .filter(member -> !isObject(json) || !member.json().equals("null"))
            .map(member -> new Json.Member(member.key(), withoutNulls(member.json()))));
  }

  private static String edited(Arguments call, String value, Edit edit) {
    String json = call.text(0);
    requireContainer(json);
    boolean idle =
        call.list(1).isEmpty() || (!adds(edit) && (json.equals("{}") || json.equals("[]")));
    return idle ? json : Json.canonical(edited(json, call.list(1), value, edit));
  }

  private static boolean adds(Edit edit) {
    return edit != Edit.REPLACE && edit != Edit.DELETE;
  }

  /** Only the path's last step is ever added. */
  private static String edited(String json, List<?> path, String value, Edit edit) {
    String step = (String) path.get(0);
    if (step == null) {
      throw new GatewayException(ErrorCode.NULL_NOT_ALLOWED, "a path element is null");
    } else if (JsonFunctions.isScalar(json)) {
      return json;
    }
    boolean object = isObject(json);
    List<Json.Member> members = new ArrayList<>(Json.members(json));
    int index =
        object
            ? members.stream().map(Json.Member::key).toList().indexOf(step)
            : index(step, members.size());
    Json.Member added = new Json.Member(step, value);
    if (index < 0 || index >= members.size()) {
      if (path.size() == 1 && adds(edit)) {
        members.add(index < 0 ? 0 : members.size(), added);
      }
    } else if (path.size() > 1) {
      String inner = edited(members.get(index).json(), path.subList(1, path.size()), value, edit);
      members.set(index, new Json.Member(step, inner));
    } else if (edit == Edit.DELETE) {
      members.remove(index);
    } else if (edit == Edit.SET || edit == Edit.REPLACE) {
      members.set(index, added);
    } else if (object) {
      throw Errors.invalidArgument("cannot replace existing key")
          .withHint("Try using the function jsonb_set to replace key value.");
    } else {
      members.add(edit == Edit.INSERT_AFTER ? index + 1 : index, added);
    }
    return compact(object, members.stream());
  }

  private static int index(String step, int size) {
    if (!JsonFunctions.isIndex(step)) {
      throw new GatewayException(
          ErrorCode.INVALID_TEXT_REPRESENTATION,
          "path element " + Errors.quoted(step) + " is not an integer");
    }
    int index = Integer.parseInt(step.strip());
    return index < 0 ? index + size : index;
  }

  private static void requireContainer(String json) {
    if (JsonFunctions.isScalar(json)) {
      throw Errors.invalidArgument("a JSON scalar has no keys or elements to change");
    }
  }
}
