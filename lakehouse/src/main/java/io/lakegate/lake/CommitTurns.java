package io.lakegate.lake;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.StorageErrors;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this process's commits to one table in order, so that they use up no retries on each other.
 */
final class CommitTurns {
  private static final Comparator<TableName> ORDER =
      Comparator.comparing(TableName::catalog)
          .thenComparing(TableName::schema)
          .thenComparing(TableName::name);

  private record Timeout(long atNanos, RuntimeException cause) {}

  private static final class Queue {
    private final ReentrantLock lock = new ReentrantLock(true);
    private @Nullable Timeout timeout;
  }

  /** A table's queue lasts while anyone is in it. */
  private final LoadingCache<TableName, Queue> queues =
      Caffeine.newBuilder().weakValues().build(name -> new Queue());

  /** Stands for the names of a catalog's tables, views and schemas. */
  static TableName ofNames(String catalog) {
    return new TableName(catalog, "", "");
  }

  /** Those who waited behind a commit that timed out fail untried, rather than time out in turn. */
  void run(Collection<TableName> names, Runnable commit) {
    List<Queue> all = names.stream().distinct().sorted(ORDER).map(queues::get).toList();
    long asked = System.nanoTime();
    all.forEach(queue -> queue.lock.lock());
    try {
      for (Queue queue : all) {
        Timeout last = queue.timeout;
        if (last != null && last.atNanos() - asked > 0) {
          throw new GatewayException(
              ErrorCode.IO_ERROR,
              "the catalog or its storage did not answer the commit before this one",
              last.cause());
        }
      }
      try {
        commit.run();
      } catch (RuntimeException e) {
        if (StorageErrors.isTimeout(e)) {
          all.forEach(queue -> queue.timeout = new Timeout(System.nanoTime(), e));
        }
        throw e;
      }
    } finally {
      all.forEach(queue -> queue.lock.unlock());
    }
  }
}
