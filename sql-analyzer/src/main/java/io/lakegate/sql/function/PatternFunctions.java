package io.lakegate.sql.function;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.stream.IntStream;

/** {@code LIKE}, {@code SIMILAR TO} and regular expressions. */
final class PatternFunctions {
  private PatternFunctions() {}

  static void addTo(FunctionTable table) {
    like(table);
    matching(table);
    extracting(table);
    replacing(table);
  }

  private static void like(FunctionTable table) {
    table
        .scalar("like_escape(text, text) text")
        .java(call -> Patterns.like(call.text(0), call.text(1)));
    Routine like = table.scalar("_like(text, text) bool");
    for (EngineDialect dialect : EngineDialect.values()) {
      like.on(dialect, (operands, type) -> like(operands, dialect));
    }
    table
        .scalar("~~(text, text) bool")
        .means(
            call ->
                call.sql(
                    call.argument(1) instanceof Expr.Literal
                        ? "_like($1, like_escape($2, '\\'))"
                        : "_like($1, $2)",
                    call.arguments()));
    // The padding of a char(n) takes part in the match.
    table
        .scalar("~~(bpchar, text) bool")
        .means(
            call ->
                call.call("~~", new Expr.Cast(call.argument(0), DataType.TEXT), call.argument(1)));
    table.scalar("~~*(text, text) bool").means("lower($1) like lower($2)");
    table.scalar("similar_to_escape(text) text").means("similar_to_escape($1, '\\')");
    table
        .scalar("similar_to_escape(text, text) text")
        .java(call -> Patterns.similar(call.text(0), call.text(1)));
    for (String operator : List.of("~~", "~~*", "~", "~*")) {
      table.scalar("!" + operator + "(text, text) bool").means("not ($1 " + operator + " $2)");
    }
    table.scalar("!~~(bpchar, text) bool").means("not ($1 ~~ $2)");
  }

  /** An escape clause keeps engines from their fast paths, so it is left out where it is idle. */
  private static Template like(List<Expr> operands, EngineDialect dialect) {
    boolean idle =
        operands.get(1) instanceof Expr.Literal pattern
            && !String.valueOf(pattern.value()).contains("\\");
    if (idle) {
      return new Template("($1 LIKE $2)", operands);
    }
    String pattern =
        dialect == EngineDialect.TRINO
            ? "regexp_replace($2, '(?s)\\\\(.)', e -> IF(e[1] IN ('%', '_', '\\'), '\\', '') || e[1])"
            : "$2";
    return Template.of(
        "($1 LIKE " + pattern + " ESCAPE $3)",
        operands.get(0),
        operands.get(1),
        Expr.Literal.of("\\"));
  }

  private static void matching(FunctionTable table) {
    table
        .scalar("_regex(text, text) text")
        .java(call -> Patterns.regex(call.text(0), call.text(1)).pattern());
    table
        .scalar("_matches(text, text) bool")
        .duckdb("regexp_matches($1, $2)")
        .trino("regexp_like($1, $2)");
    table.scalar("regexp_like(text, text, text) bool").means("_matches($1, _regex($2, $3))");
    table.scalar("regexp_like(text, text) bool").means("regexp_like($1, $2, '')");
    table.scalar("~(text, text) bool").means("regexp_like($1, $2, '')");
    table.scalar("~*(text, text) bool").means("regexp_like($1, $2, 'i')");
  }

  private static void extracting(FunctionTable table) {
    // DuckDB's regexp_extract cannot tell no match from an empty one.
    table
        .scalar("_group(text, text, int4) text")
        .duckdb("regexp_extract_all($1, $2, $3)[1]")
        .trino("regexp_extract($1, $2, $3)");
    table.scalar("_all_matches(text, text, int4) text[]").both("regexp_extract_all($1, $2, $3)");
    table
        .scalar("substring(text, text) text")
        .means(
            call ->
                call.sql(
                    "_group($1, _regex($2, ''), "
                        + Math.min(1, Patterns.regex(call.text(1), "").groups())
                        + ")",
                    call.arguments()));
    table.scalar("regexp_substr(text, text) text").means("_group($1, _regex($2, ''), 0)");
    table
        .scalar("regexp_count(text, text) int4")
        .means("cardinality(_all_matches($1, _regex($2, ''), 0))");
    table.scalar("regexp_match(text, text) text[]").means("regexp_match($1, $2, '')");
    table
        .scalar("regexp_match(text, text, text) text[]")
        .means(
            call ->
                call.sql(
                    "case when regexp_like($1, $2, $3) then array["
                        + eachGroup(call, "_group")
                        + "] end",
                    call.arguments()));
    table
        .scalar("regexp_matches(text, text) text[][]")
        .with(Trait.SET_RETURNING)
        .means("_rows_of(case when $1 ~ $2 then 1 else 0 end, regexp_match($1, $2))");
    table
        .scalar("regexp_matches(text, text, text) text[][]")
        .with(Trait.SET_RETURNING)
        .means(
            call ->
                call.sql(
                    call.text(2).contains("g")
                        ? "_transpose(" + eachGroup(call, "_all_matches") + ")"
                        : "_rows_of(case when regexp_like($1, $2, $3) then 1 else 0 end, regexp_match($1, $2, $3))",
                    call.arguments()));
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
                    "list_transform(list_zip($*), lambda z: ["
                        + IntStream.rangeClosed(1, operands.size())
                            .mapToObj(i -> "z[" + i + "]")
                            .collect(joining(", "))
                        + "])",
                    operands));
    table
        .scalar("_split(text, text) text[]")
        .duckdb("regexp_split_to_array($1, $2)")
        .trino(
            "IF(contains(regexp_extract_all($1, $2), ''), "
                + GeneralFunctions.trinoGivesUp("split at empty matches")
                + ", regexp_split($1, $2))");
    for (String name : List.of("regexp_split_to_array", "regexp_split_to_table")) {
      Trait[] traits = name.endsWith("table") ? new Trait[] {Trait.SET_RETURNING} : new Trait[0];
      table.scalar(name + "(text, text) text[]").with(traits).means("_split($1, _regex($2, ''))");
      table
          .scalar(name + "(text, text, text) text[]")
          .with(traits)
          .means("_split($1, _regex($2, $3))");
    }
  }

  /** A call of the function for each group of the pattern, or else for the whole match. */
  private static String eachGroup(Invocation call, String function) {
    int groups = Patterns.regex(call.text(1), call.text(2)).groups();
    return IntStream.rangeClosed(Math.min(1, groups), groups)
        .mapToObj(group -> function + "($1, _regex($2, $3), " + group + ")")
        .collect(joining(", "));
  }

  private static void replacing(FunctionTable table) {
    table.scalar("regexp_replace(text, text, text) text").means("regexp_replace($1, $2, $3, '')");
    table
        .scalar("regexp_replace(text, text, text, text) text")
        .on(EngineDialect.DUCKDB, (operands, type) -> duckDbReplace(operands))
        .on(EngineDialect.TRINO, (operands, type) -> trinoReplace(operands));
    table
        .scalar("_replacement(text, text, text) text")
        .java(call -> duckDbReplacement(call.text(0), Patterns.regex(call.text(1), call.text(2))));
  }

  private static String duckDbReplacement(String text, Patterns.Regex regex) {
    return Patterns.replacement(text, regex.groups(), group -> "\\" + group, "\\");
  }

  private static Template duckDbReplace(List<Expr> operands) {
    String flags = constant(operands.get(3));
    Expr pattern = operands.get(1);
    Expr fresh = operands.get(2);
    if (pattern instanceof Expr.Literal && fresh instanceof Expr.Literal) {
      Patterns.Regex regex = Patterns.regex(constant(pattern), flags);
      pattern = Expr.Literal.of(regex.pattern());
      fresh = Expr.Literal.of(duckDbReplacement(constant(fresh), regex));
    } else {
      fresh = inJava("_replacement(text, text, text) text", fresh, pattern, operands.get(3));
      pattern = inJava("_regex(text, text) text", pattern, operands.get(3));
    }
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
    Patterns.Regex regex = Patterns.regex(constant(operands.get(1)), flags);
    boolean every = flags.contains("g");
    String pattern = every ? regex.pattern() : "\\A((?s:.*?))(" + regex.pattern() + ")";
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
        Expr.Literal.of(pattern),
        Expr.Literal.of(replacement));
  }

  private static String constant(Expr operand) {
    if (operand instanceof Expr.Literal literal && literal.value() instanceof String text) {
      return text;
    }
    throw Errors.unsupported("regexp_replace needs a constant pattern, replacement and flags");
  }
}
