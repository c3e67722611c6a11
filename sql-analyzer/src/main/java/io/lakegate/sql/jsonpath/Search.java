package io.lakegate.sql.jsonpath;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.value.Json;
import java.util.List;

/** The state of one path's run over one document. */
final class Search {
  /** Filters inside filters can multiply the work. */
  private static final long MAX_CHARACTERS = 2_000_000_000;

  final String root;
  final String variables;

  /** Whether arrays are unwrapped, and other values wrapped, as a step needs. */
  final boolean lax;

  /** Whether a step that does not fit its item gives nothing, rather than an error. */
  boolean forgiving;

  /** Whether a mismatch would raise no error here. */
  boolean silent;

  /** What {@code @} stands for. */
  String current;

  /** What {@code last} stands for. */
  int last;

  private long characters;

  Search(String root, String variables, boolean lax) {
    this.root = root;
    this.variables = variables;
    this.lax = lax;
    this.forgiving = lax;
    this.current = root;
  }

  void doesNotFit(ErrorCode code, String message) {
    if (!forgiving) {
      throw new Mismatch(code, message);
    }
  }

  List<Json.Member> members(String item) {
    characters += item.length();
    if (characters > MAX_CHARACTERS) {
      throw new GatewayException(
          ErrorCode.LIMIT_EXCEEDED,
          "a JSON path has read more than " + MAX_CHARACTERS + " characters of one document");
    }
    return Json.members(item);
  }

  /** An array's elements if the search is lax; otherwise the item itself. */
  List<String> unwrapped(String item) {
    return lax && item.startsWith("[")
        ? members(item).stream().map(Json.Member::json).toList()
        : List.of(item);
  }
}
