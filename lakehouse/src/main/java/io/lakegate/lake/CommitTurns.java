package io.lakegate.lake;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.StorageErrors;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this process's commits to one table in order, so that they use up no retries on each other.
 */
final class CommitTurns {

  private record Timeout(long atNanos, RuntimeException cause) {}

  private static final class Queue {
    private final ReentrantLock lock = new ReentrantLock(true);
    private @Nullable Timeout timeout;
  }

  /** A table's queue lasts while anyone is in it. */
  private final LoadingCache<TableName, Queue> queues =
      Caffeine.newBuilder().weakValues().build(name -> new Queue());

  /** Those who waited behind a commit that timed out fail untried, rather than time out in turn. */
  void run(TableName name, Runnable commit) {
    Queue queue = queues.get(name);
    long asked = System.nanoTime();
    queue.lock.lock();
    try {
      Timeout last = queue.timeout;
      if (last != null && last.atNanos() - asked > 0) {
        throw new GatewayException(
            ErrorCode.IO_ERROR,
            "the catalog or its storage did not answer the commit before this one",
            last.cause());
      }
      try {
        commit.run();
      } catch (RuntimeException e) {
        if (StorageErrors.isTimeout(e)) {
          queue.timeout = new Timeout(System.nanoTime(), e);
        }
        throw e;
      }
    } finally {
      queue.lock.unlock();
    }
  }
}
