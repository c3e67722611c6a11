package io.lakegate.lake.cache;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Overlaps the waits for many files. Each call has its own workers, so none queues behind another.
 */
public final class Parallel {
  private static final int WORKERS = 8;
  private static final long POLL_MILLIS = 50;
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "lake-files");
            thread.setDaemon(true);
            return thread;
          });

  private Parallel() {}

  /**
   * Returns when all is done, or at the first failure. Items under way may then still finish.
   *
   * @param stop throws once the caller should give up
   */
  public static <T> void forEach(List<T> items, Runnable stop, Consumer<T> action) {
    AtomicInteger next = new AtomicInteger();
    AtomicInteger left = new AtomicInteger(items.size());
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    for (int worker = 0; worker < Math.min(WORKERS, items.size()); worker++) {
      THREADS.execute(
          () -> {
            try {
              for (int i = next.getAndIncrement();
                  i < items.size() && !done.isDone();
                  i = next.getAndIncrement()) {
                action.accept(items.get(i));
                if (left.decrementAndGet() == 0) {
                  done.complete(true);
                }
              }
            } catch (RuntimeException | Error e) {
              done.completeExceptionally(e);
            }
          });
    }
    try {
      while (!items.isEmpty() && !await(done)) {
        stop.run();
      }
    } finally {
      done.complete(false);
    }
  }

  private static boolean await(CompletableFuture<Boolean> done) {
    try {
      return done.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  static GatewayException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new GatewayException(ErrorCode.QUERY_CANCELED, "the statement was interrupted", cause);
  }
}
