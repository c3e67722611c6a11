package io.lakegate.loadtest;

import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.agent.work.PlannedStep;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import io.lakegate.server.state.Retention;
import io.lakegate.server.state.StateStore;
import io.lakegate.server.wiring.Gateway;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.iceberg.Table;

/** Plans a lake of real files, then has the agent carry the plan out, and compares the bytes. */
final class PlanOutcome {
  private static final double TOLERANCE = 0.25;
  private static final List<Integer> ROWS_PER_WRITE = List.of(2_000, 20_000);

  /** By then the default retention has passed, and nothing is written any more. */
  private static final Duration LATER = Duration.ofDays(8);

  /** The ways in which a table comes to need work, or none. */
  private enum History {
    HEALTHY,
    APPENDED,
    PARTITIONED,
    UPDATED,
    RELOADED,
    TAGGED,
    ABANDONED_WRITE
  }

  private PlanOutcome() {}

  static boolean isAsPlanned(boolean onStore)
      throws IOException, SQLException, InterruptedException {
    try (ScratchFolder scratch = ScratchFolder.create();
        LocalOrStoreLake tables = new LocalOrStoreLake(scratch.path().resolve("lake"), onStore)) {
      String yaml = "listen: {postgres: 0, admin: 0}\n" + tables.catalogsYaml();
      try (Gateway gateway = ScratchGateway.start(yaml, scratch);
          Connection connection = ScratchGateway.connect(gateway);
          Statement sql = connection.createStatement()) {
        sql.execute("CREATE SCHEMA sample");
        for (int rows : ROWS_PER_WRITE) {
          for (History history : History.values()) {
            make(gateway.lakehouse(), sql, history, rows);
          }
        }
      }
      return compare(tables, scratch.path());
    }
  }

  private static void make(Lakehouse lake, Statement sql, History history, int rows)
      throws SQLException, IOException {
    TableName name =
        new TableName("lake", "sample", history.name().toLowerCase(Locale.ROOT) + "_" + rows);
    String table = "sample." + name.name();
    sql.execute(
        "CREATE TABLE %s (id bigint, region int, note text)%s"
            .formatted(table, history == History.PARTITIONED ? " PARTITIONED BY (region)" : ""));
    int writes = history == History.HEALTHY || history == History.ABANDONED_WRITE ? 1 : 7;
    for (int write = 0; write < writes; write++) {
      if (history == History.RELOADED || history == History.TAGGED) {
        sql.execute("TRUNCATE " + table);
      }
      sql.execute(
          "INSERT INTO %s SELECT i, i %% 3, md5(i::text) FROM generate_series(%d, %d) i"
              .formatted(table, write * rows, (write + 1) * rows - 1));
      if (history == History.UPDATED) {
        sql.execute("UPDATE %s SET note = note || '!' WHERE id %% 50 = %d".formatted(table, write));
      } else if (history == History.TAGGED && write == 1) {
        // The tag's rows outlast the commit after it, so no summary says that they stay.
        Table tagged = lake.load(name).orElseThrow();
        tagged.manageSnapshots().createTag("audit", tagged.currentSnapshot().snapshotId()).commit();
        sql.execute("INSERT INTO %s VALUES (-1, 0, 'late')".formatted(table));
      }
    }
    if (history == History.ABANDONED_WRITE) {
      Table loaded = lake.load(name).orElseThrow();
      try (OutputStream out =
          loaded.io().newOutputFile(loaded.location() + "/data/abandoned.parquet").create()) {
        out.write(new byte[rows * 10]);
      }
    }
  }

  private static boolean compare(LocalOrStoreLake tables, Path scratch) {
    Clock clock = Clock.offset(Clock.systemUTC(), LATER);
    try (Lakehouse lake = tables.openFar(scratch.resolve("cache"));
        StateStore state = new StateStore(scratch.resolve("state.db"), Retention.DEFAULT, clock);
        MaintenanceAgent agent = GradingBenchmark.agent(lake, state, scratch, clock)) {
      agent.runOnce();
      List<PlannedStep> plan = agent.plan(table -> true);
      agent.setPolicies(Map.of("*", Policy.EMPTY.with(Setting.MODE, "adaptive")));
      agent.runOnce();
      List<MaintenanceEvent> done;
      try (Stream<MaintenanceEvent> events = state.maintenance().newestFirst()) {
        done = events.filter(event -> event.status() == MaintenanceEvent.Status.SUCCEEDED).toList();
      }
      System.out.printf(
          "The plan of %d tables of real files, carried out in one pass:%n", lake.tables().size());
      boolean rewritten =
          isClose("rewritten", plan, PlannedStep::bytesRewritten, done, Operation.COMPACT);
      boolean expired =
          isClose(
              "freed by expiry", plan, PlannedStep::bytesFreed, done, Operation.EXPIRE_SNAPSHOTS);
      boolean swept =
          isClose("of orphans", plan, PlannedStep::bytesFreed, done, Operation.REMOVE_ORPHANS);
      return rewritten && expired && swept;
    }
  }

  private static boolean isClose(
      String what,
      List<PlannedStep> plan,
      ToLongFunction<PlannedStep> bytes,
      List<MaintenanceEvent> done,
      Operation operation) {
    long planned =
        plan.stream().filter(step -> step.operation() == operation).mapToLong(bytes).sum();
    long actual =
        done.stream()
            .filter(event -> event.operation() == operation)
            .mapToLong(event -> event.before().bytes())
            .sum();
    double error = (double) (planned - actual) / (double) actual;
    System.out.printf(
        "  bytes %s: %,d planned, %,d in fact (%+.1f%%)%n", what, planned, actual, 100 * error);
    return Math.abs(error) <= TOLERANCE;
  }
}
