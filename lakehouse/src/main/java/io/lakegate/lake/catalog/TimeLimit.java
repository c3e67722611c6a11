package io.lakegate.lake.catalog;

import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.jspecify.annotations.Nullable;

/**
 * Bounds one call to a catalog. Iceberg's clients stack retries on retries, some of which cannot be
 * configured, and so can take many minutes to give up.
 */
record TimeLimit(Duration limit) {
  private static final String PROPERTY = "lakegate.timeout-ms";
  private static final String DEFAULT_MILLIS = "20000";
  private static final ThreadLocal<CompletableFuture<?>> READ = new ThreadLocal<>();

  /** Throws {@link IllegalArgumentException} for a value that cannot work. */
  static TimeLimit of(Map<String, String> properties) {
    String millis = properties.getOrDefault(PROPERTY, DEFAULT_MILLIS);
    if (!millis.matches("[1-9]\\d{0,8}")) {
      throw new IllegalArgumentException(
          "the property \"" + PROPERTY + "\" must be a positive number of milliseconds");
    }
    return new TimeLimit(Duration.ofMillis(Long.parseLong(millis)));
  }

  /**
   * Makes a call that changes nothing. Once it is given up it is interrupted, to end its retries.
   */
  <T extends @Nullable Object> T read(Supplier<T> read) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Runnable work =
        Waits.completing(
            result,
            () -> {
              READ.set(result);
              try {
                return read.get();
              } finally {
                READ.remove();
              }
            });
    FutureTask<Boolean> worker = new FutureTask<>(work, true);
    Waits.start(worker);
    try {
      return await(result);
    } catch (RuntimeException e) {
      worker.cancel(true);
      throw e;
    }
  }

  /** Ends the read that this thread is making, if any, with a failure that is not worth a retry. */
  static void failRead(RuntimeException failure) {
    CompletableFuture<?> result = READ.get();
    if (result != null) {
      result.completeExceptionally(failure);
    }
  }

  /**
   * Makes a change, and never interrupts it.
   *
   * @throws CommitStateUnknownException if it is still running when the wait ends
   */
  <T> T change(Supplier<T> change) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Waits.start(Waits.completing(result, change));
    try {
      return await(result);
    } catch (RuntimeException e) {
      result.completeExceptionally(new CommitStateUnknownException(e));
      return outcome(result);
    }
  }

  /** Unlike a wait, this works on a thread that has been interrupted. */
  private static <T> T outcome(CompletableFuture<T> done) {
    try {
      return done.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  private <T extends @Nullable Object> T await(CompletableFuture<T> result) {
    long deadline = System.nanoTime() + limit.toNanos();
    return Waits.await(
        result,
        () -> {
          if (System.nanoTime() - deadline > 0) {
            throw new UncheckedIOException(
                new SocketTimeoutException(
                    "No answer within " + limit.toMillis() + " ms (" + PROPERTY + ")"));
          }
        });
  }
}
