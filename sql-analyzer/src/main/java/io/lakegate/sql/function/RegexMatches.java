package io.lakegate.sql.function;

import io.lakegate.sql.regex.Regex;
import io.lakegate.sql.regex.Search;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.TextLimit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions on regular expressions, in Java. The text and the pattern come first in each. */
final class RegexMatches {
  private RegexMatches() {}

  /** For a function that has no use for the flag {@code g}. */
  static String local(String flags) {
    if (flags.contains("g")) {
      throw Errors.invalidArgument("this function does not support the \"global\" option");
    }
    return flags;
  }

  private static Regex regex(Arguments call, int flags) {
    return Regex.of(call.text(1), local(call.text(flags)));
  }

  private static int atLeast(int least, Arguments call, int index, String name) {
    if (call.integer(index) < least) {
      throw Errors.invalidArgument(
          "invalid value for parameter \"" + name + "\": " + call.integer(index));
    }
    return (int) call.integer(index);
  }

  static boolean like(Arguments call) {
    return regex(call, 2).in(call.text(0), 0).next();
  }

  /** Then the start and the flags. */
  static long count(Arguments call) {
    int from = atLeast(1, call, 2, "start") - 1;
    Search search = regex(call, 3).in(call.text(0), from);
    long count = 0;
    while (search.next()) {
      count++;
    }
    return count;
  }

  /** Then the start, which match, whether its end is wanted, the flags and the group. */
  static long position(Arguments call) {
    if (atLeast(0, call, 4, "endoption") > 1) {
      throw Errors.invalidArgument("invalid value for parameter \"endoption\": " + call.integer(4));
    }
    int[] bounds = bounds(call, 5);
    return bounds[(int) call.integer(4)] + 1L;
  }

  /** Then the start, which match, the flags and the group. */
  static @Nullable String part(Arguments call) {
    int[] bounds = bounds(call, 4);
    String text = call.text(0);
    return bounds[0] < 0
        ? null
        : text.substring(
            text.offsetByCodePoints(0, bounds[0]), text.offsetByCodePoints(0, bounds[1]));
  }

  private static int[] bounds(Arguments call, int flags) {
    int from = atLeast(1, call, 2, "start") - 1;
    int left = atLeast(1, call, 3, "n");
    int asked = atLeast(0, call, flags + 1, "subexpr");
    Regex regex = regex(call, flags);
    int group = asked == 1 && regex.groups() == 0 ? 0 : asked;
    Search search = regex.in(call.text(0), from);
    while (left > 0 && search.next()) {
      left--;
    }
    return left > 0 || group > regex.groups()
        ? new int[] {-1, -1}
        : new int[] {search.start(group), search.end(group)};
  }

  /** The groups, or else the whole, of the first match or of each, in one list. Then the flags. */
  static List<@Nullable String> groups(Arguments call) {
    Regex regex = Regex.of(call.text(1), call.text(2));
    Search search = regex.in(call.text(0), 0);
    List<@Nullable String> groups = new ArrayList<>();
    long size = 0;
    while ((groups.isEmpty() || call.text(2).contains("g")) && search.next()) {
      for (int group = Math.min(1, regex.groups()); group <= regex.groups(); group++) {
        size += Long.BYTES + search.end(group) - search.start(group);
        TextLimit.check(size);
        groups.add(search.group(group));
      }
    }
    return groups;
  }

  /** An empty match counts only between two characters that no match has taken. Then the flags. */
  static List<String> split(Arguments call) {
    Search search = regex(call, 2).in(call.text(0), 0);
    List<String> pieces = new ArrayList<>();
    int done = 0;
    while (search.next()) {
      if (search.start(0) < search.length() && search.end(0) > done) {
        TextLimit.check((long) Long.BYTES * pieces.size());
        pieces.add(search.between(done, search.start(0)));
        done = search.end(0);
      }
    }
    pieces.add(search.between(done, search.length()));
    return pieces;
  }

  /** Then the replacement, the start, which match or 0 for all, and the flags. */
  static String replace(Arguments call) {
    int from = atLeast(1, call, 3, "start") - 1;
    int which = atLeast(0, call, 4, "n");
    Regex regex = Regex.of(call.text(1), call.text(5));
    Search search = regex.in(call.text(0), from);
    StringBuilder out = new StringBuilder();
    int done = 0;
    for (int number = 1; (which == 0 || number <= which) && search.next(); number++) {
      if (which == 0 || number == which) {
        out.append(search.between(done, search.start(0)))
            .append(Patterns.replacement(call.text(2), regex.groups(), search::group, ""));
        TextLimit.check(out.length());
        done = search.end(0);
      }
    }
    return out.append(search.between(done, search.length())).toString();
  }
}
