package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trees;
import io.lakegate.sql.tree.Window;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Binds the {@code SET} lists of one statement. */
final class Assignments {
  /** The source of a value that would be another if it were computed again. */
  private static final int UNREPEATABLE = -1;

  private final Binding binding;
  private final TableNames.Found table;
  private final StoredRows stored;
  private final List<Expr> old;
  private final Set<TableColumn> assigned = new HashSet<>();
  private final List<From.Derived> subqueries = new ArrayList<>();

  /** The old row has a value for each of the table's columns. */
  Assignments(Binding binding, TableNames.Found table, List<Expr> old) {
    this.binding = binding;
    this.table = table;
    this.stored = new StoredRows(binding, table);
    this.old = old;
  }

  /** The new values of the columns that the list names. */
  Map<TableColumn, Expr> bind(List<Command.Assignment> set, Scope scope) {
    boolean sequential = binding.follows(Convention.SEQUENTIAL_ASSIGNMENTS);
    Map<TableColumn, Expr> values = new LinkedHashMap<>();
    for (Command.Assignment assignment : set) {
      List<TableColumn> columns =
          assignment.columns().stream()
              .map(name -> InsertBinder.column(table, name.getComponent(name.names.size() - 1)))
              .toList();
      List<Expr> given =
          values(assignment.value(), columns, sequential ? showing(values, scope) : scope);
      for (int i = 0; i < columns.size(); i++) {
        if (sequential) {
          refuseSecondUse(given.get(i));
        }
        if (values.put(columns.get(i), given.get(i)) != null && !sequential) {
          throw new GatewayException(
              ErrorCode.SYNTAX_ERROR,
              "multiple assignments to same column \"" + columns.get(i).name() + "\"");
        }
      }
    }
    assigned.addAll(values.keySet());
    return values;
  }

  /** The columns that any list has named. */
  Set<TableColumn> assigned() {
    return assigned;
  }

  /** Whether the values need more than the rows that the scope named. */
  boolean joinsSubqueries() {
    return !subqueries.isEmpty();
  }

  /** The rows, each with the row of every subquery that fills several columns. */
  From joined(From rows) {
    From all = rows;
    for (From.Derived subquery : subqueries) {
      all = new From.Join(From.Kind.LEFT, all, subquery, Expr.Literal.TRUE);
    }
    return all;
  }

  private List<Expr> values(SqlNode node, List<TableColumn> columns, Scope scope) {
    ExpressionBinder expressions = new ExpressionBinder(binding, Clause.of("UPDATE", scope));
    if (columns.size() > 1 && SyntaxNode.isQuery(node)) {
      return ofSubquery(binding.queries.untyped(node, scope), columns);
    }
    boolean isRow =
        node.getKind() == SqlKind.ROW
            && (columns.size() > 1 || SyntaxNode.operands(node).size() == 1);
    List<SqlNode> nodes = isRow ? SyntaxNode.operands(node) : List.of(node);
    requireWidth(nodes.size(), columns);
    return IntStream.range(0, nodes.size())
        .mapToObj(i -> stored.updated(expressions, nodes.get(i), columns.get(i)))
        .toList();
  }

  /** It is joined in, since asking it for each column could give values of different rows. */
  private List<Expr> ofSubquery(Query query, List<TableColumn> columns) {
    requireWidth(query.columns().size(), columns);
    Query typed =
        Layers.converted(
            binding,
            query,
            (index, item) ->
                item.type().is(TypeKind.UNKNOWN) ? stored.stored(item, columns.get(index)) : item);
    From.Derived rows = new From.Derived(binding.newId(), typed, false);
    List<Expr> items = new ArrayList<>(rows.columnRefs());
    items.add(
        binding.calls.apply(
            binding.calls.choose("row_number", List.of()),
            List.of(),
            new Modifiers(false, List.of(), null, new Window(List.of(), List.of(), null))));
    From.Derived numbered = new From.Derived(binding.newId(), Layers.over(rows, items), true);
    subqueries.add(numbered);
    List<Expr> row = numbered.columnRefs();
    Expr several =
        binding.postgresComparisons.compare(
            ScanFilter.Operator.GT, row.get(columns.size()), Expr.Literal.of(1));
    Expr failure =
        binding.calls.call(
            "_fail",
            Expr.Literal.of(ErrorCode.CARDINALITY_VIOLATION.sqlState()),
            Expr.Literal.of("more than one row returned by a subquery used as an expression"));
    Expr single =
        new Expr.Case(
            List.of(several), List.of(new Expr.Cast(failure, DataType.BOOLEAN)), Expr.Literal.TRUE);
    return IntStream.range(0, columns.size())
        .<Expr>mapToObj(
            i ->
                new Expr.Case(
                    List.of(single),
                    List.of(stored.updated(row.get(i), columns.get(i))),
                    new Expr.Literal(columns.get(i).type(), null)))
        .toList();
  }

  private static void requireWidth(int values, List<TableColumn> columns) {
    if (values != columns.size()) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, "number of columns does not match number of values");
    }
  }

  /** The same names, with the assigned columns standing for their new values. */
  private Scope showing(Map<TableColumn, Expr> values, Scope scope) {
    Map<Expr, Expr> replacements = new HashMap<>();
    values.forEach(
        (column, value) ->
            replacements.put(
                old.get(table.schema().columns().indexOf(column)),
                value.isVolatile() ? new Expr.ColumnRef(UNREPEATABLE, 0, value.type()) : value));
    return scope.replacing(value -> replacements.getOrDefault(value, value));
  }

  private static void refuseSecondUse(Expr value) {
    Query query = Query.Select.of(List.of(), List.of(value), null, Expr.Literal.TRUE);
    if (Trees.outerReferences(query).stream().anyMatch(column -> column.source() == UNREPEATABLE)) {
      throw Errors.unsupported("a column that is given a random value cannot be read later in SET")
          .withHint("Use two statements.");
    }
  }
}
