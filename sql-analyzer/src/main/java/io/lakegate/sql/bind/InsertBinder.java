package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.Statement;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.render.QuerySql;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** Binds {@code INSERT} to a query that gives every column of the table, in its order and type. */
final class InsertBinder {
  private final Binding binding;
  private final Command.Insert insert;
  private final TableNames.Found table;

  InsertBinder(Binding binding, Command.Insert insert) {
    this.binding = binding;
    this.insert = insert;
    this.table = new TableNames(binding.context, binding.conventions).target(insert.table());
  }

  BoundStatement bind(@Nullable SqlNodeList with) {
    for (TableColumn column : table.schema().columns()) {
      NestedValues.servable(new Expr.ColumnRef(0, column.id(), column.type()), column.name());
    }
    Query rows =
        with == null ? rows(Scope.EMPTY) : binding.queries.with(with, Scope.EMPTY, this::rows);
    TableName name = table.ref().name();
    return new BoundStatement(
        new Statement.Insert(name, new QuerySql(rows, binding.context.timeZone())),
        StatementKind.INSERT,
        rows,
        List.of(),
        List.of(name));
  }

  private Query rows(Scope scope) {
    StoredRows stored = new StoredRows(binding, table);
    if (insert.source() == null) {
      return stored.values(List.of(), List.of(List.of()), scope);
    }
    if (SyntaxNode.of(insert.source()) instanceof Syntax.Values values) {
      return stored.values(
          targets(table, insert.columns(), QueryBinder.width(values)), values.rows(), scope);
    }
    Query query = binding.queries.untyped(insert.source(), scope);
    return stored.rows(targets(table, insert.columns(), query.columns().size()), query);
  }

  /** A value to store. Columns have no defaults, so {@code DEFAULT} is null. */
  static Expr value(ExpressionBinder expressions, SqlNode node, TableColumn column) {
    Expr value =
        node.getKind() == SqlKind.DEFAULT
            ? new Expr.Literal(DataType.UNKNOWN, null)
            : expressions.bind(node);
    return expressions.binding().at(node, () -> expressions.rules().assigned(value, column));
  }

  /** The columns that so many values go into. */
  static List<TableColumn> targets(TableNames.Found table, @Nullable SqlNodeList names, int count) {
    List<TableColumn> targets =
        names == null
            ? table.schema().columns()
            : names.stream().map(name -> column(table, (SqlIdentifier) name)).toList();
    if (count > targets.size()
        || ((names != null || (table.follows(Convention.FULL_VALUE_LISTS) && count > 0))
            && count < targets.size())) {
      throw new GatewayException(
          table.follows(Convention.MYSQL_ERROR_CODES)
              ? ErrorCode.VALUE_COUNT_MISMATCH
              : ErrorCode.SYNTAX_ERROR,
          count > targets.size()
              ? "INSERT has more expressions than target columns"
              : "INSERT has more target columns than expressions");
    }
    DefinitionBinder.requireDistinct(targets.stream().map(TableColumn::name).toList(), false);
    return targets.subList(0, count);
  }

  static TableColumn column(TableNames.Found table, SqlIdentifier name) {
    return table
        .column(name.getSimple())
        .orElseThrow(
            () ->
                new GatewayException(
                        ErrorCode.UNDEFINED_COLUMN,
                        "column \""
                            + name.getSimple()
                            + "\" of relation \""
                            + table.ref().name().name()
                            + "\" does not exist")
                    .at(SyntaxNode.position(name)));
  }
}
