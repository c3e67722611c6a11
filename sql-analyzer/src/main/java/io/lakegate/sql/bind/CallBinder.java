package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Introspection;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.parse.TypeName;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Rewriter;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Slot;
import io.lakegate.sql.tree.SortKey;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.tree.Window;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.TypeNames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Binds a function call as it is written: plain, aggregate, over a window, or giving rows. */
public final class CallBinder {
  private final ExpressionBinder expressions;
  private final Binding binding;
  private final Clause clause;

  public CallBinder(ExpressionBinder expressions) {
    this.expressions = expressions;
    this.binding = expressions.binding();
    this.clause = expressions.clause();
  }

  Expr bind(Syntax.Call call) {
    String name = call.simpleName();
    boolean qualified =
        call.name().size() > 1 && !call.name().equals(List.of("pg_catalog", call.simpleName()));
    if (qualified && call.name().get(0).equals(Introspection.INFORMATION_SCHEMA)) {
      name = String.join(".", call.name());
      qualified = false;
    }
    List<Routine> overloads = FunctionTable.POSTGRES.named(name);
    if (qualified || overloads.isEmpty() || (name.startsWith("_") && clause.rewrite() == null)) {
      return castOrMissing(call, qualified);
    }
    if (overloads.get(0).kind() != Routine.Kind.SCALAR) {
      return aggregate(call, overloads.get(0).kind());
    }
    if (call.star()
        || call.distinct()
        || !call.order().isEmpty()
        || call.filter() != null
        || call.over() != null) {
      throw wrongKind(name + " is not an aggregate or a window function");
    }
    if (!call.arguments().isEmpty()
        && SyntaxNode.of(call.arguments().get(call.arguments().size() - 1))
            instanceof Syntax.Variadic last) {
      return new VariadicCalls(binding)
          .of(
              name,
              expressions.bindAll(call.arguments().subList(0, call.arguments().size() - 1)),
              expressions.bind(last.array()));
    }
    List<Expr> arguments =
        overloads.get(0).optionalNames().isEmpty()
            ? arguments(call, expressions)
            : named(call, overloads.get(0));
    if (name.equals("coalesce")
        && clause.rewrite() == null
        && arguments.stream().anyMatch(Expr::returnsSet)) {
      throw Errors.unsupported("set-returning functions are not allowed in COALESCE");
    }
    Overloads.Choice choice = binding.calls.choose(name, arguments);
    Expr result = binding.calls.apply(choice, arguments, Modifiers.NONE);
    if (!choice.routine().has(Trait.SET_RETURNING)) {
      return result;
    }
    if (!clause.allowed().contains(Clause.Allowed.SETS) || result.returnsSet()) {
      throw Errors.unsupported(
          "set-returning functions are not allowed in "
              + (result.returnsSet() ? "each other's arguments" : clause.name()));
    }
    return new Expr.Unnest(result);
  }

  /** A type's name works as a function that casts to it. */
  private Expr castOrMissing(Syntax.Call call, boolean qualified) {
    List<Expr> arguments = expressions.bindAll(call.arguments());
    if (!qualified && arguments.size() == 1 && TypeNames.plain(call.simpleName()).isPresent()) {
      return binding.casts.written(
          arguments.get(0), new TypeName(call.simpleName(), List.of(), 0, 0));
    }
    throw Overloads.missing(
        String.join(".", call.name()), arguments.stream().map(Expr::type).toList());
  }

  private List<Expr> arguments(Syntax.Call call, ExpressionBinder binder) {
    if (call.arguments().size() == 1) {
      SqlNode only = call.arguments().get(0);
      if (call.simpleName().equals("count")
          && binding.follows(Convention.NO_ROW_VALUES)
          && only.getKind() == SqlKind.ROW
          && !SyntaxNode.operands(only).isEmpty()) {
        return List.of(
            binding.calls.call(
                "_row", SyntaxNode.operands(only).stream().map(binder::typed).toList()));
      }
      // To count a table's rows, none of its columns need be read.
      if (call.simpleName().equals("count")
          && !call.distinct()
          && SyntaxNode.of(only) instanceof Syntax.Star star
          && star.of() != null
          && !binding.follows(Convention.NO_ROW_VALUES)) {
        return List.of(
            new NestedValues(binder)
                .relation(star.of())
                .map(binding.marks::presence)
                .orElseGet(() -> binder.bind(only)));
      }
    }
    return call.arguments().stream().map(binder::argument).toList();
  }

  private List<Expr> named(Syntax.Call call, Routine routine) {
    List<Expr> arguments =
        new ArrayList<>(Collections.nCopies(routine.optionalNames().size(), Expr.Literal.of(0)));
    for (int i = 0; i < call.arguments().size(); i++) {
      SqlNode argument = call.arguments().get(i);
      Syntax.Alias alias = SyntaxNode.of(argument) instanceof Syntax.Alias given ? given : null;
      int index = alias == null ? i : routine.optionalNames().indexOf(alias.name());
      if (index < 0 || index >= arguments.size()) {
        throw new GatewayException(
            ErrorCode.UNDEFINED_FUNCTION,
            routine.name() + " takes the arguments " + String.join(", ", routine.optionalNames()));
      }
      arguments.set(index, expressions.bind(alias == null ? argument : alias.operand()));
    }
    return arguments;
  }

  public Expr aggregate(Syntax.Call call, Routine.Kind kind) {
    String name = call.simpleName();
    if (clause.rewrite() != null) {
      List<Expr> arguments = expressions.bindAll(call.arguments());
      return binding.calls.apply(
          binding.calls.choose(name, arguments),
          arguments,
          requireNonNull(clause.rewrite().modifiers()));
    }
    boolean hypothetical =
        call.withinGroup() && HypotheticalRanks.NAMES.contains(name) && call.over() == null;
    check(call, hypothetical ? Routine.Kind.ORDERED_SET : kind);
    ExpressionBinder inner =
        call.over() == null
            ? new ExpressionBinder(binding, Clause.of("an aggregate's arguments", clause.scope()))
            : expressions.in(
                new Clause(
                    "a window function's arguments",
                    clause.scope(),
                    Set.of(Clause.Allowed.AGGREGATES),
                    clause.level(),
                    null));
    List<Expr> arguments = arguments(call, inner);
    List<SortKey> order = call.order().stream().map(inner::sortKey).toList();
    Expr filter = call.filter() == null ? null : inner.condition(call.filter(), "FILTER");
    if (call.over() != null) {
      Window window =
          new WindowBinder(inner, requireNonNull(clause.level()).windows)
              .bind(call.over(), kind == Routine.Kind.AGGREGATE || name.endsWith("_value"));
      return binding.rules.call(name, arguments, new Modifiers(false, List.of(), filter, window));
    }
    List<Expr> inputs = new ArrayList<>(call.withinGroup() ? List.of() : arguments);
    order.forEach(key -> inputs.add(key.value()));
    inputs.addAll(filter == null ? List.of() : List.of(filter));
    Clause owner = AggregateOwner.of(binding, clause, inputs);
    Clause.Level level = levelOf(owner);
    checkArguments(call, arguments, order, level);
    Expr result =
        hypothetical
            ? new HypotheticalRanks(binding, arguments, order).of(name, filter)
            : call.withinGroup()
                ? orderedSet(name, arguments, order, filter)
                : binding.rules.call(
                    name,
                    call.distinct() && name.equals("count")
                        ? arguments.stream().map(binding.rules::matchable).toList()
                        : arguments,
                    new Modifiers(call.distinct(), binding.sortable(order), filter, null));
    return owner.equals(clause)
        ? result
        : new Rewriter(part -> part instanceof Expr.Aggregate ? level.lift(part, binding) : null)
            .of(result);
  }

  private Clause.Level levelOf(Clause owner) {
    if (!owner.allowed().contains(Clause.Allowed.AGGREGATES)) {
      throw new GatewayException(
          binding.code(ErrorCode.GROUPING_ERROR, ErrorCode.MISPLACED_EXPRESSION),
          "aggregate functions are not allowed in " + owner.name());
    }
    Clause.Level level = requireNonNull(owner.level());
    level.aggregates = true;
    return level;
  }

  /** What it orders by is its last argument, and is sorted in that argument's type. */
  private Expr orderedSet(
      String name, List<Expr> direct, List<SortKey> order, @Nullable Expr filter) {
    List<Expr> arguments = new ArrayList<>(direct);
    order.forEach(key -> arguments.add(key.value()));
    Slot last = binding.calls.choose(name, arguments).routine().parameter(arguments.size() - 1);
    SortKey key = order.get(0);
    Expr value =
        last.role() == Slot.Role.EXACT ? binding.casts.to(key.value(), last.type()) : key.value();
    return binding.rules.call(
        name,
        arguments,
        new Modifiers(false, binding.sortable(List.of(key.on(value))), filter, null));
  }

  private void check(Syntax.Call call, Routine.Kind kind) {
    String name = call.simpleName();
    if (call.over() != null && !clause.allowed().contains(Clause.Allowed.WINDOWS)) {
      throw new GatewayException(
          binding.code(
              clause.name().startsWith("an aggregate")
                  ? ErrorCode.GROUPING_ERROR
                  : ErrorCode.WINDOWING_ERROR,
              ErrorCode.MISPLACED_EXPRESSION),
          "window functions are not allowed in " + clause.name());
    }
    if (kind == Routine.Kind.WINDOW && call.over() == null) {
      throw wrongKind("window function " + name + " requires an OVER clause");
    }
    if (call.withinGroup() != (kind == Routine.Kind.ORDERED_SET)) {
      throw wrongKind(
          call.withinGroup()
              ? name + " is not an ordered-set aggregate, so it cannot have WITHIN GROUP"
              : "WITHIN GROUP is required for ordered-set aggregate " + name);
    }
    if (name.equals("count") && call.arguments().isEmpty() && !call.star()) {
      throw wrongKind("count(*) must be used to call a parameterless aggregate function");
    }
    if (call.over() != null
        && ((call.distinct()
                && !(kind == Routine.Kind.AGGREGATE
                    && binding.follows(Convention.DISTINCT_WINDOWS)))
            || !call.order().isEmpty()
            || (kind == Routine.Kind.WINDOW && call.filter() != null))) {
      throw Errors.unsupported(
          (call.distinct() ? "DISTINCT" : call.order().isEmpty() ? "FILTER" : "aggregate ORDER BY")
              + " is not implemented for window functions");
    }
  }

  private void checkArguments(
      Syntax.Call call, List<Expr> arguments, List<SortKey> order, Clause.Level level) {
    if (call.simpleName().equals("grouping") && !level.keys.containsAll(arguments)) {
      throw new GatewayException(
          ErrorCode.GROUPING_ERROR,
          "arguments to GROUPING must be grouping expressions of the associated query level");
    }
    if (call.withinGroup()
        && HypotheticalRanks.NAMES.contains(call.simpleName())
        && arguments.stream()
            .anyMatch(
                argument ->
                    !level.keys.contains(argument)
                        && argument.anyMatch(
                            part ->
                                part instanceof Expr.ColumnRef column
                                    && level.sources.contains(column.source())
                                    && !level.keys.contains(part)))) {
      throw new GatewayException(
          ErrorCode.GROUPING_ERROR,
          "direct arguments of an ordered-set aggregate must use only grouped columns");
    }
    if (call.distinct() && !order.stream().allMatch(key -> arguments.contains(key.value()))) {
      throw new GatewayException(
          ErrorCode.INVALID_COLUMN_REFERENCE,
          "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list");
    }
  }

  private static GatewayException wrongKind(String message) {
    return new GatewayException(ErrorCode.WRONG_OBJECT_TYPE, message);
  }
}
