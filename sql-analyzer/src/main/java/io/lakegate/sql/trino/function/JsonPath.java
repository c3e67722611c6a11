package io.lakegate.sql.trino.function;

import com.google.common.base.Splitter;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.TextLimit;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A path of the SQL standard, as far as it only selects: members, elements and {@code size()}. */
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
      if (!step.region(at, text.length()).lookingAt()) {
        throw unsupported();
      }
      steps.add(step.group(1));
    }
    return new JsonPath(start.group(1).equalsIgnoreCase("lax"), steps);
  }

  private static GatewayException unsupported() {
    return Errors.unsupported(
        "a JSON path with filters, arithmetic, variables or methods is not supported");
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
        } else {
          (lax ? elements(item) : Collections.singletonList(item))
              .forEach(each -> members(each, step.substring(1), next));
        }
      }
      TextLimit.check(next.size());
      items = next;
    }
    return items;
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
