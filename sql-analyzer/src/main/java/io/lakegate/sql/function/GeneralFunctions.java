package io.lakegate.sql.function;

import static io.lakegate.sql.tree.Trait.NULL_AWARE;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Counters;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.TypeNames;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Conditionals, and the functions that read the session. */
public final class GeneralFunctions {
  private GeneralFunctions() {}

  static void addTo(FunctionTable table) {
    conditionals(table);
    session(table);
    table
        .scalar("_number(text, text, int8) int8")
        .with(NULL_AWARE, Trait.VOLATILE)
        .duckdb(Counters.SQL_NAME + "($1, $2, CAST($3 AS BIGINT))");
    String raised = "'" + EngineSql.RAISED + "' || $1 || ':' || $2";
    // DuckDB takes its own error() for volatile, and so bars it from windows and from pushed
    // filters.
    table
        .scalar("_fail(text, text) unknown")
        .on(
            EngineDialect.DUCKDB,
            (operands, type) ->
                Template.of(
                    duckDbFailure(operands.get(0))
                        .formatted(raised + " || '" + EngineSql.RAISED + "'"),
                    operands.get(0),
                    operands.get(1)))
        .trino("fail(" + raised + ")")
        // The empty random text keeps Snowflake from failing while it folds constants.
        .snowflake(
            "CAST(CAST("
                + raised
                + " || SUBSTR(CAST(RANDOM() AS VARCHAR), 1, 0) AS NUMBER(1, 0)) AS VARCHAR)");
  }

  /** {@code TRY} must not make a null of a refusal, and it lets the error of an unknown zone by. */
  private static String duckDbFailure(Expr state) {
    return state.equals(Expr.Literal.of(ErrorCode.FEATURE_NOT_SUPPORTED.sqlState()))
        ? "CAST(timezone(%s, TIMESTAMP 'epoch') AS VARCHAR)"
        : "CAST(CAST(%s AS INTEGER) AS VARCHAR)";
  }

  /** Trino's SQL for a value that it turns out not to be able to compute; another engine may. */
  public static String trinoGivesUp(String what) {
    return "fail('"
        + EngineSql.RAISED
        + ErrorCode.FEATURE_NOT_SUPPORTED.sqlState()
        + ":this engine cannot "
        + what
        + "')";
  }

  private static void conditionals(FunctionTable table) {
    table
        .scalar("coalesce(T...) T")
        .with(NULL_AWARE)
        .means(GeneralFunctions::coalesce)
        .all("COALESCE($*)");
    table
        .scalar("nullif(any, any) any")
        .with(NULL_AWARE)
        .typed(arguments -> arguments.get(0).type())
        .means("case when $1 = $2 then null else $1 end");
    table.scalar("greatest(T...) T").with(NULL_AWARE).means(call -> extreme(call, ">"));
    table.scalar("least(T...) T").with(NULL_AWARE).means(call -> extreme(call, "<"));
    table.scalar("_same(T, T) bool").with(NULL_AWARE).all("($1 IS NOT DISTINCT FROM $2)");
    table
        .scalar("num_nonnulls(any...) int4")
        .with(NULL_AWARE)
        .means(call -> count(call, "($1 is not null)::int"));
    table
        .scalar("num_nulls(any...) int4")
        .with(NULL_AWARE)
        .means(call -> count(call, "($1 is null)::int"));
  }

  private static Expr coalesce(Invocation call) {
    List<Expr> kept = call.arguments().stream().filter(value -> !value.isNullConstant()).toList();
    if (kept.isEmpty()) {
      return call.argument(0);
    }
    return kept.size() == 1 || kept.get(0) instanceof Expr.Literal
        ? kept.get(0)
        : new Expr.Call(call.routine(), kept, kept.get(0).type());
  }

  /** Engines differ on nulls and NaN here, so it is spelt out with comparisons. */
  private static Expr extreme(Invocation call, String beats) {
    return call.arguments().stream()
        .reduce(
            (best, next) ->
                call.sql(
                    "case when $1 is null or $2 " + beats + " $1 then $2 else $1 end", best, next))
        .orElseThrow();
  }

  private static Expr count(Invocation call, String one) {
    return call.arguments().stream()
        .map(value -> call.sql(one, value))
        .reduce((sum, next) -> call.call("+", sum, next))
        .orElseThrow();
  }

  private static void session(FunctionTable table) {
    constant(table, "version", AnalysisContext::version);
    constant(table, "current_user", AnalysisContext::user);
    List.of("session_user", "user", "current_role")
        .forEach(alias -> table.alias(alias, "current_user"));
    constant(table, "current_database", AnalysisContext::database);
    table.alias("current_catalog", "current_database");
    table
        .scalar("current_schema() text")
        .means(
            call ->
                new Expr.Literal(
                    DataType.TEXT,
                    call.context().existingSchemas().stream().findFirst().orElse(null)));
    table.scalar("current_setting(text) text").means("current_setting($1, false)");
    table.scalar("current_setting(text, bool) text").means(GeneralFunctions::setting);
    table
        .scalar("pg_sleep(float8) text")
        .with(Trait.VOLATILE)
        .duckdb("COALESCE(CAST(sleep_ms(CAST($1 * 1000 AS BIGINT)) AS VARCHAR), '')");
    table
        .scalar("pg_typeof(any) text")
        .with(NULL_AWARE)
        .means(call -> Expr.Literal.of(TypeNames.shown(call.argument(0).type())));
  }

  private static void constant(
      FunctionTable table, String name, Function<AnalysisContext, String> value) {
    table.scalar(name + "() text").means(call -> Expr.Literal.of(value.apply(call.context())));
  }

  private static Expr setting(Invocation call) {
    if (call.argument(0).anyMatch(Expr.ColumnRef.class::isInstance)
        && call.argument(1).equals(Expr.Literal.FALSE)) {
      return call.call("_listed_setting", call.argument(0));
    }
    Optional<String> value = call.context().settings().apply(call.text(0).toLowerCase(Locale.ROOT));
    if (value.isEmpty() && !(Boolean) call.constant(1)) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_OBJECT,
          "unrecognized configuration parameter \"" + call.text(0) + "\"");
    }
    return new Expr.Literal(DataType.TEXT, value.orElse(null));
  }

  /** A value of a type that is an error, if it comes to be computed. */
  public static Expr failure(String sqlState, String message, DataType type) {
    Routine fail = FunctionTable.POSTGRES.withSignature("_fail(text, text) unknown");
    return new Expr.Cast(
        new Expr.Call(
            fail, List.of(Expr.Literal.of(sqlState), Expr.Literal.of(message)), DataType.UNKNOWN),
        type);
  }

  /** As {@link #failure}, for a template, whose operands may be computed ahead of its branches. */
  static String failureSql(EngineDialect dialect, String sqlState, String message) {
    Routine fail = FunctionTable.POSTGRES.withSignature("_fail(text, text) unknown");
    String sql =
        fail.rendering(dialect)
            .orElseThrow()
            .of(List.of(Expr.Literal.of(sqlState), Expr.Literal.of(message)), DataType.UNKNOWN)
            .text();
    return "CAST("
        + sql.replace("$1", "'" + sqlState + "'").replace("$2", "'" + message + "'")
        + " AS $T)";
  }
}
