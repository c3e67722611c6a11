package io.lakegate.lake.duckdb.process;

import static java.util.Comparator.comparing;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.duckdb.worker.Instance;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The workers that share one allowance of memory. Each user's work goes to a worker of its own
 * while there is room for one, and one more stands by. Thread-safe.
 */
public final class WorkerPool implements AutoCloseable {
  /** Begins the name of each worker's folder within the spill folder. */
  public static final String FOLDER = "worker_";

  private static final Logger LOG = LoggerFactory.getLogger(WorkerPool.class);
  private static final Duration RESTART_PAUSE = Duration.ofSeconds(1);
  private static final Duration UNUSED = Duration.ofMinutes(10);

  /**
   * DuckDB keeps the footer of every file that it has read, deleted or not, until memory runs out.
   * So a worker gets a new instance, in the same process, at its first pause after this time.
   */
  private static final Duration RENEWAL = Duration.ofMinutes(3);

  private final Settings settings;
  private final List<Worker> workers = new CopyOnWriteArrayList<>();
  private final Cache<String, Boolean> recentLosers =
      Caffeine.newBuilder().expireAfterWrite(Worker.RECENT).build();
  private volatile long otherSpill;
  private volatile String problem = "";
  private volatile long nextStart = System.nanoTime();
  private volatile boolean closed;

  /**
   * What a pool is made with.
   *
   * @param spill the bytes that all workers may spill; 0 to leave that to DuckDB
   * @param instance opens DuckDB, given the folder to spill to
   */
  public record Settings(
      long memory,
      long spill,
      Path spillFolder,
      int maxWorkers,
      Function<Path, Instance.Open> instance) {}

  /** Returns once the first worker is ready. */
  public WorkerPool(Settings settings) {
    this.settings = settings;
    Worker first = add();
    Supervisor.INSTANCE.watch(this);
    first.started().join();
    if (first.loss() != null) {
      close();
      throw new GatewayException(ErrorCode.ENGINE_UNAVAILABLE, problem);
    }
  }

  /** The caller closes the lease. */
  public synchronized Lease lease(Tenant tenant) {
    if (closed) {
      throw Loss.RETIRED.error(null);
    }
    Worker worker = workerFor(tenant);
    Lease lease = new Lease(worker, tenant);
    worker.leases().add(lease);
    return lease;
  }

  private Worker workerFor(Tenant tenant) {
    for (Worker worker : workers) {
      for (Lease lease : worker.leases()) {
        if (lease.tenant().equals(tenant)) {
          return worker;
        }
      }
    }
    Worker free = null;
    Fit best = Fit.NONE;
    for (Worker worker : workers) {
      Fit fit = fit(worker, tenant);
      if (fit.compareTo(best) < 0) {
        free = worker;
        best = fit;
      }
    }
    if (workers.isEmpty() || (best.compareTo(Fit.STARTING) > 0 && mayGrow())) {
      return add();
    } else if (free != null) {
      return free;
    }
    return Collections.min(
        workers,
        comparing((Worker worker) -> !serves(worker, tenant.user()))
            .thenComparing(worker -> worker.leases().size())
            .thenComparing(Worker::resident));
  }

  /** How well a worker suits a tenant that has none, from best to worst. */
  private enum Fit {
    /** It has the user's footers in memory. */
    THEIRS,
    UNUSED,
    ANOTHERS,
    STARTING,
    /** Whoever has just lost a worker waits for the next, rather than make another user wait. */
    NEEDED,
    NONE
  }

  private Fit fit(Worker worker, Tenant tenant) {
    if (!worker.leases().isEmpty()) {
      return Fit.NONE;
    } else if (!worker.started().isDone()) {
      return Fit.STARTING;
    }
    Optional<String> user = worker.recentUser();
    if (user.isEmpty()) {
      return Fit.UNUSED;
    } else if (user.get().equals(tenant.user())) {
      return tenant.group() == 0 ? Fit.THEIRS : Fit.NEEDED;
    }
    return recentLosers.getIfPresent(tenant.user()) == null ? Fit.ANOTHERS : Fit.NEEDED;
  }

  private static boolean serves(Worker worker, String user) {
    return worker.leases().stream().anyMatch(lease -> lease.tenant().user().equals(user));
  }

  private boolean mayGrow() {
    return workers.size() < settings.maxWorkers()
        && System.nanoTime() - nextStart >= 0
        && Supervisor.INSTANCE.budget().hasRoomForAnotherWorker();
  }

  private Worker add() {
    return add(() -> {});
  }

  private Worker add(Runnable first) {
    Worker worker = new Worker(this, settings.spillFolder().resolve(FOLDER + UUID.randomUUID()));
    workers.add(worker);
    Supervisor.daemon(
        "duckdb-start",
        () -> {
          first.run();
          worker.start(settings.instance());
        });
    return worker;
  }

  /** Why no worker is ready, if that is because of a fault. */
  public Optional<String> problem() {
    boolean ready = workers.stream().anyMatch(worker -> worker.started().isDone());
    return ready || problem.isEmpty() ? Optional.empty() : Optional.of(problem);
  }

  /** Whether the workers hold so much memory that what idle results have of it is missed. */
  public boolean isShortOfMemory() {
    return use() > settings.memory() / 3;
  }

  /** Counts disk that others use towards the limit on spilling. */
  public void setOtherSpill(long bytes) {
    otherSpill = bytes;
  }

  long memory() {
    return settings.memory();
  }

  List<Worker> workers() {
    return workers;
  }

  long use() {
    long total = 0;
    for (Worker worker : workers) {
      total += worker.use();
    }
    return total;
  }

  boolean isDone() {
    return closed && workers.isEmpty();
  }

  /** Starts and ends workers, so that one more than is in use stands ready. */
  synchronized void resize() {
    if (closed || System.nanoTime() - nextStart < 0) {
      return;
    }
    List<Worker> free = workers.stream().filter(worker -> worker.leases().isEmpty()).toList();
    if (workers.isEmpty() || ((workers.size() == 1 || free.isEmpty()) && mayGrow())) {
      add();
      return;
    }
    for (Worker worker : free) {
      if (free.size() > 2 && worker.idleTime().compareTo(UNUSED) > 0) {
        workers.remove(worker);
        Supervisor.daemon("duckdb-close", worker::retire);
        return;
      } else if (worker.timeInUse().compareTo(RENEWAL) > 0) {
        workers.remove(worker);
        add(worker::retire);
        return;
      }
    }
  }

  /** Tells each DuckDB how much it may plan on, given what the others have. */
  void share(long usable) {
    List<Worker> all = List.copyOf(workers);
    for (Worker worker : all) {
      long[] others =
          all.stream().filter(other -> !other.equals(worker)).mapToLong(Worker::use).toArray();
      long memory = MemoryBudget.limit(usable, others);
      long spill = (settings.spill() - otherSpill) / (1 + MemoryBudget.heavy(usable, others));
      worker.limit(new Worker.Limits(memory, spill), memory < usable);
    }
  }

  /** Ends the worker that holds the most. False if the pool holds no more than it is sure of. */
  boolean endLargest() {
    if (use() <= memory() * MemoryBudget.LEAST_SHARE) {
      return false;
    }
    // No streams here: linking them for the first time takes longer than a runaway may have.
    Worker largest = null;
    for (Worker worker : workers) {
      // Memory that an idle worker has not yet given back goes before any that is in use.
      if (worker.leases().isEmpty() && worker.use() > memory() / 8) {
        worker.endForMemory(false);
        return true;
      } else if (largest == null || worker.use() > largest.use()) {
        largest = worker;
      }
    }
    if (largest != null) {
      largest.endForMemory(use() - largest.use() < largest.use() / 4);
    }
    return largest != null;
  }

  void started() {
    problem = "";
  }

  void couldNotStart(Exception cause) {
    String text = "cannot start DuckDB: " + cause.getMessage();
    if (!text.equals(problem)) {
      LOG.error("Cannot start DuckDB", cause);
    }
    problem = text;
    nextStart = System.nanoTime() + RESTART_PAUSE.toNanos();
  }

  /** Marks a worker as lost and takes it out in one step, so that no retry is sent back to it. */
  synchronized boolean remove(Worker worker, Loss why) {
    if (!worker.kill(why)) {
      return false;
    }
    workers.remove(worker);
    worker.leases().forEach(lease -> recentLosers.put(lease.tenant().user(), true));
    if (why != Loss.NOT_STARTED) {
      problem = why == Loss.CRASHED ? "DuckDB has failed, and is being replaced" : "";
    }
    return true;
  }

  /** Retires the worker if the pool is closed and its last lease has ended. */
  void tidy(Worker worker) {
    if (closed
        && worker.started().isDone()
        && worker.leases().isEmpty()
        && workers.remove(worker)) {
      worker.retire();
    }
  }

  /** Stops the work in progress. A worker's memory is freed once its last lease is closed. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    for (Worker worker : workers) {
      worker.leases().forEach(Lease::stop);
      tidy(worker);
    }
  }
}
