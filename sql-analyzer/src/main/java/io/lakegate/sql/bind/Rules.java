package io.lakegate.sql.bind;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;

/**
 * What a dialect decides while a statement is bound. The function table's own expressions always
 * follow PostgreSQL's rules.
 */
public interface Rules {
  Set<Convention> conventions();

  /** Refuses a query or a source of a form that is not known to mean what it does in PostgreSQL. */
  default void admit(SqlNode node) {}

  /** A fault in a node, under the name that the dialect has for it. */
  default GatewayException worded(GatewayException fault, SqlNode node) {
    return fault;
  }

  /** The columns of a table or a view as the dialect sees them. */
  default List<Scope.Named> seen(TableRef table, List<Scope.Named> columns) {
    return columns;
  }

  /** The arrays whose elements a function in {@code FROM} gives, unless it is PostgreSQL's. */
  default Optional<List<Scope.Named>> unnested(ExpressionBinder expressions, Syntax.Call call) {
    return Optional.empty();
  }

  /** Binds a construct that has a meaning of its own here; empty for any other. */
  Optional<Expr> bind(ExpressionBinder expressions, SqlNode node);

  Expr call(String name, List<Expr> arguments, Modifiers modifiers);

  /** Converts a value that a clause needs to be of one type. */
  Expr required(Expr value, DataType type, String clause);

  /** Converts a value to be stored in a column. */
  Expr assigned(Expr value, TableColumn column);

  /** The type of the branches of a construct such as {@code CASE} or {@code UNION}. */
  DataType commonType(List<Expr> values, String construct);

  /** Converts a branch to the common type. */
  Expr converted(Expr value, DataType type);

  /** The values, in types that PostgreSQL's rules compare as this dialect does. */
  List<Expr> comparable(List<Expr> values);

  /** The two sides of a comparison, or two others that compare as they do. */
  List<Expr> paired(Expr left, Expr right);

  /** What to sort by, to get the dialect's order of a value. */
  default Expr sortable(Expr value) {
    if (value.type().kind().isJson()) {
      throw Errors.unsupported("JSON cannot be sorted").withHint("Sort by a value inside it.");
    }
    return value;
  }

  /** What is equal for the values that the dialect puts in one group. */
  default Expr matchable(Expr value) {
    return value;
  }

  /** The query with the names and types of a table's columns, unless they are PostgreSQL's. */
  default Optional<Query> storable(Query query) {
    return Optional.empty();
  }

  /** A value as a new table's column keeps it. */
  default Expr kept(Expr value) {
    return value;
  }

  /** The query as its client reads it. */
  Query shown(Query query);

  /** The name of an item of a select list. */
  String outputName(SqlNode item, Scope scope);
}
