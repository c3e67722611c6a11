package io.lakegate.sql.mysql.function;

import static java.util.stream.Collectors.joining;

import io.lakegate.sql.function.Patterns;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.value.Errors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** MySQL's {@code LIKE} and regular expressions, respelt as PostgreSQL's. */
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
    table
        .block("_icu_regex(text, text, bool) text")
        .java(call -> regex(call.text(0), call.text(1), (Boolean) call.get(2)));
    table.block("_icu_flags(text) text").java(call -> flags(call.text(0)));
    table.block("_icu_replacement(text) text").java(call -> replacement(call.text(0)));
    String pattern = "_regex(_icu_regex($2, $5, false), _icu_flags($5))";

    table.scalar("regexp_like(text, text) bool").means("_mysql_regexp_like($1, $2, '')");
    table
        .scalar("regexp_like(text, text, text) bool")
        .means("regexp_like($1, _icu_regex($2, $3, true), _icu_flags($3))");
    optional(table, "regexp_substr(text, text", "text", "1", "1", "''")
        .means(
            "(_all_matches(_substr($1, _regex_start($3)), "
                + pattern
                + ", 0))[greatest($4, 1)::int4]");
    optional(table, "regexp_instr(text, text", "int8", "1", "1", "0", "''")
        .means(
            call -> {
              requireAtMost(call, 3, 1);
              requireAtMost(call, 4, 1);
              String lead =
                  (Long) call.constant(4) == 0
                      ? "'\\A((?s:.*?))(?:' || %s || ')'"
                      : "'\\A((?s:.*?)(?:' || %s || '))'";
              return call.sql(
                  "case when $1 is not null then coalesce(length(_group(_substr($1, _regex_start($3)), "
                      + lead.replace("%s", pattern.replace("$5", "$6"))
                      + ", 1)) + $3, 0) end",
                  call.arguments());
            });
    optional(table, "regexp_replace(text, text, text", "text", "1", "0", "''")
        .means(
            call -> {
              requireAtMost(call, 4, 1);
              return call.sql(
                  "_substr($1, 1, _regex_start($4) - 1) || regexp_replace(_substr($1, $4), _icu_regex($2, $6, false), _icu_replacement($3), _icu_flags($6) || case when $5 < 1 then 'g' else '' end)",
                  call.arguments());
            });
    table
        .block("_regex_start(int8) int8")
        .means(
            "case when $1 < 1 then _fail('22023', 'a regular expression search starts at position 1 or later') else $1 end");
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

  private static void requireAtMost(Invocation call, int index, long most) {
    if ((Long) call.constant(index) > most) {
      throw Errors.unsupported(
          "argument " + (index + 1) + " of this function can be at most " + most);
    }
  }

  /** An escape character at the very end stands for itself. */
  private static String like(String pattern, String escape) {
    int trailing = 0;
    while (escape.length() == 1 && pattern.startsWith(escape, pattern.length() - trailing - 1)) {
      trailing++;
    }
    return Patterns.like(trailing % 2 == 0 ? pattern : pattern + escape, escape);
  }

  private static String flags(String flags) {
    if (!flags.matches("[cimnu]*")) {
      throw Errors.invalidArgument("a match type holds only the letters c, i, m, n and u");
    }
    return flags.replaceAll("[nu]", "");
  }

  /**
   * A dot does not match a line break, and {@code $} also matches before a final one.
   *
   * @param onlyTests whether it does not matter how much of the text the match takes
   */
  private static String regex(String pattern, String flags, boolean onlyTests) {
    StringBuilder out = new StringBuilder();
    Matcher part =
        Pattern.compile("(?s)\\\\.|\\[\\^?]?(?:\\[:\\w+:]|\\\\.|[^]])*+]|.").matcher(pattern);
    while (part.find()) {
      out.append(
          switch (part.group()) {
            case "." -> flags.contains("n") ? "(?:.|\\n)" : "[^\\n\\r]";
            case "$" -> onlyTests && !flags.contains("m") ? "(?:\\r?\\n)?$" : "$";
            case "\\b" -> "\\y";
            case "\\B" -> "\\Y";
            case "\\z" -> "\\Z";
            case "\\y", "\\Y", "\\m", "\\M", "\\Z" ->
                throw Errors.unsupported(part.group() + " is not supported in regular expressions");
            default -> {
              if (part.group().matches("(?s)\\[.*(&&|--).*")) {
                throw Errors.unsupported(
                    "operations on sets are not supported in regular expressions");
              }
              yield part.group();
            }
          });
    }
    return out.toString();
  }

  /** {@code $1} names a group, and a backslash takes the next character as it is. */
  private static String replacement(String text) {
    return Pattern.compile("(?s)\\\\(.?)|\\$(\\d)")
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(2) != null
                        ? "\\" + found.group(2).replace('0', '&')
                        : found.group(1).replace("\\", "\\\\")));
  }
}
