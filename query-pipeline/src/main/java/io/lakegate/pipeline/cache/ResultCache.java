package io.lakegate.pipeline.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.result.ForwardingStream;
import io.lakegate.api.result.ResultStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * Results by their {@link ResultKey}. A key names states of tables that never change, so nothing is
 * ever invalidated: after a commit, queries have other keys. Thread-safe.
 */
public final class ResultCache {
  private static final Duration PATIENCE = Duration.ofMillis(500);

  private final ResultCacheConfig config;
  private final BufferAllocator allocator;
  private final Duration patience;

  /** Empty for a result that has proved too large, which nobody should wait for again. */
  private final Cache<ResultKey, Optional<StoredResult>> results;

  private final Map<ResultKey, SharedRun> running = new ConcurrentHashMap<>();
  private final AtomicLong bytesBeingCopied = new AtomicLong();
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();

  /** The rows, which the receiver closes, and whether they came without a run of its query. */
  public record Answer(ResultStream rows, boolean hit) {}

  public ResultCache(ResultCacheConfig config, BufferAllocator allocator) {
    this(config, allocator, PATIENCE);
  }

  ResultCache(ResultCacheConfig config, BufferAllocator allocator, Duration patience) {
    this.config = config;
    this.allocator = allocator;
    this.patience = patience;
    this.results =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(config.size())
            .weigher(ResultCache::weight)
            .build();
  }

  private static int weight(ResultKey key, Optional<StoredResult> result) {
    return (int)
        Math.min(Integer.MAX_VALUE, key.bytes() + result.map(StoredResult::bytes).orElse(0L));
  }

  public boolean isEnabled() {
    return config.enabled();
  }

  /**
   * Answers from a kept result, from an identical query that is running, or by running this.
   *
   * @param busy whether the query would share the engines with others of its user. Other users then
   *     do not wait for it, since that would put them in this user's queue
   */
  public Answer answer(
      ResultKey key,
      String user,
      BooleanSupplier busy,
      Cancellation cancellation,
      Supplier<ResultStream> query) {
    Optional<StoredResult> kept = results.getIfPresent(key);
    while (kept == null) {
      SharedRun own = new SharedRun(patience, busy.getAsBoolean() ? user : null);
      SharedRun first =
          running.merge(
              key, own, (old, next) -> old.isPromising() && old.serves(user) ? old : next);
      if (first.equals(own)) {
        // Another run may have ended since the look above.
        kept = results.getIfPresent(key);
        if (kept == null) {
          return run(key, own, cancellation, query);
        }
        running.remove(key, own);
        own.end(kept.orElse(null), false);
      } else {
        Optional<StoredResult> shared = first.await(cancellation);
        kept = shared.isPresent() ? shared : results.getIfPresent(key);
        // What failed or was left unread once may be again, and then a queue would form.
        if (kept == null && !first.wasCancelled()) {
          return run(key, own, cancellation, query);
        }
      }
    }
    if (kept.isEmpty()) {
      misses.increment();
      return new Answer(query.get(), false);
    }
    hits.increment();
    return new Answer(kept.get().read(allocator), true);
  }

  private Answer run(
      ResultKey key, SharedRun run, Cancellation cancellation, Supplier<ResultStream> query) {
    misses.increment();
    try {
      ResultStream rows = new CopiedRows(key, run, cancellation, query.get());
      run.waitsForClient();
      return new Answer(rows, false);
    } catch (RuntimeException | Error e) {
      running.remove(key, run);
      run.end(null, cancellation.isCancelled());
      throw e;
    }
  }

  /** For results that hold rows which have since been deleted. */
  public void clear() {
    results.invalidateAll();
  }

  public long hits() {
    return hits.sum();
  }

  public long misses() {
    return misses.sum();
  }

  public long bytes() {
    results.cleanUp();
    return results.policy().eviction().orElseThrow().weightedSize().orElseThrow();
  }

  /** An engine's rows, copied as the client pulls them. Only a result read to its end is kept. */
  private final class CopiedRows extends ForwardingStream {
    private final ResultKey key;
    private final SharedRun run;
    private final Cancellation cancellation;
    private final List<StoredResult.Batch> copies = new ArrayList<>();
    private long bytes;
    private boolean copying = true;

    CopiedRows(ResultKey key, SharedRun run, Cancellation cancellation, ResultStream rows) {
      super(rows);
      this.key = key;
      this.run = run;
      this.cancellation = cancellation;
    }

    @Override
    public boolean next() {
      if (!copying) {
        return rows.next();
      }
      run.waitsForEngine();
      try {
        boolean more = rows.next();
        if (more) {
          copy(rows.batch());
          run.waitsForClient();
        } else {
          keep();
        }
        return more;
      } catch (RuntimeException | Error e) {
        stop(null);
        throw e;
      }
    }

    private void copy(VectorSchemaRoot batch) {
      if (batch.getRowCount() == 0) {
        return;
      }
      long size = ResultStream.bytes(batch);
      if (bytes + size > config.maxResult()) {
        results.put(key, Optional.empty());
        stop(null);
        return;
      }
      StoredResult.Batch copy = StoredResult.Batch.copyOf(batch);
      copies.add(copy);
      bytes += copy.bytes();
      if (bytesBeingCopied.addAndGet(copy.bytes()) > config.size()) {
        stop(null);
      }
    }

    private void keep() {
      // An engine that is told to stop must not be trusted to have reached the end.
      StoredResult whole =
          cancellation.isCancelled() ? null : new StoredResult(columns(), List.copyOf(copies));
      if (whole != null) {
        results.put(key, Optional.of(whole));
      }
      stop(whole);
    }

    private void stop(@Nullable StoredResult whole) {
      if (copying) {
        copying = false;
        copies.clear();
        bytesBeingCopied.addAndGet(-bytes);
        running.remove(key, run);
        run.end(whole, cancellation.isCancelled());
      }
    }

    @Override
    public void close() {
      stop(null);
      rows.close();
    }
  }
}
