package io.lakegate.sql.bind;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.StoredExpression;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableSchema;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Errors;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;

/** Binds the expressions of a table's definition, each with the meaning of its own dialect. */
final class StoredExpressions {
  private final Binding statement;
  private final TableSchema table;
  private final Map<ClientDialect, Binding> bindings = new EnumMap<>(ClientDialect.class);

  StoredExpressions(Binding statement, TableSchema table) {
    this.statement = statement;
    this.table = table;
  }

  /** A value for the column, of its type. */
  Expr value(StoredExpression stored, TableColumn column) {
    return bind(
        stored,
        List.of(),
        (expressions, node) -> expressions.rules().assigned(expressions.bind(node), column));
  }

  /** The row has a value for each of the table's columns, in their order. */
  Expr value(StoredExpression stored, List<Expr> row) {
    return bind(stored, row, ExpressionBinder::typed);
  }

  Expr condition(StoredExpression stored, List<Expr> row) {
    return bind(stored, row, (expressions, node) -> expressions.condition(node, "CHECK"));
  }

  private Expr bind(
      StoredExpression stored, List<Expr> row, BiFunction<ExpressionBinder, SqlNode, Expr> how) {
    List<Scope.Named> columns =
        IntStream.range(0, row.size())
            .mapToObj(i -> new Scope.Named(table.columns().get(i).name(), row.get(i)))
            .toList();
    boolean mysql = stored.dialect() == StoredExpression.Dialect.MYSQL;
    ClientDialect dialect = mysql ? ClientDialect.MYSQL : ClientDialect.POSTGRES;
    String sql =
        stored.sql(
            id -> {
              String name = table.column(id).orElseThrow().name();
              return mysql ? Quoting.mysqlIdentifier(name) : Quoting.identifier(name);
            });
    Binding binding = bindings.computeIfAbsent(dialect, statement::forDefinition);
    Clause clause = Clause.of("a table's definition", Scope.EMPTY.with(List.of(), columns));
    Expr bound;
    try {
      bound =
          how.apply(new ExpressionBinder(binding, clause), SqlDialects.of(dialect).expression(sql));
    } catch (GatewayException e) {
      // Its position would be one in the stored text, not in the statement.
      throw new GatewayException(e.code(), e.getMessage(), e);
    }
    // Anyone who can set a table's properties can write this text, and others run it.
    if (!binding.tables().isEmpty()
        || bound.anyMatch(part -> part instanceof Expr.Subquery && !isIn(row, part))) {
      throw Errors.unsupported("cannot use a subquery in a table's definition");
    }
    return bound;
  }

  private static boolean isIn(List<Expr> row, Expr part) {
    return row.stream().anyMatch(value -> value.anyMatch(part::equals));
  }
}
