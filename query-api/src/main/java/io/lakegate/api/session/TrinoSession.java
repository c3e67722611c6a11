package io.lakegate.api.session;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A session in Trino's dialect. Its client holds all state but the transaction: it sends that with
 * each statement, and is told what to change.
 */
public interface TrinoSession extends QuerySession {
  /**
   * What the client holds.
   *
   * @param prepared the texts of prepared statements, by name
   * @param keepsTransactions whether the client can hold a transaction's id
   */
  record State(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String timeZone,
      Map<String, String> properties,
      Map<String, String> prepared,
      boolean keepsTransactions) {}

  /** The value is that of a property, or the text of a statement; otherwise it is empty. */
  record Change(Kind kind, String name, String value) {
    public enum Kind {
      SET_CATALOG,
      SET_SCHEMA,
      SET_SESSION,
      CLEAR_SESSION,
      ADDED_PREPARE,
      DEALLOCATED_PREPARE
    }
  }

  /** The command of an {@link Outcome.Done} is in Trino's words. */
  record Reply(Outcome outcome, List<Change> changes) {}

  /** Runs one statement. */
  Reply run(String sql, State state);
}
