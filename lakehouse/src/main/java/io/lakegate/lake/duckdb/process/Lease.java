package io.lakegate.lake.duckdb.process;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.duckdb.worker.Link;
import io.lakegate.lake.duckdb.worker.Link.Tag;
import io.lakegate.lake.duckdb.worker.Task;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One piece of work's hold on a connection to a worker, for one thread at a time. DuckDB's errors
 * come as {@link SQLException}, and the loss of the worker as {@link GatewayException}.
 */
public final class Lease {
  /** Work that goes on for this long after it was stopped is ended with its process. */
  private static final Duration GRACE = Duration.ofMillis(1400);

  /** Younger work cannot have been what took a worker down. */
  private static final Duration BRIEF = Duration.ofMillis(100);

  private final Worker worker;
  private final Tenant tenant;
  private final long began = System.nanoTime();
  private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
  private volatile @Nullable PooledConnection connection;
  private volatile boolean waiting;

  /** When it was stopped or last began to wait, whichever is later. */
  private volatile long since;

  private interface Step<T> {
    T on(PooledConnection connection) throws IOException, SQLException;
  }

  Lease(Worker worker, Tenant tenant) {
    this.worker = worker;
    this.tenant = tenant;
  }

  Tenant tenant() {
    return tenant;
  }

  public <T> T call(Task<T> task) throws SQLException {
    return ask(on -> on.call(tenant.user(), task));
  }

  public void execute(String sql) throws SQLException {
    ask(
        on -> {
          on.send(Tag.EXECUTE, tenant.user(), sql);
          return on.reply();
        });
  }

  /**
   * Starts a query, whose rows are then read by {@link #nextBatch}.
   *
   * @param streamed false to have all rows computed first
   */
  public Schema query(String sql, boolean streamed) throws SQLException {
    return ask(
        on -> {
          on.send(streamed ? Tag.STREAM : Tag.QUERY, tenant.user(), sql);
          on.reply();
          return on.link().readSchema();
        });
  }

  /** Null at the end. The caller closes the batch. */
  public @Nullable ArrowRecordBatch nextBatch(BufferAllocator allocator) throws SQLException {
    return ask(on ->
            on.reply() == Tag.END
                ? Optional.<ArrowRecordBatch>empty()
                : Optional.of(on.link().readBatch(allocator)))
        .orElse(null);
  }

  /** See {@link PooledConnection#abbreviate}. */
  public String abbreviate(String constant, Consumer<String> execute) {
    PooledConnection open = connection;
    return (open == null ? connect() : open).abbreviate(constant, execute);
  }

  private PooledConnection connect() {
    if (!worker.started().isDone()) {
      CompletableFuture.anyOf(worker.started(), stopped).join();
    }
    throwIfStopped();
    try {
      PooledConnection opened = worker.connect();
      connection = opened;
      return opened;
    } catch (IOException e) {
      throw worker.lostBy(e).error(e);
    }
  }

  private <T> T ask(Step<T> step) throws SQLException {
    PooledConnection open = connection;
    PooledConnection on = open == null ? connect() : open;
    since = System.nanoTime();
    waiting = true;
    try {
      on.greet();
      throwIfStopped();
      return step.on(on);
    } catch (ClosedByInterruptException e) {
      stop();
      throw Loss.RETIRED.error(e);
    } catch (IOException e) {
      throw (stopped.isDone() ? Loss.RETIRED : worker.lostBy(e)).error(e);
    } finally {
      waiting = false;
    }
  }

  /** Only its owner knows a better reason than that the engine is shutting down. */
  public void throwIfStopped() {
    if (stopped.isDone()) {
      throw Loss.RETIRED.error(null);
    }
  }

  /** Ends the work in progress, and fails all later work. From any thread; never blocks. */
  public synchronized void stop() {
    if (!stopped.isDone()) {
      since = System.nanoTime();
      stopped.complete(true);
      PooledConnection open = connection;
      if (open != null) {
        worker.interrupt(open);
      }
    }
  }

  boolean isOverdue(long now) {
    return stopped.isDone() && waiting && now - since > GRACE.toNanos();
  }

  /** A killed process keeps its sockets open while the system takes its memory back. */
  void hangUp() {
    PooledConnection open = connection;
    if (open != null) {
      open.link().close();
    }
  }

  /** Whether a request can be sent. */
  public boolean isFree() {
    PooledConnection open = connection;
    return !stopped.isDone() && worker.loss() == null && (open == null || !open.isReplyDue());
  }

  /**
   * As whom to run the work again, if it may have failed through another's fault: its worker was
   * lost, or had to give memory up.
   */
  public Optional<Tenant> retryAs(GatewayException failure) {
    Loss loss = worker.loss();
    boolean mayBeInnocent =
        loss == null
            ? failure.code() == ErrorCode.OUT_OF_MEMORY && worker.wasSqueezedAfter(began)
            : failure.code() == loss.error(null).code() && !worker.blames(this);
    if (stopped.isDone() || !mayBeInnocent) {
      return Optional.empty();
    }
    boolean suspect = loss != null && System.nanoTime() - began > BRIEF.toNanos();
    return Optional.of(suspect ? tenant.apart() : tenant);
  }

  /**
   * Returns once the worker has stopped working for this lease.
   *
   * @param clean whether no temporary table or setting is left, so that others may use the
   *     connection
   */
  public void close(boolean clean) {
    PooledConnection open = connection;
    boolean reusable;
    synchronized (this) {
      reusable = clean && isFree();
      if (open != null && open.isReplyDue()) {
        stop();
      }
      stopped.complete(true);
    }
    if (open != null && !reusable) {
      finish(open);
    }
    worker.release(this, reusable ? open : null);
  }

  private void finish(PooledConnection open) {
    since = System.nanoTime();
    waiting = true;
    try (Link link = open.link()) {
      if (open.isReplyDue()) {
        link.finish();
      }
    } catch (IOException e) {
      // The worker has gone, and the work with it.
    } finally {
      waiting = false;
    }
  }
}
