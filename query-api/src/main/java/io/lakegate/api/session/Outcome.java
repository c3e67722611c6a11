package io.lakegate.api.session;

import io.lakegate.api.engine.RowCounts;
import io.lakegate.api.result.ResultStream;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What running a statement gave. */
public sealed interface Outcome {
  /**
   * Rows, which the receiver must close.
   *
   * @param command {@code SELECT}, {@code SHOW} or {@code EXPLAIN}
   */
  record Rows(String command, ResultStream stream) implements Outcome {}

  /**
   * A statement that returns no rows has finished.
   *
   * @param command as PostgreSQL names it: {@code INSERT}, {@code CREATE TABLE}, {@code SET}
   * @param rows how many rows it wrote, for statements that count them
   * @param notices remarks for the client, such as that a table already exists
   * @param counts what befell those rows, where that is known
   * @param insertId the first number that a counter gave to a new row, or else the last that one
   *     was given; 0 for none
   */
  record Done(
      String command,
      OptionalLong rows,
      List<String> notices,
      @Nullable RowCounts counts,
      long insertId)
      implements Outcome {
    public Done(
        String command, OptionalLong rows, List<String> notices, @Nullable RowCounts counts) {
      this(command, rows, notices, counts, 0);
    }

    public Done(String command, OptionalLong rows, List<String> notices) {
      this(command, rows, notices, null);
    }

    public static Done of(String command) {
      return new Done(command, OptionalLong.empty(), List.of());
    }
  }

  /**
   * Done, once the protocol has dropped prepared statements that it holds.
   *
   * @param name the one to drop, or null for all
   */
  record Deallocate(String command, @Nullable String name) implements Outcome {}
}
