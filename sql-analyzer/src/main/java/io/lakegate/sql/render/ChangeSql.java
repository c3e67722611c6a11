package io.lakegate.sql.render;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.RenderableSql;
import io.lakegate.sql.tree.Change;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.value.Errors;
import java.time.ZoneId;
import java.util.List;

/** A change to a table, which only Trino's dialect can make. */
public record ChangeSql(Change change, ZoneId zone) implements RenderableSql {
  private static final String TARGET = QueryWriter.gap(EngineSql.TARGET);

  @Override
  public List<Column> columns() {
    return List.of();
  }

  @Override
  public EngineSql render(EngineDialect engine) {
    if (engine != EngineDialect.TRINO) {
      throw Errors.unsupported("of the remote engines, only Trino runs UPDATE, DELETE and MERGE");
    }
    Dialect dialect = Dialect.of(engine);
    return QueryWriter.withGaps(rows((Change.Rows) change, dialect));
  }

  /** DuckDB's SQL for an expression over one row, whose columns need no table's name. */
  public static String overColumns(Expr value, ZoneId zone) {
    ExpressionWriter expressions =
        new QueryWriter(Dialect.of(EngineDialect.DUCKDB), zone).expressions();
    value.forEach(
        part -> {
          if (part instanceof Expr.ColumnRef column) {
            expressions.substitute(column, TableScan.columnAlias(column.slot()));
          }
        });
    return expressions.write(value);
  }

  /** The target has no relation of generated names, so its columns go by their own. */
  private String rows(Change.Rows rows, Dialect dialect) {
    QueryWriter queries = new QueryWriter(dialect, zone);
    ExpressionWriter expressions = queries.expressions();
    String alias = Quoting.identifier(rows.target().ref().name().name());
    for (TableColumn column : rows.target().schema().columns()) {
      String sql = alias + "." + Quoting.identifier(column.name());
      expressions.substitute(
          new Expr.ColumnRef(rows.target().id(), column.id(), column.type()),
          column.type().is(TypeKind.SMALLINT) ? dialect.cast(sql, column.type()) : sql);
    }
    String condition = expressions.write(rows.condition());
    if (rows.source() == null) {
      Change.Action action = rows.actions().get(0);
      return (action.verb() == Change.Verb.DELETE
              ? "DELETE FROM " + TARGET
              : "UPDATE " + TARGET + set(action, expressions))
          + " WHERE "
          + condition;
    }
    String source =
        rows.source() instanceof From.Join
            ? "(" + queries.from(rows.source()) + ")"
            : queries.from(rows.source());
    return "MERGE INTO "
        + TARGET
        + " "
        + alias
        + " USING "
        + source
        + " ON "
        + condition
        + rows.actions().stream().map(action -> when(action, expressions)).collect(joining());
  }

  private static String when(Change.Action action, ExpressionWriter expressions) {
    String test =
        " MATCHED AND " + expressions.write(action.condition()) + " THEN " + action.verb();
    return switch (action.verb()) {
      case UPDATE -> " WHEN" + test + set(action, expressions);
      case DELETE -> " WHEN" + test;
      case INSERT ->
          " WHEN NOT"
              + test
              + action.values().keySet().stream()
                  .map(Quoting::identifier)
                  .collect(joining(", ", " (", ")"))
              + " VALUES ("
              + expressions.list(List.copyOf(action.values().values()))
              + ")";
    };
  }

  private static String set(Change.Action action, ExpressionWriter expressions) {
    return action.values().entrySet().stream()
        .map(
            value ->
                Quoting.identifier(value.getKey()) + " = " + expressions.write(value.getValue()))
        .collect(joining(", ", " SET ", ""));
  }
}
