package io.lakegate.engine.remote;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.Waits;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One JDBC statement, for one caller at a time. The driver only ever runs on worker threads, so a
 * stop frees the caller at once, even from a driver that is stuck on a dead host.
 */
final class RemoteCall implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RemoteCall.class);
  private static final long RECANCEL_MILLIS = 200;

  private final ConnectionPool pool;
  private final Executor workers;
  private final Function<Throwable, GatewayException> errors;
  private final AtomicReference<@Nullable GatewayException> stopped = new AtomicReference<>();
  private final CompletableFuture<Boolean> released = new CompletableFuture<>();
  private volatile CompletableFuture<?> reply = new CompletableFuture<>();
  private volatile CountDownLatch step = new CountDownLatch(0);
  private volatile @Nullable Connection connection;
  private volatile @Nullable Statement statement;
  private volatile boolean finished;
  private volatile boolean sound = true;

  RemoteCall(ConnectionPool pool, Executor workers, Function<Throwable, GatewayException> errors) {
    this.pool = pool;
    this.workers = workers;
    this.errors = errors;
  }

  /** Does one step of the work on a worker, and waits for it or for a stop. */
  <T> T run(Connector.Work<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    CountDownLatch done = new CountDownLatch(1);
    synchronized (this) {
      throwIfStopped();
      reply = result;
      step = done;
    }
    workers.execute(() -> perform(work, result, done));
    try {
      return result.get();
    } catch (ExecutionException e) {
      throw (GatewayException) requireNonNull(e.getCause());
    } catch (InterruptedException e) {
      GatewayException why = Waits.interrupted(e);
      stop(why);
      throw why;
    }
  }

  private <T> void perform(
      Connector.Work<T> work, CompletableFuture<T> result, CountDownLatch done) {
    try {
      T value = work.run(statement());
      done.countDown();
      // A driver may end a cancelled result as if it were whole. By then the stop has replied.
      result.complete(value);
    } catch (SQLException | InterruptedException | RuntimeException | Error e) {
      done.countDown();
      if (!result.isDone()) {
        GatewayException error = errors.apply(e);
        sound = error.code().category() == ErrorCode.Category.USER;
        result.completeExceptionally(error);
      }
    }
  }

  private Statement statement() throws SQLException, InterruptedException {
    Statement open = statement;
    if (open == null) {
      Connection taken = pool.take(this::throwIfStopped);
      connection = taken;
      open = taken.createStatement();
      statement = open;
    }
    throwIfStopped();
    return open;
  }

  private void throwIfStopped() {
    GatewayException why = stopped.get();
    if (why != null) {
      throw why;
    }
  }

  boolean isStopped() {
    return stopped.get() != null;
  }

  /** Says that the engine has nothing left to do, so there is nothing to cancel. */
  void finish() {
    finished = true;
  }

  /** From any thread, without blocking: fails the call, and has the engine told. */
  synchronized void stop(GatewayException why) {
    if (stopped.compareAndSet(null, why)) {
      reply.completeExceptionally(why);
      workers.execute(this::release);
    }
  }

  /** Completes once the engine has been told of a stop, and the connection is back in its pool. */
  CompletableFuture<Boolean> released() {
    return released;
  }

  private void release() {
    try {
      // Drivers ignore a cancel that comes before the statement is sent, so it is repeated.
      while (!finished) {
        boolean last = step.getCount() == 0;
        quietly(Statement::cancel);
        if (last) {
          break;
        }
        step.await(RECANCEL_MILLIS, TimeUnit.MILLISECONDS);
      }
      quietly(Statement::close);
    } catch (InterruptedException e) {
      sound = false;
      Thread.currentThread().interrupt();
    } finally {
      Connection taken = connection;
      if (taken != null) {
        pool.giveBack(taken, sound);
      }
      released.complete(true);
    }
  }

  private interface Action {
    void apply(Statement statement) throws SQLException;
  }

  private void quietly(Action action) {
    Statement open = statement;
    try {
      if (open != null) {
        action.apply(open);
      }
    } catch (SQLException | RuntimeException e) {
      sound = false;
      LOG.debug("Could not end a statement: {}", e.getClass().getName());
    }
  }

  @Override
  public void close() {
    stop(new GatewayException(ErrorCode.QUERY_CANCELED, "the result is closed"));
  }
}
