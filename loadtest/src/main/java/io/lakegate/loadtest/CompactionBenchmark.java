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
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Gives Lakegate and Spark the same {@code CALL}, on tables over the same files. */
@Command(name = "compaction", description = "Rewrites beside Spark's rewrite_data_files.")
final class CompactionBenchmark implements Callable<Integer> {
  private static final double MOST_GROWTH = 1.05;

  enum Work {
    SORT("strategy => 'sort', sort_order => 'l_partkey'", 4),
    ZORDER("strategy => 'sort', sort_order => 'zorder(l_partkey, l_shipdate)'", 6),
    BINPACK("strategy => 'binpack'", 6);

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

  enum Place {
    DISK,
    STORE
  }

  /** A table that no rewrite has touched, and how to load its latest state. */
  private record Twin(String name, Supplier<Table> latest) {}

  private interface Twins {
    Twin next() throws IOException, SQLException;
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

  @Option(
      names = "--files",
      description = "Files in the table on the disk. Default: ${DEFAULT-VALUE}")
  private int files = 600;

  @Option(names = "--rounds", description = "Timed runs of each. Default: ${DEFAULT-VALUE}")
  private int rounds = 1;

  @Option(names = "--work", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}")
  private List<Work> works = List.of(Work.values());

  @Option(names = "--on", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}")
  private List<Place> places = List.of(Place.values());

  @Option(names = "--memory", description = "The compactor's limit. Default: ${DEFAULT-VALUE}")
  private String memory = "2GB";

  @Option(names = "--alone", description = "Leaves Spark out, and reports peak resident memory.")
  private boolean alone;

  @Option(names = "--lake", description = "A folder in which to keep the table for the next run.")
  private @Nullable Path kept;

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    String yaml = "maintenance: {interval: 24h, compactor: {memory: " + memory + "}}";
    System.out.printf("Scale %s; %d cores%n", scale, Runtime.getRuntime().availableProcessors());
    boolean met = true;
    for (Place place : places) {
      try (ScratchFolder scratch = ScratchFolder.create()) {
        Path tables = kept == null ? scratch.path() : kept;
        met &= place == Place.DISK ? onDisk(tables, yaml) : onStore(tables, scratch.path(), yaml);
      }
    }
    return met ? 0 : 1;
  }

  private boolean onDisk(Path tables, String yaml) throws IOException, SQLException {
    try (LineItemLake lake = new LineItemLake(tables, yaml)) {
      lake.load(scale, files);
      Twins twins =
          () -> {
            String name = lake.twin();
            return new Twin("tpch." + name, () -> lake.table(name));
          };
      try (SparkProcess spark = alone ? null : new SparkProcess(lake.catalogFolder())) {
        return measure(Place.DISK, twins, lake, spark);
      }
    }
  }

  private boolean onStore(Path tables, Path scratch, String yaml)
      throws IOException, SQLException, InterruptedException {
    try (StoreTables sources = new StoreTables(tables, scale);
        StoreLake store = new StoreLake(scratch, sources);
        LineItemLake gateway = store.gateway(store.home(), yaml);
        SparkProcess spark = alone ? null : store.spark()) {
      Twins twins =
          () -> {
            String schema = store.fresh(List.of(StoreTables.FRAGMENTS));
            return new Twin(
                schema + "." + StoreTables.FRAGMENTS,
                () -> store.table(schema, StoreTables.FRAGMENTS));
          };
      return measure(Place.STORE, twins, gateway, spark);
    }
  }

  private boolean measure(
      Place place, Twins twins, LineItemLake gateway, @Nullable SparkProcess spark)
      throws IOException, SQLException {
    boolean met = true;
    try (Connection connection = gateway.connect();
        Statement statement = connection.createStatement()) {
      for (Work work : works) {
        if (spark == null) {
          try (MemoryWatchdog watchdog =
              new MemoryWatchdog(ProcessHandle.current().pid(), Long.MAX_VALUE)) {
            Run run = median(twins, work, statement::execute);
            System.out.printf(
                "%-5s %-8s %s; peak resident %s%n",
                place, work, run, Amounts.size(watchdog.takePeak() << 20));
          }
          continue;
        }
        once(twins, work, spark::run);
        Run theirs = median(twins, work, spark::run);
        once(twins, work, statement::execute);
        Run ours = median(twins, work, statement::execute);
        System.out.printf("%-5s %-8s Spark %s | Lakegate %s%n", place, work, theirs, ours);
        met &=
            Target.atLeast(work.target, theirs.seconds() / ours.seconds(), "  speed over Spark's");
        met &=
            Target.atMost(
                MOST_GROWTH, (double) ours.bytes() / theirs.bytes(), "  size over Spark's");
      }
    }
    return met;
  }

  private Run median(Twins twins, Work work, Rewriter rewriter) throws IOException, SQLException {
    List<Run> runs = new ArrayList<>();
    for (int i = 0; i < rounds; i++) {
      runs.add(once(twins, work, rewriter));
    }
    runs.sort(Comparator.comparingDouble(Run::seconds));
    return runs.get((rounds - 1) / 2);
  }

  private static Run once(Twins twins, Work work, Rewriter rewriter)
      throws IOException, SQLException {
    Twin twin = twins.next();
    long rows = total(twin.latest().get(), SnapshotSummary.TOTAL_RECORDS_PROP);
    long start = System.nanoTime();
    rewriter.run(work.on(twin.name()));
    double seconds = (System.nanoTime() - start) / 1e9;
    Table table = twin.latest().get();
    Expect.that(
        total(table, SnapshotSummary.ADDED_RECORDS_PROP) == rows
            && total(table, SnapshotSummary.DELETED_RECORDS_PROP) == rows,
        "not every row of %s was rewritten",
        twin.name());
    return new Run(
        seconds,
        total(table, SnapshotSummary.TOTAL_DATA_FILES_PROP),
        total(table, SnapshotSummary.TOTAL_FILE_SIZE_PROP));
  }

  private static long total(Table table, String figure) {
    return Long.parseLong(requireNonNull(table.currentSnapshot().summary().get(figure), figure));
  }
}
