package io.lakegate.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a window function sees. */
public record Window(List<Expr> partition, List<SortKey> order, @Nullable Frame frame) {
  /**
   * A frame clause, its keywords as SQL spells them.
   *
   * @param exclusion empty, or such as {@code EXCLUDE TIES}
   */
  public record Frame(String unit, Bound start, Bound end, String exclusion) {}

  /** An offset followed by its keyword, or keywords alone such as {@code CURRENT ROW}. */
  public record Bound(@Nullable Expr offset, String keywords) {}
}
