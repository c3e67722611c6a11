package io.lakegate.sql.bind;

import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Index;
import io.lakegate.api.table.TableColumn;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** Binds {@code INSERT}. Its rows have every column of the table, in its order and type. */
final class InsertBinder {
  private final Binding binding;
  private final Command.Insert insert;
  private final TableNames.Found table;

  InsertBinder(Binding binding, Command.Insert insert) {
    this.binding = binding;
    this.insert = insert;
    this.table = new TableNames(binding.context, binding.conventions).target(insert.table());
  }

  BoundChange bind(List<SqlNode> returned, Scope outer) {
    ChangedTable changed = new ChangedTable(binding, table);
    changed.requireServable();
    StoredRows stored = new StoredRows(binding, table, overriding(insert.overriding()));
    List<TableColumn> targets = List.of();
    Query rows;
    if (insert.source() == null) {
      rows = stored.values(targets, List.of(List.of()), outer);
    } else if (SyntaxNode.of(insert.source()) instanceof Syntax.Values values) {
      targets = targets(table, insert.columns(), QueryBinder.width(values));
      rows = stored.values(targets, values.rows(), outer);
    } else {
      Query query = binding.queries.untyped(insert.source(), outer);
      targets = targets(table, insert.columns(), query.columns().size());
      rows = stored.rows(targets, query);
    }
    String alias = insert.alias() == null ? changed.name().name() : insert.alias().getSimple();
    List<Index> keys = changed.keys();
    ChangeSteps.Upsert<Query> upsert = null;
    if (insert.conflict() != null) {
      ConflictBinder conflict = new ConflictBinder(binding, changed, alias, insert.conflict());
      upsert = conflict.bind(targets, outer);
      keys = conflict.stillAtRisk();
    }
    List<Expr> row = changed.row(0);
    Scope scope =
        outer.with(
            List.of(new Scope.Relation(alias, changed.name(), changed.named(row))),
            changed.named(row));
    return new BoundChange(
        changed.name(),
        new ChangeSteps<>(
            ChangeSteps.Verb.INSERT,
            new ChangeSteps.Step<>(rows, changed.columns().stream().map(TableColumn::id).toList()),
            null,
            upsert,
            keys.stream().map(changed::sql).toList(),
            Returning.bind(binding, returned, changed, row, scope).query()),
        null);
  }

  static StoredRows.Overriding overriding(@Nullable String whose) {
    return whose == null
        ? StoredRows.Overriding.NOTHING
        : whose.equals("system")
            ? StoredRows.Overriding.SYSTEM_VALUE
            : StoredRows.Overriding.USER_VALUE;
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
