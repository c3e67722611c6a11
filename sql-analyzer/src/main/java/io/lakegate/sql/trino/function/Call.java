package io.lakegate.sql.trino.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.trino.type.Operations;
import io.lakegate.sql.trino.type.Zones;
import io.lakegate.sql.value.Errors;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** A call being bound, its arguments already of the declared types, and the means to rewrite it. */
record Call(
    Binding binding, Routine routine, List<Expr> arguments, Modifiers modifiers, DataType type) {

  Expr argument(int index) {
    return arguments.get(index);
  }

  DataType typeOf(int index) {
    return argument(index).type();
  }

  /** The bound of an argument's {@code varchar}. */
  long length(int index) {
    return TrinoTypes.length(typeOf(index));
  }

  ZoneId session() {
    return new Zones(binding).session();
  }

  /** The call as it stands, to be rendered by the routine's templates or run in Java. */
  Expr plain() {
    return with(arguments);
  }

  /** As {@link #plain}, with other arguments. */
  Expr with(List<Expr> operands) {
    return routine.kind() == Routine.Kind.SCALAR
        ? new Expr.Call(routine, operands, type)
        : new Expr.Aggregate(routine, operands, modifiers, type);
  }

  /** As {@link io.lakegate.sql.tree.Invocation#sql}. */
  Expr sql(String expression, List<Expr> operands) {
    return binding.calls.sql(
        expression,
        operands.stream().map(Operations::carried).toList(),
        routine.kind() == Routine.Kind.SCALAR ? null : modifiers);
  }

  Expr sql(String expression, Expr... operands) {
    return sql(expression, List.of(operands));
  }

  static Optional<String> text(Expr value) {
    return value instanceof Expr.Literal literal && literal.value() instanceof String text
        ? Optional.of(text)
        : Optional.empty();
  }

  static Optional<Long> integer(Expr value) {
    return value instanceof Expr.Literal literal && literal.value() instanceof Long number
        ? Optional.of(number)
        : Optional.empty();
  }

  /** Refuses the statement, if this value is ever needed. */
  Expr refusal(String message) {
    return new Expr.Cast(
        binding.calls.call(
            "_fail",
            Expr.Literal.of(ErrorCode.FEATURE_NOT_SUPPORTED.sqlState()),
            Expr.Literal.of(message)),
        type);
  }

  GatewayException unsupportedFor(DataType given) {
    return Errors.unsupported(
        routine.name().substring(Entry.PREFIX.length())
            + " is not supported for "
            + TrinoTypes.name(given));
  }

  /** The same value under a type that holds it. */
  static Expr retyped(Expr value, DataType type) {
    return value instanceof Expr.Literal literal && literal.value() instanceof BigDecimal number
        ? new Expr.Literal(type, number.setScale(type.scale()))
        : Operations.labelled(value, type);
  }
}
