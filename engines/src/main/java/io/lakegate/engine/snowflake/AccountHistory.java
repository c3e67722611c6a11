package io.lakegate.engine.snowflake;

import io.lakegate.engine.remote.RemoteConfig;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads what an account has run, over a connection of its own. */
public final class AccountHistory implements AutoCloseable {
  private static final int TIMEOUT_SECONDS = 600;

  /**
   * A query with no warehouse size was answered from a cache or from metadata. The gateway's own
   * are left out here, so that their text, which may hold a mask's key, does not even arrive.
   */
  private static final String HISTORY =
      """
      SELECT query_id, query_text, DATE_PART(epoch_millisecond, start_time), total_elapsed_time,
             user_name, database_name, schema_name
      FROM snowflake.account_usage.query_history
      WHERE end_time >= TO_TIMESTAMP_LTZ(%d) AND execution_status ILIKE 'success'
        AND warehouse_size IS NOT NULL
        AND query_type IN ('SELECT', 'INSERT', 'CREATE_TABLE_AS_SELECT', 'MERGE', 'UPDATE', 'DELETE')
        AND NOT CONTAINS(COALESCE(query_tag, ''), '"app":"lakegate"')
      ORDER BY end_time DESC LIMIT 100000
      """;

  private final String warehouse;
  private final Connection connection;

  public record Row(
      String id,
      String sql,
      Instant startedAt,
      long durationMs,
      @Nullable String user,
      @Nullable String database,
      @Nullable String schema) {}

  /** Logging in wakes no warehouse. */
  public AccountHistory(RemoteConfig engine, InstantSource clock) throws SQLException {
    warehouse = SnowflakeSql.stored(engine.settings().property("warehouse").orElseThrow());
    connection = engine.connector(clock).connect();
  }

  /**
   * Whether the warehouse runs for the sake of others, and not because it is asked this often. The
   * question itself wakes nothing.
   */
  public boolean isAwakeAnyway(Duration askedEvery) throws SQLException {
    try (Statement statement = statement();
        ResultSet rows =
            statement.executeQuery("SHOW WAREHOUSES LIKE " + SnowflakeSql.like(warehouse))) {
      while (rows.next()) {
        if (warehouse.equals(rows.getString("name"))) {
          return !rows.getString("state").startsWith("SUSPEND")
              && (rows.getLong("running") > 0
                  || 2 * rows.getLong("auto_suspend") <= askedEvery.toSeconds());
        }
      }
    }
    return false;
  }

  /** The newest successful queries that ended since a time. This wakes the warehouse. */
  public void read(Instant since, Consumer<Row> consumer) throws SQLException {
    try (Statement statement = statement();
        ResultSet rows =
            statement.executeQuery(HISTORY.replace("%d", "" + since.getEpochSecond()))) {
      while (rows.next()) {
        consumer.accept(
            new Row(
                rows.getString(1),
                Objects.requireNonNullElse(rows.getString(2), ""),
                Instant.ofEpochMilli(rows.getLong(3)),
                rows.getLong(4),
                rows.getString(5),
                rows.getString(6),
                rows.getString(7)));
      }
    }
  }

  private Statement statement() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setQueryTimeout(TIMEOUT_SECONDS);
    return statement;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
