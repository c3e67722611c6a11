package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableVersion;
import io.lakegate.sql.Statement;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.render.QuerySql;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Binds a whole statement. */
public final class StatementBinder {
  private final Binding binding;
  private final TableNames names;

  public StatementBinder(Binding binding) {
    this.binding = binding;
    this.names = new TableNames(binding.context, binding.conventions);
  }

  public BoundStatement bind(Command command) {
    BoundStatement bound = unclassified(command);
    return binding.counters.classified(binding.catalogs.classified(command, bound));
  }

  private BoundStatement unclassified(Command command) {
    Optional<BoundStatement> aboutView = new ViewBinder(binding).bind(command);
    if (aboutView.isPresent()) {
      return aboutView.get();
    }
    if (command instanceof Command.Arguments arguments) {
      return unclassified(arguments.query());
    }
    if (command instanceof Command.Query select) {
      Query query = binding.rules.shown(binding.queries.bind(select.query(), Scope.EMPTY));
      if (query.columns().isEmpty()) {
        throw Errors.unsupported("a query needs at least one output column");
      }
      return new BoundStatement(
          new Statement.Query(new QuerySql(query, binding.context.timeZone())),
          StatementKind.SELECT,
          query,
          query.columns(),
          List.of());
    } else if (RowChangeBinder.binds(command)) {
      return new RowChangeBinder(binding).bind(command);
    } else if (command instanceof Command.Load load) {
      return new LoadBinder(binding, load).bind();
    } else if (command instanceof Command.ExplainRoute explain) {
      BoundStatement inner = bind(explain.explained());
      return new BoundStatement(
          new Statement.ExplainRoute(inner.statement()),
          inner.kind(),
          inner.reads(),
          inner.columns(),
          inner.written());
    } else if (command instanceof Command.Session session) {
      return BoundStatement.of(session.command(), StatementKind.SESSION, List.of());
    } else if (command instanceof Command.Lock lock) {
      lock.tables().forEach(table -> names.existing(table.names, TableVersion.CURRENT));
      return BoundStatement.of(new Statement.HoldTables(), StatementKind.SESSION, List.of());
    } else if (command instanceof Command.SetVariables set) {
      return BoundStatement.of(
          new VariableBinder(binding).bind(set), StatementKind.SESSION, List.of());
    } else if (command instanceof Command.Call call) {
      return BoundStatement.of(call(call), StatementKind.CALL, List.of());
    } else if (command instanceof Command.Unsupported unsupported) {
      throw Errors.unsupported(unsupported.name() + " is not supported");
    }
    return new DefinitionBinder(binding).bind(command);
  }

  private Statement call(Command.Call call) {
    List<String> name = call.procedure().names;
    Optional<String> catalog =
        name.size() == 3 ? names.catalog(name.get(0)) : Optional.of(binding.context.catalog());
    if (name.size() > 3
        || catalog.isEmpty()
        || (name.size() > 1 && !name.get(name.size() - 2).equals(TableName.SYSTEM_SCHEMA))) {
      throw new GatewayException(
              ErrorCode.UNDEFINED_FUNCTION,
              "procedure " + String.join(".", name) + " does not exist")
          .withHint("Procedures are called as CALL [catalog.]system.name(...).");
    }
    List<@Nullable Object> positional = new ArrayList<>();
    Map<String, @Nullable Object> named = new LinkedHashMap<>();
    for (SqlNode argument : call.arguments()) {
      if (SyntaxNode.of(argument) instanceof Syntax.Alias alias
          && !named.containsKey(alias.name())) {
        named.put(alias.name(), constant(binding, alias.operand()));
      } else if (named.isEmpty()) {
        positional.add(constant(binding, argument));
      } else {
        throw new GatewayException(
                ErrorCode.SYNTAX_ERROR,
                "after a named argument, each argument needs a name of its own")
            .at(SyntaxNode.position(argument));
      }
    }
    return new Statement.Call(catalog.get(), name.get(name.size() - 1), positional, named);
  }

  /**
   * The value of a constant expression, or of {@code map(key, value, ...)}. Null while it awaits a
   * parameter.
   */
  static @Nullable Object constant(Binding binding, SqlNode node) {
    if (SyntaxNode.of(node) instanceof Syntax.Call call
        && call.simpleName().equals("map")
        && call.arguments().size() % 2 == 0) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      for (int i = 0; i < call.arguments().size(); i += 2) {
        entries.put(
            String.valueOf(constant(binding, call.arguments().get(i))),
            constant(binding, call.arguments().get(i + 1)));
      }
      return entries;
    }
    Expr value = new ExpressionBinder(binding, Clause.of("constants", Scope.EMPTY)).typed(node);
    if (value instanceof Expr.Literal literal) {
      return literal.value();
    }
    if (value.anyMatch(Expr.Parameter.class::isInstance)) {
      return null;
    }
    throw Errors.invalidArgument("a valid constant is needed here").at(SyntaxNode.position(node));
  }
}
