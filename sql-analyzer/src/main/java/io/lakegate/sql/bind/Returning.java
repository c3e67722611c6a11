package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.type.Column;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trees;
import io.lakegate.sql.value.Errors;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * A bound {@code RETURNING} list.
 *
 * @param needs by id, what the changed rows must carry for it: values from before the change
 */
record Returning(@Nullable Query query, Map<Integer, Expr> needs) {
  /**
   * Binds the items to the changed rows.
   *
   * @param old what the scope has for each of the table's columns
   */
  static Returning bind(
      Binding binding, List<SqlNode> nodes, ChangedTable table, List<Expr> old, Scope scope) {
    if (nodes.isEmpty()) {
      return new Returning(null, Map.of());
    }
    From.Table rows = table.gap(ChangeSteps.CHANGED_ROWS);
    Map<Expr, Integer> ids = new LinkedHashMap<>();
    table.byId(old, Map.of()).forEach((id, value) -> ids.put(value, id));
    Scope changed =
        scope.replacing(
            value -> {
              ids.putIfAbsent(value, ChangeSteps.extra(ids.size()));
              return new Expr.ColumnRef(rows.id(), requireNonNull(ids.get(value)), value.type());
            });
    List<Scope.Named> items =
        nodes.stream()
            .flatMap(node -> binding.at(node, () -> items(binding, node, changed)).stream())
            .toList();
    List<Expr> values = items.stream().map(Scope.Named::value).toList();
    List<Column> columns =
        items.stream().map(item -> new Column(item.name(), item.value().type())).toList();
    Set<Expr.ColumnRef> used =
        Trees.outerReferences(Query.Select.of(columns, values, null, Expr.Literal.TRUE));
    Map<Integer, Expr> needs = new LinkedHashMap<>();
    ids.forEach(
        (value, id) -> {
          if (used.contains(new Expr.ColumnRef(rows.id(), id, value.type()))) {
            needs.put(id, value);
          }
        });
    return new Returning(Query.Select.of(columns, values, rows, Expr.Literal.TRUE), needs);
  }

  private static List<Scope.Named> items(Binding binding, SqlNode node, Scope scope) {
    Syntax syntax = SyntaxNode.of(node);
    if (!(syntax instanceof Syntax.Star star)) {
      Expr value =
          new ExpressionBinder(binding, Clause.of("RETURNING", scope))
              .typed(syntax instanceof Syntax.Alias alias ? alias.operand() : node);
      return List.of(new Scope.Named(binding.rules.outputName(node, scope), value));
    }
    List<Scope.Named> columns = scope.columns();
    if (star.of() instanceof SqlIdentifier name) {
      columns =
          scope
              .relation(name.names)
              .orElseThrow(() -> NestedValues.missingRelation(String.join(".", name.names)))
              .columns();
    } else if (star.of() != null) {
      throw Errors.unsupported("RETURNING takes the fields of a struct only by name");
    }
    columns.forEach(column -> NestedValues.servable(column.value(), column.name()));
    return columns;
  }
}
