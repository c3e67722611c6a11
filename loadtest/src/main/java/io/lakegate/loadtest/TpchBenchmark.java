package io.lakegate.loadtest;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Only the numbers of rows are compared, since the two round their quotients differently. */
@Command(name = "tpch", description = "TPC-H's queries, beside bare DuckDB on the same files.")
final class TpchBenchmark implements Callable<Integer> {
  private static final double TARGET = 1.10;
  private static final int QUERIES = 22;

  @Mixin private SpeedLake.Options options = new SpeedLake.Options();

  @Option(names = "--rounds", description = "A query's best counts. Default: ${DEFAULT-VALUE}")
  private int rounds = 5;

  private record Run(double millis, long rows) {}

  @Override
  public Integer call() throws IOException, SQLException {
    double ourTotal = 0;
    double bareTotal = 0;
    try (SpeedLake lake = options.open("");
        Connection gateway = lake.connectUncached();
        Connection duckDb = SpeedLake.bareDuckDb()) {
      for (TpchTable<?> table : TpchTable.getTables()) {
        String name = table.getTableName();
        SpeedLake.execute(
            duckDb, "CREATE VIEW " + name + " AS FROM " + SpeedLake.readParquet(lake.files(name)));
      }
      // An untimed pass, so that the JVM is not compiling while the first queries are timed.
      for (int number = 1; number <= QUERIES; number++) {
        run(gateway, query(number));
        run(duckDb, query(number));
      }
      for (int number = 1; number <= QUERIES; number++) {
        String sql = query(number);
        double ours = Double.MAX_VALUE;
        double bare = Double.MAX_VALUE;
        for (int round = 0; round < rounds; round++) {
          Run through = run(gateway, sql);
          Run direct = run(duckDb, sql);
          Latencies.requireSame(through.rows(), direct.rows());
          ours = Math.min(ours, through.millis());
          bare = Math.min(bare, direct.millis());
        }
        System.out.printf("  q%-2d  Lakegate %6.0f ms   DuckDB %6.0f ms%n", number, ours, bare);
        ourTotal += ours;
        bareTotal += bare;
      }
    }
    System.out.printf("  all  Lakegate %6.0f ms   DuckDB %6.0f ms%n", ourTotal, bareTotal);
    return Target.atMost(TARGET, ourTotal / bareTotal, "Lakegate over DuckDB") ? 0 : 1;
  }

  private static Run run(Connection connection, String sql) throws SQLException {
    long start = System.nanoTime();
    long rows = 0;
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        rows++;
      }
    }
    return new Run((System.nanoTime() - start) / 1e6, rows);
  }

  /** Query 15 defines a view, which TPC-H allows to be written as a common table expression. */
  static String query(int number) throws IOException {
    try (InputStream in = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .strip()
          .replaceFirst("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);", "WITH revenue AS ($1)");
    }
  }
}
