package io.lakegate.sql.bind;

import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.table.Index;
import io.lakegate.api.table.TableColumn;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns that have one value in each group without being grouped by: those of a table
 * whose primary key is among the keys. MySQL also counts unique keys, and what a condition equates
 * with a constant or with a key.
 */
final class FixedColumns {
  private final Binding binding;
  private final Set<Expr> fixed;

  private FixedColumns(Binding binding, List<Expr> keys) {
    this.binding = binding;
    this.fixed = new HashSet<>(keys);
  }

  /** The keys are those that every grouping set has. */
  static Set<Expr> of(Binding binding, List<Expr> keys, @Nullable From from, Expr where) {
    FixedColumns columns = new FixedColumns(binding, keys);
    for (int known = -1; from != null && known < columns.fixed.size(); ) {
      known = columns.fixed.size();
      if (binding.follows(Convention.DEPENDENT_COLUMNS)) {
        columns.equated(where, from);
        columns.joined(from);
      }
      if (binding.follows(Convention.KEYED_GROUPS)) {
        from.sources().forEach(columns::keyed);
      }
    }
    keys.forEach(columns.fixed::remove);
    return columns.fixed;
  }

  /** A key on a masked column is not among those that the user sees. */
  private void keyed(From.Source source) {
    if (source instanceof From.Table table
        && table.schema().declared().keys().stream().anyMatch(key -> isFixed(table, key))) {
      table.schema().columns().forEach(column -> fixed.add(reference(table, column)));
      binding.marks.of(table).ifPresent(fixed::add);
    }
  }

  private boolean isFixed(From.Table table, Index key) {
    boolean counts =
        key.kind() == Index.Kind.PRIMARY_KEY || binding.follows(Convention.DEPENDENT_COLUMNS);
    return counts
        && key.where() == null
        && key.columns()
            .filter(
                ids ->
                    ids.stream()
                        .allMatch(
                            id ->
                                table
                                    .schema()
                                    .column(id)
                                    .filter(
                                        column ->
                                            (column.required()
                                                    || key.kind() == Index.Kind.PRIMARY_KEY)
                                                && fixed.contains(reference(table, column)))
                                    .isPresent()))
            .isPresent();
  }

  private static Expr reference(From.Table table, TableColumn column) {
    return new Expr.ColumnRef(table.id(), column.id(), column.type());
  }

  /** A left join fixes its right side, once all that it asks of the left one is fixed. */
  private void joined(From from) {
    if (from instanceof From.Join join && join.kind() == From.Kind.INNER) {
      equated(join.condition(), join);
      joined(join.left());
      joined(join.right());
    } else if (from instanceof From.Join join && join.kind() == From.Kind.LEFT) {
      if (!join.condition()
              .anyMatch(
                  part ->
                      part instanceof Expr.Subquery
                          || (isColumnOf(join.left(), part) && !fixed.contains(part)))
          && join.condition().conjuncts().stream().allMatch(FixedColumns::isEquality)) {
        equated(join.condition(), join.right());
      }
      joined(join.left());
    }
  }

  private void equated(Expr condition, From owner) {
    for (Expr term : condition.conjuncts()) {
      if (isEquality(term)
          && term.children().stream()
              .anyMatch(side -> side instanceof Expr.Literal || fixed.contains(side))) {
        term.children().stream().filter(side -> isColumnOf(owner, side)).forEach(fixed::add);
      }
    }
  }

  private static boolean isEquality(Expr term) {
    return term instanceof Expr.Compare compare && compare.operator() == Operator.EQ;
  }

  private static boolean isColumnOf(From from, Expr value) {
    return value instanceof Expr.ColumnRef column
        && from.sources().stream().anyMatch(source -> source.id() == column.source());
  }
}
