package io.lakegate.sql.function;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Changes to {@code jsonb} values. Each takes and gives canonical text. */
final class JsonEdits {
  private JsonEdits() {}

  private static boolean isObject(String json) {
    return Json.typeOf(json).equals("object");
  }

  private static String rebuilt(boolean object, Stream<Json.Member> members) {
    return Json.canonical(
        members
            .map(member -> (object ? Json.quoted(member.key()) + ":" : "") + member.json())
            .collect(joining(",", object ? "{" : "[", object ? "}" : "]")));
  }

  /** Two objects make one. Anything else makes an array. */
  static String merged(String left, String right) {
    boolean objects = isObject(left) && isObject(right);
    return rebuilt(
        objects,
        Stream.of(left, right)
            .flatMap(
                json ->
                    objects || JsonFunctions.isArray(json)
                        ? Json.members(json).stream()
                        : Stream.of(new Json.Member("", json))));
  }

  /** Drops a key from an object, or a string from an array. */
  static String without(String json, String key) {
    requireContainer(json);
    return rebuilt(
        isObject(json),
        Json.members(json).stream()
            .filter(
                member ->
                    isObject(json)
                        ? !member.key().equals(key)
                        : !member.json().equals(Json.quoted(key))));
  }

  static String withoutNulls(String json) {
    List<Json.Member> members = Json.members(json);
    return members.isEmpty()
        ? json
        : rebuilt(
            isObject(json),
            members.stream()
                .filter(member -> !isObject(json) || !member.json().equals("null"))
                .map(member -> new Json.Member(member.key(), withoutNulls(member.json()))));
  }

  /** Replaces the value at a path, or adds it if only the path's last step is missing. */
  static String set(String json, List<?> path, String value) {
    requireContainer(json);
    return path.isEmpty() ? json : setWithin(json, path, value);
  }

  private static String setWithin(String json, List<?> path, String value) {
    boolean object = isObject(json);
    if (path.isEmpty() || !(object || JsonFunctions.isArray(json))) {
      return path.isEmpty() ? value : json;
    }
    String step = (String) path.get(0);
    if (step == null || (!object && !step.matches("-?\\d{1,9}"))) {
      throw new GatewayException(
          ErrorCode.INVALID_TEXT_REPRESENTATION,
          "path element \"" + step + "\" is not a key or an index here");
    }
    List<Json.Member> members = new ArrayList<>(Json.members(json));
    int index =
        object
            ? members.stream().map(Json.Member::key).toList().indexOf(step)
            : Integer.parseInt(step) + (step.startsWith("-") ? members.size() : 0);
    if (index >= 0 && index < members.size()) {
      members.set(
          index,
          new Json.Member(
              step, setWithin(members.get(index).json(), path.subList(1, path.size()), value)));
    } else if (path.size() == 1) {
      members.add(index < 0 ? 0 : members.size(), new Json.Member(step, value));
    }
    return rebuilt(object, members.stream());
  }

  private static void requireContainer(String json) {
    if (!isObject(json) && !JsonFunctions.isArray(json)) {
      throw Errors.invalidArgument("a JSON scalar has no keys or elements to change");
    }
  }
}
