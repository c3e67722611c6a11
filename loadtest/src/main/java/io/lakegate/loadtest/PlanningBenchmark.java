package io.lakegate.loadtest;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.scan.PlannedFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Plans lookups in a table of many files, by Lakegate's planner and by Iceberg's. */
@Command(name = "planning", description = "Times planning a lookup, against Iceberg's planFiles.")
final class PlanningBenchmark implements Callable<Integer> {
  private static final TableName NAME = new TableName("lake", "bench", "events");
  private static final int COLUMNS = 10;
  private static final int FILES_PER_MANIFEST = 1000;
  private static final long ROWS_PER_FILE = 1000;
  private static final int UNTIMED = 20;
  private static final int TIMED = 40;
  private static final double TARGET = 10;

  @Option(names = "--files", description = "Data files in the table (default: ${DEFAULT-VALUE}).")
  private int files = 100_000;

  @Override
  public Integer call() throws IOException {
    try (ScratchFolder folder = ScratchFolder.create();
        Lakehouse lake =
            Lakehouse.open(
                List.of(CatalogConfig.embedded(NAME.catalog(), folder.path())),
                Clock.systemUTC())) {
      Table table = create(lake);
      long start = System.nanoTime();
      ours(lake, 0);
      System.out.printf(
          Locale.ROOT,
          "%,d files. The first plan took %,d ms.%n",
          files,
          Duration.ofNanos(System.nanoTime() - start).toMillis());

      Histogram ours = new Histogram(3);
      Histogram icebergs = new Histogram(3);
      Random random = new Random(1);
      for (int i = -UNTIMED; i < TIMED; i++) {
        long key = random.nextLong(files * ROWS_PER_FILE);
        long first = System.nanoTime();
        List<String> expected = icebergs(table, key);
        long second = System.nanoTime();
        List<String> planned = ours(lake, key);
        long third = System.nanoTime();
        if (planned.size() != 1 || !planned.equals(expected)) {
          throw new IllegalStateException("Planned " + planned + " instead of " + expected);
        } else if (i >= 0) {
          icebergs.recordValue(second - first);
          ours.recordValue(third - second);
        }
      }
      double gain = millis(icebergs, 50) / millis(ours, 50);
      report("planFiles", icebergs);
      report("Lakegate", ours);
      System.out.printf(Locale.ROOT, "Gain: %.0fx (target: %.0fx)%n", gain, TARGET);
      return gain >= TARGET ? 0 : 1;
    }
  }

  private static void report(String planner, Histogram nanos) {
    System.out.printf(
        Locale.ROOT,
        "%-10s median %7.1f ms, slowest %7.1f ms%n",
        planner,
        millis(nanos, 50),
        millis(nanos, 100));
  }

  private static double millis(Histogram nanos, double percentile) {
    return nanos.getValueAtPercentile(percentile) / 1e6;
  }

  private static List<String> ours(Lakehouse lake, long key) {
    LakeView view = lake.view();
    TableRef ref = TableRef.of(NAME);
    ScanFilter filter = new ScanFilter.Compare(1, ScanFilter.Operator.EQ, key);
    TableScan scan =
        new TableScan(
            ref, view.table(ref).orElseThrow().columns(), filter, Set.of(1), Set.of(), Set.of());
    return ((FileScan) view.plan(scan)).files().stream().map(PlannedFile::location).toList();
  }

  private static List<String> icebergs(Table table, long key) throws IOException {
    List<String> locations = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        table.newScan().filter(Expressions.equal("c1", key)).planFiles()) {
      tasks.forEach(task -> locations.add(task.file().location()));
    }
    return locations;
  }

  /** Planning opens no data file, so the table has only their entries. */
  private Table create(Lakehouse lake) {
    lake.createSchema(NAME.schemaName(), false);
    List<TableColumn> columns =
        IntStream.rangeClosed(1, COLUMNS)
            .mapToObj(id -> new TableColumn(id, "c" + id, DataType.BIGINT, false))
            .toList();
    lake.createTable(
        new TableDefinition(NAME, new TableSchema(columns), List.of(), Map.of()), false);
    Table table = lake.load(NAME).orElseThrow();
    for (int first = 0; first < files; first += FILES_PER_MANIFEST) {
      AppendFiles append = table.newFastAppend();
      IntStream.range(first, Math.min(files, first + FILES_PER_MANIFEST))
          .forEach(i -> append.appendFile(entry(table, i)));
      append.commit();
    }
    return table;
  }

  private static DataFile entry(Table table, long number) {
    long low = number * ROWS_PER_FILE;
    return DataFiles.builder(table.spec())
        .withPath(table.location() + "/data/" + UUID.randomUUID() + ".parquet")
        .withFileSizeInBytes(COLUMNS * ROWS_PER_FILE * Long.BYTES)
        .withMetrics(
            new Metrics(
                ROWS_PER_FILE,
                each(ROWS_PER_FILE * Long.BYTES),
                each(ROWS_PER_FILE),
                each(0L),
                null,
                each(bound(low)),
                each(bound(low + ROWS_PER_FILE - 1))))
        .build();
  }

  private static ByteBuffer bound(long value) {
    return Conversions.toByteBuffer(Types.LongType.get(), value);
  }

  private static <T> Map<Integer, T> each(T value) {
    return IntStream.rangeClosed(1, COLUMNS)
        .boxed()
        .collect(Collectors.toMap(id -> id, id -> value));
  }
}
