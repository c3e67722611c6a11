package io.lakegate.sql.jsonpath;

import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.sql.tree.Operators;
import io.lakegate.sql.value.Json;
import io.lakegate.sql.value.Ordering;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A predicate of a path. As an expression, it gives its truth value. */
interface Condition extends Items {
  /** Null for unknown. */
  @Nullable Boolean holds(Search search);

  interface PairTest {
    @Nullable Boolean holds(String left, String right);
  }

  @Override
  default void find(Search search, Consumer<String> found) {
    found.accept(String.valueOf(holds(search)));
  }

  /** {@code ||} is decided by true, and {@code &&} by false. */
  static Condition either(List<Condition> terms, boolean deciding) {
    return search -> {
      boolean unknown = false;
      for (Condition term : terms) {
        Boolean value = term.holds(search);
        if (value != null && value == deciding) {
          return deciding;
        }
        unknown |= value == null;
      }
      return unknown ? null : !deciding;
    };
  }

  static Condition not(Condition operand) {
    return search -> {
      Boolean value = operand.holds(search);
      return value == null ? null : !value;
    };
  }

  static Condition exists(Items items) {
    return silent(items::existIn);
  }

  /** Unknown where the document does not fit. */
  private static Condition silent(Condition test) {
    return search -> {
      boolean outer = search.silent;
      search.silent = true;
      try {
        return test.holds(search);
      } catch (Mismatch e) {
        return null;
      } finally {
        search.silent = outer;
      }
    };
  }

  static Condition comparison(Items left, Operator operator, Items right) {
    return anyPair(left, right, (first, second) -> compared(first, operator, second));
  }

  static Condition startsWith(Items whole, Items start) {
    // An array as the prefix is not unwrapped.
    Items prefix =
        start.then((search, item, found) -> found.accept(isString(item) ? item : "null"));
    return anyPair(
        whole,
        prefix,
        (first, second) ->
            (isString(first) && isString(second)) ? text(first).startsWith(text(second)) : null);
  }

  static Condition matches(Items texts, Predicate<String> pattern) {
    return anyPair(
        texts,
        (search, found) -> found.accept("null"),
        (item, unused) -> isString(item) ? pattern.test(text(item)) : null);
  }

  /** A lax path is content with one pair that passes; a strict one also wants none unknown. */
  private static Condition anyPair(Items left, Items right, PairTest test) {
    return silent(
        search -> {
          boolean found = false;
          boolean unknown = false;
          List<String> seconds = right.unwrappedIn(search);
          for (String first : left.unwrappedIn(search)) {
            for (String second : seconds) {
              Boolean value = test.holds(first, second);
              unknown |= value == null;
              found |= Boolean.TRUE.equals(value);
            }
          }
          return (unknown && !(search.lax && found)) ? null : found;
        });
  }

  private static @Nullable Boolean compared(String left, Operator operator, String right) {
    String type = Json.typeOf(left);
    if (!type.equals(Json.typeOf(right))) {
      return (left.equals("null") || right.equals("null")) ? operator == Operator.NE : null;
    }
    return switch (type) {
      case "array", "object" -> null;
      case "number" ->
          Operators.holds(operator, new BigDecimal(left).compareTo(new BigDecimal(right)));
      case "string" -> Operators.holds(operator, Ordering.compare(text(left), text(right)));
      default -> Operators.holds(operator, left.compareTo(right));
    };
  }

  private static boolean isString(String item) {
    return item.startsWith("\"");
  }

  private static String text(String string) {
    return String.valueOf(Json.asText(string));
  }
}
