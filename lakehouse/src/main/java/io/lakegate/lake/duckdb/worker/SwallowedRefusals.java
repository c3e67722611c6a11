package io.lakegate.lake.duckdb.worker;

import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * DuckDB's {@code TRY} turns any error of a Java function into a null, which for a refusal would be
 * a wrong answer. A function does not know its statement, so one with a {@code TRY} fails if a
 * function that it names refuses anything while it runs.
 */
public final class SwallowedRefusals {
  private static final int MAX_FUNCTIONS = 10_000;
  private static final Map<String, Long> LATEST = new ConcurrentHashMap<>();

  private final String sql;
  private final long start = System.nanoTime();

  /** Watches a statement that is about to run. */
  SwallowedRefusals(String sql) {
    this.sql = sql.contains("TRY(") ? sql : "";
  }

  /** The function is as SQL spells it. */
  public static void note(String function) {
    if (LATEST.size() >= MAX_FUNCTIONS) {
      LATEST.entrySet().stream()
          .min(Map.Entry.comparingByValue())
          .ifPresent(oldest -> LATEST.remove(oldest.getKey()));
    }
    LATEST.put(function, System.nanoTime());
  }

  /** To be called before each batch goes out, and at the end. */
  void requireNone() throws SQLException {
    if (!sql.isEmpty()
        && LATEST.entrySet().stream()
            .anyMatch(each -> each.getValue() - start >= 0 && sql.contains(each.getKey()))) {
      throw new SQLException(
          "Invalid Input Error: "
              + EngineSql.RAISED
              + ErrorCode.FEATURE_NOT_SUPPORTED.sqlState()
              + ":a function inside try met a value that the gateway cannot compute; run it"
              + " without try to see which"
              + EngineSql.RAISED);
    }
  }
}
