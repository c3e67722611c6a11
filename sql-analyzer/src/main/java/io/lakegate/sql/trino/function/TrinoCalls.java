package io.lakegate.sql.trino.function;

import io.lakegate.api.type.DataType;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.CallBinder;
import io.lakegate.sql.bind.ExpressionBinder;
import io.lakegate.sql.bind.Overloads;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.value.Errors;
import java.util.List;

/** Binds calls of Trino's functions. */
public record TrinoCalls(Binding binding) {

  public Expr bind(ExpressionBinder expressions, Syntax.Call call) {
    return call.simpleName().equals("count")
        ? new CallBinder(expressions).aggregate(call, Routine.Kind.AGGREGATE)
        : call(call.simpleName(), expressions.bindAll(call.arguments()), Modifiers.NONE);
  }

  public Expr call(String name, List<Expr> arguments, Modifiers modifiers) {
    if (!name.equals("count")) {
      throw Errors.unsupported("the function " + name + " is not supported");
    }
    Routine count =
        FunctionTable.POSTGRES.named(name).stream()
            .filter(each -> each.takes(arguments.size()))
            .findFirst()
            .orElseThrow();
    return binding.calls.apply(new Overloads.Choice(count, DataType.TEXT), arguments, modifiers);
  }
}
