package io.lakegate.loadtest;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Many connections of every protocol, with writers and the agent at work, and then too many. */
@Command(
    name = "soak",
    description = "Checks every answer, and that the process stays the same size.")
final class SoakRun implements Callable<Integer> {
  private static final List<String> PROTOCOLS = List.of("Postgres", "MySQL", "Flight");
  private static final int HEAP_MEGABYTES = 768;
  private static final int WRITERS = 2;
  private static final int SAMPLES = 12;
  private static final double FLAT = 1.2;
  private static final double FLAT_NATIVE = 1.03;
  private static final int RUNNING = 8;
  private static final int EXCESS = 20;
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final String TOO_BUSY = "53300";
  private static final String CONFIG =
      """
      engines: {local: {memory: 512 MB, max-concurrent: %d, max-queued: %d}}
      maintenance: {mode: adaptive, interval: 10s, quiet-for: 0s, policies: {"*": {keep-snapshots-for: 30s}}}
      """;

  @Option(names = "--minutes", description = "Default: ${DEFAULT-VALUE}")
  private int minutes = 20;

  @Option(names = "--connections", description = "Default: ${DEFAULT-VALUE}")
  private int connections = 2000;

  @Option(names = "--active", description = "Default: ${DEFAULT-VALUE}")
  private int active = 200;

  @Option(
      names = "--pause-ms",
      description = "A client's mean pause between statements. Default: ${DEFAULT-VALUE}")
  private int pause = 1000;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final CountDownLatch over = new CountDownLatch(1);
  private final LongAdder statements = new LongAdder();

  private interface Work {
    void run() throws SQLException, IOException, InterruptedException;
  }

  @Override
  public Integer call() throws Exception {
    Expect.that(connections >= active, "--connections must be at least --active");
    try (ScratchFolder folder = ScratchFolder.create();
        GatewayProcess gateway =
            GatewayProcess.start(
                folder.path(), HEAP_MEGABYTES, CONFIG.formatted(RUNNING, active), List.of());
        Connection setup = gateway.connect("Postgres")) {
      Ledger ledger = new Ledger(setup);
      SoakReaders readers = new SoakReaders(gateway, setup, ledger);
      List<Connection> open = new ArrayList<>();
      for (int i = 0; i < connections; i++) {
        open.add(gateway.connect(PROTOCOLS.get(i % PROTOCOLS.size())));
      }
      List<Future<?>> clients = new ArrayList<>();
      for (int i = 0; i < active; i++) {
        Connection own = open.get(i);
        boolean byMcp = i % (PROTOCOLS.size() + 1) == 0;
        clients.add(repeat(byMcp ? readers::readByMcp : () -> readers.read(own)));
      }
      for (int i = 0; i < WRITERS; i++) {
        Connection writer = gateway.connect("Postgres");
        open.add(writer);
        clients.add(repeat(() -> ledger.insert(writer)));
      }
      for (String protocol : PROTOCOLS) {
        clients.add(repeat(() -> visit(gateway, protocol, readers)));
      }
      boolean flat = watch(gateway, clients);
      overload(gateway);
      for (Connection connection : open) {
        SoakReaders.lookUp(connection, 1);
        connection.close();
      }
      new LakeOnDisk(folder.path().resolve("data")).check(ledger);
      System.out.printf(
          "%d statements and %d batches were right, and every connection still answered%n",
          statements.sum(), ledger.batchesKept());
      printMaintenance(setup);
      return flat ? 0 : 1;
    } finally {
      threads.shutdownNow();
    }
  }

  private static void printMaintenance(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT operation || ' ' || status || ': ' || count(*) FROM system.maintenance_events GROUP BY operation, status ORDER BY 1")) {
      while (rows.next()) {
        System.out.println("The agent's " + rows.getString(1));
      }
    }
  }

  /** Connections that come and go show what a session leaves behind. */
  private static void visit(GatewayProcess gateway, String protocol, SoakReaders readers)
      throws SQLException {
    try (Connection brief = gateway.connect(protocol)) {
      readers.read(brief);
    }
  }

  private Future<?> repeat(Work work) {
    return threads.submit(
        () -> {
          while (!over.await(
              ThreadLocalRandom.current().nextLong(2L * pause + 1), TimeUnit.MILLISECONDS)) {
            work.run();
            statements.increment();
          }
          return true;
        });
  }

  /** Compares the run's last quarter with the one before; the first half is for warming up. */
  private boolean watch(GatewayProcess gateway, List<Future<?>> clients) throws Exception {
    List<ProcessUse> samples = new ArrayList<>();
    long interval = Duration.ofMinutes(minutes).toMillis() / SAMPLES;
    long start = System.currentTimeMillis();
    System.out.println("seconds  statements  " + ProcessUse.HEADING);
    for (int sample = 1; sample <= SAMPLES; sample++) {
      Thread.sleep(Math.max(0, start + sample * interval - System.currentTimeMillis()));
      for (Future<?> client : clients) {
        if (client.isDone()) {
          client.get();
        }
      }
      ProcessUse use = ProcessUse.of(gateway, HEAP_MEGABYTES);
      samples.add(use);
      System.out.printf(
          "%7d  %10d  %s%n",
          (System.currentTimeMillis() - start) / 1000, statements.sum(), use.row());
    }
    over.countDown();
    for (Future<?> client : clients) {
      client.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }
    boolean flat =
        ProcessUse.least(samples.subList(3 * SAMPLES / 4, SAMPLES))
            .isWithin(
                FLAT, FLAT_NATIVE, ProcessUse.least(samples.subList(SAMPLES / 2, 3 * SAMPLES / 4)));
    System.out.printf(
        "Native memory within %.2f times its earlier size, and the rest within %.1f: %s%n",
        FLAT_NATIVE, FLAT, flat ? "met" : "MISSED");
    return flat;
  }

  /** Sends more endless queries than the engine and its queue hold. */
  private void overload(GatewayProcess gateway)
      throws SQLException, InterruptedException, ExecutionException, TimeoutException {
    List<Connection> crowd = new ArrayList<>();
    for (int i = 0; i < RUNNING + active + EXCESS; i++) {
      crowd.add(gateway.connect("Postgres"));
      Ledger.execute(crowd.get(i), "SET statement_timeout = '15s'");
    }
    List<Future<OptionalLong>> outcomes = new ArrayList<>();
    for (Connection connection : crowd) {
      int salt = outcomes.size();
      outcomes.add(threads.submit(() -> millisToRefusal(connection, salt)));
    }
    LongSummaryStatistics refusals = new LongSummaryStatistics();
    for (Future<OptionalLong> outcome : outcomes) {
      outcome.get(PATIENCE.toSeconds(), TimeUnit.SECONDS).ifPresent(refusals);
    }
    Expect.that(refusals.getCount() > 0, "nothing was refused");
    System.out.printf(
        "Overload: %d of %d queries refused, the slowest in %d ms%n",
        refusals.getCount(), crowd.size(), refusals.getMax());
  }

  /** The salt keeps the queries from being run as one. */
  private static OptionalLong millisToRefusal(Connection connection, int salt) throws SQLException {
    long start = System.nanoTime();
    try (connection) {
      Ledger.execute(
          connection,
          "SELECT sum((id + i) % "
              + (salt + 2)
              + ") FROM public.items, generate_series(1, 1000000000) i");
      throw new IllegalStateException("an endless query ended");
    } catch (SQLException e) {
      if (TOO_BUSY.equals(e.getSQLState())) {
        return OptionalLong.of((System.nanoTime() - start) / 1_000_000);
      }
      Expect.that("57014".equals(e.getSQLState()), "neither refused nor timed out: %s", e);
      return OptionalLong.empty();
    }
  }
}
