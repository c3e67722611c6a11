package io.lakegate.loadtest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Kills a gateway in the middle of each kind of change in turn, with a second writer running. Each
 * change first runs whole, so that the kill can fall anywhere in its duration.
 */
@Command(
    name = "crash",
    description = "kill -9 during inserts, transactions, rewrites, expiry and orphan removal.")
final class CrashRun implements Callable<Integer> {
  private static final int HEAP_MEGABYTES = 192;
  private static final int DECOYS = 200;
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final String EXPIRE =
      "CALL system.expire_snapshots(table => 'public.ledger', older_than => TIMESTAMP '2200-01-01 00:00:00', retain_last => 2)";
  private static final String SWEEP =
      "CALL system.remove_orphan_files(table => 'public.ledger', max_percent => 100)";

  private static final String CATALOGS =
      "catalogs: {lake: {type: embedded}, far: {type: embedded}}\nendpoints: {lakegate: {catalog: lake}}\n";
  private static final String NEAR = "public.receipts";
  private static final String FAR = "far.public.receipts";

  private enum Change {
    INSERT,
    /** Over two tables of one catalog. */
    TRANSACTION,
    /** Over two catalogs, so that the commit takes several steps. */
    JOURNAL,
    REWRITE,
    EXPIRY,
    SWEEP
  }

  @Option(names = "--kills", description = "Default: ${DEFAULT-VALUE}")
  private int kills = 100;

  @Option(names = "--seed", description = "Default: a random one")
  private long seed = new Random().nextLong();

  @Override
  public Integer call() throws Exception {
    System.out.println("Seed " + seed);
    ExecutorService threads = Executors.newCachedThreadPool();
    try (ScratchFolder folder = ScratchFolder.create()) {
      Site site = new Site(folder.path());
      Ledger ledger;
      try (GatewayProcess gateway = site.start();
          Connection connection = gateway.connect("Postgres")) {
        ledger = new Ledger(connection);
        Ledger.execute(connection, "CREATE TABLE " + NEAR + " (batch bigint)");
        Ledger.execute(connection, "CREATE TABLE " + FAR + " (batch bigint)");
        ledger.insert(connection);
      }
      Rounds rounds = new Rounds(site, ledger, threads, new Random(seed));
      for (int kill = 0; kill < kills; kill++) {
        Change change = Change.values()[kill % Change.values().length];
        String when = rounds.crashDuring(change);
        site.lake().check(ledger);
        System.out.printf(
            "%3d %-11s killed %s; %d batches intact%n",
            kill + 1, change.name().toLowerCase(Locale.ROOT), when, ledger.batchesKept());
      }
      rounds.cleanUp();
      System.out.printf("%d kills: nothing lost, damaged or left behind%n", kills);
      return 0;
    } finally {
      threads.shutdownNow();
    }
  }

  private record Site(Path folder) {
    LakeOnDisk lake() {
      return new LakeOnDisk(folder.resolve("data"));
    }

    /** Starts the gateway, which must clear what the last one left. */
    GatewayProcess start() throws IOException {
      Path temporary = Files.createDirectories(folder.resolve("tmp"));
      Path spill = Files.createDirectories(folder.resolve("data/spill"));
      List<Path> left = new ArrayList<>(LakeOnDisk.filesUnder(temporary));
      left.addAll(LakeOnDisk.filesUnder(spill));
      GatewayProcess gateway =
          GatewayProcess.start(
              folder,
              HEAP_MEGABYTES,
              CATALOGS,
              List.of("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + temporary));
      left.removeIf(Files::notExists);
      if (!left.isEmpty()) {
        gateway.close();
      }
      Expect.that(left.isEmpty(), "temporary files outlived a restart: %s", left);
      return gateway;
    }
  }

  private record Rounds(Site site, Ledger ledger, ExecutorService threads, Random random) {
    /** Says when the kill came. */
    String crashDuring(Change change) throws Exception {
      try (GatewayProcess gateway = site.start();
          Connection connection = gateway.connect("Postgres");
          Connection second = gateway.connect("Postgres")) {
        check(connection);
        Change beside =
            change == Change.TRANSACTION || change == Change.JOURNAL ? change : Change.INSERT;
        // No limit at first: the change runs whole.
        long last = 0;
        while (true) {
          prepare(change, connection);
          Future<Boolean> writer = threads.submit(() -> run(beside, second));
          long start = System.nanoTime();
          Future<Boolean> running = threads.submit(() -> run(change, connection));
          long wait = last == 0 ? PATIENCE.toNanos() : random.nextLong(last);
          try {
            running.get(wait, TimeUnit.NANOSECONDS);
            last = System.nanoTime() - start;
            writer.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
          } catch (TimeoutException due) {
            gateway.kill();
            Expect.that(wait < PATIENCE.toNanos(), "the %s hung", change);
            awaitEnd(running);
            awaitEnd(writer);
            return "%d ms into about %d ms".formatted(wait / 1_000_000, last / 1_000_000);
          }
        }
      }
    }

    private void check(Connection connection) throws SQLException {
      ledger.check(connection);
      ledger.checkReceipts(connection, NEAR);
      ledger.checkReceipts(connection, FAR);
    }

    private static void awaitEnd(Future<?> work) throws Exception {
      try {
        work.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      } catch (ExecutionException e) {
        if (!(e.getCause() instanceof SQLException lost && lost.getSQLState().startsWith("08"))) {
          throw e;
        }
      }
    }

    private boolean run(Change change, Connection connection) throws SQLException {
      switch (change) {
        case INSERT -> ledger.insert(connection);
        case TRANSACTION -> ledger.transact(connection, NEAR);
        case JOURNAL -> ledger.transact(connection, FAR);
        case REWRITE -> Ledger.execute(connection, Ledger.REWRITE);
        case EXPIRY -> Ledger.execute(connection, EXPIRE);
        case SWEEP -> Ledger.execute(connection, SWEEP);
      }
      return true;
    }

    /** Gives the change some files to delete. */
    private void prepare(Change change, Connection connection) throws SQLException, IOException {
      if (change == Change.EXPIRY) {
        Ledger.execute(connection, Ledger.REWRITE);
        ledger.insert(connection);
        ledger.insert(connection);
      } else if (change == Change.SWEEP) {
        Path data = dataFolder();
        for (int i = 0; i < DECOYS; i++) {
          Files.write(data.resolve(UUID.randomUUID() + ".parquet"), new byte[1]);
        }
        ageAllFiles();
      }
    }

    private Path dataFolder() throws IOException {
      return site.lake().ledgerFiles().get(0).resolveSibling("");
    }

    /** Live files too, so that only the metadata protects them. */
    private void ageAllFiles() throws IOException {
      FileTime old = FileTime.from(Instant.now().minus(Duration.ofDays(30)));
      for (Path file : LakeOnDisk.filesUnder(site.lake().warehouse())) {
        Files.setLastModifiedTime(file, old);
      }
    }

    /** One sweep must remove all that the kills left in the warehouse. */
    void cleanUp() throws IOException, SQLException {
      try (GatewayProcess gateway = site.start();
          Connection connection = gateway.connect("Postgres")) {
        ageAllFiles();
        Ledger.execute(connection, SWEEP);
        check(connection);
      }
      site.lake().check(ledger);
      List<Path> strays = site.lake().strayDataFiles();
      Expect.that(strays.isEmpty(), "the sweep left %s", strays);
    }
  }
}
