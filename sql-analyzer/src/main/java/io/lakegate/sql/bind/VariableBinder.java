package io.lakegate.sql.bind;

import io.lakegate.api.table.Quoting;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.Statement;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Errors;
import org.apache.calcite.sql.SqlKind;

/** Computes the values of MySQL's {@code SET}. */
record VariableBinder(Binding binding) {
  Statement.SetVariables bind(Command.SetVariables set) {
    return new Statement.SetVariables(set.assignments().stream().map(this::variable).toList());
  }

  private Statement.Variable variable(Command.VariableAssignment assignment) {
    String name = assignment.name();
    if (assignment.value().getKind() == SqlKind.DEFAULT && !name.startsWith("@")) {
      return new Statement.Variable(assignment.global(), name, null, true);
    }
    Expr value =
        new ExpressionBinder(binding, Clause.of("SET", Scope.EMPTY)).typed(assignment.value());
    if (value instanceof Expr.Scalar scalar
        && scalar.query() instanceof Query.Select select
        && select.from() == null
        && select.where().equals(Expr.Literal.TRUE)
        && select.grouping() == null
        && select.limit() < 0) {
      value = select.items().get(0);
    }
    if (value.anyMatch(Expr.Parameter.class::isInstance)) {
      return new Statement.Variable(assignment.global(), name, null, false);
    }
    Expr kept =
        value.type().is(TypeKind.BOOLEAN) ? binding.casts.to(value, DataType.INTEGER) : value;
    boolean typed =
        name.startsWith("@") && (kept.type().kind().isNumber() || kept.type().is(TypeKind.BYTEA));
    if (!((typed ? binding.casts.to(kept, DataType.TEXT) : binding.calls.call("_as_text", kept))
        instanceof Expr.Literal text)) {
      throw Errors.unsupported(
              "the value of " + name + " must be a constant that the gateway can compute")
          .withHint("Put the expression in the query that needs it.")
          .at(SyntaxNode.position(assignment.value()));
    }
    String shown = (String) text.value();
    // A user's variable keeps its type, so it is stored as a constant in the function table's SQL.
    return new Statement.Variable(
        assignment.global(),
        name,
        shown == null || !name.startsWith("@")
            ? shown
            : quoted(shown) + "::" + (typed ? kept.type() : DataType.TEXT),
        false);
  }

  private static String quoted(String text) {
    return Quoting.literal(text);
  }
}
