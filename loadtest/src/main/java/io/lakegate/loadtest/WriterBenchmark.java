package io.lakegate.loadtest;

import io.lakegate.lake.catalog.EmbeddedCatalog;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.server.wiring.Gateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "writer", description = "Runs the agent beside a writer that commits every second.")
final class WriterBenchmark implements Callable<Integer> {
  private static final int MAX_LIVE_FILES = 100;
  private static final int CHECK_EVERY = 10;
  private static final String CONFIG =
      """
      data-dir: .
      listen: {postgres: 0, admin: 0}
      maintenance:
        mode: adaptive
        interval: 1s
        quiet-for: 2s
        policies: {"*": {keep-snapshots-for: 30s}}
      """;

  @Option(names = "--minutes", description = "Default: ${DEFAULT-VALUE}")
  private int minutes = 10;

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    try (ScratchFolder folder = ScratchFolder.create();
        Gateway gateway = ScratchGateway.start(CONFIG, folder);
        Connection connection = ScratchGateway.connect(gateway);
        // A connection of its own to the catalog, so that it shares no lock with the agent.
        EmbeddedCatalog catalog =
            new EmbeddedCatalog(
                "lake",
                folder.path().resolve("catalogs/lake/catalog.db"),
                folder.path().resolve("catalogs/lake/warehouse"))) {
      Table table =
          catalog
              .tables()
              .createTable(TableIdentifier.of("public", "stream"), StreamingWriter.SCHEMA);
      boolean met = run(table, connection);
      query(
              connection,
              "SELECT operation, status, count(*) FROM system.maintenance_events GROUP BY 1, 2 ORDER BY 1, 2")
          .forEach(System.out::println);
      System.out.printf(
          "Target of no failed commit, no wrong answer and at most %d live files: %s%n",
          MAX_LIVE_FILES, met ? "met" : "MISSED");
      return met ? 0 : 1;
    }
  }

  /** A commit that fails ends the run. */
  private boolean run(Table table, Connection connection)
      throws IOException, SQLException, InterruptedException {
    StreamingWriter writer = new StreamingWriter(table);
    long start = System.nanoTime();
    boolean met = true;
    System.out.println(
        "minute  most live files  most snapshots  most data files on disk  slowest commit");
    for (int minute = 0; minute < minutes; minute++) {
      long live = 0;
      long snapshots = 0;
      long stored = 0;
      long slowest = 0;
      for (int second = 0; second < 60; second++) {
        TimeUnit.NANOSECONDS.sleep(
            start + TimeUnit.SECONDS.toNanos(minute * 60L + second) - System.nanoTime());
        long began = System.nanoTime();
        writer.commit();
        slowest = Math.max(slowest, System.nanoTime() - began);
        Map<String, String> summary = table.currentSnapshot().summary();
        live =
            Math.max(
                live,
                Long.parseLong(summary.get("total-data-files"))
                    + Long.parseLong(summary.get("total-delete-files")));
        snapshots =
            Math.max(snapshots, ((BaseTable) table).operations().current().snapshots().size());
        try (Stream<Path> files = Files.list(LocalFiles.path(table.location()).resolve("data"))) {
          stored = Math.max(stored, files.count());
        }
        if (second % CHECK_EVERY == CHECK_EVERY - 1) {
          // The gateway may be up to a second behind, which is at most two commits.
          met &= holdsEachIdOnce(connection, writer.rows() - 2 * StreamingWriter.ROWS_PER_COMMIT);
        }
      }
      System.out.printf(
          "%6d  %15d  %14d  %23d  %11d ms%n",
          minute + 1, live, snapshots, stored, slowest / 1_000_000);
      met &= live <= MAX_LIVE_FILES;
    }
    TimeUnit.SECONDS.sleep(2);
    System.out.printf(
        "%d commits in %d s%n",
        minutes * 60, TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start) - 1);
    return holdsEachIdOnce(connection, writer.rows()) && met;
  }

  private static boolean holdsEachIdOnce(Connection connection, long atLeast) throws SQLException {
    List<String> found =
        query(connection, "SELECT count(*), count(DISTINCT id), max(id) + 1 FROM stream").get(0);
    boolean right = Set.copyOf(found).size() == 1 && Long.parseLong(found.get(0)) >= atLeast;
    if (!right) {
      System.out.println(
          "WRONG: rows, distinct ids and highest id + 1 are "
              + found
              + ", with "
              + atLeast
              + " written");
    }
    return right;
  }

  private static List<List<String>> query(Connection connection, String sql) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        rows.add(List.of(result.getString(1), result.getString(2), result.getString(3)));
      }
    }
    return rows;
  }
}
