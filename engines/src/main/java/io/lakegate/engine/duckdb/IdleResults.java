package io.lakegate.engine.duckdb;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.result.ResultStream;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbConfig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Keeps results that nobody is reading from holding what running queries need. The rest of such a
 * result is computed onto disk: a few megabytes always, and much more when memory is short.
 * Thread-safe.
 */
final class IdleResults implements AutoCloseable {
  private static final Duration IDLE = Duration.ofSeconds(1);

  /** When memory is short. */
  private static final Duration PAUSED = Duration.ofMillis(20);

  /** The longest that a new statement waits for its user's idle results to make room. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private static final long ALWAYS_SPOOLED = 4L << 20;
  private static final long MAX_SPOOLED = 1L << 30;

  /** The part of the limit on spilling, and of the free disk, that one user's results may take. */
  private static final int SHARE_OF_DISK = 4;

  private final DuckDb database;
  private final Map<DuckDbResult, String> users = new ConcurrentHashMap<>();
  private final Map<String, CompletableFuture<Void>> spooling = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool(IdleResults::daemon);
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(IdleResults::daemon);

  @SuppressWarnings("FutureReturnValueIgnored") // Closing the timer ends it.
  IdleResults(DuckDb database) {
    this.database = database;
    timer.scheduleWithFixedDelay(this::look, 250, 250, TimeUnit.MILLISECONDS);
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "duckdb-spool");
    thread.setDaemon(true);
    return thread;
  }

  /** Until the result is closed. */
  ResultStream watch(String user, DuckDbResult result) {
    users.put(result, user);
    result.onClose(() -> users.remove(result));
    return result;
  }

  /** Before a new statement. So cursors cannot be opened faster than they are put away. */
  void makeRoom(String user, Cancellation cancellation) {
    if (database.workers().isShortOfMemory() && of(user, Duration.ZERO).anyMatch(this::isWanted)) {
      CompletableFuture<Void> wait =
          spool(user).copy().completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
      Cancellation.Registration registration = cancellation.onCancel(() -> wait.complete(null));
      try (registration) {
        wait.join();
      }
    }
  }

  private Stream<DuckDbResult> of(String user, Duration idleFor) {
    return users.entrySet().stream()
        .filter(entry -> entry.getValue().equals(user))
        .map(Map.Entry::getKey)
        .filter(result -> result.idleTime().compareTo(idleFor) >= 0);
  }

  private boolean isWanted(DuckDbResult result) {
    boolean isShort = database.workers().isShortOfMemory();
    return result.holdsQuery()
        && result.idleTime().compareTo(isShort ? PAUSED : IDLE) > 0
        && result.spooledBytes() < (isShort ? MAX_SPOOLED : ALWAYS_SPOOLED);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The next look sees how far it has come.
  private void look() {
    users.forEach(
        (result, user) -> {
          if (isWanted(result)) {
            spool(user);
          }
        });
    spooling.values().removeIf(CompletableFuture::isDone);
    database
        .workers()
        .setOtherSpill(users.keySet().stream().mapToLong(DuckDbResult::spooledBytes).sum());
  }

  /** One thread for each user at most, so that the work is bounded and nobody waits for another. */
  private CompletableFuture<Void> spool(String user) {
    return spooling.compute(
        user,
        (key, running) ->
            running == null || running.isDone()
                ? CompletableFuture.runAsync(() -> spoolAll(user), threads)
                : running);
  }

  private void spoolAll(String user) {
    List<DuckDbResult> results = of(user, Duration.ZERO).toList();
    long room = diskShare() - results.stream().mapToLong(DuckDbResult::spooledBytes).sum();
    for (DuckDbResult result : results) {
      long before = result.spooledBytes();
      boolean more = true;
      while (more && result.spooledBytes() - before < room) {
        more = isWanted(result) && result.spool();
      }
      room -= Math.max(0, result.spooledBytes() - before);
    }
  }

  private long diskShare() {
    DuckDbConfig config = database.config();
    long free = config.spillFolder().toFile().getUsableSpace();
    return (config.spillBytes() > 0 ? Math.min(free, config.spillBytes()) : free) / SHARE_OF_DISK;
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
