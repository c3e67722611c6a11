package io.lakegate.sql.tree;

import io.lakegate.api.scan.ScanFilter.Operator;

/** The algebra of comparison operators. */
public final class Operators {
  private Operators() {}

  public static String symbol(Operator operator) {
    return switch (operator) {
      case EQ -> "=";
      case NE -> "<>";
      case LT -> "<";
      case LE -> "<=";
      case GT -> ">";
      case GE -> ">=";
    };
  }

  /** Whether the operator holds for two values that compare so. */
  public static boolean holds(Operator operator, int order) {
    return switch (operator) {
      case EQ -> order == 0;
      case NE -> order != 0;
      case LT -> order < 0;
      case LE -> order <= 0;
      case GT -> order > 0;
      case GE -> order >= 0;
    };
  }

  public static Operator negated(Operator operator) {
    return switch (operator) {
      case EQ -> Operator.NE;
      case NE -> Operator.EQ;
      case LT -> Operator.GE;
      case LE -> Operator.GT;
      case GT -> Operator.LE;
      case GE -> Operator.LT;
    };
  }

  /** The operator that says the same with its sides exchanged. */
  public static Operator mirrored(Operator operator) {
    return switch (operator) {
      case EQ, NE -> operator;
      case LT -> Operator.GT;
      case LE -> Operator.GE;
      case GT -> Operator.LT;
      case GE -> Operator.LE;
    };
  }

  /** Drops the "or equal". */
  public static Operator strict(Operator operator) {
    return operator == Operator.LE ? Operator.LT : operator == Operator.GE ? Operator.GT : operator;
  }
}
