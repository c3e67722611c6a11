package io.lakegate.lake.catalog;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a cancelled statement stop waiting for a catalog or a store. Their clients block on sockets,
 * so the call is made on another thread. It is left to finish there, since other statements may
 * share its result. Commits never wait this way.
 */
public final class Waits {
  private static final long POLL_MILLIS = 50;
  private static final ThreadLocal<Cancellation> STATEMENT = new ThreadLocal<>();
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "lake-io");
            thread.setDaemon(true);
            return thread;
          });

  private Waits() {}

  /**
   * Does a statement's work on this thread, where its reads of the lake end once it is cancelled.
   */
  public static <T> T during(Cancellation statement, Supplier<T> work) {
    Cancellation outer = STATEMENT.get();
    STATEMENT.set(statement);
    try {
      return work.get();
    } finally {
      STATEMENT.set(outer);
    }
  }

  /** Makes a call that changes nothing, and that the thread's statement may walk away from. */
  static <T extends @Nullable Object> T cancellable(Supplier<T> read) {
    if (STATEMENT.get() == null) {
      return read.get();
    }
    CompletableFuture<T> result = new CompletableFuture<>();
    start(completing(result, read));
    return await(result, Waits::throwIfCancelled);
  }

  /** Throws if the statement that this thread works for has been cancelled. */
  public static void throwIfCancelled() {
    Cancellation statement = STATEMENT.get();
    if (statement != null) {
      statement.throwIfCancelled();
    }
  }

  public static void start(Runnable work) {
    THREADS.execute(work);
  }

  static <T extends @Nullable Object> Runnable completing(
      CompletableFuture<T> result, Supplier<T> work) {
    return () -> {
      try {
        result.complete(work.get());
      } catch (RuntimeException | Error e) {
        result.completeExceptionally(e);
      }
    };
  }

  /**
   * Returns the result, or throws the failure as it is.
   *
   * @param stop throws once the caller should give up
   */
  public static <T extends @Nullable Object> T await(CompletableFuture<T> result, Runnable stop) {
    while (true) {
      try {
        return result.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        stop.run();
      } catch (ExecutionException e) {
        throw e.getCause() instanceof RuntimeException failure
            ? failure
            : new IllegalStateException(e);
      } catch (InterruptedException e) {
        throw interrupted(e);
      }
    }
  }

  public static GatewayException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new GatewayException(ErrorCode.QUERY_CANCELED, "the statement was interrupted", cause);
  }
}
