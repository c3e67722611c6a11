package io.lakegate.sql.tree;

import java.util.List;

/**
 * An engine's SQL for one call. In the text, {@code $1} is an operand, {@code $*} all of them and
 * {@code $T} the result's type. For aggregates, {@code $D} is where {@code DISTINCT} goes, {@code
 * $O} where {@code ORDER BY} goes, and {@code $@} where {@code FILTER} and {@code OVER} go. An
 * operand may be used twice, and a numeric result is cast to its type afterwards.
 *
 * @param once whether an operand that is used twice is computed once, however short it is
 */
public record Template(String text, List<Expr> operands, boolean once) {
  /** In DuckDB's SQL, stands for a call of the routine's Java code. */
  public static final String JAVA = "$J";

  public Template(String text, List<Expr> operands) {
    this(text, operands, false);
  }

  public static Template of(String text, Expr... operands) {
    return new Template(text, List.of(operands));
  }
}
