package io.lakegate.lake.catalog;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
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
  private static final int BUFFER_BYTES = 1 << 18;
  private static final ThreadLocal<Cancellation> STATEMENT = new ThreadLocal<>();
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("lake-io").setDaemon(true).build());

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

  public static <T extends @Nullable Object> Runnable completing(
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

  /** Does work under one of the permits, unless cancelled while it waits for that. */
  public static <T> T holding(Semaphore permits, Cancellation cancellation, Supplier<T> work) {
    try {
      while (!permits.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        cancellation.throwIfCancelled();
      }
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
    try {
      return work.get();
    } finally {
      permits.release();
    }
  }

  /** Waits for some time, unless cancelled first. */
  public static void pause(Duration time, Cancellation cancellation) {
    await(
        new CompletableFuture<Boolean>()
            .completeOnTimeout(true, time.toMillis(), TimeUnit.MILLISECONDS),
        cancellation::throwIfCancelled);
  }

  /** Copies a stream, and runs {@code stop}, which may throw, before each part. */
  public static void copy(InputStream in, OutputStream out, Runnable stop) throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      stop.run();
      out.write(buffer, 0, count);
    }
  }

  public static GatewayException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new GatewayException(ErrorCode.QUERY_CANCELED, "the statement was interrupted", cause);
  }
}
