package io.lakegate.sql.jsonpath;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A parsed path. Documents, variables and results are the canonical texts of {@code jsonb} values.
 * A silent search ends without an error where the document does not fit the path.
 */
public final class JsonPath {
  private final boolean lax;
  private final Items items;

  JsonPath(boolean lax, Items items) {
    this.lax = lax;
    this.items = items;
  }

  /** The function makes the test for {@code like_regex}, from a pattern and its flags. */
  public static JsonPath parse(String text, BiFunction<String, String, Predicate<String>> regex) {
    return new PathParser(text, regex).path();
  }

  public List<String> query(String json, String variables, boolean silent) {
    List<String> found = new ArrayList<>();
    try {
      items.find(start(json, variables, silent), found::add);
    } catch (Mismatch e) {
      e.raiseUnless(silent);
    }
    return found;
  }

  public @Nullable Boolean exists(String json, String variables, boolean silent) {
    try {
      return items.existIn(start(json, variables, silent));
    } catch (Mismatch e) {
      e.raiseUnless(silent);
      return null;
    }
  }

  public @Nullable Boolean matches(String json, String variables, boolean silent) {
    List<String> found = query(json, variables, silent);
    if (found.size() == 1 && found.get(0).matches("true|false|null")) {
      return found.get(0).equals("null") ? null : Boolean.valueOf(found.get(0));
    } else if (!silent) {
      throw new GatewayException(
          ErrorCode.SINGLE_JSON_ITEM_REQUIRED, "single boolean result is expected");
    }
    return null;
  }

  private Search start(String json, String variables, boolean silent) {
    if (!Json.typeOf(variables).equals("object")) {
      throw Errors.invalidArgument("\"vars\" argument is not an object");
    }
    Search search = new Search(json, variables, lax);
    search.silent = silent;
    return search;
  }
}
