package io.lakegate.loadtest;

import io.lakegate.server.config.ConfigFile;
import io.lakegate.server.demo.TpchLoader;
import io.lakegate.server.wiring.Gateway;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Runs each query of a mixed workload on Trino, on a small DuckDB and through the router. The
 * cheaper of the first two that answered in time is the best choice in hindsight.
 */
@Command(
    name = "routing",
    description = "Cost and latency: all on Trino, routed, and the best in hindsight.")
final class RoutingBenchmark implements Callable<Integer> {
  private static final double TARGET_RATIO = 1.10;
  private static final int LATENCY_TARGET_SECONDS = 20;
  private static final int WARM_UP_ROUNDS = 2;
  private static final int FILES = 24;
  private static final String CATALOG = "lakegate_loadtest";
  private static final String PASSWORD = UUID.randomUUID().toString();

  /**
   * The router has engines of its own, so that it learns nothing from the runs it is held against.
   */
  private static final String CONFIG =
      """
      listen: {postgres: 0, admin: 0}
      result-cache: {enabled: false}
      users: {bench: {password: %s}}
      engines:
        local: &small {memory: 128 MB, max-spill: 1 MB, price: {per-hour: 0.4}}
        cluster: &trino {type: trino, url: "%s", catalogs: {lake: %s}, price: {per-hour: 12}}
        only-local: *small
        only-cluster: *trino
      endpoints:
        routed: {engines: [local, cluster], latency-target: %ds}
        duckdb: {engines: [only-local]}
        trino: {engines: [only-cluster]}
      """;

  @Option(names = "--trino", required = true, description = "What .ci/trino start printed.")
  private String trinoUrl = "";

  @Option(names = "--scale", description = "TPC-H's scale factor. Default: ${DEFAULT-VALUE}")
  private double scale = 0.3;

  @Option(names = "--rounds", description = "Of ten queries each. Default: ${DEFAULT-VALUE}")
  private int rounds = 12;

  /** The answer is null if the engine was too small. */
  private record Run(String engine, double millis, double cost, @Nullable List<String> answer) {
    boolean suits() {
      return answer != null && millis <= LATENCY_TARGET_SECONDS * 1000;
    }
  }

  @Override
  public Integer call() throws IOException, SQLException {
    System.out.printf(
        "TPC-H at scale %s, %d rounds; Java %s on %d cores%n",
        scale, rounds, Runtime.version(), Runtime.getRuntime().availableProcessors());
    String config = CONFIG.formatted(PASSWORD, trinoUrl, CATALOG, LATENCY_TARGET_SECONDS);
    try (ScratchFolder folder = ScratchFolder.create();
        Gateway gateway = Gateway.start(ConfigFile.parse(config, folder.path()).config());
        Connection routed = connect(gateway, "routed");
        Connection duckDb = connect(gateway, "duckdb");
        Connection trino = connect(gateway, "trino")) {
      try (TpchLoader loader = new TpchLoader(gateway.lakehouse(), folder.path(), scale)) {
        loader.loadOtherTables();
        loader.loadLineItems(FILES, done -> {});
      }
      onTrino(createCatalog(CATALOG, folder.path().resolve("data/catalogs/lake")));
      try {
        return compare(routed, duckDb, trino) ? 0 : 1;
      } finally {
        onTrino("DROP CATALOG " + CATALOG);
      }
    }
  }

  private boolean compare(Connection routed, Connection duckDb, Connection trino)
      throws SQLException {
    MixedWorkload workload = new MixedWorkload(scale);
    List<Run> allTrino = new ArrayList<>();
    List<Run> allRouted = new ArrayList<>();
    List<Run> hindsight = new ArrayList<>();
    Map<String, Integer> choices = new TreeMap<>();
    for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
      for (MixedWorkload.Query query : workload.round()) {
        Run local = run(duckDb, query.sql());
        // Whichever goes second finds Trino's caches warm, so the two take turns.
        Run early = round >= 0 && round % 2 == 0 ? run(routed, query.sql()) : null;
        Run remote = run(trino, query.sql());
        if (round < 0) {
          continue;
        }
        Run chosen = early == null ? run(routed, query.sql()) : early;
        if (remote.answer() == null || !remote.answer().equals(chosen.answer())) {
          throw new IllegalStateException("the answers differ, or Trino had none: " + query.sql());
        }
        Run best =
            local.suits() && (local.cost() < remote.cost() || !remote.suits()) ? local : remote;
        allTrino.add(remote);
        allRouted.add(chosen);
        hindsight.add(best);
        choices.merge(
            "%-15s routed to %-8s best on %s"
                .formatted(query.kind(), chosen.engine(), best.engine().replace("only-", "")),
            1,
            Integer::sum);
      }
    }
    choices.forEach((choice, count) -> System.out.printf("  %3d x %s%n", count, choice));
    report("all on Trino", allTrino);
    double ratio = report("routed", allRouted) / report("hindsight", hindsight);
    boolean met = ratio <= TARGET_RATIO;
    System.out.printf(
        "Routed costs %.3f of hindsight. Target of %.2f: %s%n",
        ratio, TARGET_RATIO, met ? "met" : "MISSED");
    return met;
  }

  private static Run run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      long start = System.nanoTime();
      List<String> answer = answer(statement, sql);
      double millis = (System.nanoTime() - start) / 1e6;
      try (ResultSet last =
          statement.executeQuery(
              "SELECT engine, cost FROM system.queries ORDER BY started_at DESC LIMIT 1")) {
        last.next();
        return new Run(last.getString(1), millis, last.getDouble(2), answer);
      }
    }
  }

  private static @Nullable List<String> answer(Statement statement, String sql)
      throws SQLException {
    List<String> values = new ArrayList<>();
    try (ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          values.add(rows.getString(column));
        }
      }
      return values;
    } catch (SQLException e) {
      // Class 53 is "insufficient resources".
      if (String.valueOf(e.getSQLState()).startsWith("53")) {
        return null;
      }
      throw e;
    }
  }

  /** Prints one strategy's line, and returns its cost. */
  private static double report(String label, List<Run> runs) {
    Histogram micros = new Histogram(3);
    runs.forEach(run -> micros.recordValue(Math.round(run.millis() * 1000)));
    double cost = runs.stream().mapToDouble(Run::cost).sum();
    System.out.printf(
        "%-13s cost %.4f   median %6.0f ms   mean %6.0f ms   p95 %6.0f ms%n",
        label,
        cost,
        micros.getValueAtPercentile(50) / 1e3,
        micros.getMean() / 1e3,
        micros.getValueAtPercentile(95) / 1e3);
    return cost;
  }

  private static Connection connect(Gateway gateway, String endpoint) throws SQLException {
    return DriverManager.getConnection(gateway.jdbcUrl(endpoint), "bench", PASSWORD);
  }

  static String createCatalog(String name, Path catalog) {
    return """
        CREATE CATALOG %1$s USING iceberg WITH (
          "iceberg.catalog.type" = 'jdbc',
          "iceberg.jdbc-catalog.catalog-name" = '%3$s',
          "iceberg.jdbc-catalog.driver-class" = 'org.sqlite.JDBC',
          "iceberg.jdbc-catalog.connection-url" = 'jdbc:sqlite:%2$s/catalog.db',
          "iceberg.jdbc-catalog.default-warehouse-dir" = 'file://%2$s/warehouse',
          "fs.native-local.enabled" = 'true',
          "local.location" = '/')
        """
        .formatted(name, catalog.toString().replace("'", "''"), catalog.getFileName());
  }

  private void onTrino(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(trinoUrl, "loadtest", null);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
