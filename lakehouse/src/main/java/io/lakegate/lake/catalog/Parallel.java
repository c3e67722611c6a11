package io.lakegate.lake.catalog;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Overlaps the waits for many files. Each call has its own workers, so none queues behind another.
 */
public final class Parallel {
  private static final int WORKERS = 8;

  private Parallel() {}

  /**
   * Returns when all is done, or at the first failure. Items under way may then still finish.
   *
   * @param stop throws once the caller should give up
   */
  public static <T> void forEach(List<T> items, Runnable stop, Consumer<T> action) {
    if (items.isEmpty()) {
      return;
    }
    AtomicInteger next = new AtomicInteger();
    AtomicInteger left = new AtomicInteger(items.size());
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    for (int worker = 0; worker < Math.min(WORKERS, items.size()); worker++) {
      Waits.start(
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
      Waits.await(
          done,
          () -> {
            stop.run();
            Waits.throwIfCancelled();
          });
    } finally {
      done.complete(false);
    }
  }
}
