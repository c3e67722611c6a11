package io.lakegate.loadtest;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.query.Amounts;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.iceberg.SnapshotSummary;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Gives Lakegate and Spark the same {@code CALL}, on tables over the same files. */
@Command(name = "compaction", description = "Rewrites beside Spark's rewrite_data_files.")
final class CompactionBenchmark implements Callable<Integer> {
  private static final double MOST_GROWTH = 1.10;

  enum Work {
    SORT("strategy => 'sort', sort_order => 'l_partkey'", 3.5),
    ZORDER("strategy => 'sort', sort_order => 'zorder(l_partkey, l_shipdate)'", 6),
    BINPACK("strategy => 'binpack'", 2.5);

    private final String arguments;
    private final double target;

    Work(String arguments, double target) {
      this.arguments = arguments;
      this.target = target;
    }

    String on(String table) {
      return "CALL system.rewrite_data_files(table => '%s', %s, options => map('target-file-size-bytes', '%d'))"
          .formatted(table, arguments, 32 << 20);
    }
  }

  private interface Rewriter {
    void run(String sql) throws IOException, SQLException;
  }

  private record Run(double seconds, long files, long bytes) {
    @Override
    public String toString() {
      return "%5.1f s, %d files, %s".formatted(seconds, files, Amounts.size(bytes));
    }
  }

  @Option(names = "--scale", description = "TPC-H's scale factor. Default: ${DEFAULT-VALUE}")
  private double scale = 1;

  @Option(names = "--files", description = "Files in the table. Default: ${DEFAULT-VALUE}")
  private int files = 600;

  @Option(names = "--rounds", description = "Timed runs of each. Default: ${DEFAULT-VALUE}")
  private int rounds = 3;

  @Option(names = "--work", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}")
  private List<Work> works = List.of(Work.values());

  @Option(names = "--memory", description = "The compactor's limit. Default: ${DEFAULT-VALUE}")
  private String memory = "2GB";

  @Option(names = "--alone", description = "Leaves Spark out, and reports peak resident memory.")
  private boolean alone;

  @Option(names = "--lake", description = "A folder in which to keep the table for the next run.")
  private @Nullable Path kept;

  @Override
  public Integer call() throws IOException, SQLException {
    try (ScratchFolder scratch = ScratchFolder.create();
        LineItemLake lake =
            new LineItemLake(
                kept == null ? scratch.path() : kept,
                "maintenance: {interval: 24h, compactor: {memory: " + memory + "}}");
        Connection connection = lake.connect();
        Statement statement = connection.createStatement()) {
      lake.load(scale, files);
      System.out.printf(
          "%d rows in %d files; %d cores%n",
          total(lake, "lineitem", SnapshotSummary.TOTAL_RECORDS_PROP),
          total(lake, "lineitem", SnapshotSummary.TOTAL_DATA_FILES_PROP),
          Runtime.getRuntime().availableProcessors());
      if (alone) {
        for (Work work : works) {
          try (MemoryWatchdog watchdog =
              new MemoryWatchdog(ProcessHandle.current().pid(), Long.MAX_VALUE)) {
            Run run = median(lake, work, statement::execute);
            System.out.printf(
                "%-8s %s; peak resident %s%n", work, run, Amounts.size(watchdog.takePeak() << 20));
          }
        }
        return 0;
      }
      return beside(lake, statement::execute) ? 0 : 1;
    }
  }

  private boolean beside(LineItemLake lake, Rewriter lakegate) throws IOException, SQLException {
    boolean met = true;
    try (SparkProcess spark = new SparkProcess(lake.catalogFolder())) {
      for (Work work : works) {
        once(lake, work, spark::run);
        Run theirs = median(lake, work, spark::run);
        once(lake, work, lakegate);
        Run ours = median(lake, work, lakegate);
        double gain = theirs.seconds() / ours.seconds();
        double growth = (double) ours.bytes() / theirs.bytes();
        met &= gain >= work.target && growth <= MOST_GROWTH;
        System.out.printf(
            "%-8s Spark %s | Lakegate %s | %.1fx as fast (target %.1f), %.2fx the size%n",
            work, theirs, ours, gain, work.target, growth);
      }
    }
    return met;
  }

  private Run median(LineItemLake lake, Work work, Rewriter rewriter)
      throws IOException, SQLException {
    List<Run> runs = new ArrayList<>();
    for (int i = 0; i < rounds; i++) {
      runs.add(once(lake, work, rewriter));
    }
    runs.sort(Comparator.comparingDouble(Run::seconds));
    return runs.get((rounds - 1) / 2);
  }

  private static Run once(LineItemLake lake, Work work, Rewriter rewriter)
      throws IOException, SQLException {
    String table = lake.twin();
    long start = System.nanoTime();
    rewriter.run(work.on("tpch." + table));
    double seconds = (System.nanoTime() - start) / 1e9;
    long rows = total(lake, "lineitem", SnapshotSummary.TOTAL_RECORDS_PROP);
    if (total(lake, table, SnapshotSummary.ADDED_RECORDS_PROP) != rows
        || total(lake, table, SnapshotSummary.DELETED_RECORDS_PROP) != rows) {
      throw new IllegalStateException("not every row of " + table + " was rewritten");
    }
    return new Run(
        seconds,
        total(lake, table, SnapshotSummary.TOTAL_DATA_FILES_PROP),
        total(lake, table, SnapshotSummary.TOTAL_FILE_SIZE_PROP));
  }

  private static long total(LineItemLake lake, String table, String figure) {
    Map<String, String> summary = lake.table(table).currentSnapshot().summary();
    return Long.parseLong(requireNonNull(summary.get(figure), figure));
  }
}
