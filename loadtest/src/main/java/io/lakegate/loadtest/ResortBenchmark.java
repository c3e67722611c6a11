package io.lakegate.loadtest;

import io.lakegate.api.query.Amounts;
import io.lakegate.server.demo.Lookups;
import io.lakegate.server.demo.Resort;
import io.lakegate.server.demo.TpchLoader;
import io.lakegate.server.wiring.Gateway;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.SupplierGenerator;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.HdrHistogram.Histogram;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Times lookups on fragmented line items, lets the agent act on what it saw, and times the same
 * lookups again. A second table over the same files gets lookups by another column.
 */
@Command(name = "resort", description = "Lookups before and after the agent re-sorts a table.")
final class ResortBenchmark implements Callable<Integer> {
  private static final double TARGET_GAIN = 10;
  private static final int CODE_WARM_UP = 5000;
  private static final int TABLE_WARM_UP = 20;
  private static final int TIMED = 150;
  private static final Duration PATIENCE = Duration.ofMinutes(30);

  /** The agent waits for as many reads as are made, so that its work cannot slow the first run. */
  private static final String CONFIG =
      """
      listen: {postgres: 0, admin: 0}
      maintenance:
        mode: adaptive
        interval: 1s
        quiet-for: 0s
        policies: {"*": {min-reads: %s, compact-cold: false, statistics: false}}
      """
          .formatted(TABLE_WARM_UP + TIMED);

  @Option(names = "--scale", description = "TPC-H's scale factor. Default: ${DEFAULT-VALUE}")
  private double scale = 1;

  @Option(names = "--files", description = "Files in each table. Default: ${DEFAULT-VALUE}")
  private int files = 600;

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    System.out.printf(
        "TPC-H lineitem at scale %s in %d files; Java %s on %d cores%n",
        scale, files, Runtime.version(), Runtime.getRuntime().availableProcessors());
    try (ScratchFolder folder = ScratchFolder.create();
        Gateway gateway = ScratchGateway.start(CONFIG, folder);
        Connection connection = ScratchGateway.connect(gateway)) {
      try (TpchLoader loader = new TpchLoader(gateway.lakehouse(), folder.path(), scale)) {
        loader.loadOtherTables();
        loader.loadLineItems(files, done -> {});
      }
      LineItemLake.twin(gateway.lakehouse(), "lineitem", "lineitem2");
      Lookups.WARM_UP.run(connection, CODE_WARM_UP);

      double gain = measure(connection, "lineitem", "l_partkey", PartGenerator.SCALE_BASE);
      measure(connection, "lineitem2", "l_suppkey", SupplierGenerator.SCALE_BASE);

      boolean met = gain >= TARGET_GAIN;
      System.out.printf(
          "%nTarget of %.0fx by l_partkey: %s%n", TARGET_GAIN, met ? "met" : "MISSED");
      return met ? 0 : 1;
    }
  }

  /** Returns the ratio of the medians. */
  private double measure(Connection connection, String table, String column, int keysAtScaleOne)
      throws SQLException, InterruptedException {
    Lookups lookups =
        Lookups.ofLineItems("tpch." + table, column, Math.round(keysAtScaleOne * scale));
    System.out.printf("%n%s%n", lookups.sql());
    Instant start = Instant.now();

    Lookups.Run before = lookups.run(connection, TABLE_WARM_UP + TIMED);
    double slow = report("before", before);

    Resort resort = Resort.await(connection, table, start, PATIENCE);
    System.out.printf(
        "  the agent sorted by %s in %.1f s: %d files became %d%n",
        resort.sortKey(), resort.seconds(), resort.filesBefore(), resort.filesAfter());
    if (!resort.sortKey().startsWith(column)) {
      throw new IllegalStateException("the agent chose another key: " + resort.reason());
    }

    Lookups.Run after = lookups.run(connection, TABLE_WARM_UP + TIMED);
    if (!after.answers().equals(before.answers())) {
      throw new IllegalStateException("the lookups gave other rows after the re-sort");
    }
    double gain = slow / report("after", after);
    System.out.printf("  %.1fx as fast at the median, with the same answers%n", gain);
    return gain;
  }

  /** Prints the timed part of a run, and returns its median in milliseconds. */
  private static double report(String label, Lookups.Run run) {
    Histogram nanos = new Histogram(3);
    run.latencies().stream().skip(TABLE_WARM_UP).forEach(time -> nanos.recordValue(time.toNanos()));
    double median = nanos.getValueAtPercentile(50) / 1e6;
    System.out.printf(
        "  %-6s  median %6.1f ms   p90 %6.1f ms   p99 %6.1f ms   planned: %.1f files, %s%n",
        label,
        median,
        nanos.getValueAtPercentile(90) / 1e6,
        nanos.getValueAtPercentile(99) / 1e6,
        run.files(),
        Amounts.size(run.bytes()));
    return median;
  }
}
