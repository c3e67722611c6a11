package io.lakegate.lake.catalog;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Overlaps the waits for many files. Each call has its own workers, so none queues behind another.
 */
public final class Parallel {
  private static final int WORKERS = 8;
  private static final int FETCHERS = 32;

  private Parallel() {}

  /**
   * Returns when all is done, or at the first failure. Items under way may then still finish.
   *
   * @param stop throws once the caller should give up
   */
  public static <T> void forEach(List<T> items, Runnable stop, Consumer<T> action) {
    forEach(items, WORKERS, stop, action);
  }

  /** As {@link #forEach}, with more under way at once: for items that mostly wait for a store. */
  public static <T> void fetchEach(List<T> items, Runnable stop, Consumer<T> action) {
    forEach(items, FETCHERS, stop, action);
  }

  /** The results in the items' order, with so many items under way at once. */
  public static <T, R> List<R> map(List<T> items, int workers, Runnable stop, Function<T, R> work) {
    AtomicReferenceArray<R> results = new AtomicReferenceArray<>(items.size());
    List<Integer> positions = IntStream.range(0, items.size()).boxed().toList();
    forEach(positions, workers, stop, i -> results.set(i, work.apply(items.get(i))));
    return positions.stream().map(results::get).toList();
  }

  private static <T> void forEach(List<T> items, int workers, Runnable stop, Consumer<T> action) {
    if (items.isEmpty()) {
      return;
    }
    AtomicInteger next = new AtomicInteger();
    AtomicInteger left = new AtomicInteger(items.size());
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    for (int worker = 0; worker < Math.min(workers, items.size()); worker++) {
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
