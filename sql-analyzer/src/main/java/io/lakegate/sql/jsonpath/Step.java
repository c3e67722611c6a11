package io.lakegate.sql.jsonpath;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.sql.value.Conversions;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** An accessor, a filter or a method: it gives any number of items for each that it takes. */
interface Step {
  /** As a level of {@code .**}, that of the leaves. */
  int LAST_LEVEL = Integer.MAX_VALUE;

  record Range(Items from, Items to) {}

  void take(Search search, String item, Consumer<String> found);

  private static Step unwrapping(Step step) {
    return (search, item, found) ->
        search.unwrapped(item).forEach(each -> step.take(search, each, found));
  }

  static Step member(String key) {
    return unwrapping(
        (search, item, found) ->
            (item.startsWith("{") ? search.members(item) : List.<Json.Member>of())
                .stream()
                    .filter(member -> member.key().equals(key))
                    .findFirst()
                    .ifPresentOrElse(
                        member -> found.accept(member.json()),
                        () ->
                            search.doesNotFit(
                                ErrorCode.JSON_MEMBER_NOT_FOUND,
                                "JSON item does not contain key " + Json.quoted(key))));
  }

  static Step anyMember() {
    return unwrapping(
        (search, item, found) -> {
          if (item.startsWith("{")) {
            search.members(item).forEach(member -> found.accept(member.json()));
          } else {
            search.doesNotFit(
                ErrorCode.JSON_OBJECT_NOT_FOUND,
                "jsonpath wildcard member accessor can only be applied to an object");
          }
        });
  }

  /** Every element, if there is no range. */
  static Step elements(List<Range> ranges) {
    return (search, item, found) -> {
      boolean array = item.startsWith("[");
      if (!array && !search.lax) {
        search.doesNotFit(
            ErrorCode.JSON_ARRAY_NOT_FOUND,
            "jsonpath array accessor can only be applied to an array");
        return;
      }
      List<String> elements =
          array ? search.members(item).stream().map(Json.Member::json).toList() : List.of(item);
      if (ranges.isEmpty()) {
        elements.forEach(found);
      }
      for (Range range : ranges) {
        int from = index(search, range.from(), elements.size());
        int to = index(search, range.to(), elements.size());
        if (from < 0 || from > to || to >= elements.size()) {
          search.doesNotFit(
              ErrorCode.INVALID_JSON_SUBSCRIPT, "jsonpath array subscript is out of bounds");
        }
        for (int i = Math.max(from, 0); i <= Math.min(to, elements.size() - 1); i++) {
          found.accept(elements.get(i));
        }
      }
    };
  }

  private static int index(Search search, Items subscript, int size) {
    int outer = search.last;
    search.last = size - 1;
    try {
      List<String> values = subscript.in(search);
      if (values.size() != 1
          || !Json.typeOf(values.get(0)).equals("number")
          || new BigDecimal(values.get(0)).toBigInteger().bitLength() >= Integer.SIZE) {
        throw new Mismatch(
            ErrorCode.INVALID_JSON_SUBSCRIPT, "jsonpath array subscript is not a single integer");
      }
      return new BigDecimal(values.get(0)).intValue();
    } finally {
      search.last = outer;
    }
  }

  /** What follows is forgiving even in a strict path, since it meets items of every shape. */
  static Step descendants(int first, int last) {
    return (search, item, found) -> {
      boolean outer = search.forgiving;
      search.forgiving = true;
      try {
        descend(search, item, 0, first, last, found);
      } finally {
        search.forgiving = outer;
      }
    };
  }

  private static void descend(
      Search search, String item, int level, int first, int last, Consumer<String> found) {
    boolean leaf = !item.startsWith("[") && !item.startsWith("{");
    if (level >= first || (first == LAST_LEVEL && last == LAST_LEVEL && leaf && level > 0)) {
      try {
        found.accept(item);
      } catch (Mismatch e) {
        // PostgreSQL goes on to the members, unless it has raised the error.
        if (level > 0 || leaf || !search.silent) {
          throw e;
        }
      }
    }
    if (level < last && !leaf) {
      search
          .members(item)
          .forEach(member -> descend(search, member.json(), level + 1, first, last, found));
    }
  }

  static Step filter(Condition condition) {
    return unwrapping(
        (search, item, found) -> {
          String outer = search.current;
          search.current = item;
          Boolean holds = condition.holds(search);
          search.current = outer;
          if (Boolean.TRUE.equals(holds)) {
            found.accept(item);
          }
        });
  }

  static Step method(String name) {
    return switch (name) {
      case "type" -> (search, item, found) -> found.accept(Json.quoted(Json.typeOf(item)));
      case "size" -> Step::size;
      case "abs" -> numeric(name, BigDecimal::abs);
      case "floor" -> numeric(name, number -> number.setScale(0, RoundingMode.FLOOR));
      case "ceiling" -> numeric(name, number -> number.setScale(0, RoundingMode.CEILING));
      case "double" -> unwrapping((search, item, found) -> found.accept(floating(item)));
      case "keyvalue", "datetime" ->
          throw Errors.unsupported("the jsonpath method ." + name + "() is not supported");
      default -> throw PathParser.error(name);
    };
  }

  private static void size(Search search, String item, Consumer<String> found) {
    if (item.startsWith("[") || search.lax) {
      found.accept(item.startsWith("[") ? String.valueOf(search.members(item).size()) : "1");
    } else {
      search.doesNotFit(
          ErrorCode.JSON_ARRAY_NOT_FOUND,
          "jsonpath item method .size() can only be applied to an array");
    }
  }

  private static Step numeric(String name, UnaryOperator<BigDecimal> function) {
    return unwrapping(
        (search, item, found) -> {
          if (!Json.typeOf(item).equals("number")) {
            throw notNumeric(name);
          }
          found.accept(function.apply(new BigDecimal(item)).toPlainString());
        });
  }

  private static String floating(String item) {
    String text = String.valueOf(Json.asText(item)).strip();
    if (!text.matches("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?")
        || !Double.isFinite(Double.parseDouble(text))) {
      throw notNumeric("double");
    }
    return item.startsWith("\"")
        ? Conversions.decimal(Double.parseDouble(text)).toPlainString()
        : item;
  }

  private static Mismatch notNumeric(String method) {
    return new Mismatch(
        ErrorCode.NON_NUMERIC_JSON_ITEM,
        "jsonpath item method ." + method + "() can only be applied to a numeric value");
  }
}
