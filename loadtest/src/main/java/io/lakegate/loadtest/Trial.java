package io.lakegate.loadtest;

import static java.util.Objects.requireNonNull;

import io.lakegate.lake.duckdb.process.MemoryBudget;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** A gateway with the tables of {@link LimitCases}, its memory watched and another user beside. */
final class Trial implements AutoCloseable {
  private static final int HEAP_MEGABYTES = 512;
  private static final int MAX_SLOWDOWN = 10;
  private static final String CONFIG =
      "engines: {local: {memory: %d MB, threads: 2}}%nresult-cache: {enabled: false}";

  private final ScratchFolder folder = ScratchFolder.create();
  private final long bound;
  private final GatewayProcess gateway;
  private final MemoryWatchdog watchdog;
  private @Nullable Bystander bystander;

  Trial(int engineMegabytes) throws IOException {
    System.out.printf("With %,d MB for DuckDB%n", engineMegabytes);
    bound = HEAP_MEGABYTES + engineMegabytes + (MemoryBudget.OVERHEAD >> 20);
    gateway =
        GatewayProcess.start(
            folder.path(), HEAP_MEGABYTES, CONFIG.formatted(engineMegabytes), List.of());
    watchdog = new MemoryWatchdog(gateway.pid(), 2 * bound);
  }

  /** The first call makes the tables, and times the idle lookups. */
  GatewayProcess gateway() throws SQLException {
    if (bystander == null) {
      try (Connection connection = gateway.connect("Postgres")) {
        for (String sql : LimitCases.TABLES) {
          Ledger.execute(connection, sql);
        }
        for (int part = 0; part < 5; part++) {
          Ledger.execute(connection, LimitCases.DOCS.apply(part));
        }
      }
      bystander = new Bystander(gateway);
    }
    return gateway;
  }

  /**
   * Runs one user's load, and tells whether it, the memory and the lookups kept to their bounds.
   */
  boolean withstands(String name, Crowds.Crowd load) throws SQLException, InterruptedException {
    gateway();
    FutureTask<String> running = new FutureTask<>(load::run);
    new Thread(running).start();
    Bystander.Seen seen = requireNonNull(bystander).watch(running);
    long peak = watchdog.takePeak();
    boolean kept = peak <= bound && seen.failures() == 0 && seen.slowdown() <= MAX_SLOWDOWN;
    String result;
    try {
      result = running.get();
    } catch (ExecutionException e) {
      result = String.valueOf(e.getCause());
      kept = false;
    }
    System.out.printf("%-30s %s%.130s%n", name, kept ? "" : "BROKEN ", result);
    System.out.printf(
        "%30s at most %,d of %,d MB; lookups beside it: p99 %.0f ms, %.1fx idle, and %d failed%n",
        "", peak, bound, seen.times().millis(99), seen.slowdown(), seen.failures());
    return kept;
  }

  @Override
  public void close() throws IOException, SQLException {
    try (folder;
        gateway;
        watchdog) {
      if (bystander != null) {
        bystander.close();
      }
    }
  }
}
