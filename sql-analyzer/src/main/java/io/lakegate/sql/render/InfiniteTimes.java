package io.lakegate.sql.render;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.GeneralFunctions;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Operators;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Slot;
import io.lakegate.sql.tree.Trees;
import io.lakegate.sql.value.Infinities;
import java.util.List;
import java.util.Set;

/**
 * No table has an infinite date or timestamp, so one can only come from a constant. As long as such
 * constants are only compared with, nothing else in the statement needs to allow for them.
 */
final class InfiniteTimes {
  private static final Set<String> UNDERSTANDING = Set.of("isfinite", "_convert");

  private final boolean embedded;
  private final Set<Expr> settled;
  private boolean loose;

  InfiniteTimes(boolean embedded, Set<Expr> settled) {
    this.embedded = embedded;
    this.settled = settled;
  }

  /** Whether any value of the statement may be infinite. */
  boolean areLoose() {
    return loose;
  }

  static boolean mayBeIn(Query query) {
    boolean[] found = {false};
    Trees.walk(
        query,
        new Trees.Visitor() {
          @Override
          public void expression(Expr part) {
            found[0] |= part instanceof Expr.Literal literal && Infinities.areIn(literal.value());
          }
        });
    return found[0];
  }

  static boolean isPoint(DataType type) {
    return type.is(TypeKind.DATE) || type.is(TypeKind.TIMESTAMP) || type.is(TypeKind.TIMESTAMPTZ);
  }

  private static int sign(Expr value) {
    return value instanceof Expr.Literal literal ? Infinities.sign(literal.value()) : 0;
  }

  Expr guarded(Expr expression) {
    if (expression instanceof Expr.Literal literal) {
      loose |= Infinities.areIn(literal.value());
    } else if (expression instanceof Expr.Compare compare
        && !loose
        && sign(compare.left()) != sign(compare.right())) {
      // Every value that is not null lies between the two infinities.
      Expr finite = sign(compare.left()) == 0 ? compare.left() : compare.right();
      boolean holds =
          Operators.holds(compare.operator(), sign(compare.left()) - sign(compare.right()));
      return NumericText.choice(
          new Expr.IsNull(finite),
          new Expr.Literal(DataType.BOOLEAN, null),
          holds ? Expr.Literal.TRUE : Expr.Literal.FALSE);
    } else if (loose
        && embedded
        && expression instanceof Expr.Call call
        && !isUnderstanding(call)) {
      return guarded(call.children(), new Expr.Call(call.routine(), call.children(), call.type()));
    } else if (loose && expression instanceof Expr.Cast cast && cast.type().is(TypeKind.TIME)) {
      return guarded(cast.children(), new Expr.Cast(cast.operand(), cast.type()));
    }
    return expression;
  }

  /** One that takes any type only passes its values on, or compares them. */
  private static boolean isUnderstanding(Expr.Call call) {
    return UNDERSTANDING.contains(call.routine().name())
        || call.children().stream().noneMatch(operand -> isPoint(operand.type()))
        || (call.is("_timestamp_text")
            && !(call.children().get(0) instanceof Expr.Call inner && inner.is("_utc")))
        || call.routine().parameters().stream()
            .allMatch(slot -> slot.role() == Slot.Role.ELEMENT || slot.role() == Slot.Role.ARRAY);
  }

  /** Infinity stays what it is when it is moved or truncated. */
  private Expr guarded(List<Expr> operands, Expr copy) {
    settled.add(copy);
    Expr result = copy;
    for (Expr operand : operands) {
      if (isPoint(operand.type())) {
        result =
            NumericText.choice(
                isInfinite(operand),
                isPoint(copy.type())
                    ? new Expr.Cast(operand, copy.type())
                    : GeneralFunctions.failure(
                        "0A000",
                        "this function does not take an infinite date or timestamp",
                        copy.type()),
                result);
      }
    }
    return result;
  }

  static Expr isInfinite(Expr point) {
    return new Expr.Not(NumericText.call("isfinite(timestamp) bool", DataType.BOOLEAN, point));
  }
}
