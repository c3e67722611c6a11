package io.lakegate.sql.trino.type;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.Conditions;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Trait;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the expressions that Trino's operators and casts are made of, and folds their constants.
 */
public record Operations(Binding binding) {

  /** A call of one of the {@link Primitives}, with a result of exactly this type. */
  Expr of(String name, DataType type, Expr... operands) {
    return of(name, type, List.of(operands));
  }

  Expr of(String name, DataType type, List<Expr> operands) {
    Routine routine = FunctionTable.POSTGRES.withSignature(Primitives.signature(name));
    if (!routine.has(Trait.NULL_AWARE) && operands.stream().anyMatch(Expr::isNullConstant)) {
      return new Expr.Literal(type, null);
    } else if (!routine.runsInJava()
        || !operands.stream().allMatch(Expr.Literal.class::isInstance)) {
      return new Expr.Call(routine, operands, type);
    }
    Arguments arguments =
        new Arguments(
            operands.stream().<@Nullable Object>map(each -> ((Expr.Literal) each).value()).toList(),
            operands.stream().map(Expr::type).toList(),
            type,
            binding.conversions);
    return binding.calls.folded(type, () -> new Expr.Literal(type, routine.evaluate(arguments)));
  }

  /** An expression in PostgreSQL's dialect, which sees only the carriers of its operands. */
  Expr sql(String expression, Expr... operands) {
    return binding.calls.sql(
        expression, Stream.of(operands).map(Operations::carried).toList(), null);
  }

  /** Fails the statement, if the value is ever needed. */
  Expr failure(DataType type, ErrorCode code, Expr message) {
    return new Expr.Cast(
        binding.calls.call("_fail", Expr.Literal.of(code.sqlState()), message), type);
  }

  /** The converted value, which is null only if the given one is, or else the failure. */
  Expr orElse(Expr given, Expr converted, Supplier<Expr> failure) {
    if (given instanceof Expr.Literal && converted instanceof Expr.Literal) {
      return converted.isNullConstant() && !given.isNullConstant() ? failure.get() : converted;
    }
    return of("or else", converted.type(), given, converted, failure.get());
  }

  /** Builds an expression that may use the value many times. */
  Expr with(Expr value, UnaryOperator<Expr> body) {
    return binding.calls.sharing(List.of(value), shared -> body.apply(shared.get(0)));
  }

  static Expr choice(Expr condition, Expr result, Expr otherwise) {
    return Conditions.choice(List.of(condition), List.of(result), otherwise);
  }

  static Expr unlessNull(Expr value, Expr result) {
    return choice(Conditions.isNull(value), new Expr.Literal(result.type(), null), result);
  }

  /** The value under another type, which engines carry in the same way. */
  public static Expr labelled(Expr value, DataType type) {
    if (value.type().equals(type)) {
      return value;
    } else if (value instanceof Expr.Literal literal) {
      return new Expr.Literal(type, literal.value());
    }
    return value instanceof Expr.Cast cast
            && cast.operand().type().carrier().equals(value.type().carrier())
        ? labelled(cast.operand(), type)
        : new Expr.Cast(value, type);
  }

  public static Expr carried(Expr value) {
    return labelled(value, value.type().carrier());
  }

  /** The elements are already of the type. */
  public Expr array(List<Expr> elements, DataType element) {
    DataType type = DataType.array(element);
    return elements.stream().allMatch(Expr.Literal.class::isInstance)
        ? new Expr.Literal(
            type,
            elements.stream().<@Nullable Object>map(each -> ((Expr.Literal) each).value()).toList())
        : of("array", type, elements);
  }

  /** The fields are already of their types. */
  public Expr row(List<Expr> fields, DataType type) {
    return of("row", type, fields);
  }

  /** Those that a row is written out with; empty for any other value. */
  public static List<Expr> writtenFields(Expr row) {
    return row instanceof Expr.Call call
            && call.routine().signature().equals(Primitives.signature("row"))
        ? call.children()
        : List.of();
  }

  /** The field of a row, by its index from 0. */
  public Expr field(Expr row, int index) {
    return writtenFields(row).isEmpty()
        ? binding.calls.call("_field", row, Expr.Literal.of(index + 1))
        : writtenFields(row).get(index);
  }

  public List<Expr> fields(Expr row) {
    return IntStream.range(0, row.type().fields().size()).mapToObj(i -> field(row, i)).toList();
  }

  /** An array with each element changed, by a function that refers to nothing else. */
  public Expr each(Expr array, UnaryOperator<Expr> change) {
    if (array instanceof Expr.Literal literal
        && literal.value() instanceof List<?> elements
        && !elements.isEmpty()) {
      List<Expr> changed =
          elements.stream()
              .map(each -> change.apply(new Expr.Literal(array.type().element(), each)))
              .toList();
      if (changed.stream().map(Expr::type).distinct().count() == 1) {
        return array(changed, changed.get(0).type());
      }
    }
    Expr.Local element = new Expr.Local(0, array.type().element());
    Expr body = change.apply(element);
    return of("each", DataType.array(body.type()), array, new Expr.Lambda(List.of(element), body));
  }

  /** A map's keys and its values, as two arrays in one order. */
  public List<Expr> sides(Expr map) {
    List<Column> sides = map.type().fields();
    return List.of(
        of("keys", DataType.array(sides.get(0).type()), map),
        of("values", DataType.array(sides.get(1).type()), map));
  }
}
