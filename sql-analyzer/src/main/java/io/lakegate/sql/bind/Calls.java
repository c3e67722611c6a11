package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.parse.SqlParser;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Slot;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Dimensions;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.TextLimit;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Builds calls of the function table's routines: converts the arguments, folds, and rewrites. */
public final class Calls {
  /** An operand with more nodes than this is computed once, however often a rewrite uses it. */
  private static final int MAX_REPEATED_NODES = 60;

  /**
   * The table's own expressions. Few of them vary with their call, and only within small bounds.
   */
  private static final Map<String, SqlNode> PARSED = new ConcurrentHashMap<>();

  private static final int MAX_PARSED = 5000;

  private final Binding binding;
  private long foldedCharacters;

  Calls(Binding binding) {
    this.binding = binding;
  }

  public Expr call(String name, Expr... arguments) {
    return call(name, List.of(arguments));
  }

  public Expr call(String name, List<Expr> arguments) {
    return apply(choose(name, arguments), arguments, Modifiers.NONE);
  }

  Overloads.Choice choose(String name, List<Expr> arguments) {
    List<Routine> routines = FunctionTable.POSTGRES.named(name);
    boolean flat =
        arguments.stream().anyMatch(argument -> Dimensions.areSeveral(argument.type()))
            && routines.stream().anyMatch(Grids::takesArrays);
    return Overloads.choose(
        name,
        routines,
        flat ? arguments.stream().map(new Grids(binding)::flat).toList() : arguments,
        binding.casts);
  }

  public Expr apply(Overloads.Choice choice, List<Expr> given, Modifiers modifiers) {
    Routine routine = choice.routine();
    if (Grids.takesArrays(routine)) {
      Optional<Expr> special = new Grids(binding).call(choice, given);
      if (special.isPresent()) {
        return special.get();
      }
    }
    List<Expr> arguments =
        IntStream.range(0, given.size())
            .mapToObj(i -> converted(given.get(i), routine.parameter(i), choice.element()))
            .toList();
    DataType type = routine.resultType(arguments, choice.element());
    binding.catalogs.note(routine);
    if (routine.kind() == Routine.Kind.SCALAR) {
      if (!routine.has(Trait.NULL_AWARE) && arguments.stream().anyMatch(Expr::isNullConstant)) {
        return new Expr.Literal(type, null);
      }
      if (routine.has(Trait.CATALOG)) {
        return binding.catalogs.call(routine, arguments, type);
      }
      if (routine.runsInJava() && arguments.stream().allMatch(Expr.Literal.class::isInstance)) {
        return folded(type, () -> evaluated(routine, arguments, type));
      }
    }
    Call call = new Call(routine, arguments, modifiers, type);
    try {
      // A rewrite may use an argument twice, or take it apart.
      boolean share =
          routine.rewrites()
              && routine.kind() == Routine.Kind.SCALAR
              && !routine.has(Trait.NULL_AWARE)
              && arguments.stream().anyMatch(Expr::isVolatile);
      Expr result =
          share
              ? sharing(
                  arguments, shared -> routine.rewrite(new Call(routine, shared, modifiers, type)))
              : routine.rewrite(call);
      return result.type().is(type.kind()) || type.is(TypeKind.UNKNOWN)
          ? result
          : binding.casts.to(result, type);
    } catch (NotYetConstant e) {
      return call.plain();
    }
  }

  private Expr converted(Expr argument, Slot slot, DataType element) {
    return switch (slot.role()) {
      case ANY -> argument;
      case ELEMENT -> binding.casts.to(argument, element);
      case ARRAY -> binding.casts.to(argument, DataType.array(element));
      case EXACT ->
          slot.type().is(TypeKind.CHAR)
              ? argument
              : slot.type().equals(DataType.NUMERIC)
                  ? binding.casts.toNumeric(argument)
                  : binding.casts.to(argument, slot.type());
    };
  }

  private Expr evaluated(Routine routine, List<Expr> arguments, DataType type) {
    List<@Nullable Object> values = new ArrayList<>();
    arguments.forEach(argument -> values.add(((Expr.Literal) argument).value()));
    Object value =
        routine.evaluate(
            new Arguments(
                values, arguments.stream().map(Expr::type).toList(), type, binding.conversions));
    Calls counter = binding.root.calls;
    counter.foldedCharacters += value instanceof String text ? text.length() : 0;
    if (counter.foldedCharacters > TextLimit.STATEMENT) {
      throw new GatewayException(
          ErrorCode.LIMIT_EXCEEDED,
          "the statement's computed constants have more than "
              + TextLimit.STATEMENT
              + " characters");
    }
    if (value instanceof BigDecimal decimal
        && arguments.stream().allMatch(argument -> argument.type().form() == NumericForm.FIXED)) {
      return Expr.Literal.of(decimal);
    }
    return new Expr.Literal(
        type,
        value == null || type.kind().isJson()
            ? value
            : binding.conversions.convert(value, type, type, true));
  }

  /**
   * Computes a constant. Bad data is only an error if the statement comes to need the value, as in
   * a branch of {@code CASE} it may not.
   */
  public Expr folded(DataType type, Supplier<Expr> constant) {
    try {
      return constant.get();
    } catch (GatewayException e) {
      if (!e.code().sqlState().startsWith("22")
          || e.code() == ErrorCode.INVALID_REGULAR_EXPRESSION) {
        throw e;
      }
      return new Expr.Cast(
          call("_fail", Expr.Literal.of(e.code().sqlState()), Expr.Literal.of(e.getMessage())),
          type);
    }
  }

  /** See {@link Invocation#sql}. The modifiers are null outside an aggregate. */
  public Expr sql(String expression, List<Expr> operands, @Nullable Modifiers modifiers) {
    SqlNode syntax = PARSED.get(expression);
    if (syntax == null) {
      syntax = SqlParser.expression(expression);
      if (PARSED.size() < MAX_PARSED) {
        PARSED.put(expression, syntax);
      }
    }
    SqlNode parsed = syntax;
    Function<List<Expr>, Expr> body =
        shared -> new ExpressionBinder(binding, Clause.ofRewrite(shared, modifiers)).bind(parsed);
    return modifiers == null && repeatsOperand(expression, operands)
        ? sharing(operands, body)
        : body.apply(operands);
  }

  private static boolean repeatsOperand(String expression, List<Expr> operands) {
    return IntStream.range(0, operands.size())
        .anyMatch(
            i ->
                expression.indexOf("$" + (i + 1)) != expression.lastIndexOf("$" + (i + 1))
                    && isCostly(operands.get(i)));
  }

  /** Builds an expression that may use each operand many times, and yet computes it once. */
  public Expr sharing(List<Expr> operands, Function<List<Expr>, Expr> body) {
    if (operands.stream().noneMatch(Calls::isCostly)) {
      return body.apply(operands);
    }
    List<Expr> values = new ArrayList<>();
    List<Expr> shared = new ArrayList<>();
    for (Expr operand : operands) {
      if (operand instanceof Expr.Literal || operand instanceof Expr.Parameter) {
        shared.add(operand);
      } else {
        shared.add(new Expr.Variable(values.size(), operand.type()));
        values.add(operand);
      }
    }
    Expr result = body.apply(shared);
    return result instanceof Expr.Literal ? result : new Expr.Let(values, result);
  }

  /** Builds an expression that tests some values against others, and draws them only once. */
  Expr once(List<Expr> values, List<Expr> others, BiFunction<List<Expr>, List<Expr>, Expr> body) {
    if (values.stream().noneMatch(Expr::isVolatile)) {
      return body.apply(values, others);
    }
    return sharing(
        Stream.concat(values.stream(), others.stream()).toList(),
        all -> body.apply(all.subList(0, values.size()), all.subList(values.size(), all.size())));
  }

  private static boolean isCostly(Expr operand) {
    int[] nodes = {0};
    return operand.anyMatch(part -> ++nodes[0] > MAX_REPEATED_NODES) || operand.isVolatile();
  }

  /** A rewrite needs the value of a parameter. The call's declared type serves to describe it. */
  private static final class NotYetConstant extends RuntimeException {}

  private final class Call implements Invocation {
    private final Routine routine;
    private final List<Expr> arguments;
    private final Modifiers modifiers;
    private final DataType type;

    Call(Routine routine, List<Expr> arguments, Modifiers modifiers, DataType type) {
      this.routine = routine;
      this.arguments = arguments;
      this.modifiers = modifiers;
      this.type = type;
    }

    @Override
    public Routine routine() {
      return routine;
    }

    @Override
    public List<Expr> arguments() {
      return arguments;
    }

    @Override
    public AnalysisContext context() {
      return binding.context;
    }

    @Override
    public Expr plain() {
      List<Expr> typed = arguments.stream().map(binding.casts::typed).toList();
      return routine.kind() == Routine.Kind.SCALAR
          ? new Expr.Call(routine, typed, type)
          : new Expr.Aggregate(routine, typed, modifiers, type);
    }

    @Override
    public Expr sql(String expression, List<Expr> operands) {
      return Calls.this.sql(
          expression, operands, routine.kind() == Routine.Kind.SCALAR ? null : modifiers);
    }

    @Override
    public Expr call(String name, List<Expr> operands) {
      return apply(choose(name, operands), operands, modifiers);
    }

    @Override
    public Expr compare(Operator operator, Expr left, Expr right) {
      return binding.comparisons.compare(operator, left, right);
    }

    @Override
    public boolean writes() {
      return binding.writes;
    }

    @Override
    public Modifiers modifiers() {
      return modifiers;
    }

    @Override
    public Expr cast(Expr value, DataType target) {
      return binding.casts.to(value, target);
    }

    @Override
    public Object constant(int index) {
      if (argument(index) instanceof Expr.Literal literal && literal.value() != null) {
        return literal.value();
      }
      if (argument(index).anyMatch(Expr.Parameter.class::isInstance)) {
        throw new NotYetConstant();
      }
      throw Errors.unsupported(
          "argument " + (index + 1) + " of " + routine.name() + " must be a constant");
    }
  }
}
