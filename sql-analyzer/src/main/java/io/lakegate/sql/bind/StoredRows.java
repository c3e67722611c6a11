package io.lakegate.sql.bind;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Counter;
import io.lakegate.api.table.Counters;
import io.lakegate.api.table.Declarations;
import io.lakegate.api.table.Index;
import io.lakegate.api.table.StoredExpression;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Makes the rows that a table stores from the values that a statement gives: converts and rounds
 * them, fills in defaults and counters, and tests the {@code CHECK} constraints. Nulls in required
 * columns are left for the writer to refuse, and keys for the commit.
 */
final class StoredRows {
  /** An {@code INSERT}'s say on values that are given for identity columns. */
  enum Overriding {
    NOTHING,
    SYSTEM_VALUE,
    USER_VALUE
  }

  private static final Expr NO_NUMBER = new Expr.Literal(DataType.BIGINT, null);

  private final Binding binding;
  private final TableNames.Found table;
  private final Declarations declared;
  private final Overriding overriding;
  private final StoredExpressions expressions;
  private final Map<Integer, Expr> defaults = new HashMap<>();

  StoredRows(Binding binding, TableNames.Found table) {
    this(binding, table, Overriding.NOTHING);
  }

  StoredRows(Binding binding, TableNames.Found table, Overriding overriding) {
    this.binding = binding;
    this.table = table;
    this.declared = table.schema().declared();
    this.overriding = overriding;
    this.expressions = new StoredExpressions(binding, table.schema());
  }

  /** The table's rows, for a query whose columns are the targets' values. */
  Query rows(List<TableColumn> targets, Query given) {
    Query converted =
        Layers.converted(binding, given, (index, item) -> inserted(item, targets.get(index)));
    if (targets.equals(table.schema().columns())) {
      return checked(converted);
    }
    return checked(
        over(
            converted,
            (column, values) ->
                targets.contains(column)
                    ? values.get(targets.indexOf(column))
                    : defaultOf(column)));
  }

  /** The table's rows, for lists of the targets' values. */
  Query values(List<TableColumn> targets, List<List<SqlNode>> rows, Scope scope) {
    ExpressionBinder binder = new ExpressionBinder(binding, Clause.of("VALUES", scope));
    List<TableColumn> columns = table.schema().columns();
    int[] positions = columns.stream().mapToInt(targets::indexOf).toArray();
    // A counter that numbers every row is asked once for them all.
    Set<TableColumn> counted = new HashSet<>();
    for (int i = 0; i < positions.length; i++) {
      int position = positions[i];
      if (counter(columns.get(i)) != null
          && rows.stream().allMatch(row -> isDefault(row, position))) {
        counted.add(columns.get(i));
      }
    }
    List<List<Expr>> values = new ArrayList<>();
    for (List<SqlNode> row : rows) {
      List<Expr> stored = new ArrayList<>();
      for (int i = 0; i < positions.length; i++) {
        TableColumn column = columns.get(i);
        boolean later = counted.contains(column) || isAutoIncrement(column);
        if (isDefault(row, positions[i])) {
          stored.add(later ? new Expr.Literal(column.type(), null) : defaultOf(column));
        } else {
          SqlNode node = row.get(positions[i]);
          Expr value = binder.bind(node);
          stored.add(
              binding.at(node, () -> later ? stored(value, column) : inserted(value, column)));
        }
      }
      values.add(stored);
    }
    Query query = new Query.Values(columns(), values);
    if (!counted.isEmpty() || columns.stream().anyMatch(this::isAutoIncrement)) {
      query =
          over(
              query,
              (column, row) -> {
                Expr value = row.get(columns.indexOf(column));
                return counted.contains(column)
                    ? defaultOf(column)
                    : isAutoIncrement(column) ? numbered(column, value) : value;
              });
    }
    return checked(query);
  }

  private static boolean isDefault(List<SqlNode> row, int position) {
    return position < 0 || row.get(position).getKind() == SqlKind.DEFAULT;
  }

  /** What a new row stores for a value that is written for the column, or for {@code DEFAULT}. */
  Expr inserted(ExpressionBinder binder, SqlNode node, TableColumn column) {
    return written(binder, node, column, this::inserted);
  }

  /** What a new row stores for a value that is given for the column. */
  Expr inserted(Expr value, TableColumn column) {
    Counter counter = counter(column);
    if (counter != null && counter.identity() && overriding == Overriding.USER_VALUE) {
      return defaultOf(column);
    }
    if (counter != null
        && counter.kind() == Counter.Kind.ALWAYS
        && overriding == Overriding.NOTHING) {
      throw new GatewayException(
              ErrorCode.GENERATED_ALWAYS,
              "cannot insert a non-DEFAULT value into column \"" + column.name() + "\"")
          .withHint("Use OVERRIDING SYSTEM VALUE to override.");
    }
    Expr stored = stored(value, column);
    return isAutoIncrement(column) ? numbered(column, stored) : stored;
  }

  /** What an update stores for a value that is written for the column, or for {@code DEFAULT}. */
  Expr updated(ExpressionBinder binder, SqlNode node, TableColumn column) {
    return written(binder, node, column, this::updated);
  }

  /** What an update stores for a value that is given for the column. */
  Expr updated(Expr value, TableColumn column) {
    Counter counter = counter(column);
    if (counter != null && counter.kind() == Counter.Kind.ALWAYS) {
      throw new GatewayException(
          ErrorCode.GENERATED_ALWAYS,
          "column \"" + column.name() + "\" can only be updated to DEFAULT");
    }
    Expr stored = stored(value, column);
    return isAutoIncrement(column) ? counted(Counters.Use.PASS, column, stored) : stored;
  }

  private Expr written(
      ExpressionBinder binder,
      SqlNode node,
      TableColumn column,
      BiFunction<Expr, TableColumn, Expr> store) {
    if (node.getKind() == SqlKind.DEFAULT) {
      return defaultOf(column);
    }
    Expr value = binder.bind(node);
    return binding.at(node, () -> store.apply(value, column));
  }

  /** What the column stores when it is given no value. It may be volatile: use it once a row. */
  Expr defaultOf(TableColumn column) {
    return defaults.computeIfAbsent(
        column.id(),
        id -> {
          StoredExpression value = declared.column(id).defaultValue();
          if (counter(column) != null) {
            return numbered(column, NO_NUMBER);
          }
          return value == null
              ? new Expr.Literal(column.type(), null)
              : rounded(expressions.value(value, column), column);
        });
  }

  /** MySQL's {@code ON UPDATE}: for a row that an update changes without naming this column. */
  Optional<Expr> onUpdate(TableColumn column) {
    return Optional.ofNullable(declared.column(column.id()).onUpdate())
        .map(value -> rounded(expressions.value(value, column), column));
  }

  /** Converts a value to the column's type and precision. */
  Expr stored(Expr value, TableColumn column) {
    return rounded(binding.rules.assigned(value, column), column);
  }

  private Expr rounded(Expr value, TableColumn column) {
    Integer digits = declared.column(column.id()).timePrecision();
    return digits == null || digits >= 6
        ? value
        : binding.calls.call("_round_time", value, Expr.Literal.of(digits));
  }

  private Expr numbered(TableColumn column, Expr given) {
    return counted(Counters.Use.NEXT, column, given);
  }

  private Expr counted(Counters.Use use, TableColumn column, Expr given) {
    Counter counter = requireNonNull(counter(column));
    return binding.casts.to(
        binding.counters.use(use, table.ref().name(), column.id(), counter, given), column.type());
  }

  private @Nullable Counter counter(TableColumn column) {
    return declared.column(column.id()).counter();
  }

  private boolean isAutoIncrement(TableColumn column) {
    Counter counter = counter(column);
    return counter != null && counter.kind() == Counter.Kind.AUTO_INCREMENT;
  }

  /**
   * True, or else the error of the first {@code CHECK} that the row fails. It belongs in a select
   * list: an engine may move a {@code WHERE} to rows that are never stored.
   *
   * @param row a value for each column, in the table's order; none of them volatile
   */
  Expr checked(List<Expr> row) {
    List<Expr> failures = new ArrayList<>();
    List<Expr> errors = new ArrayList<>();
    for (Declarations.Check check :
        declared.checks().stream().sorted(comparing(Declarations.Check::name)).toList()) {
      failures.add(Conditions.not(expressions.condition(check.condition(), row)));
      errors.add(
          failure(
              ErrorCode.CHECK_VIOLATION,
              "new row for relation \"%s\" violates check constraint \"%s\""
                  .formatted(table.ref().name().name(), check.name())));
    }
    return Conditions.choice(failures, errors, Expr.Literal.TRUE);
  }

  /** A truth value that raises the error when it is computed. */
  Expr failure(ErrorCode code, String message) {
    return new Expr.Cast(
        binding.calls.call("_fail", Expr.Literal.of(code.sqlState()), Expr.Literal.of(message)),
        DataType.BOOLEAN);
  }

  /** The same rows of the table, which fail the query if they fail a {@code CHECK}. */
  Query checked(Query rows) {
    if (declared.checks().isEmpty()) {
      return rows;
    }
    List<TableColumn> columns = table.schema().columns();
    return over(
        rows,
        (column, row) -> {
          int index = columns.indexOf(column);
          return index > 0
              ? row.get(index)
              : new Expr.Case(
                  List.of(checked(row)),
                  List.of(row.get(0)),
                  new Expr.Literal(column.type(), null));
        });
  }

  /** The values of a key's parts, for a row as in {@link #checked(List)}. */
  List<Expr> key(Index key, List<Expr> row) {
    return key.parts().stream().map(part -> expressions.value(part.value(), row)).toList();
  }

  /** True for a row that the key covers; false or null for any other. */
  Expr covers(Index key, List<Expr> row) {
    return key.where() == null ? Expr.Literal.TRUE : expressions.condition(key.where(), row);
  }

  /** Computes each of the table's columns from the values of a query's row. */
  private Query over(Query query, BiFunction<TableColumn, List<Expr>, Expr> value) {
    From.Derived source = new From.Derived(binding.newId(), query, false);
    List<Expr> row = source.columnRefs();
    return Query.Select.of(
        columns(),
        table.schema().columns().stream().map(column -> value.apply(column, row)).toList(),
        source,
        Expr.Literal.TRUE);
  }

  private List<Column> columns() {
    return table.schema().columns().stream()
        .map(column -> new Column(column.name(), column.type()))
        .toList();
  }
}
