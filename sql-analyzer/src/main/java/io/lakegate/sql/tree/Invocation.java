package io.lakegate.sql.tree;

import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.AnalysisContext;
import java.util.List;

/** A call being bound, its arguments already of the declared types, and the means to rewrite it. */
public interface Invocation {
  Routine routine();

  List<Expr> arguments();

  AnalysisContext context();

  /** The call as it stands, to be rendered by the routine's templates or run in Java. */
  Expr plain();

  /**
   * Binds an expression in PostgreSQL's dialect, with {@code $1} and so on for the operands. It may
   * call internal routines. Aggregates in it take the modifiers of the call being bound.
   */
  Expr sql(String expression, List<Expr> operands);

  default Expr sql(String expression, Expr... operands) {
    return sql(expression, List.of(operands));
  }

  Expr call(String name, List<Expr> operands);

  default Expr call(String name, Expr... operands) {
    return call(name, List.of(operands));
  }

  Expr cast(Expr value, DataType type);

  /** Compares by the rules of the client's dialect. */
  Expr compare(Operator operator, Expr left, Expr right);

  /** Whether the statement stores or deletes rows, in which case MySQL is strict. */
  boolean writes();

  Modifiers modifiers();

  default Expr argument(int index) {
    return arguments().get(index);
  }

  /** An argument that has to be a constant. */
  Object constant(int index);

  default String text(int index) {
    return (String) constant(index);
  }
}
