package io.lakegate.sql.bind;

import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.engine.ChangeSteps.Step;
import io.lakegate.api.engine.KeySql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.Index;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.sql.render.ChangeSql;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The table that a statement changes, and the queries that are about its changed rows. */
final class ChangedTable {
  private final Binding binding;
  private final TableNames.Found table;
  private final StoredRows stored;

  ChangedTable(Binding binding, TableNames.Found table) {
    this.binding = binding;
    this.table = table;
    this.stored = new StoredRows(binding, table);
  }

  TableNames.Found found() {
    return table;
  }

  TableName name() {
    return table.ref().name();
  }

  List<TableColumn> columns() {
    return table.schema().columns();
  }

  /** Rows that an earlier step has made, which the engine puts in a gap. */
  From.Table gap(int gap) {
    return new From.Table(binding.newId(), gap, table.ref(), table.schema());
  }

  /** The table's columns in a source that has them under their field ids. */
  List<Expr> row(int source) {
    return columns().stream()
        .<Expr>map(column -> new Expr.ColumnRef(source, column.id(), column.type()))
        .toList();
  }

  List<Scope.Named> named(List<Expr> row) {
    return IntStream.range(0, row.size())
        .mapToObj(i -> new Scope.Named(columns().get(i).name(), row.get(i)))
        .toList();
  }

  /** Every column must be read and written for any to be updated. */
  void requireServable() {
    named(row(0)).forEach(column -> NestedValues.servable(column.value(), column.name()));
  }

  /** A row with some of its values replaced, by field id. */
  Map<Integer, Expr> byId(List<Expr> row, Map<TableColumn, Expr> replaced) {
    Map<Integer, Expr> values = new LinkedHashMap<>();
    for (int i = 0; i < row.size(); i++) {
      values.put(columns().get(i).id(), replaced.getOrDefault(columns().get(i), row.get(i)));
    }
    return values;
  }

  static Step<Query> step(Map<Integer, Expr> values, From from, Expr where) {
    List<Expr> items = List.copyOf(values.values());
    return new Step<>(
        Query.Select.of(Layers.unnamed(items), items, from, where), List.copyOf(values.keySet()));
  }

  /**
   * New rows, with {@link ChangeSteps#DIFFERS}, once they have passed the table's checks. Each
   * value is computed only once.
   *
   * @param values by id, with all the table's columns
   * @param old the values of the row that is updated
   */
  Step<Query> newRows(
      Map<Integer, Expr> values, List<Expr> old, Set<TableColumn> assigned, From from, Expr where) {
    boolean compares = binding.follows(Convention.COUNTS_ALTERED_ROWS);
    Map<Integer, Expr> inner = new LinkedHashMap<>(values);
    if (!compares
        && table.schema().declared().checks().isEmpty()
        && columns().stream().allMatch(column -> stored.onUpdate(column).isEmpty())) {
      inner.put(ChangeSteps.DIFFERS, Expr.Literal.TRUE);
      return step(inner, from, where);
    }
    assigned.forEach(column -> inner.put(-column.id(), old.get(columns().indexOf(column))));
    Step<Query> computed = step(inner, from, where);
    From.Derived source = new From.Derived(binding.newId(), computed.query(), false);
    List<Expr> refs = source.columnRefs();
    Function<Integer, Expr> value = id -> refs.get(computed.columns().indexOf(id));
    Expr differs =
        Conditions.or(
            columns().stream()
                .filter(assigned::contains)
                .map(column -> differ(value.apply(column.id()), value.apply(-column.id())))
                .toList());
    Map<Integer, Expr> outer = new LinkedHashMap<>();
    values.keySet().forEach(id -> outer.put(id, value.apply(id)));
    List<Expr> row = new ArrayList<>();
    for (TableColumn column : columns()) {
      Expr kept = value.apply(column.id());
      row.add(
          stored
              .onUpdate(column)
              .filter(stamp -> !assigned.contains(column))
              .map(
                  stamp ->
                      Conditions.choice(List.of(restamped(outer, differs)), List.of(stamp), kept))
              .orElse(kept));
    }
    outer.putAll(byId(row, Map.of()));
    outer.put(ChangeSteps.DIFFERS, compares ? differs : Expr.Literal.TRUE);
    outer.put(
        ChangeSteps.CHECKED,
        Conditions.choice(
            List.of(is(outer, ChangeSteps.Verb.DELETE)),
            List.of(Expr.Literal.TRUE),
            stored.checked(row)));
    return step(outer, source, Expr.Literal.TRUE);
  }

  private static Expr restamped(Map<Integer, Expr> row, Expr differs) {
    return Conditions.and(differs, is(row, ChangeSteps.Verb.UPDATE));
  }

  /** A row that names no action is updated. */
  private static Expr is(Map<Integer, Expr> row, ChangeSteps.Verb verb) {
    Expr action = row.get(ChangeSteps.ACTION);
    return action == null
        ? Conditions.constant(verb == ChangeSteps.Verb.UPDATE)
        : new Expr.Compare(ScanFilter.Operator.EQ, action, Expr.Literal.of(verb.code()));
  }

  private static Expr differ(Expr one, Expr other) {
    return new Expr.Case(
        List.of(
            new Expr.Compare(ScanFilter.Operator.EQ, one, other),
            Conditions.and(new Expr.IsNull(one), new Expr.IsNull(other))),
        List.of(Expr.Literal.FALSE, Expr.Literal.FALSE),
        Expr.Literal.TRUE);
  }

  List<Index> keys() {
    return table.schema().declared().keys();
  }

  /** Whether an update of these columns can give a row another entry in the key. */
  boolean moves(Index key, Set<TableColumn> assigned) {
    return columns().stream()
        .filter(column -> assigned.contains(column) || stored.onUpdate(column).isPresent())
        .anyMatch(column -> key.mentioned().contains(column.id()));
  }

  KeySql sql(Index key) {
    List<Expr> row = row(0);
    Function<Expr, String> sql = value -> ChangeSql.overColumns(value, binding.context.timeZone());
    List<Expr> parts = stored.key(key, row);
    List<String> labels =
        key.parts().stream()
            .map(part -> part.value().sql(id -> table.schema().column(id).orElseThrow().name()))
            .toList();
    // The statement may outlive its binding.
    boolean mysql = binding.follows(Convention.MYSQL_ERROR_CODES);
    TableName owner = name();
    return new KeySql(
        parts.stream()
            .map(
                part ->
                    new KeySql.Part(
                        sql.apply(part),
                        row.contains(part) ? columns().get(row.indexOf(part)) : null))
            .toList(),
        key.where() == null ? null : sql.apply(stored.covers(key, row)),
        !key.nullsDistinct(),
        columns().stream().filter(column -> key.mentioned().contains(column.id())).toList(),
        values ->
            mysql
                ? duplicateEntry(owner.name(), key, values)
                : duplicateKey(owner, key, labels, values));
  }

  private static GatewayException duplicateKey(
      TableName table, Index key, List<String> labels, List<@Nullable String> values) {
    return new GatewayException(
            ErrorCode.UNIQUE_VIOLATION,
            "duplicate key value violates unique constraint \"" + key.name() + "\"")
        .about(
            new GatewayException.Violation(
                table.schema(),
                table.name(),
                key.name(),
                "Key (%s)=(%s) already exists."
                    .formatted(String.join(", ", labels), String.join(", ", values))));
  }

  private static GatewayException duplicateEntry(
      String table, Index key, List<@Nullable String> values) {
    return new GatewayException(
        ErrorCode.UNIQUE_VIOLATION,
        "Duplicate entry '%s' for key '%s.%s'"
            .formatted(
                String.join("-", values),
                table,
                key.kind() == Index.Kind.PRIMARY_KEY ? "PRIMARY" : key.name()));
  }
}
