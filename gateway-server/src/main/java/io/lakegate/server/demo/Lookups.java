package io.lakegate.server.demo;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/**
 * Prepared lookups by one column, sent through a JDBC connection. The same keys are asked for in
 * every run, so the answers of two runs can be compared.
 *
 * @param sql has one parameter, the key
 * @param keys keys are drawn evenly from 1 up to this
 */
public record Lookups(String sql, long keys) {
  /** Reads a table of one file, which the agent leaves alone, to get the JVM's code compiled. */
  public static final Lookups WARM_UP =
      new Lookups("SELECT n_name, n_regionkey FROM tpch.nation WHERE n_nationkey = ?", 24);

  private static final long SEED = 42;

  /**
   * What one run saw.
   *
   * @param latencies from sending each lookup to reading its last row
   * @param answers a hash of each lookup's rows that ignores their order
   * @param files planned for a lookup on average, from {@code system.queries}
   * @param bytes likewise: the stored size of the selected columns in those files
   */
  public record Run(List<Duration> latencies, List<Long> answers, double files, long bytes) {
    public double medianMillis() {
      return latencies.stream().sorted().toList().get(latencies.size() / 2).toNanos() / 1e6;
    }
  }

  public static Lookups ofLineItems(String table, String column, long keys) {
    return new Lookups(
        "SELECT l_orderkey, l_quantity, l_extendedprice, l_shipdate FROM %s WHERE %s = ?"
            .formatted(table, column),
        keys);
  }

  public Run run(Connection connection, int count) throws SQLException {
    // The application name tells this run's entries in the history from all others.
    String tag = "lookups-" + UUID.randomUUID();
    connection.setClientInfo("ApplicationName", tag);
    List<Duration> latencies = new ArrayList<>();
    List<Long> answers = new ArrayList<>();
    Random random = new Random(SEED);
    try (Statement settings = connection.createStatement();
        PreparedStatement lookup = connection.prepareStatement(sql)) {
      // A key that comes up twice must be read twice.
      settings.execute("SET lakegate.cache = off");
      for (int i = 0; i < count; i++) {
        lookup.setLong(1, 1 + random.nextLong(keys));
        long start = System.nanoTime();
        answers.add(hashOfRows(lookup));
        latencies.add(Duration.ofNanos(System.nanoTime() - start));
      }
      settings.execute("RESET lakegate.cache");
    }
    try (Statement history = connection.createStatement();
        ResultSet planned =
            history.executeQuery(
                "SELECT avg(files), avg(bytes) FROM system.queries WHERE application = '%s'"
                    .formatted(tag))) {
      planned.next();
      return new Run(latencies, answers, planned.getDouble(1), Math.round(planned.getDouble(2)));
    }
  }

  private static long hashOfRows(PreparedStatement lookup) throws SQLException {
    long hash = 0;
    try (ResultSet rows = lookup.executeQuery()) {
      int columns = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        long row = 1;
        for (int column = 1; column <= columns; column++) {
          row = row * 1_000_003 + rows.getString(column).hashCode();
        }
        hash += row;
      }
    }
    return hash;
  }
}
