package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.engine.ChangeSteps.Resolution;
import io.lakegate.api.engine.KeySql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Index;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trees;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/** Binds {@code ON CONFLICT}, and MySQL's ways to say the same. */
final class ConflictBinder {
  private final Binding binding;
  private final ChangedTable table;
  private final Command.OnConflict conflict;
  private final From.Table pairs;
  private final FromBinder.Bound stored;
  private final Assignments assignments;
  private final Map<Expr, TableColumn> sourceValues = new LinkedHashMap<>();
  private Set<Expr.ColumnRef> used = Set.of();

  /** The alias is the name under which the clause knows the table. */
  ConflictBinder(Binding binding, ChangedTable table, String alias, Command.OnConflict conflict) {
    this.binding = binding;
    this.table = table;
    this.conflict = conflict;
    this.pairs = table.gap(ChangeSteps.CONFLICTS);
    this.stored =
        FromBinder.Bound.of(pairs, alias, table.name(), table.named(table.row(pairs.id())));
    this.assignments = new Assignments(binding, table.found(), table.row(pairs.id()));
  }

  /**
   * Null if the table has no key, and so no conflicts.
   *
   * @param inserted the columns that the statement gives values for
   */
  ChangeSteps.@Nullable Upsert<Query> bind(List<TableColumn> inserted, Scope outer) {
    List<KeySql> arbiters = arbiters().stream().map(table::sql).toList();
    boolean updates = conflict.resolution() == Command.OnConflict.Resolution.UPDATE;
    ChangeSteps.Step<Query> update = updates ? update(inserted, outer) : null;
    Resolution resolution =
        switch (conflict.resolution()) {
          case SKIP -> Resolution.SKIP;
          case REPLACE -> Resolution.REPLACE;
          case UPDATE ->
              conflict.arbiter() == null ? Resolution.UPDATE_IN_TURN : Resolution.UPDATE_ONCE;
        };
    return arbiters.isEmpty() ? null : new ChangeSteps.Upsert<>(resolution, arbiters, update);
  }

  /** The names in the insert's own query, standing for values that its rows carry along. */
  Scope carrying(Scope source) {
    return source.replacing(
        value -> {
          int id = ChangeSteps.extra(table.columns().size() + sourceValues.size());
          sourceValues.putIfAbsent(value, new TableColumn(id, "", value.type(), false));
          return carried(requireNonNull(sourceValues.get(value)));
        });
  }

  /** Those of them that the bound clause uses. */
  Map<TableColumn, Expr> carried() {
    Map<TableColumn, Expr> values = new LinkedHashMap<>();
    sourceValues.forEach(
        (value, column) -> {
          if (used.contains(carried(column))) {
            values.put(column, value);
          }
        });
    return values;
  }

  private Expr.ColumnRef carried(TableColumn column) {
    return new Expr.ColumnRef(pairs.id(), column.id(), column.type());
  }

  /** The keys that resolving the conflicts does not keep by itself. */
  List<Index> stillAtRisk() {
    List<Index> arbiters = arbiters();
    return table.keys().stream()
        .filter(key -> !arbiters.contains(key) || table.moves(key, assignments.assigned()))
        .toList();
  }

  private List<Index> arbiters() {
    Command.Arbiter arbiter = conflict.arbiter();
    if (arbiter == null) {
      return table.keys().stream()
          .sorted(Comparator.comparing(key -> key.kind() != Index.Kind.PRIMARY_KEY))
          .toList();
    }
    SqlIdentifier name = arbiter.name();
    List<Index> found =
        table.keys().stream()
            .filter(
                name == null
                    ? inferred(arbiter)
                    : key -> key.constraint() && key.name().equals(name.getSimple()))
            .toList();
    if (!found.isEmpty()) {
      return found;
    }
    throw name == null
        ? new GatewayException(
            ErrorCode.INVALID_COLUMN_REFERENCE,
            "there is no unique or exclusion constraint matching the ON CONFLICT specification")
        : new GatewayException(
            ErrorCode.UNDEFINED_OBJECT,
            "constraint \"%s\" for table \"%s\" does not exist"
                .formatted(name.getSimple(), table.name().name()));
  }

  private Predicate<Index> inferred(Command.Arbiter arbiter) {
    ExpressionBinder expressions =
        new ExpressionBinder(binding, Clause.of("index expressions", stored.in(Scope.EMPTY)));
    Set<Expr> parts = Set.copyOf(expressions.bindAll(arbiter.parts()));
    List<Expr> known = expressions.condition(arbiter.where(), "WHERE").conjuncts();
    StoredRows rows = new StoredRows(binding, table.found());
    List<Expr> row = table.row(pairs.id());
    return key ->
        parts.equals(Set.copyOf(rows.key(key, row)))
            && (key.where() == null || known.containsAll(rows.covers(key, row).conjuncts()));
  }

  private ChangeSteps.Step<Query> update(List<TableColumn> inserted, Scope outer) {
    Scope scope = scope(inserted, outer);
    List<Expr> old = table.row(pairs.id());
    Map<Integer, Expr> values = table.byId(old, assignments.bind(conflict.set(), scope));
    used =
        Trees.outerReferences(
            Query.Select.of(List.of(), List.copyOf(values.values()), null, Expr.Literal.TRUE));
    values.put(
        ChangeSteps.ORDINAL, new Expr.ColumnRef(pairs.id(), ChangeSteps.ORDINAL, DataType.BIGINT));
    Expr where =
        new ExpressionBinder(binding, Clause.of("WHERE", scope))
            .condition(conflict.where(), "WHERE");
    return table.newRows(values, old, assignments.assigned(), assignments.joined(pairs), where);
  }

  private Scope scope(List<TableColumn> inserted, Scope outer) {
    List<TableColumn> columns = table.columns();
    List<Scope.Named> proposed =
        table.named(
            IntStream.range(0, columns.size())
                .<Expr>mapToObj(
                    i ->
                        new Expr.ColumnRef(pairs.id(), ChangeSteps.extra(i), columns.get(i).type()))
                .toList());
    if (conflict.arbiter() != null) {
      return FromBinder.crossed(stored, FromBinder.Bound.of(pairs, "excluded", null, proposed))
          .in(outer);
    }
    List<Scope.Relation> relations = new ArrayList<>(stored.relations());
    List<Scope.Named> bare = new ArrayList<>(stored.columns());
    relations.add(new Scope.Relation(Command.OnConflict.PROPOSED, null, proposed));
    Syntax.Alias alias = conflict.proposed();
    if (alias != null && alias.columns().isEmpty()) {
      relations.add(new Scope.Relation(alias.name(), null, proposed));
    } else if (alias != null) {
      List<String> names =
          FromBinder.renamed(
              binding,
              alias.name(),
              inserted.stream().map(TableColumn::name).toList(),
              alias.columns());
      List<Scope.Named> renamed =
          IntStream.range(0, names.size())
              .mapToObj(
                  i ->
                      new Scope.Named(
                          names.get(i), proposed.get(columns.indexOf(inserted.get(i))).value()))
              .toList();
      relations.add(new Scope.Relation(alias.name(), null, renamed));
      bare.addAll(renamed);
    }
    return outer.with(relations, bare);
  }
}
