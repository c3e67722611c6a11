package io.lakegate.sql.bind;

import io.lakegate.sql.tree.Expr;
import java.util.ArrayList;
import java.util.List;

/** Builds logical expressions, leaving out the parts that constants decide. */
public final class Conditions {
  private Conditions() {}

  public static Expr and(List<Expr> terms) {
    List<Expr> kept =
        terms.stream()
            .flatMap(term -> term.conjuncts().stream())
            .filter(term -> !term.equals(Expr.Literal.TRUE))
            .toList();
    return kept.contains(Expr.Literal.FALSE)
        ? Expr.Literal.FALSE
        : kept.isEmpty() ? Expr.Literal.TRUE : kept.size() == 1 ? kept.get(0) : new Expr.And(kept);
  }

  public static Expr and(Expr left, Expr right) {
    return and(List.of(left, right));
  }

  public static Expr or(List<Expr> terms) {
    List<Expr> kept = terms.stream().filter(term -> !term.equals(Expr.Literal.FALSE)).toList();
    return kept.contains(Expr.Literal.TRUE)
        ? Expr.Literal.TRUE
        : kept.isEmpty() ? Expr.Literal.FALSE : kept.size() == 1 ? kept.get(0) : new Expr.Or(kept);
  }

  public static Expr or(Expr left, Expr right) {
    return or(List.of(left, right));
  }

  public static Expr not(Expr operand) {
    if (operand instanceof Expr.Literal literal) {
      return literal.value() instanceof Boolean value ? constant(!value) : literal;
    }
    return operand instanceof Expr.Not not ? not.operand() : new Expr.Not(operand);
  }

  public static Expr isNull(Expr operand) {
    return operand instanceof Expr.Literal literal
        ? constant(literal.value() == null)
        : new Expr.IsNull(operand);
  }

  public static Expr constant(boolean value) {
    return value ? Expr.Literal.TRUE : Expr.Literal.FALSE;
  }

  /** A {@code CASE} whose results are all of one type. */
  public static Expr choice(List<Expr> conditions, List<Expr> results, Expr otherwise) {
    List<Expr> keptConditions = new ArrayList<>();
    List<Expr> keptResults = new ArrayList<>();
    Expr last = otherwise;
    for (int i = 0; i < conditions.size(); i++) {
      if (conditions.get(i).equals(Expr.Literal.TRUE)) {
        last = results.get(i);
        break;
      }
      if (!(conditions.get(i) instanceof Expr.Literal)) {
        keptConditions.add(conditions.get(i));
        keptResults.add(results.get(i));
      }
    }
    return keptConditions.isEmpty() ? last : new Expr.Case(keptConditions, keptResults, last);
  }

  /** The value where the condition holds, and otherwise null. */
  static Expr onlyIf(Expr condition, Expr value) {
    return choice(List.of(condition), List.of(value), new Expr.Literal(value.type(), null));
  }

  /** A condition that keeps the same rows, without the alternatives that are never true. */
  static Expr filtering(Expr condition) {
    return and(
        condition.conjuncts().stream()
            .map(
                term ->
                    term instanceof Expr.Or
                        ? or(
                            term.children().stream()
                                .filter(
                                    each ->
                                        each.conjuncts().stream().noneMatch(Expr::isNullConstant))
                                .toList())
                        : term)
            .toList());
  }
}
