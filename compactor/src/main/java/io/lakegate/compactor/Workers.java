package io.lakegate.compactor;

import com.google.common.base.Throwables;
import io.lakegate.api.engine.Cancellation;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works on several items at once. The first failure stops the others, and is thrown. */
final class Workers {
  private Workers() {}

  /** Returns only when every worker has ended, so that nothing is written after a clean-up. */
  static <T> void forEach(
      List<T> items, int workers, Cancellation cancellation, BiConsumer<T, Cancellation> action) {
    Queue<T> left = new ConcurrentLinkedQueue<>(items);
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    Cancellation all = new Cancellation();
    Runnable worker =
        () -> {
          try {
            for (T item = left.poll(); item != null; item = left.poll()) {
              all.throwIfCancelled();
              action.accept(item, all);
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
            all.cancel("another part of the rewrite failed");
          }
        };
    Cancellation.Registration link = cancellation.onCancel(() -> all.cancel("cancelled"));
    try (link) {
      List<CompletableFuture<Void>> others =
          Stream.generate(
                  () ->
                      CompletableFuture.runAsync(
                          worker, task -> new Thread(task, "rewrite").start()))
              .limit(Math.max(0, Math.min(workers, items.size()) - 1))
              .toList();
      worker.run();
      others.forEach(CompletableFuture::join);
    }
    cancellation.throwIfCancelled();
    Throwable first = failure.get();
    if (first != null) {
      Throwables.throwIfUnchecked(first);
    }
  }
}
