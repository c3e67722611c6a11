package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.Declarations;
import io.lakegate.api.table.Index;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.Column;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Window;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The query that tests a table's stored rows against its new definition, or computes them anew. */
record AlteredRows(TableDraft draft) {
  /**
   * Null if the rows are sure to fit as they are. Otherwise it fails for a row that does not fit,
   * and gives the new rows if any column is computed.
   */
  @Nullable Query query() {
    Binding binding = draft.binding;
    if (draft.computed.isEmpty()) {
      Map<Expr, Expr> faults = faults(draft::value);
      if (faults.isEmpty()) {
        return null;
      }
      // As a condition, the test might be moved to rows that have been deleted.
      From.Derived tested =
          new From.Derived(
              binding.newId(), Layers.over(draft.scan().from(), List.of(sound(faults))), false);
      Expr all = binding.calls.call("bool_and", tested.columnRefs());
      return new Query.Select(
          Layers.unnamed(List.of(all)),
          List.of(all),
          false,
          tested,
          Expr.Literal.TRUE,
          new Query.Grouping(List.of(List.of()), Expr.Literal.TRUE),
          List.of(),
          -1,
          0);
    }
    List<Expr> values =
        draft.columns.stream()
            .map(column -> NestedValues.servable(draft.value(column), column.name()))
            .toList();
    From.Derived rows =
        new From.Derived(binding.newId(), Layers.over(draft.scan().from(), values), false);
    List<Expr> row = rows.columnRefs();
    Map<Expr, Expr> faults = faults(column -> row.get(draft.columns.indexOf(column)));
    List<Expr> items = new ArrayList<>(row);
    items.set(
        0,
        Conditions.choice(
            List.of(sound(faults)),
            List.of(row.get(0)),
            new Expr.Literal(row.get(0).type(), null)));
    return Query.Select.of(
        draft.columns.stream().map(column -> new Column(column.name(), column.type())).toList(),
        items,
        rows,
        Expr.Literal.TRUE);
  }

  private static Expr sound(Map<Expr, Expr> faults) {
    return Conditions.choice(
        List.copyOf(faults.keySet()), List.copyOf(faults.values()), Expr.Literal.TRUE);
  }

  /** Each test that the stored rows are not known to pass, and the error if one fails it. */
  private Map<Expr, Expr> faults(Function<TableColumn, Expr> value) {
    TableSchema before = requireNonNull(draft.stored).schema();
    List<Declarations.Check> checks =
        draft.declared.checks().stream()
            .filter(Declarations.Check::validated)
            .filter(
                check ->
                    isComputed(check.condition().columns())
                        || before.declared().checks().stream()
                            .noneMatch(
                                old ->
                                    old.validated() && old.condition().equals(check.condition())))
            .toList();
    List<Index> keys =
        draft.declared.keys().stream()
            .filter(
                key ->
                    isComputed(key.mentioned())
                        || before.declared().keys().stream()
                            .noneMatch(old -> old.named(key.name()).equals(key)))
            .toList();
    StoredRows rows = new StoredRows(draft.binding, draft.table());
    String table = draft.name.name();
    Map<Expr, Expr> faults = new LinkedHashMap<>();
    for (TableColumn column : draft.columns) {
      if (column.required()
          && (isComputed(List.of(column.id()))
              || before.column(column.id()).filter(TableColumn::required).isEmpty())) {
        // Not folded: a null constant is a fault only if there is a row.
        faults.put(
            new Expr.IsNull(value.apply(column)),
            rows.failure(
                ErrorCode.NOT_NULL_VIOLATION,
                "column \"%s\" of relation \"%s\" contains null values"
                    .formatted(column.name(), table)));
      }
    }
    if (checks.isEmpty() && keys.isEmpty()) {
      return faults;
    }
    List<Expr> row = draft.columns.stream().map(value).toList();
    StoredExpressions expressions = new StoredExpressions(draft.binding, draft.schema());
    for (Declarations.Check check : checks) {
      faults.put(
          new Expr.Not(expressions.condition(check.condition(), row)),
          rows.failure(
              ErrorCode.CHECK_VIOLATION,
              "check constraint \"%s\" of relation \"%s\" is violated by some row"
                  .formatted(check.name(), table)));
    }
    for (Index key : keys) {
      faults.put(
          isRepeated(key, rows.key(key, row), rows.covers(key, row)),
          rows.failure(
              ErrorCode.UNIQUE_VIOLATION,
              "could not create unique index \"%s\": a key is duplicated".formatted(key.name())));
    }
    return faults;
  }

  private Expr isRepeated(Index key, List<Expr> parts, Expr covered) {
    Binding binding = draft.binding;
    List<Expr> terms = new ArrayList<>(List.of(covered));
    if (key.nullsDistinct()) {
      parts.forEach(part -> terms.add(Conditions.not(Conditions.isNull(part))));
    }
    List<Expr> partition =
        Stream.concat(parts.stream(), Stream.of(covered))
            .filter(part -> !(part instanceof Expr.Literal))
            .toList();
    Expr number =
        binding.calls.apply(
            binding.calls.choose("row_number", List.of()),
            List.of(),
            new Modifiers(false, List.of(), null, new Window(partition, List.of(), null)));
    terms.add(
        binding.postgresComparisons.compare(ScanFilter.Operator.GT, number, Expr.Literal.of(1)));
    return Conditions.and(terms);
  }

  private boolean isComputed(List<Integer> columns) {
    return columns.stream().anyMatch(draft.computed::containsKey);
  }
}
