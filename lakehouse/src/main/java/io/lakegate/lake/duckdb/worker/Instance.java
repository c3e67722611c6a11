package io.lakegate.lake.duckdb.worker;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** The one DuckDB instance of a worker. A process outlives it, and can then open another. */
public final class Instance {
  private static volatile @Nullable DuckDBConnection root;
  private static volatile int threads = 1;

  private Instance() {}

  /**
   * Opens the instance.
   *
   * @param functions register what the SQL may call
   * @param settings as {@code name = value}, applied last
   */
  public record Open(
      int threads, Properties options, List<Task<?>> functions, List<String> settings)
      implements Task<Boolean> {
    @Override
    public Boolean run(WorkerConnection connection) throws SQLException, IOException {
      root = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", options);
      Instance.threads = threads;
      for (Task<?> function : functions) {
        function.run(connection);
      }
      for (String setting : settings) {
        run("SET GLOBAL " + setting, connection.jdbc());
      }
      return true;
    }

    private static void run(String sql, Connection jdbc) throws SQLException {
      try (Statement statement = jdbc.createStatement()) {
        statement.execute(sql);
      }
    }
  }

  /** Its memory is freed once the other connections have closed too. */
  public record Close() implements Task<Boolean> {
    @Override
    public Boolean run(WorkerConnection connection) throws SQLException {
      requireNonNull(root).close();
      root = null;
      return true;
    }
  }

  static int threads() {
    return threads;
  }

  static DuckDBConnection connect() throws SQLException {
    DuckDBConnection open = root;
    if (open == null) {
      throw new SQLException("The instance is closed");
    }
    return open.duplicate();
  }

  /** False if DuckDB refuses, as it does a limit below what it cannot give up. */
  static boolean set(String setting) {
    try (Connection jdbc = connect()) {
      Open.run("SET GLOBAL " + setting, jdbc);
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  /** After one internal error DuckDB refuses every statement, and this tells why. */
  static Optional<String> invalidation() {
    try (Connection jdbc = connect()) {
      Open.run("SELECT 1", jdbc);
      return Optional.empty();
    } catch (SQLException e) {
      return Optional.ofNullable(e.getMessage()).filter(text -> text.contains("invalidated"));
    }
  }
}
