package io.lakegate.sql.mysql.function;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.function.Growth;
import io.lakegate.sql.function.Patterns;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.TextLimit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MySQL's {@code LIKE} and regular expressions. */
final class MysqlPatterns {
  private MysqlPatterns() {}

  static void addTo(MysqlFunctions table) {
    table
        .scalar("like(text, text) bool")
        .means(
            call ->
                call.sql(
                    call.argument(1) instanceof Expr.Literal
                        ? "_mysql_like($1, $2, '\\')"
                        : "$1 like $2",
                    call.arguments()));
    table.scalar("like(text, text, text) bool").means("$1 like _like_pattern($2, $3)");
    table.block("_like_pattern(text, text) text").java(call -> like(call.text(0), call.text(1)));
    optional(table, "regexp_like(text, text", "bool", "''")
        .means(call -> matching(call, "like", "_matches($1, $2)"));
    optional(table, "regexp_substr(text, text", "text", "1", "1", "''")
        .means(
            call ->
                matching(
                    call,
                    "substr",
                    isAt(call, 2, 1) && isAt(call, 3, 1) ? "_group($1, $2, 0)" : null));
    optional(table, "regexp_instr(text, text", "int8", "1", "1", "0", "''")
        .means(
            call ->
                matching(
                    call,
                    "instr",
                    isAt(call, 2, 1) && isAt(call, 3, 1) && isAt(call, 4, 0)
                        ? "case when $1 is not null then coalesce(length(_group($1, '^((?s:.*?))(?:' || $2 || ')', 1)) + 1, 0) end"
                        : null));
    optional(table, "regexp_replace(text, text, text", "text", "1", "0", "''")
        .means(
            call ->
                matching(
                    call,
                    "replace",
                    isAt(call, 3, 1) && isAt(call, 4, 0) && isPlainReplacement(call)
                        ? "_replace_all($1, $2, $3)"
                        : null));
    table
        .block("_replace_all(text, text, text) text")
        .on(
            EngineDialect.DUCKDB,
            (operands, type) ->
                Growth.replaceMatches(
                    List.of(
                        operands.get(0),
                        operands.get(1),
                        Expr.Literal.of(
                            String.valueOf(((Expr.Literal) operands.get(2)).value())
                                .replace('$', '\\'))),
                    true))
        .trino("regexp_replace($1, $2, $3)");

    inJava(table, "like(text, text, text) bool", call -> search(call, 0, Matcher::find));
    inJava(
        table,
        "substr(text, text, int8, int8, text) text",
        call ->
            search(
                call,
                start(call, 2, 1),
                found -> advance(found, call.integer(3)) ? found.group() : null));
    inJava(
        table,
        "instr(text, text, int8, int8, int8, text) int8",
        call -> {
          if (call.integer(4) != 0 && call.integer(4) != 1) {
            throw Errors.invalidArgument("the return option of REGEXP_INSTR is 0 or 1");
          }
          return search(
              call,
              start(call, 2, call.text(0).isEmpty() ? 1 : 0),
              found ->
                  advance(found, call.integer(3))
                      ? 1L
                          + call.text(0)
                              .codePointCount(0, call.integer(4) == 0 ? found.start() : found.end())
                      : 0L);
        });
    inJava(
        table,
        "replace(text, text, text, int8, int8, text) text",
        call -> search(call, start(call, 3, 1), found -> replaced(call, found)));
  }

  private static void inJava(
      MysqlFunctions table, String signature, Routine.Evaluation evaluation) {
    table.block("_icu_" + signature).java(evaluation);
    table
        .block("_some_icu_" + signature)
        .trino(MysqlConversions.notOnTrino("match these characters as MySQL does"))
        .java(evaluation);
  }

  /**
   * An engine matches a constant pattern itself, on the texts where it would agree with ICU.
   *
   * @param inEngine the expression for that, or null if these arguments have none
   */
  private static Expr matching(Invocation call, String function, @Nullable String inEngine) {
    Optional<MysqlRegex> regex = constantRegex(call);
    if (inEngine == null
        || call.argument(0) instanceof Expr.Literal
        || regex.flatMap(MysqlRegex::portable).isEmpty()) {
      return call.call("_icu_" + function, call.arguments());
    }
    Expr plain =
        call.sql(
            inEngine,
            call.argument(0),
            Expr.Literal.of(regex.get().portable().orElseThrow()),
            call.argument(2));
    return regex
        .get()
        .unportableText()
        .map(
            odd ->
                call.sql(
                    "case when _matches($1, $2) then $3 else $4 end",
                    call.argument(0),
                    Expr.Literal.of(odd),
                    call.call("_some_icu_" + function, call.arguments()),
                    plain))
        .orElse(plain);
  }

  private static Optional<MysqlRegex> constantRegex(Invocation call) {
    int flags = call.arguments().size() - 1;
    return call.argument(1) instanceof Expr.Literal && call.argument(flags) instanceof Expr.Literal
        ? Optional.of(MysqlRegex.of(call.text(1), call.text(flags)))
        : Optional.empty();
  }

  private static boolean isAt(Invocation call, int index, long value) {
    return call.argument(index) instanceof Expr.Literal literal
        && Objects.equals(literal.value(), value);
  }

  private static boolean isPlainReplacement(Invocation call) {
    return call.argument(2) instanceof Expr.Literal
        && constantRegex(call)
            .filter(
                regex ->
                    !regex.mayMatchNothing()
                        && call.text(2)
                            .matches(
                                "(?:[^$\\\\]|\\$[0-"
                                    + Math.min(9, regex.pattern().matcher("").groupCount())
                                    + "](?!\\d))*+"))
            .isPresent();
  }

  private static <T extends @Nullable Object> T search(
      Arguments call, int start, Function<Matcher, T> search) {
    return MysqlRegex.of(call.text(1), call.text(call.count() - 1))
        .search(call.text(0), start, search);
  }

  /** The index of a position, which may lie so far beyond the last character. */
  private static int start(Arguments call, int index, int beyond) {
    String text = call.text(0);
    if (call.integer(index) < 1
        || call.integer(index) > text.codePointCount(0, text.length()) + (long) beyond) {
      throw new GatewayException(
          ErrorCode.INVALID_REGULAR_EXPRESSION, "Index out of bounds in regular expression search");
    }
    return text.offsetByCodePoints(0, (int) call.integer(index) - 1);
  }

  private static boolean advance(Matcher found, long occurrence) {
    return LongStream.range(0, Math.max(occurrence, 1)).allMatch(each -> found.find());
  }

  /** The occurrence 0 stands for all. An empty text stays empty. */
  private static String replaced(Arguments call, Matcher found) {
    StringBuilder out = new StringBuilder();
    try {
      for (boolean more = !call.text(0).isEmpty() && advance(found, call.integer(4));
          more;
          more = call.integer(4) == 0 && found.find()) {
        TextLimit.check(
            out.length() + (found.end() - found.start() + 1L) * call.text(2).length() / 2);
        found.appendReplacement(out, call.text(2));
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new GatewayException(
          ErrorCode.INVALID_REGULAR_EXPRESSION, "Invalid replacement: " + e.getMessage(), e);
    }
    return found.appendTail(out).toString();
  }

  /**
   * Adds the shorter forms of a function whose last argument is its flags, and gives the full one.
   */
  private static Routine optional(
      MysqlFunctions table, String start, String result, String... defaults) {
    int required = start.split(",", -1).length;
    String name = MysqlFunctions.PREFIX + start.substring(0, start.indexOf('('));
    for (int given = 0; given < defaults.length; given++) {
      Stream<String> arguments =
          Stream.concat(
              IntStream.rangeClosed(1, required + given).mapToObj(i -> "$" + i),
              Stream.of(defaults).skip(given));
      table
          .scalar(start + ", int8".repeat(given) + ") " + result)
          .means(arguments.collect(joining(", ", name + "(", ")")));
    }
    return table.scalar(start + ", int8".repeat(defaults.length - 1) + ", text) " + result);
  }

  /** An escape character at the very end stands for itself. */
  private static String like(String pattern, String escape) {
    int trailing = 0;
    while (escape.length() == 1 && pattern.startsWith(escape, pattern.length() - trailing - 1)) {
      trailing++;
    }
    return Patterns.like(trailing % 2 == 0 ? pattern : pattern + escape, escape);
  }
}
