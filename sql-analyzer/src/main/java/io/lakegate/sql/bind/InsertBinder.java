package io.lakegate.sql.bind;

import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.table.Index;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableSchema;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
    String alias = insert.alias() == null ? changed.name().name() : insert.alias().getSimple();
    ConflictBinder conflict =
        insert.conflict() == null
            ? null
            : new ConflictBinder(binding, changed, alias, insert.conflict());
    SqlNode source = insert.source();
    List<List<SqlNode>> values = List.of(List.of());
    Query query = null;
    Scope seenByConflict = outer;
    if (source != null && SyntaxNode.of(source) instanceof Syntax.Values given) {
      QueryBinder.width(given);
      values = given.rows();
    } else if (source != null
        && conflict != null
        && binding.follows(Convention.UPSERTS_SEE_SOURCE)
        && SyntaxNode.of(source) instanceof Syntax.Select select) {
      SelectBinder binder = new SelectBinder(binding, outer, select.from());
      query = binder.bind(select, null);
      if (query instanceof Query.Select plain && !plain.distinct() && plain.grouping() == null) {
        seenByConflict = conflict.carrying(binder.scope());
      }
    } else if (source != null) {
      query = binding.queries.untyped(source, outer);
    }
    List<TableColumn> targets =
        source == null
            ? List.of()
            : targets(
                table,
                insert.columns(),
                query == null ? values.get(0).size() : query.columns().size());
    ChangeSteps.Upsert<Query> upsert =
        conflict == null ? null : conflict.bind(targets, seenByConflict);
    List<Index> keys = conflict == null ? changed.keys() : conflict.stillAtRisk();
    ChangeSteps.Step<Query> rows =
        query == null
            ? step(table, stored(table).values(targets, values, outer))
            : selected(
                targets, query, conflict == null || upsert == null ? Map.of() : conflict.carried());
    List<Expr> row = changed.row(0);
    Scope scope =
        outer.with(
            List.of(new Scope.Relation(alias, changed.name(), changed.named(row))),
            changed.named(row));
    return new BoundChange(
        changed.name(),
        new ChangeSteps<>(
            ChangeSteps.Verb.INSERT,
            rows,
            null,
            upsert,
            keys.stream().map(changed::sql).toList(),
            Returning.bind(binding, returned, changed, row, scope).query()),
        null);
  }

  /** The carried values go along as if they were further columns of the table. */
  private ChangeSteps.Step<Query> selected(
      List<TableColumn> targets, Query query, Map<TableColumn, Expr> carried) {
    if (carried.isEmpty()) {
      return step(table, stored(table).rows(targets, query));
    }
    Query.Select select = (Query.Select) query;
    List<Expr> items = concat(select.items(), carried.values());
    TableNames.Found wider =
        new TableNames.Found(
            table.ref(),
            new TableSchema(
                concat(table.schema().columns(), carried.keySet()),
                table.schema().declared(),
                table.schema().restriction(),
                table.schema().nestedIds()),
            table.conventions());
    return step(
        wider,
        stored(wider)
            .rows(
                concat(targets, carried.keySet()),
                Query.Select.of(Layers.unnamed(items), items, select.from(), select.where())));
  }

  private static <T> List<T> concat(List<T> first, Collection<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private StoredRows stored(TableNames.Found into) {
    return new StoredRows(binding, into, overriding(insert.overriding()));
  }

  private static ChangeSteps.Step<Query> step(TableNames.Found into, Query rows) {
    return new ChangeSteps.Step<>(
        rows, into.schema().columns().stream().map(TableColumn::id).toList());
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
      throw TrinoError.TYPE_MISMATCH.on(
          new GatewayException(
              table.follows(Convention.MYSQL_ERROR_CODES)
                  ? ErrorCode.VALUE_COUNT_MISMATCH
                  : ErrorCode.SYNTAX_ERROR,
              count > targets.size()
                  ? "INSERT has more expressions than target columns"
                  : "INSERT has more target columns than expressions"));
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
