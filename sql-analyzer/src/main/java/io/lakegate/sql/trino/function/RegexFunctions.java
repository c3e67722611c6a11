package io.lakegate.sql.trino.function;

import static io.lakegate.sql.trino.function.DuckDbText.let;
import static io.lakegate.sql.trino.function.DuckDbText.where;
import static io.lakegate.sql.trino.function.StringFunctions.require;

import com.google.common.base.Strings;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.value.TextLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Regular expressions. DuckDB's RE2 serves where it is known to agree with Joni: for a plain
 * pattern, in a text of printable ASCII.
 */
final class RegexFunctions {
  private static final String PRINTABLE = "NOT regexp_matches($1, '[^ -~]')";

  private static final String ESCAPE = "\\\\[dDwWsS!-/:-@\\[-`{-~]";
  private static final String MEMBER =
      "(?:[a-z]-[a-z]|[A-Z]-[A-Z]|\\d-\\d|\\\\[dws!-/:-@\\[-`{-~]|[ -~&&[^\\[\\]\\\\&-]])";
  private static final String ATOM =
      "(?:" + ESCAPE + "|\\[\\^?+-?+" + MEMBER + "++-?\\]|[ -~&&[^\\[\\]\\\\(){}*+?^$|]])";

  /** Only single characters repeat, and a group is at most optional. */
  private static final Pattern PLAIN =
      Pattern.compile(
          "(?:\\(\\?i\\))?+(?:"
              + ATOM
              + "(?:(?:[*+?]|\\{\\d\\d?,\\d?\\d?\\})\\??|\\{\\d\\d?\\})?+|\\((?:\\?:)?+|\\)\\??+|[|^$])*+");

  private static final int MAX_PLAIN_LENGTH = 300;

  /** Of at most this length, and in a text of at most 4,096 bytes, a replacement is harmless. */
  private static final Pattern PLAIN_REPLACEMENT =
      Pattern.compile("(?:[ -~&&[^$\\\\]]|\\$\\d(?!\\d)){0,16}");

  private static final Pattern REFERENCE =
      Pattern.compile("(?s)\\\\(.)|\\$\\{([^}]*)}?|\\$(\\d+)|[$\\\\]");

  private RegexFunctions() {}

  static void addTo(TrinoFunctions table) {
    entry(table, "regexp_like(varchar, varchar) boolean", call -> search(call).find())
        .duckdb(
            (operands, type) ->
                plainly(operands, groups -> true, where(PRINTABLE, "regexp_matches($1, $2)")));
    entry(
        table,
        "regexp_count(varchar, varchar) bigint",
        call -> (long) all(call, search -> true).size());
    for (String group : List.of("", ", bigint")) {
      entry(
              table,
              "regexp_extract(varchar, varchar" + group + ") $1",
              call -> {
                Search search = search(call);
                int number = group(call);
                return search.find() ? search.group(number) : null;
              })
          .duckdb((operands, type) -> extraction(operands));
      entry(
          table,
          "regexp_extract_all(varchar, varchar" + group + ") array($1)",
          call -> {
            int number = group(call);
            return all(call, search -> search.group(number));
          });
    }
    entry(table, "regexp_split(varchar, varchar) array($1)", RegexFunctions::split);
    for (String more : List.of("", ", integer", ", integer, integer")) {
      entry(
          table, "regexp_position(varchar, varchar" + more + ") integer", RegexFunctions::position);
    }
    replacing(table);
  }

  private static Entry entry(
      TrinoFunctions table, String signature, Routine.Evaluation evaluation) {
    return table.scalar(signature).java(evaluation).unfolded();
  }

  private static Search search(Arguments call) {
    return new Search(call.text(0), call.text(1));
  }

  private static int group(Arguments call) {
    long number = call.count() > 2 ? call.integer(2) : 0;
    require(
        number >= 0 && number <= search(call).groups(), "the pattern has no group of this number");
    return (int) number;
  }

  private static List<@Nullable Object> all(
      Arguments call, Function<Search, @Nullable Object> each) {
    List<@Nullable Object> found = new ArrayList<>();
    for (Search search = search(call); search.find(); ) {
      found.add(each.apply(search));
    }
    return found;
  }

  private static List<String> split(Arguments call) {
    List<String> parts = new ArrayList<>();
    Search search = search(call);
    while (search.find()) {
      parts.add(search.gap());
    }
    parts.add(search.rest());
    return parts;
  }

  private static long position(Arguments call) {
    Search search = search(call);
    long start = call.count() > 2 ? call.integer(2) : 1;
    long occurrence = call.count() > 3 ? call.integer(3) : 1;
    require(start > 0 && occurrence > 0, "the start and the occurrence cannot be smaller than 1");
    String text = call.text(0);
    if (start > StringFunctions.length(text)) {
      return -1;
    }
    search.skip(text.substring(0, text.offsetByCodePoints(0, (int) start - 1)));
    for (long found = 0; found < occurrence; found++) {
      if (!search.find()) {
        return -1;
      }
    }
    return search.position();
  }

  private static void replacing(TrinoFunctions table) {
    entry(table, "regexp_replace(varchar, varchar) $1", call -> String.join("", split(call)))
        .duckdb((operands, type) -> replacement(operands, Optional.of("")));
    entry(table, "regexp_replace(varchar, varchar, varchar) varchar", RegexFunctions::replace)
        .typed(
            call -> {
              double text = (double) call.length(0);
              long longest = Math.max(call.length(0) * call.length(2) / 2, call.length(2));
              return TrinoTypes.varchar((long) (text + longest * (text + 1)));
            })
        .duckdb((operands, type) -> replacement(operands, Call.text(operands.get(2))));
    Entry groups =
        entry(
            table,
            "_groups(varchar, varchar) array(array(varchar))",
            call ->
                all(
                    call,
                    search ->
                        IntStream.rangeClosed(1, search.groups())
                            .<@Nullable String>mapToObj(search::group)
                            .toList()));
    Entry gaps = table.named("regexp_split").get(0);
    table
        .scalar("regexp_replace(varchar, varchar, function(array(varchar), varchar)) varchar")
        .duckdb(
            (operands, type) ->
                Template.of(
                    let(
                        "r",
                        "list_transform($1, $3)",
                        "CASE WHEN list_count(r) = len(r) THEN array_to_string(list_transform($2, lambda g, i: g || coalesce(r[i], '')), '') END"),
                    groups.call(operands.subList(0, 2)),
                    gaps.call(operands.subList(0, 2)),
                    operands.get(2)));
  }

  private static String replace(Arguments call) {
    StringBuilder out = new StringBuilder();
    Search search = search(call);
    while (search.find()) {
      out.append(search.gap());
      Matcher reference = REFERENCE.matcher(call.text(2));
      while (reference.find()) {
        reference.appendReplacement(out, "");
        TextLimit.check(out.append(referred(reference, search)).length());
      }
      TextLimit.check(reference.appendTail(out).length());
    }
    return out.append(search.rest()).toString();
  }

  /** A group's number has as many of the digits as still name a group. */
  private static String referred(Matcher reference, Search search) {
    if (reference.group(1) != null) {
      return reference.group(1);
    } else if (reference.group(2) != null) {
      return Strings.nullToEmpty(search.group(search.groupNamed(reference.group(2))));
    }
    String digits = Strings.nullToEmpty(reference.group(3));
    int used = 0;
    while (used < digits.length() && Integer.parseInt(digits, 0, used + 1, 10) <= search.groups()) {
      used++;
    }
    require(used > 0, "Illegal replacement sequence");
    return Strings.nullToEmpty(search.group(Integer.parseInt(digits, 0, used, 10)))
        + digits.substring(used);
  }

  /** The template, if the pattern is plain and suits it; else the Java code. */
  private static Template plainly(List<Expr> operands, Predicate<Matcher> suits, String template) {
    String pattern = Call.text(operands.get(1)).orElse("[");
    try {
      boolean plain =
          pattern.length() <= MAX_PLAIN_LENGTH
              && PLAIN.matcher(pattern).matches()
              && suits.test(Pattern.compile(pattern).matcher(""));
      return new Template(plain ? template : Template.JAVA, operands);
    } catch (PatternSyntaxException e) {
      return new Template(Template.JAVA, operands);
    }
  }

  /** RE2 gives the empty text for a group that took no part, so that is asked again. */
  private static Template extraction(List<Expr> operands) {
    long group = operands.size() == 2 ? 0 : Call.integer(operands.get(2)).orElse(-1L);
    String found = "nullif(regexp_extract($1, $2, " + group + "), '')";
    return plainly(
        operands,
        pattern -> group >= 0 && group <= Math.min(9, pattern.groupCount()),
        where(
            PRINTABLE,
            "coalesce("
                + found
                + ", CASE WHEN regexp_matches($1, $2) THEN "
                + Template.JAVA
                + " END)"));
  }

  /** The two libraries go on differently after an empty match, so the pattern must have none. */
  private static Template replacement(List<Expr> operands, Optional<String> given) {
    String text = given.filter(PLAIN_REPLACEMENT.asMatchPredicate()).orElse(null);
    if (text == null) {
      return new Template(Template.JAVA, operands);
    }
    int highest =
        REFERENCE
            .matcher(text)
            .results()
            .mapToInt(each -> Integer.parseInt(each.group(3)))
            .max()
            .orElse(0);
    Template template =
        plainly(
            operands,
            pattern ->
                highest <= pattern.groupCount() && !mayMatchNothing(pattern.pattern().pattern()),
            where(
                "strlen($1) <= 4096 AND " + PRINTABLE,
                "regexp_replace($1, $2, $" + (operands.size() + 1) + ", 'g')"));
    return DuckDbText.with(template.text(), operands, Expr.Literal.of(text.replace('$', '\\')));
  }

  /** Errs towards yes for many alternatives, which could make the test itself take long. */
  private static boolean mayMatchNothing(String pattern) {
    return pattern.chars().filter(c -> c == '|' || c == '?').count() > 12
        || Pattern.compile(pattern).matcher("").find();
  }
}
