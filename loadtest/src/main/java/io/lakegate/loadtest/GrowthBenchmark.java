package io.lakegate.loadtest;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures a base case, and then the same with ten times as much of one thing at a time. */
@Command(
    name = "growth",
    description = "Costs at ten times the rows, files, tables and connections.")
final class GrowthBenchmark implements Callable<Integer> {
  private static final Duration REST = Duration.ofSeconds(3);
  private static final int SCANS = 10;
  private static final String LOOKUP = "SELECT name, amount FROM items AS t%d WHERE id = %s";
  private static final String REPORT =
      "SELECT id % 10, sum(amount), max(name) FROM items GROUP BY 1";
  private static final String ITEMS =
      """
      CREATE TABLE items PARTITIONED BY (truncate(%d, id)) AS
      SELECT n::bigint AS id, 'item ' || n AS name, n %% 977 AS amount FROM generate_series(0, %d) n
      """;

  private record Size(String name, int rows, int files, int tables, int connections) {}

  private static final List<Size> SIZES =
      List.of(
          new Size("base", 1_000_000, 50, 100, 100),
          new Size("rows", 10_000_000, 50, 100, 100),
          new Size("files", 1_000_000, 500, 100, 100),
          new Size("tables", 1_000_000, 50, 1000, 100),
          new Size("connections", 1_000_000, 50, 100, 1000));

  @Option(names = "--lookups", description = "After as many untimed. Default: ${DEFAULT-VALUE}")
  private int count = 2000;

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    Map<String, Double> base = new LinkedHashMap<>();
    for (Size size : SIZES) {
      System.out.println(size);
      try (ScratchFolder folder = ScratchFolder.create()) {
        fill(folder.path(), size);
        measure(folder.path(), size)
            .forEach(
                (figure, value) -> {
                  double first = base.computeIfAbsent(figure, name -> value);
                  System.out.printf("  %-28s %8.2f  %5.2fx%n", figure, value, value / first);
                });
      }
    }
    return 0;
  }

  private static void fill(Path folder, Size size) throws IOException, SQLException {
    try (GatewayProcess gateway = GatewayProcess.withDefaultHeap(folder);
        Connection connection = gateway.connect("Postgres")) {
      SpeedLake.execute(connection, ITEMS.formatted(size.rows() / size.files(), size.rows() - 1));
      for (int table = 1; table < size.tables(); table++) {
        SpeedLake.execute(connection, "CREATE TABLE other" + table + " AS SELECT 1 AS id");
      }
    }
  }

  private Map<String, Double> measure(Path folder, Size size)
      throws IOException, SQLException, InterruptedException {
    Map<String, Double> figures = new LinkedHashMap<>();
    List<Connection> others = new ArrayList<>();
    long start = System.nanoTime();
    try (GatewayProcess gateway = GatewayProcess.withDefaultHeap(folder);
        Connection connection = gateway.connect("Postgres")) {
      SpeedLake.execute(connection, LOOKUP.formatted(0, "1"));
      figures.put("start to first answer, s", (System.nanoTime() - start) / 1e9);
      while (others.size() < size.connections() - 1) {
        others.add(gateway.connect("Postgres"));
      }
      Thread.sleep(REST.toMillis());
      figures.put("resident when idle, MB", (double) gateway.residentMegabytes());
      SpeedLake.execute(connection, "SET lakegate.cache = off");
      lookUp(connection, size, figures);
      figures.put("full scan, ms", report(connection, SCANS));
      SpeedLake.execute(connection, "RESET lakegate.cache");
      figures.put("cached report, ms", report(connection, 10 * count));
    } finally {
      for (Connection other : others) {
        other.close();
      }
    }
    return figures;
  }

  private void lookUp(Connection connection, Size size, Map<String, Double> figures)
      throws SQLException {
    Latencies prepared = new Latencies("prepared lookup, ms");
    Latencies firstSeen = new Latencies("first-seen lookup, ms");
    Random random = new Random(42);
    try (PreparedStatement lookup = connection.prepareStatement(LOOKUP.formatted(0, "?"));
        Statement unprepared = connection.createStatement()) {
      for (int i = -count; i < count; i++) {
        if (i == 0) {
          prepared.reset();
          firstSeen.reset();
        }
        long id = random.nextLong(size.rows());
        String fresh = LOOKUP.formatted(i + count, id);
        lookup.setLong(1, id);
        Latencies.requireSame(
            prepared.time(lookup::executeQuery),
            firstSeen.time(() -> unprepared.executeQuery(fresh)));
      }
    }
    figures.put("prepared lookup, ms", prepared.median());
    figures.put("first-seen lookup, ms", firstSeen.median());
  }

  private static double report(Connection connection, int times) throws SQLException {
    Latencies latencies = new Latencies("report");
    try (Statement statement = connection.createStatement()) {
      for (int i = -times; i < times; i++) {
        if (i == 0) {
          latencies.reset();
        }
        latencies.time(() -> statement.executeQuery(REPORT));
      }
    }
    return latencies.median();
  }
}
