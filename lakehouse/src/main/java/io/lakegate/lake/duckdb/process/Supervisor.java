package io.lakegate.lake.duckdb.process;

import static java.util.Comparator.comparingLong;

import java.io.IOException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds all of this process's workers to the {@link MemoryBudget}. DuckDB builds large values
 * outside its own limit and cannot be interrupted meanwhile, so only ending a process takes them
 * back.
 *
 * <p>There is one, since the overhead that it shares out is the machine's.
 */
final class Supervisor {
  static final Supervisor INSTANCE = new Supervisor();

  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
  private static final long BUSY_NANOS = 10_000_000;
  private static final long ALERT_NANOS = 3_000_000;
  private static final long SLOW_NANOS = 200_000_000;
  private static final long SHARE_NANOS = 50_000_000;

  /** A start takes a second, so the next rewrite gets the process of the last. */
  private static final Duration SPARE_TIME = Duration.ofSeconds(30);

  private static final int SPARES = 3;
  private static final long MAX_SPARE_BYTES = 3 * MemoryBudget.EMPTY_WORKER;

  private final List<WorkerPool> pools = new CopyOnWriteArrayList<>();
  private final Deque<Spare> spares = new ConcurrentLinkedDeque<>();
  private final Thread thread = daemon("duckdb-supervisor", this::run);
  private volatile long ownOverhead;
  private long lastSlowRound = System.nanoTime();
  private long lastShared = lastSlowRound;

  private record Spare(WorkerProcess process, long resident, long since) {}

  private Supervisor() {}

  static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** The nanoseconds that a reading of a worker's memory stays good for. */
  static long measureEvery(boolean working) {
    return working && ResidentSize.IS_CHEAP ? 0 : SLOW_NANOS;
  }

  void watch(WorkerPool pool) {
    pools.add(pool);
    LockSupport.unpark(thread);
  }

  MemoryBudget budget() {
    long configured = 0;
    int workers = 0;
    for (WorkerPool pool : pools) {
      configured += pool.memory();
      workers += pool.workers().size();
    }
    return new MemoryBudget(configured, workers, ownOverhead);
  }

  WorkerProcess takeProcess() throws IOException {
    for (Spare spare = spares.pollLast(); spare != null; spare = spares.pollLast()) {
      if (spare.process().isAlive()) {
        return spare.process();
      }
    }
    return new WorkerProcess();
  }

  /** Takes a process that has no instance open. */
  void keepProcess(WorkerProcess process) {
    long resident = ResidentSize.of(process.pid());
    if (spares.size() < SPARES && resident < MAX_SPARE_BYTES) {
      spares.add(new Spare(process, resident, System.nanoTime()));
      LockSupport.unpark(thread);
    } else {
      process.kill();
    }
  }

  private void run() {
    // The first round comes with the first pool, and so after the constructor.
    long pause = Long.MAX_VALUE;
    while (true) {
      LockSupport.parkNanos(pause);
      try {
        pause = round(System.nanoTime());
      } catch (RuntimeException | OutOfMemoryError e) {
        pause = BUSY_NANOS;
        LOG.error("Could not inspect DuckDB's workers", e);
      }
    }
  }

  /** Returns the nanoseconds until the next round. */
  private long round(long now) {
    if (now - lastSlowRound > SLOW_NANOS) {
      lastSlowRound = now;
      ownOverhead =
          ResidentSize.of(ProcessHandle.current().pid()) - Runtime.getRuntime().maxMemory();
      endSpares(spare -> now - spare.since() > SPARE_TIME.toNanos());
      pools.removeIf(WorkerPool::isDone);
    }
    long resident = 0;
    for (WorkerPool pool : pools) {
      for (Worker worker : pool.workers()) {
        worker.inspect(now);
        resident += worker.resident();
      }
    }
    MemoryBudget budget = budget();
    enforce(budget, resident);
    if (now - lastShared > SHARE_NANOS) {
      lastShared = now;
      for (WorkerPool pool : pools) {
        pool.resize();
        pool.share(budget.usable(pool.memory()));
      }
    }
    if (pools.isEmpty()) {
      return spares.isEmpty() ? Long.MAX_VALUE : SLOW_NANOS;
    }
    return budget.alarm() - resident < MemoryBudget.OVERHEAD / 2 ? ALERT_NANOS : BUSY_NANOS;
  }

  private void enforce(MemoryBudget budget, long resident) {
    if (resident + spares.stream().mapToLong(Spare::resident).sum() > budget.alarm()) {
      endSpares(spare -> true);
    }
    List<WorkerPool> byExcess =
        pools.stream().sorted(comparingLong(pool -> pool.memory() - pool.use())).toList();
    for (WorkerPool pool : byExcess) {
      boolean over =
          resident > budget.alarm() || pool.use() > MemoryBudget.ceilingOf(pool.memory());
      if (over && pool.endLargest()) {
        return;
      }
    }
  }

  private void endSpares(Predicate<Spare> which) {
    for (Spare spare : List.copyOf(spares)) {
      if (which.test(spare) && spares.remove(spare)) {
        spare.process().kill();
      }
    }
  }
}
