package io.lakegate.sql.function;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.regex.Regex;
import io.lakegate.sql.regex.Spelling;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Regular expressions. An engine's own library runs a constant pattern for which it is sure to give
 * PostgreSQL's answer, and Java runs the others.
 */
final class RegexFunctions {
  private RegexFunctions() {}

  static void addTo(FunctionTable table) {
    primitives(table);
    matching(table);
    extracting(table);
    splitting(table);
    replacing(table);
  }

  /** These take a pattern as the engine spells it, and the first match that it comes upon. */
  private static void primitives(FunctionTable table) {
    table
        .scalar("_regex(text, text) text")
        .java(call -> spelt(Regex.of(call.text(0), call.text(1)), Spelling.RE2));
    table
        .scalar("_matches(text, text) bool")
        .duckdb("regexp_matches($1, $2)")
        .trino("regexp_like($1, $2)");
    // DuckDB's regexp_extract cannot tell no match from an empty one.
    table
        .scalar("_group(text, text, int4) text")
        .duckdb("regexp_extract_all($1, $2, $3)[1]")
        .trino("regexp_extract($1, $2, $3)");
    table.scalar("_all_matches(text, text, int4) text[]").both("regexp_extract_all($1, $2, $3)");
    table
        .scalar("_split(text, text) text[]")
        .duckdb("regexp_split_to_array($1, $2)")
        .trino("regexp_split($1, $2)");
  }

  private static String spelt(Regex regex, Spelling library) {
    return regex
        .speltFor(library)
        .orElseThrow(
            () ->
                Errors.unsupported(
                    "look-around, back-references and very long repeats are not supported here"));
  }

  /**
   * Binds a call whose first arguments are the text and the pattern.
   *
   * @param exact an expression of the call's arguments that runs in Java
   * @param fast one for an engine, or null; the operand after the arguments is its own pattern
   */
  private static Expr choose(
      Invocation call,
      Expr flags,
      String exact,
      BiFunction<Regex, Spelling, @Nullable String> fast) {
    Expr inJava = call.sql(exact, call.arguments());
    if (inJava instanceof Expr.Literal
        || !(call.argument(1) instanceof Expr.Literal)
        || !(flags instanceof Expr.Literal options && options.value() instanceof String letters)) {
      return inJava;
    }
    Regex regex = Regex.of(call.text(1), letters);
    Function<Spelling, Expr> on =
        library -> {
          Optional<String> pattern = regex.speltFor(library);
          String sql = pattern.isEmpty() ? null : fast.apply(regex, library);
          if (sql == null) {
            return inJava;
          }
          List<Expr> operands = new ArrayList<>(call.arguments());
          operands.add(Expr.Literal.of(pattern.get()));
          return call.sql(
              library == Spelling.RE2 && regex.isAboutWords()
                  ? "case when length($1) = octet_length($1) then %s else %s end"
                      .formatted(sql, exact)
                  : sql,
              operands);
        };
    return ByEngine.of(on.apply(Spelling.RE2), on.apply(Spelling.JONI));
  }

  private static Expr local(Invocation call, int index) {
    if (call.argument(index) instanceof Expr.Literal) {
      RegexMatches.local(call.text(index));
    }
    return call.argument(index);
  }

  /** The libraries differ over an empty match that follows another match. */
  private static boolean findsAllAlike(Regex regex) {
    return regex.enginesPickAlike() && !regex.mayBeEmpty();
  }

  /** Adds the shorter forms of a function of a text and a pattern, from its defaults. */
  private static void shorter(FunctionTable table, String signature, int from, String... defaults) {
    String name = signature.substring(0, signature.indexOf('('));
    List<String> types =
        List.of(signature.substring(name.length() + 1, signature.indexOf(')')).split(", ", -1));
    for (int given = from; given < types.size(); given++) {
      int count = given;
      String arguments =
          IntStream.range(0, types.size())
              .mapToObj(i -> i < count ? "$" + (i + 1) : defaults[i - from])
              .collect(joining(", ", "(", ")"));
      table
          .scalar(
              name
                  + "("
                  + String.join(", ", types.subList(0, given))
                  + signature.substring(signature.indexOf(')')))
          .means(name + arguments);
    }
  }

  private static boolean is(Invocation call, int index, long value) {
    return call.argument(index).equals(Expr.Literal.of(value));
  }

  private static void matching(FunctionTable table) {
    table.scalar("_regexp_like(text, text, text) bool").java(RegexMatches::like);
    table
        .scalar("regexp_like(text, text, text) bool")
        .means(
            call ->
                choose(
                    call,
                    local(call, 2),
                    "_regexp_like($1, $2, $3)",
                    (regex, library) -> "_matches($1, $4)"));
    table.scalar("regexp_like(text, text) bool").means("regexp_like($1, $2, '')");
    table.scalar("~(text, text) bool").means("regexp_like($1, $2, '')");
    table.scalar("~*(text, text) bool").means("regexp_like($1, $2, 'i')");

    String count = "regexp_count(text, text, int4, text) int4";
    shorter(table, count, 2, "1", "''");
    table.scalar("_" + count).java(RegexMatches::count);
    table
        .scalar(count)
        .means(
            call ->
                choose(
                    call,
                    local(call, 3),
                    "_regexp_count($1, $2, $3, $4)",
                    (regex, library) ->
                        is(call, 2, 1) && findsAllAlike(regex)
                            ? "cardinality(_all_matches($1, $5, 0))"
                            : null));
    String position = "regexp_instr(text, text, int4, int4, int4, text, int4) int4";
    shorter(table, position, 2, "1", "1", "0", "''", "0");
    table.scalar(position).java(RegexMatches::position);
  }

  private static void extracting(FunctionTable table) {
    String part = "regexp_substr(text, text, int4, int4, text, int4) text";
    shorter(table, part, 2, "1", "1", "''", "0");
    table.scalar("_" + part).java(RegexMatches::part);
    table
        .scalar(part)
        .means(
            call ->
                choose(
                    call,
                    local(call, 4),
                    "_regexp_substr($1, $2, $3, $4, $5, $6)",
                    (regex, library) ->
                        is(call, 2, 1)
                                && is(call, 3, 1)
                                && (is(call, 5, 0) || is(call, 5, 1))
                                && regex.enginesPickAlike()
                            ? "_group($1, $7, " + (regex.groups() == 0 ? "0" : "$6") + ")"
                            : null));
    table.scalar("substring(text, text) text").means("regexp_substr($1, $2, 1, 1, '', 1)");
    table
        .scalar("substring(text, text, text) text")
        .means("substring($1, similar_to_escape($2, $3))");

    table.scalar("_regexp_groups(text, text, text) text[]").java(RegexMatches::groups);
    table
        .scalar("_regexp_match(text, text, text) text[]")
        .java(
            call -> {
              RegexMatches.local(call.text(2));
              List<@Nullable String> groups = RegexMatches.groups(call);
              return groups.isEmpty() ? null : groups;
            });
    table.scalar("regexp_match(text, text) text[]").means("regexp_match($1, $2, '')");
    table
        .scalar("regexp_match(text, text, text) text[]")
        .means(
            call ->
                choose(
                    call,
                    local(call, 2),
                    "_regexp_match($1, $2, $3)",
                    (regex, library) -> regex.enginesPickAlike() ? firstGroups(regex) : null));
    rowsOfMatches(table);
  }

  private static String firstGroups(Regex regex) {
    return "case when _matches($1, $4) then array[" + eachGroup(regex, "_group") + "] end";
  }

  /** A call of the function for each group of the pattern, or else for the whole match. */
  private static String eachGroup(Regex regex, String function) {
    return IntStream.rangeClosed(Math.min(1, regex.groups()), regex.groups())
        .mapToObj(group -> function + "($1, $4, " + group + ")")
        .collect(joining(", "));
  }

  private static void rowsOfMatches(FunctionTable table) {
    table
        .scalar("regexp_matches(text, text) text[][]")
        .with(Trait.SET_RETURNING)
        .means(call -> matches(call, Expr.Literal.of("")));
    table
        .scalar("regexp_matches(text, text, text) text[][]")
        .with(Trait.SET_RETURNING)
        .means(call -> matches(call, call.argument(2)));
    table
        .scalar("_regexp_matches(text, text, text) text[][]")
        .means(
            call ->
                choose(
                    call,
                    call.argument(2),
                    "_in_rows(_regexp_groups($1, $2, $3), _regexp_width($2, $3))",
                    (regex, library) -> {
                      if (call.text(2).contains("g")) {
                        return findsAllAlike(regex)
                            ? "_transpose(" + eachGroup(regex, "_all_matches") + ")"
                            : null;
                      }
                      return regex.enginesPickAlike()
                          ? "_rows_of(case when _matches($1, $4) then 1 else 0 end, %s)"
                              .formatted(firstGroups(regex))
                          : null;
                    }));
    table
        .scalar("_regexp_width(text, text) int4")
        .java(call -> (long) Math.max(1, Regex.of(call.text(0), call.text(1)).groups()));
    table
        .scalar("_in_rows(text[], int4) text[][]")
        .duckdb(
            "invoke(lambda _g, _n: list_transform(range(0, len(_g), _n), lambda _i: list_slice(_g, _i + 1, _i + _n)), $1, $2)");
    table
        .scalar("_rows_of(int4, text[]) text[][]")
        .duckdb("list_slice([$2], 1, $1)")
        .trino("repeat($2, $1)");
    table
        .scalar("_transpose(text[]...) text[][]")
        .on(
            EngineDialect.DUCKDB,
            (operands, type) ->
                new Template(
                    IntStream.rangeClosed(1, operands.size())
                        .mapToObj(i -> "z[" + i + "]")
                        .collect(joining(", ", "list_transform(list_zip($*), lambda z: [", "])")),
                    operands));
  }

  private static Expr matches(Invocation call, Expr flags) {
    return call.call("_regexp_matches", call.argument(0), call.argument(1), flags);
  }

  private static void splitting(FunctionTable table) {
    table.scalar("_regexp_split(text, text, text) text[]").java(RegexMatches::split);
    table
        .scalar("regexp_split_to_array(text, text, text) text[]")
        .means(
            call ->
                choose(
                    call,
                    local(call, 2),
                    "_regexp_split($1, $2, $3)",
                    // DuckDB looks for each match as if the text began after the last.
                    (regex, library) ->
                        findsAllAlike(regex) && !(library == Spelling.RE2 && regex.looksBack())
                            ? "_split($1, $4)"
                            : null));
    table
        .scalar("regexp_split_to_array(text, text) text[]")
        .means("regexp_split_to_array($1, $2, '')");
    table
        .scalar("regexp_split_to_table(text, text) text[]")
        .with(Trait.SET_RETURNING)
        .means("regexp_split_to_array($1, $2)");
    table
        .scalar("regexp_split_to_table(text, text, text) text[]")
        .with(Trait.SET_RETURNING)
        .means("regexp_split_to_array($1, $2, $3)");
  }

  private static void replacing(FunctionTable table) {
    table.scalar("regexp_replace(text, text, text) text").means("regexp_replace($1, $2, $3, '')");
    table
        .scalar("regexp_replace(text, text, text, text) text")
        .means("regexp_replace($1, $2, $3, 1, _regexp_which($4), $4)");
    table.scalar("_regexp_which(text) int4").java(call -> call.text(0).contains("g") ? 0L : 1L);
    String replace = "regexp_replace(text, text, text, int4, int4, text) text";
    shorter(table, replace, 4, "1", "''");
    table.scalar("_" + replace).java(RegexMatches::replace);
    table
        .scalar(replace)
        .means(
            call ->
                choose(
                    call,
                    call.argument(5),
                    "_regexp_replace($1, $2, $3, $4, $5, $6)",
                    (regex, library) -> {
                      boolean every = is(call, 4, 0);
                      boolean alike =
                          every
                              ? findsAllAlike(regex)
                                  || (library == Spelling.JONI && regex.enginesPickAlike())
                              : is(call, 4, 1) && regex.enginesPickAlike();
                      return alike && is(call, 3, 1)
                          ? "_replace_matches($1, $2, $3, %s)"
                              .formatted(every ? "$6 || 'g'" : "replace($6, 'g', '')")
                          : null;
                    }));
    // As regexp_replace, but for the matches that the engine's own library picks.
    table
        .scalar("_replace_matches(text, text, text, text) text")
        .on(EngineDialect.DUCKDB, (operands, type) -> duckDbReplace(operands))
        .on(EngineDialect.TRINO, (operands, type) -> trinoReplace(operands));
    table
        .scalar("_replacement(text, text, text) text")
        .java(call -> duckDbReplacement(call.text(0), Regex.of(call.text(1), call.text(2))));
  }

  private static String duckDbReplacement(String text, Regex regex) {
    return Patterns.replacement(text, regex.groups(), group -> "\\" + group, "\\");
  }

  private static Template duckDbReplace(List<Expr> operands) {
    String flags = constant(operands.get(3));
    Expr pattern = operands.get(1);
    Expr fresh = operands.get(2);
    fresh =
        pattern instanceof Expr.Literal && fresh instanceof Expr.Literal
            ? Expr.Literal.of(
                duckDbReplacement(constant(fresh), Regex.of(constant(pattern), flags)))
            : inJava("_replacement(text, text, text) text", fresh, pattern, operands.get(3));
    pattern =
        pattern instanceof Expr.Literal
            ? Expr.Literal.of(spelt(Regex.of(constant(pattern), flags), Spelling.RE2))
            : inJava("_regex(text, text) text", pattern, operands.get(3));
    return Growth.replaceMatches(List.of(operands.get(0), pattern, fresh), flags.contains("g"));
  }

  private static Expr inJava(String signature, Expr... operands) {
    return new Expr.Call(
        FunctionTable.POSTGRES.withSignature(signature), List.of(operands), DataType.TEXT);
  }

  /**
   * Trino replaces every match, so to replace one the pattern is anchored and takes the text
   * before.
   */
  private static Template trinoReplace(List<Expr> operands) {
    String flags = constant(operands.get(3));
    Regex regex = Regex.of(constant(operands.get(1)), flags);
    boolean every = flags.contains("g");
    String pattern = spelt(regex, Spelling.JONI);
    String replacement =
        (every ? "" : "$1")
            + Patterns.replacement(
                constant(operands.get(2)),
                regex.groups(),
                group -> "$" + (every ? group : group + 2),
                "\\$0123456789");
    return Template.of(
        "regexp_replace($1, $2, $3)",
        operands.get(0),
        Expr.Literal.of(every ? pattern : "\\A((?s:.*?))(" + pattern + ")"),
        Expr.Literal.of(replacement));
  }

  private static String constant(Expr operand) {
    if (operand instanceof Expr.Literal literal && literal.value() instanceof String text) {
      return text;
    }
    throw Errors.unsupported("regexp_replace needs a constant pattern, replacement and flags");
  }
}
