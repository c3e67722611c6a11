package io.lakegate.sql;

import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * What {@code EXPLAIN} asks about a statement.
 *
 * @param outline null if the statement reads no rows
 */
public record Explanation(Options options, @Nullable Step outline) {
  public enum Format {
    TEXT,
    JSON,
    YAML,
    XML,
    /** MySQL's row for each table. */
    TABLE,
    MYSQL_TREE,
    MYSQL_JSON,
    /** The text, in the one cell that Trino gives. */
    TRINO
  }

  /**
   * Those that the statement has given, and the defaults of the others.
   *
   * @param analyze whether the statement is run
   * @param timing whether the plan of a run has times
   * @param summary whether the whole statement's times follow the plan
   */
  public record Options(
      Format format,
      boolean analyze,
      boolean verbose,
      boolean costs,
      boolean timing,
      boolean summary) {}

  /**
   * A step of a query as it is written. The engine may take the steps in another order.
   *
   * @param kind PostgreSQL's name for such a step
   * @param scan the index of the scan that it is, or -1
   * @param width a guess at the bytes of a row
   * @param rows guesses its rows from those of its inputs, or of its scan's files
   */
  public record Step(
      String kind, int scan, int width, ToDoubleFunction<List<Double>> rows, List<Step> inputs) {}
}
