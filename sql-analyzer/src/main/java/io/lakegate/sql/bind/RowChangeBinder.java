package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.engine.ChangeSteps.Verb;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.sql.Statement;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.render.EmbeddedOnly;
import io.lakegate.sql.tree.Change;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Binds the statements that change rows. */
final class RowChangeBinder {
  private final Binding binding;
  private final TableNames names;

  RowChangeBinder(Binding binding) {
    this.binding = binding;
    this.names = new TableNames(binding.context, binding.conventions);
  }

  static boolean binds(Command command) {
    return command instanceof Command.With
        || command instanceof Command.Returning
        || command instanceof Command.Insert
        || command instanceof Command.Update
        || command instanceof Command.Delete
        || command instanceof Command.JoinedChange
        || command instanceof Command.Merge
        || command instanceof Command.Truncate;
  }

  BoundStatement bind(Command command) {
    if (command instanceof Command.Truncate truncate) {
      return truncate(truncate);
    }
    Command body = command instanceof Command.With with ? with.body() : command;
    return BoundChange.statement(
        binding,
        command instanceof Command.With with ? with.items() : null,
        scope ->
            body instanceof Command.Returning returning
                ? change(returning.change(), returning.items(), scope)
                : change(body, List.of(), scope));
  }

  private BoundChange change(Command command, List<SqlNode> returned, Scope outer) {
    if (command instanceof Command.Insert insert) {
      return new InsertBinder(binding, insert).bind(returned, outer);
    } else if (command instanceof Command.Update update) {
      Matches rows = matches(update.target(), source(update.from(), outer), outer);
      return update(filtered(rows, update.where()), update.set(), returned);
    } else if (command instanceof Command.Delete delete) {
      Matches rows = matches(delete.target(), source(delete.using(), outer), outer);
      return delete(filtered(rows, delete.where()), returned);
    } else if (command instanceof Command.Merge merge) {
      FromBinder.Bound source = requireNonNull(source(merge.source(), outer));
      return new MergeBinder(binding, merge, matches(merge.target(), source, outer), source, outer)
          .bind(returned);
    }
    return joined((Command.JoinedChange) command, outer);
  }

  private BoundChange joined(Command.JoinedChange change, Scope outer) {
    boolean updates = !change.set().isEmpty();
    Matches rows = filtered(JoinedTarget.bind(binding, change, outer), change.where());
    if (change.limit() != null || !change.order().isEmpty()) {
      if (rows.isJoined()) {
        throw new GatewayException(
            ErrorCode.SYNTAX_ERROR, "a change of joined tables takes no ORDER BY or LIMIT");
      }
      Matches first =
          rows.first(
              binding,
              new Syntax.Ordered(change.tables(), change.order(), change.limit(), null, false),
              updates);
      // Rows change all at once, so their order only tells which.
      rows = change.limit() == null ? rows : first;
    } else if (hasOuterJoin(rows.from())) {
      rows = rows.where(rows.isStored());
    }
    return updates ? update(rows, change.set(), List.of()) : delete(rows, List.of());
  }

  private static boolean hasOuterJoin(From from) {
    return from instanceof From.Join join
        && (join.kind() != From.Kind.INNER
            || hasOuterJoin(join.left())
            || hasOuterJoin(join.right()));
  }

  private FromBinder.@Nullable Bound source(@Nullable SqlNode node, Scope outer) {
    return node == null ? null : new FromBinder(binding, outer).ofChange(node);
  }

  private Matches matches(Command.Target target, FromBinder.@Nullable Bound source, Scope outer) {
    TableNames.Found table = names.target(target.table());
    FromBinder.Bound scanned =
        new FromBinder(binding, outer)
            .scan(
                table,
                target.alias() == null ? table.ref().name().name() : target.alias().getSimple());
    return Matches.of(
        new ChangedTable(binding, table),
        (From.Table) scanned.from(),
        source == null ? scanned : FromBinder.crossed(scanned, source),
        outer);
  }

  private Matches filtered(Matches rows, @Nullable SqlNode where) {
    return rows.where(
        new ExpressionBinder(binding, Clause.of("WHERE", rows.scope())).condition(where, "WHERE"));
  }

  private BoundChange update(Matches rows, List<Command.Assignment> set, List<SqlNode> returned) {
    ChangedTable table = rows.table();
    table.requireServable();
    Assignments assignments = new Assignments(binding, table.found(), rows.old());
    Map<TableColumn, Expr> assigned = assignments.bind(set, rows.scope());
    Returning returning = Returning.bind(binding, returned, table, rows.old(), rows.scope());
    Map<Integer, Expr> values = new LinkedHashMap<>(returning.needs());
    values.putAll(rows.located(true));
    values.putAll(table.byId(rows.old(), assigned));
    return new BoundChange(
        table.name(),
        new ChangeSteps<>(
            Verb.UPDATE,
            table.newRows(
                values,
                rows.old(),
                assigned.keySet(),
                assignments.joined(rows.from()),
                rows.where()),
            new ChangeSteps.Target(rows.scan().scan(), rows.isJoined(), ScanFilter.ALL),
            null,
            table.keys().stream()
                .filter(key -> table.moves(key, assigned.keySet()))
                .map(table::sql)
                .toList(),
            returning.query()),
        assignments.joinsSubqueries()
            ? new EmbeddedOnly("a subquery for several columns")
            : RemoteChange.of(
                binding,
                rows,
                RemoteChange.action(Change.Verb.UPDATE, Expr.Literal.TRUE, assigned),
                !returned.isEmpty()));
  }

  private BoundChange delete(Matches rows, List<SqlNode> returned) {
    Returning returning = Returning.bind(binding, returned, rows.table(), rows.old(), rows.scope());
    Map<Integer, Expr> values = new LinkedHashMap<>(returning.needs());
    values.putAll(rows.located(false));
    return new BoundChange(
        rows.table().name(),
        new ChangeSteps<>(
            Verb.DELETE,
            ChangedTable.step(values, rows.from(), rows.where()),
            new ChangeSteps.Target(
                rows.scan().scan(),
                rows.isJoined(),
                returned.isEmpty() ? rows.others(binding) : ScanFilter.ALL),
            null,
            List.of(),
            returning.query()),
        RemoteChange.of(
            binding,
            rows,
            new Change.Action(Change.Verb.DELETE, Expr.Literal.TRUE, Map.of()),
            !returned.isEmpty()));
  }

  /** It scans each table for no column, which lists the files for the guards and the handler. */
  private BoundStatement truncate(Command.Truncate truncate) {
    Map<TableName, TableNames.Found> tables = new LinkedHashMap<>();
    truncate.tables().stream()
        .map(names::target)
        .forEach(table -> tables.put(table.ref().name(), table));
    List<Expr> scans =
        tables.values().stream()
            .<Expr>map(
                table ->
                    new Expr.Exists(
                        Layers.over(
                            binding.newScan(table.ref(), table.schema()),
                            List.of(Expr.Literal.TRUE))))
            .toList();
    List<TableName> written = List.copyOf(tables.keySet());
    return new BoundStatement(
        new Statement.Truncate(written, truncate.restartIdentity(), truncate.cascade()),
        StatementKind.DELETE,
        Query.Select.of(Layers.unnamed(scans), scans, null, Expr.Literal.TRUE),
        List.of(),
        written);
  }
}
