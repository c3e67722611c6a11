package io.lakegate.api.query;

import java.util.Locale;

/** The kind of work in a statement. A query that fits several takes the first of them. */
public enum Shape {
  DDL,
  WRITE,
  /** Reads more than one table, or one table more than once. */
  JOIN,
  /** Groups or aggregates the rows of one table. */
  AGGREGATE,
  /** Picks rows of one table by equality, or reads no table. */
  LOOKUP,
  SCAN;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
