package io.lakegate.sql.tree;

/** One item of {@code ORDER BY}. */
public record SortKey(Expr value, boolean descending, boolean nullsFirst) {
  /** The same direction, for another value. */
  public SortKey on(Expr other) {
    return new SortKey(other, descending, nullsFirst);
  }
}
