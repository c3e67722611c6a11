package io.lakegate.wire.trino;

import io.lakegate.api.Threads;
import io.lakegate.api.access.Limits;
import io.lakegate.api.session.TrinoService;
import java.time.InstantSource;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers statements from the gateway's own sessions. Thread-safe. */
public final class LocalStatements implements Statements, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LocalStatements.class);
  private static final int CLEANUP_SECONDS = 10;

  /** After a shutdown, a worker ends its own cancelled statement. */
  private final ExecutorService workers =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          Threads.daemons("trino-worker", TrinoServer.STACK_BYTES),
          (task, stopped) -> task.run());

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Threads.daemons("trino-timer"));
  private final TrinoService service;
  private final Transactions transactions;
  private final InstantSource clock;

  @SuppressWarnings("FutureReturnValueIgnored") // a sweep logs its own failures
  public LocalStatements(TrinoService service, Limits limits, InstantSource clock) {
    this.service = service;
    this.transactions = new Transactions(limits, clock);
    this.clock = clock;
    timer.scheduleWithFixedDelay(this::sweep, 250, 250, TimeUnit.MILLISECONDS);
  }

  /**
   * Nothing runs until the second page is asked for, so a {@code POST} that a client repeats cannot
   * write twice. A failure is a page with an error.
   */
  @Override
  public Answer start(StatementRequest request) {
    return start(request, service);
  }

  /** As {@link #start(StatementRequest)}, with a session from another service. */
  public Answer start(StatementRequest request, TrinoService sessions) {
    return new LocalAnswer(new LocalRun(request, sessions, transactions, clock), workers, timer);
  }

  private void sweep() {
    try {
      transactions.sweep();
    } catch (RuntimeException e) {
      LOG.warn("An abandoned transaction did not end cleanly", e);
    }
  }

  /** Rolls back what is open. The answers must have been closed. */
  @Override
  public void close() {
    workers.shutdown();
    try {
      workers.awaitTermination(CLEANUP_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    timer.shutdownNow();
    transactions.close();
  }
}
