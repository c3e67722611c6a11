package io.lakegate.lake.duckdb.process;

import static java.util.Objects.requireNonNullElse;

import io.lakegate.lake.duckdb.worker.Instance;
import io.lakegate.lake.duckdb.worker.Link;
import io.lakegate.lake.duckdb.worker.Task;
import io.lakegate.lake.duckdb.worker.WorkerMain;
import io.lakegate.lake.duckdb.worker.WorkerMain.Order;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A process with a pool's DuckDB instance open in it. Once lost, it stays so. Thread-safe. */
final class Worker {
  static final Duration RECENT = Duration.ofSeconds(10);

  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
  private static final int IDLE_CONNECTIONS = 16;
  private static final Duration CLOSING = Duration.ofSeconds(2);

  private final WorkerPool pool;
  private final Path spillFolder;
  private final CompletableFuture<Boolean> started = new CompletableFuture<>();
  private final Set<Lease> leases = ConcurrentHashMap.newKeySet();
  private final Deque<PooledConnection> idle = new ArrayDeque<>();
  private final AtomicReference<@Nullable Loss> loss = new AtomicReference<>();
  private volatile @Nullable WorkerProcess process;
  private volatile @Nullable Lease culprit;
  private volatile @Nullable String lastUser;
  private final long made = System.nanoTime();
  private volatile long lastUsed = made;
  private volatile long lastSqueezed = lastUsed - 1;
  private volatile long resident;

  /** Only the supervisor's thread uses these two. */
  private long measured;

  private @Nullable Limits limits;

  /** What DuckDB itself keeps to, in bytes. */
  record Limits(long memory, long spill) {}

  Worker(WorkerPool pool, Path spillFolder) {
    this.pool = pool;
    this.spillFolder = spillFolder;
  }

  void start(Function<Path, Instance.Open> instance) {
    WorkerProcess taken = null;
    try {
      taken = Supervisor.INSTANCE.takeProcess();
      taken.awaitListening();
      callOnce(taken, instance.apply(spillFolder));
      process = taken;
      pool.started();
    } catch (IOException | SQLException | RuntimeException e) {
      Optional.ofNullable(taken).ifPresent(WorkerProcess::kill);
      pool.couldNotStart(e);
      lose(Loss.NOT_STARTED);
    } finally {
      started.complete(true);
    }
    pool.tidy(this);
  }

  private static void callOnce(WorkerProcess in, Task<?> task) throws IOException, SQLException {
    try (Link link = in.link()) {
      new PooledConnection(link).call("", task);
    }
  }

  /** Done once it is ready, or lost. */
  CompletableFuture<Boolean> started() {
    return started;
  }

  Set<Lease> leases() {
    return leases;
  }

  @Nullable Loss loss() {
    return loss.get();
  }

  PooledConnection connect() throws IOException {
    WorkerProcess running = process;
    if (running == null || loss() != null) {
      throw new IOException("the worker is gone");
    }
    synchronized (idle) {
      if (!idle.isEmpty()) {
        return idle.pop();
      }
    }
    return new PooledConnection(running.link());
  }

  void interrupt(PooledConnection connection) {
    WorkerProcess running = process;
    if (running != null && connection.id() >= 0) {
      running.order(Order.INTERRUPT, Integer.toString(connection.id()));
    }
  }

  void release(Lease lease, @Nullable PooledConnection reusable) {
    if (reusable != null) {
      synchronized (idle) {
        idle.push(reusable);
        keepIdle(loss() == null ? IDLE_CONNECTIONS : 0);
      }
    }
    lastUser = lease.tenant().user();
    lastUsed = System.nanoTime();
    leases.remove(lease);
    pool.tidy(this);
  }

  private void keepIdle(int count) {
    synchronized (idle) {
      while (idle.size() > count) {
        idle.removeLast().link().close();
      }
    }
  }

  /** Whom it last worked for, unless that is long ago. */
  Optional<String> recentUser() {
    return Optional.ofNullable(lastUser).filter(user -> idleTime().compareTo(RECENT) < 0);
  }

  /** From its start to the end of its last work. */
  Duration timeInUse() {
    return Duration.ofNanos(lastUsed - made);
  }

  /** How long it has had no work; zero while it has. */
  Duration idleTime() {
    return leases.isEmpty() ? Duration.ofNanos(System.nanoTime() - lastUsed) : Duration.ZERO;
  }

  /** Takes note of its memory, of its end, and of work that will not stop. */
  void inspect(long now) {
    WorkerProcess running = process;
    if (running == null) {
      return;
    }
    if (!running.isAlive()) {
      lostBy(new IOException("its process has ended"));
    } else if (leases.stream().anyMatch(lease -> lease.isOverdue(now))) {
      LOG.warn("DuckDB worker {} is ended, since a cancelled statement went on", running.pid());
      lose(Loss.UNRESPONSIVE);
    } else if (resident == 0
        || now - measured > Supervisor.measureEvery(!leases.isEmpty() || lastUsed - measured > 0)) {
      measured = now;
      resident = ResidentSize.of(running.pid());
    }
  }

  /** In bytes, as last inspected. One that is starting counts as what it will be. */
  long resident() {
    return resident == 0 ? MemoryBudget.EMPTY_WORKER : resident;
  }

  /** The part of {@link #resident} that its work has added. */
  long use() {
    return Math.max(0, resident - MemoryBudget.EMPTY_WORKER);
  }

  /**
   * @param squeezed whether others' needs have lowered the memory
   */
  void limit(Limits next, boolean squeezed) {
    WorkerProcess running = process;
    if (squeezed) {
      lastSqueezed = System.nanoTime();
    }
    if (running != null && !next.equals(limits)) {
      limits = next;
      running.order(Order.SET, "memory_limit = '" + next.memory() + "B'");
      if (next.spill() > 0) {
        running.order(Order.SET, "max_temp_directory_size = '" + next.spill() + "B'");
      }
    }
  }

  boolean wasSqueezedAfter(long time) {
    return lastSqueezed - time > 0;
  }

  /** Whether this lease alone can have caused the loss. */
  boolean blames(Lease lease) {
    return lease.equals(culprit);
  }

  /**
   * @param alone whether no other worker had a large part of the memory
   */
  void endForMemory(boolean alone) {
    List<Lease> held = List.copyOf(leases);
    culprit = alone && held.size() == 1 ? held.get(0) : null;
    if (lose(Loss.OUT_OF_MEMORY) && !held.isEmpty()) {
      LOG.warn(
          "A DuckDB worker is ended at {} MB, with {} statements of {}",
          resident >> 20,
          held.size(),
          held.stream().map(lease -> lease.tenant().user()).distinct().toList());
    }
  }

  /** Why a connection broke. A worker that drops one unasked is not trusted with the others. */
  Loss lostBy(IOException failure) {
    WorkerProcess running = process;
    if (loss() == null && running != null) {
      if (running.ranOutOfHeap()) {
        endForMemory(true);
      } else if (lose(Loss.CRASHED)) {
        LOG.error(
            "DuckDB worker {} has failed, and is replaced: {}", running.pid(), failure.toString());
      }
    }
    return requireNonNullElse(loss(), Loss.NOT_STARTED);
  }

  /**
   * False if it was lost before. A runaway grows by megabytes a millisecond, so this goes first.
   */
  boolean kill(Loss why) {
    WorkerProcess running = process;
    boolean first = loss.compareAndSet(null, why);
    if (first && running != null) {
      running.kill();
    }
    return first;
  }

  private boolean lose(Loss why) {
    if (!pool.remove(this, why)) {
      return false;
    }
    WorkerProcess running = process;
    if (running != null) {
      running.afterExit(() -> WorkerMain.delete(spillFolder));
    }
    leases.forEach(Lease::hangUp);
    keepIdle(0);
    return true;
  }

  /** For a worker that has left its pool with no leases. Its process can then serve another. */
  void retire() {
    WorkerProcess running = process;
    if (!loss.compareAndSet(null, Loss.RETIRED) || running == null) {
      return;
    }
    keepIdle(0);
    FutureTask<Boolean> closing = new FutureTask<>(() -> close(running));
    Supervisor.daemon("duckdb-close", closing);
    try {
      closing.get(CLOSING.toMillis(), TimeUnit.MILLISECONDS);
      Supervisor.INSTANCE.keepProcess(running);
    } catch (ExecutionException | TimeoutException e) {
      running.kill();
    } catch (InterruptedException e) {
      running.kill();
      Thread.currentThread().interrupt();
    }
  }

  private static boolean close(WorkerProcess running) throws IOException, SQLException {
    callOnce(running, new Instance.Close());
    return true;
  }
}
