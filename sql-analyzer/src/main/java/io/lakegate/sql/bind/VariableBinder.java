package io.lakegate.sql.bind;

import io.lakegate.api.session.ClientDialect;
import io.lakegate.sql.Statement;
import io.lakegate.sql.parse.AssignedValues;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.ParsedSql;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlKind;

/** Computes the values of MySQL's {@code SET}, or leaves those of users' variables to a query. */
record VariableBinder(Binding statement) {
  Statement bind(Command.SetVariables set) {
    // The tables of a subquery are the query's to read, and not this statement's.
    Binding binding =
        new Binding(
            statement.context,
            statement.parameters,
            new ParsedSql("", set, 0, "", Optional.empty(), ClientDialect.MYSQL));
    List<Statement.Variable> variables = new ArrayList<>();
    set.assignments().forEach(each -> variable(binding, each).ifPresent(variables::add));
    return variables.size() == set.assignments().size()
        ? new Statement.SetVariables(List.copyOf(variables))
        : new Statement.SelectInto(
            AssignedValues.ofUsers(set).stream().map(Command.VariableAssignment::name).toList(),
            variables.stream().filter(each -> !each.name().startsWith("@")).toList());
  }

  /** Empty if only an engine can compute the value. */
  private static Optional<Statement.Variable> variable(
      Binding binding, Command.VariableAssignment assignment) {
    String name = assignment.name();
    boolean users = name.startsWith("@");
    if (AssignedValues.isRow(assignment.value())) {
      return Optional.empty();
    } else if (assignment.value().getKind() == SqlKind.DEFAULT && !users) {
      return Optional.of(new Statement.Variable(assignment.global(), name, null, true));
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
      return Optional.of(new Statement.Variable(assignment.global(), name, null, false));
    }
    if (binding.calls.call(users ? "_mysql_kept in a variable" : "_as_text", value)
        instanceof Expr.Literal text) {
      return Optional.of(
          new Statement.Variable(assignment.global(), name, (String) text.value(), false));
    } else if (users) {
      return Optional.empty();
    }
    throw Errors.unsupported(
            "the value of " + name + " must be a constant that the gateway can compute")
        .withHint("Put it in a user variable first.")
        .at(SyntaxNode.position(assignment.value()));
  }
}
