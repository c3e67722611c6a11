package io.lakegate.sql.tree;

/** One item of {@code ORDER BY}. */
public record SortKey(Expr value, boolean descending, boolean nullsFirst) {}
