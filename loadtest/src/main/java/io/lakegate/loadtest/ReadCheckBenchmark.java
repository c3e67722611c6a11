package io.lakegate.loadtest;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import io.lakegate.compactor.Compactor;
import io.lakegate.compactor.CompactorLimits;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.ReadCheck;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.lake.write.DataFileWriter;
import io.lakegate.lake.write.WriteOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import picocli.CommandLine.Command;

/** Bin-packs, the cheapest rewrites, and beside each its check of the reader alone. */
@Command(name = "read-check", description = "Times a rewrite's check of what it read.")
final class ReadCheckBenchmark implements Callable<Integer> {
  private static final double TARGET = 0.1;
  private static final int UNTIMED = 3;
  private static final int TIMED = 10;
  private static final List<DataType> TYPES =
      List.of(
          DataType.BIGINT,
          DataType.INTEGER,
          DataType.TIMESTAMPTZ,
          DataType.numeric(12, 2),
          DataType.DOUBLE,
          DataType.TEXT,
          DataType.TEXT,
          DataType.array(DataType.INTEGER));
  private static final String ROWS =
      "SELECT i, hash(i) %% 100000, to_timestamp(1.7e9 + i), hash(-i) %% 100000 / 100, random(),"
          + " 'k' || i %% 20, md5(i::VARCHAR), [i %% 5, i %% 7] FROM range(%d, %d) r(i)";

  private record Size(int files, long rowsEach) {}

  @Override
  public Integer call() throws IOException {
    boolean met = true;
    try (ScratchFolder folder = ScratchFolder.create();
        Lakehouse lake =
            Lakehouse.open(
                List.of(CatalogConfig.embedded("lake", folder.path())), Clock.systemUTC())) {
      Compactor compactor =
          new Compactor(lake, CompactorLimits.DEFAULT, folder.path().resolve("spill"));
      for (Size size : List.of(new Size(20, 10_000), new Size(100, 10_000), new Size(500, 100))) {
        met &= measure(lake, compactor, size) <= TARGET;
      }
      System.out.println("For the fixed cost, which has no target:");
      measure(lake, compactor, new Size(8, 100));
    }
    System.out.println(met ? "The target of a tenth is met." : "The target of a tenth is missed.");
    return met ? 0 : 1;
  }

  private static double measure(Lakehouse lake, Compactor compactor, Size size) {
    TableName name = new TableName("lake", "bench", "t" + size.files());
    Table table = create(lake, compactor, name, size);
    long fragmented = table.currentSnapshot().snapshotId();
    long whole = 0;
    long check = 0;
    for (int round = -UNTIMED; round < TIMED; round++) {
      table.manageSnapshots().setCurrentSnapshot(fragmented).commit();
      TableFiles start = TableFiles.read(table);
      PartitionFiles all = start.partitions().get(0);
      RewritePlan plan =
          new RewritePlan(
              start,
              TableLayout.ARRIVAL,
              List.of(new FileGroup(all, new FileLayout(32 << 20, 122_880))));
      long before = cpuNanos();
      List<DataFile> added = compactor.rewrite(name, table, plan, new Cancellation()).added();
      long rewriting = cpuNanos() - before;
      long checking =
          compactor.withSession(
              new Cancellation(), session -> check(session, start.table(), all.files(), added));
      whole += round < 0 ? 0 : rewriting;
      check += round < 0 ? 0 : checking;
    }
    double share = (double) check / (whole - check);
    System.out.printf(
        Locale.ROOT,
        "%d files of %,d rows: %,d ms of CPU, of which the check takes %,d ms and adds %.1f%%%n",
        size.files(),
        size.rowsEach(),
        Duration.ofNanos(whole / TIMED).toMillis(),
        Duration.ofNanos(check / TIMED).toMillis(),
        100 * share);
    return share;
  }

  private static long check(
      DuckDbSession session, Table table, List<DataFile> old, List<DataFile> added) {
    List<PlannedFile> planned = ReaderSql.planned(table, old);
    ReaderSql.relationOf(session, table, table.schema(), planned, List.of());
    session.execute("SELECT 1");
    long before = cpuNanos();
    new ReadCheck(table).verify(session, old, planned, added);
    return cpuNanos() - before;
  }

  /** Of this process, its running children, and those that have ended. */
  private static long cpuNanos() {
    try {
      // After the name come the times of the process and of its ended children, in hundredths of a
      // second.
      String stat = Files.readString(Path.of("/proc/self/stat"));
      String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
      return IntStream.rangeClosed(11, 14).mapToLong(i -> Long.parseLong(fields[i])).sum()
              * 10_000_000
          + ProcessHandle.current()
              .children()
              .mapToLong(child -> child.info().totalCpuDuration().orElse(Duration.ZERO).toNanos())
              .sum();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Table create(Lakehouse lake, Compactor compactor, TableName name, Size size) {
    lake.createSchema(name.schemaName(), true);
    List<TableColumn> columns =
        IntStream.range(0, TYPES.size())
            .mapToObj(i -> new TableColumn(i + 1, "c" + i, TYPES.get(i), false))
            .toList();
    lake.createTable(
        new TableDefinition(name, new TableSchema(columns), List.of(), Map.of()), false);
    Table table = lake.load(name).orElseThrow();
    AppendFiles append = table.newAppend();
    compactor
        .withSession(
            new Cancellation(),
            session ->
                LongStream.range(0, size.files())
                    .mapToObj(i -> ROWS.formatted(i * size.rowsEach(), (i + 1) * size.rowsEach()))
                    .flatMap(
                        rows ->
                            DataFileWriter.write(session, table, rows, WriteOptions.of(table))
                                .stream())
                    .toList())
        .forEach(append::appendFile);
    append.commit();
    return table;
  }
}
