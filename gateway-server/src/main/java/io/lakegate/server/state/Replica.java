package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.micros;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.lakegate.agent.store.Peers;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This gateway among those that share a PostgreSQL database. A heartbeat renews its leases and
 * reports the snapshots that it reads, so no query has to write to the database for that.
 */
final class Replica implements Peers, AutoCloseable {
  /** The database's time, in microseconds since 1970. */
  static final String NOW = "(extract(epoch FROM clock_timestamp()) * 1000000)::bigint";

  private static final Logger LOG = LoggerFactory.getLogger(Replica.class);
  private static final long BEAT_MILLIS = 400;
  private static final long POLL_MILLIS = 50;

  /** A replica that is cut off from the database goes on with its queries. */
  private static final Duration SILENT_REPORT_HOLDS = Duration.ofHours(1);

  private static final String REPORT =
      """
      INSERT INTO replicas VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE
      SET reported_at = excluded.reported_at, snapshot_ids = excluded.snapshot_ids
      """;

  private final String id = UUID.randomUUID().toString();
  private final StateDatabase database;
  private final Duration term;
  private final Leases leases;

  /** Two, so that leases are given up in time even while a beat hangs. */
  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(2, task -> new Thread(task, "replica-heartbeat"));

  /** When the last failed beat ended, or else when this replica started. */
  private volatile long steadySince = System.nanoTime();

  private record Report(long at, String snapshotIds) {}

  Replica(StateDatabase database, Duration term) {
    this.database = database;
    this.term = term;
    this.leases = new Leases(database, term);
  }

  /** Makes this replica known to the others. Call it before serving the first query. */
  @SuppressWarnings("FutureReturnValueIgnored") // The tasks report their own failures.
  void start(Supplier<Set<Long>> snapshotsInUse) {
    report(snapshotsInUse);
    threads.scheduleWithFixedDelay(
        () -> beat(snapshotsInUse), BEAT_MILLIS, BEAT_MILLIS, TimeUnit.MILLISECONDS);
    threads.scheduleWithFixedDelay(
        leases::abandonUnrenewed, BEAT_MILLIS, BEAT_MILLIS / 2, TimeUnit.MILLISECONDS);
  }

  private void beat(Supplier<Set<Long>> snapshotsInUse) {
    try {
      leases.renew();
      report(snapshotsInUse);
    } catch (RuntimeException e) {
      steadySince = System.nanoTime();
      LOG.debug("A heartbeat failed", e);
    }
  }

  private synchronized void report(Supplier<Set<Long>> snapshotsInUse) {
    if (threads.isShutdown()) {
      return;
    }
    database.writeUnsynced(
        transaction -> {
          // The time comes first: a report vouches for every query that began before it.
          long now = now(transaction);
          String ids = snapshotsInUse.get().stream().map(String::valueOf).collect(joining(","));
          transaction.execute(REPORT, id, now, ids);
          return transaction.execute(
              "DELETE FROM replicas WHERE reported_at < ?", now - micros(SILENT_REPORT_HOLDS));
        });
  }

  @Override
  public boolean mayExist() {
    return true;
  }

  @Override
  public boolean areInReach() {
    return database.isUp();
  }

  @Override
  public Optional<Lease> lease(String tableId, Runnable onLoss) {
    return leases.take(tableId, onLoss);
  }

  @Override
  public Set<Long> reportedSnapshots() {
    return snapshots(reports());
  }

  @Override
  public Set<Long> awaitSnapshots(Cancellation cancellation) {
    long asked = database.read(Replica::now);
    while (true) {
      cancellation.throwIfCancelled();
      long now = database.read(Replica::now);
      List<Report> reports = reports();
      // After an outage all are silent, and the living need time to show themselves.
      boolean steady = System.nanoTime() - steadySince > term.toNanos();
      if (reports.stream()
          .allMatch(
              report -> report.at() > asked || (steady && report.at() < now - micros(term)))) {
        return snapshots(reports);
      }
      pause();
    }
  }

  private static void pause() {
    try {
      Thread.sleep(POLL_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new GatewayException(ErrorCode.QUERY_CANCELED, "the wait was interrupted", e);
    }
  }

  private List<Report> reports() {
    return database.read(
        handle ->
            handle
                .select("SELECT reported_at, snapshot_ids FROM replicas WHERE id <> ?", id)
                .map((row, context) -> new Report(row.getLong(1), row.getString(2)))
                .list());
  }

  private static Set<Long> snapshots(List<Report> reports) {
    return reports.stream()
        .filter(report -> !report.snapshotIds().isEmpty())
        .flatMap(report -> Stream.of(report.snapshotIds().split(",")))
        .map(Long::valueOf)
        .collect(toSet());
  }

  private static long now(Handle handle) {
    return handle.select("SELECT " + NOW).mapTo(long.class).one();
  }

  /** Call it after the last query has ended. */
  @Override
  public synchronized void close() {
    threads.shutdown();
    try {
      database.writeUnsynced(
          transaction -> transaction.execute("DELETE FROM replicas WHERE id = ?", id));
    } catch (GatewayException e) {
      LOG.debug("This replica's last report is left to expire", e);
    }
  }
}
