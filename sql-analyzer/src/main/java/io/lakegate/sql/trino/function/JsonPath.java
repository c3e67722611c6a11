package io.lakegate.sql.trino.function;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.sql.bind.Comparisons;
import io.lakegate.sql.tree.Operators;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Ordering;
import io.lakegate.sql.value.TextLimit;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A path of the SQL standard, with members, elements, {@code size()}, and filters that compare with
 * a constant.
 */
record JsonPath(boolean lax, List<String> steps) {
  private static final Pattern START = Pattern.compile("(?i)\\s*(lax|strict)\\s*\\$\\s*");
  private static final String INDEX = "(?:\\d{1,9}|last(?:\\s*-\\s*\\d{1,9})?)";
  private static final String RANGE = INDEX + "(?:\\s+to\\s+" + INDEX + ")?";
  private static final Pattern STEP =
      Pattern.compile(
          "(\\.size\\(\\)|\\.\\*|\\.[A-Za-z_]\\w*+|\\.\"(?:[^\"]++|\"\")*+\"|\\[\\s*(?:\\*|"
              + RANGE
              + "(?:\\s*,\\s*"
              + RANGE
              + ")*+)\\s*\\])\\s*");

  private static final Pattern FILTER =
      Pattern.compile(
          "(\\?\\s*\\(\\s*@((?:\\.[A-Za-z_]\\w*+)*+)\\s*(==|!=|<>|[<>]=?)\\s*(-?\\d{1,9}(?:\\.\\d{1,6})?|\"[^\"]*+\"|true|false)\\s*\\))\\s*");

  /** The path does not fit the value, which only a strict one minds. */
  static final class Misfit extends RuntimeException {
    Misfit() {
      super(null, null, false, false);
    }
  }

  static JsonPath parse(String text) {
    Matcher start = START.matcher(text);
    if (!start.lookingAt()) {
      throw text.matches("(?is)\\s*(lax|strict)\\b.*")
          ? unsupported()
          : TrinoError.SYNTAX_ERROR.error("a JSON path starts with lax or strict");
    }
    List<String> steps = new ArrayList<>();
    Matcher step = STEP.matcher(text);
    for (int at = start.end(); at < text.length(); at = step.end()) {
      step.usePattern(text.charAt(at) == '?' ? FILTER : STEP);
      if (!step.region(at, text.length()).lookingAt()) {
        throw unsupported();
      }
      steps.add(step.group(1));
    }
    return new JsonPath(start.group(1).equalsIgnoreCase("lax"), steps);
  }

  private static GatewayException unsupported() {
    return Errors.unsupported(
        "a JSON path with arithmetic, variables, methods or a compound filter is not supported");
  }

  List<@Nullable Object> select(@Nullable Object root) {
    List<@Nullable Object> items = Collections.singletonList(root);
    for (String step : steps) {
      List<@Nullable Object> next = new ArrayList<>();
      for (Object item : items) {
        if (step.equals(".size()")) {
          next.add(BigInteger.valueOf(elements(item).size()));
        } else if (step.startsWith("[")) {
          subscripts(elements(item), step.substring(1, step.length() - 1).strip(), next);
        } else if (step.startsWith("?")) {
          unwrapped(item).stream().filter(each -> passes(each, step)).forEach(next::add);
        } else {
          unwrapped(item).forEach(each -> members(each, step.substring(1), next));
        }
      }
      TextLimit.check(next.size());
      items = next;
    }
    return items;
  }

  private List<?> unwrapped(@Nullable Object item) {
    return lax ? elements(item) : Collections.singletonList(item);
  }

  /** A value that cannot be compared fails the filter, unless a lax one has already passed. */
  private boolean passes(@Nullable Object item, String step) {
    MatchResult filter = FILTER.matcher(step).results().findFirst().orElseThrow();
    List<@Nullable Object> values = new ArrayList<>();
    try {
      parse((lax ? "lax $" : "strict $") + filter.group(2))
          .select(item)
          .forEach(found -> values.addAll(unwrapped(found)));
    } catch (Misfit e) {
      return false;
    }
    Operator operator =
        requireNonNull(
            Comparisons.operator(filter.group(3).replace("==", "=").replace("!=", "<>")));
    if (values.stream().anyMatch(value -> !JsonText.isScalar(value))) {
      return false;
    } else if (operator == Operator.NE && values.contains(null)) {
      return true;
    }
    return values.stream()
        .filter(Objects::nonNull)
        .map(value -> order(value, filter.group(4)))
        .takeWhile(Optional::isPresent)
        .anyMatch(order -> Operators.holds(operator, order.orElseThrow()));
  }

  private static Optional<Integer> order(@Nullable Object value, String constant) {
    if (constant.startsWith("\"")) {
      return value instanceof String text
          ? Optional.of(Ordering.compare(text, constant.substring(1, constant.length() - 1)))
          : Optional.empty();
    } else if (constant.endsWith("e")) {
      return value instanceof Boolean flag
          ? Optional.of(flag.compareTo(Boolean.valueOf(constant)))
          : Optional.empty();
    }
    return value instanceof Number number
            && !(value instanceof BigInteger whole && whole.bitLength() >= Long.SIZE)
        ? Optional.of((int) Math.signum(number.doubleValue() - Double.parseDouble(constant)))
        : Optional.empty();
  }

  /** A lax path takes any other value for an array of one. */
  private List<?> elements(@Nullable Object item) {
    fits(item instanceof List);
    return item instanceof List<?> list ? list : Collections.singletonList(item);
  }

  private void members(@Nullable Object item, String name, List<@Nullable Object> into) {
    String key =
        name.startsWith("\"") ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name;
    if (item instanceof Map<?, ?> members && name.equals("*")) {
      into.addAll(members.values());
    } else if (item instanceof Map<?, ?> members && members.containsKey(key)) {
      into.add(members.get(key));
    } else {
      fits(false);
    }
  }

  private void subscripts(List<?> elements, String ranges, List<@Nullable Object> into) {
    if (ranges.equals("*")) {
      into.addAll(elements);
      return;
    }
    for (String range : Splitter.on(',').split(ranges)) {
      List<String> ends = Splitter.on("to").trimResults().splitToList(range);
      int from = index(ends.get(0), elements.size());
      int to = index(ends.get(ends.size() - 1), elements.size());
      fits(from >= 0 && from <= to && to < elements.size());
      for (int i = Math.max(from, 0); i <= Math.min(to, elements.size() - 1); i++) {
        into.add(elements.get(i));
      }
      TextLimit.check(into.size());
    }
  }

  private static int index(String text, int size) {
    String digits = text.replaceAll("\\D", "");
    int number = digits.isEmpty() ? 0 : Integer.parseInt(digits);
    return text.startsWith("last") ? size - 1 - number : number;
  }

  private void fits(boolean holds) {
    if (!holds && !lax) {
      throw new Misfit();
    }
  }
}
