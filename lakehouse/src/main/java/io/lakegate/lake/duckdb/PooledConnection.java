package io.lakegate.lake.duckdb;

import java.util.function.Consumer;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** A connection that outlives its sessions, with the constants that it keeps in variables. */
final class PooledConnection {
  private static final int VARIABLES = 64;
  private static final int MAX_LENGTH = 8000;

  private final DuckDBConnection jdbc;
  private final @Nullable String[] seen = new String[VARIABLES];
  private final @Nullable String[] held = new String[VARIABLES];

  PooledConnection(DuckDBConnection jdbc) {
    this.jdbc = jdbc;
  }

  DuckDBConnection jdbc() {
    return jdbc;
  }

  /**
   * SQL for a constant's value, good until the next call. One that recurs goes into a variable,
   * which DuckDB need not parse again.
   */
  String abbreviate(String constant, Consumer<String> execute) {
    if (constant.length() > MAX_LENGTH) {
      return constant;
    }
    int slot = Math.floorMod(constant.hashCode(), VARIABLES);
    if (!constant.equals(held[slot])) {
      if (!constant.equals(seen[slot])) {
        seen[slot] = constant;
        return constant;
      }
      held[slot] = null;
      execute.accept("SET VARIABLE v" + slot + " = " + constant);
      held[slot] = constant;
    }
    return "getvariable('v" + slot + "')";
  }
}
