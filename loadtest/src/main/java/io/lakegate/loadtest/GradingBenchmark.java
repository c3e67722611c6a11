package io.lakegate.loadtest;

import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.agent.MaintenanceListener;
import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.agent.work.PlannedStep;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.server.state.Retention;
import io.lakegate.server.state.StateStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "grade",
    description = "Grades and plans a lake of many tables, and checks a plan's bytes.")
final class GradingBenchmark implements Callable<Integer> {
  private static final Duration TARGET = Duration.ofSeconds(60);
  private static final Duration PLAN_TARGET = Duration.ofSeconds(10);
  private static final long MAX_HEAP = 1L << 30;
  private static final int TABLES_PER_SCHEMA = 100;
  private static final int COMMITS = 3;
  private static final int FILES_PER_COMMIT = 10;

  @Option(names = "--tables", description = "Default: ${DEFAULT-VALUE}")
  private int tables = 5000;

  @Option(names = "--lake", description = "A folder in which to keep the tables for the next run.")
  private @Nullable Path kept;

  @Option(names = "--store", description = "Keeps the tables on MinIO, 20 ms away.")
  private boolean onStore;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    boolean inTime;
    try (ScratchFolder scratch = ScratchFolder.create();
        LocalOrStoreLake place =
            new LocalOrStoreLake(kept == null ? scratch.path() : kept, onStore)) {
      try (Lakehouse lake = place.openNear(scratch.path().resolve("making"))) {
        for (int i = lake.tables().size(); i < tables; i++) {
          create(lake, i);
        }
      }
      inTime = grade(place, scratch.path());
    }
    boolean exact = PlanOutcome.isAsPlanned(onStore);
    System.out.printf("Target of bytes within 25%%: %s%n", exact ? "met" : "MISSED");
    return inTime && exact ? 0 : 1;
  }

  static MaintenanceAgent agent(Lakehouse lake, StateStore state, Path scratch, Clock clock) {
    return new MaintenanceAgent(
        MaintenanceConfig.DEFAULT,
        lake,
        state.workload(),
        state.maintenance(),
        scratch.resolve("spill"),
        clock,
        MaintenanceListener.NONE);
  }

  private boolean grade(LocalOrStoreLake place, Path scratch) throws IOException {
    long heap = Runtime.getRuntime().maxMemory();
    long start = System.nanoTime();
    try (Lakehouse lake = place.openFar(scratch.resolve("cache"));
        StateStore state =
            new StateStore(scratch.resolve("state.db"), Retention.DEFAULT, Clock.systemUTC());
        MaintenanceAgent agent = agent(lake, state, scratch, Clock.systemUTC())) {
      agent.runOnce();
      List<TableHealth> health = agent.health();
      Duration first = Duration.ofNanos(System.nanoTime() - start);
      System.out.printf(
          "%d tables graded in %.1f s, in a heap of %d MiB: %s%n",
          health.size(),
          first.toMillis() / 1e3,
          heap >> 20,
          health.stream()
              .collect(
                  Collectors.groupingBy(TableHealth::tier, TreeMap::new, Collectors.counting())));

      boolean planned = plansInTime(agent);
      if (onStore) {
        return planned && health.size() >= tables;
      }
      boolean met =
          readsOnlyWhatChanged(lake, agent, scratch)
              && health.size() >= tables
              && first.compareTo(TARGET) <= 0
              && heap <= MAX_HEAP;
      System.out.printf(
          "Target of 60 s in 1 GiB, with no manifest read twice: %s%n", met ? "met" : "MISSED");
      return met && planned;
    }
  }

  /** The first plan since the start, so nothing of an earlier one is at hand. */
  private boolean plansInTime(MaintenanceAgent agent) {
    long start = System.nanoTime();
    List<PlannedStep> steps = agent.plan(table -> true);
    Duration time = Duration.ofNanos(System.nanoTime() - start);
    Map<Operation, Long> counts =
        steps.stream()
            .collect(
                Collectors.groupingBy(PlannedStep::operation, TreeMap::new, Collectors.counting()));
    boolean met =
        time.compareTo(PLAN_TARGET) < 0
            && counts.getOrDefault(Operation.COMPACT, 0L) >= tables / 3
            && !counts.containsKey(Operation.INSPECT);
    System.out.printf(
        "The plan took %.1f s: %s%nTarget of 10 s: %s%n",
        time.toMillis() / 1e3, counts, met ? "met" : "MISSED");
    return met;
  }

  private static boolean readsOnlyWhatChanged(Lakehouse lake, MaintenanceAgent agent, Path scratch)
      throws IOException {
    Table changed = lake.load(name(0)).orElseThrow();
    append(changed, 0);
    long start = System.nanoTime();
    Set<String> read = manifestsRead(agent::runOnce, scratch.resolve("reads.jfr"));
    String own = LocalFiles.path(changed.location()) + "/";
    long others = read.stream().filter(path -> !path.startsWith(own)).count();
    System.out.printf(
        "After a commit to one table, a pass took %.1f s and read %d of its manifests and manifest lists, and %d of other tables%n",
        (System.nanoTime() - start) / 1e9, read.size() - others, others);
    return others == 0 && !read.isEmpty();
  }

  /** The JVM's flight recorder sees every read of a file, whoever makes it. */
  private static Set<String> manifestsRead(Runnable work, Path dump) throws IOException {
    try (Recording recording = new Recording()) {
      recording.enable("jdk.FileRead").withoutThreshold().withoutStackTrace();
      recording.start();
      work.run();
      recording.stop();
      recording.dump(dump);
    }
    return RecordingFile.readAllEvents(dump).stream()
        .filter(event -> event.hasField("path"))
        .map(event -> String.valueOf(event.getString("path")))
        .filter(path -> path.endsWith(".avro"))
        .collect(Collectors.toSet());
  }

  private static TableName name(int number) {
    return new TableName("lake", "s" + number / TABLES_PER_SCHEMA, "t" + number);
  }

  private static void create(Lakehouse lake, int number) {
    TableName name = name(number);
    List<TableColumn> columns =
        IntStream.rangeClosed(1, 10)
            .mapToObj(id -> new TableColumn(id, "c" + id, DataType.INTEGER, false))
            .toList();
    lake.createSchema(name.schemaName(), true);
    lake.createTable(
        new TableDefinition(
            name,
            new TableSchema(columns),
            List.of(new TableDefinition.PartitionField("c1", "identity")),
            Map.of()),
        false);
    Transaction transaction = lake.load(name).orElseThrow().newTransaction();
    IntStream.range(0, COMMITS).forEach(commit -> append(transaction.table(), number));
    transaction.commitTransaction();
  }

  /**
   * Grading opens no data file, so only their entries are written. Every third table's are small.
   */
  private static void append(Table table, int number) {
    AppendFiles append = table.newFastAppend();
    for (int file = 0; file < FILES_PER_COMMIT; file++) {
      Map<Integer, Long> counts = new HashMap<>();
      Map<Integer, ByteBuffer> bounds = new HashMap<>();
      for (NestedField column : table.schema().columns()) {
        counts.put(column.fieldId(), 1000L);
        bounds.put(column.fieldId(), Conversions.toByteBuffer(column.type(), file % 3));
      }
      append.appendFile(
          DataFiles.builder(table.spec())
              .withPath(table.location() + "/data/" + UUID.randomUUID() + ".parquet")
              .withPartitionPath("c1=" + file % 3)
              .withFileSizeInBytes(number % 3 == 0 ? 100_000 : 200_000_000)
              .withMetrics(new Metrics(1000L, counts, counts, Map.of(), Map.of(), bounds, bounds))
              .build());
    }
    append.commit();
  }
}
