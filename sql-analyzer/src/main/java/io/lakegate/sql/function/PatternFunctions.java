package io.lakegate.sql.function;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Template;
import java.util.List;

/** {@code LIKE}, {@code SIMILAR TO} and regular expressions. */
final class PatternFunctions {
  private PatternFunctions() {}

  static void addTo(FunctionTable table) {
    like(table);
    ByEngine.addTo(table);
    RegexFunctions.addTo(table);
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
}
