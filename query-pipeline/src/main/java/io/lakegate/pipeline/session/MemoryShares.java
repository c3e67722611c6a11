package io.lakegate.pipeline.session;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.access.Lease;
import io.lakegate.api.access.Shares;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Amounts;
import java.time.Duration;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Divides among users the memory that their statements take in this process. Each stage of a
 * statement's life has its own part, so that none waits for room that an earlier stage holds.
 * Thread-safe.
 */
final class MemoryShares {
  /** Outside the heap, so it does not follow the heap's size. */
  private static final long RESULT_BYTES = 128 << 20;

  private static final Duration PATIENCE = Duration.ofMinutes(5);

  /** A statement that costs this much to analyze keeps a core busy for a noticeable time. */
  private static final long SLOW_BYTES = 16 << 20;

  private final Shares messages;
  private final Shares kept;
  private final Shares statements;
  private final Shares analyses;
  private final Shares results = Shares.of(RESULT_BYTES);
  private final long largestTree;
  private final long analysisOfOneCore;
  private final Map<String, Map<Object, Holders>> keptByUser = new HashMap<>();

  private static final class Holders {
    final Lease lease;
    int count;

    Holders(Lease lease) {
      this.lease = lease;
    }
  }

  MemoryShares(long heap, int cores) {
    messages = Shares.of(heap / 8);
    kept = Shares.of(heap / 6);
    // One user's longest text leaves room for another's largest tree.
    largestTree = heap / 12;
    statements = new Shares(heap / 4, heap / 8, heap / 6);
    // Beside the largest there is always room for those of moderate size.
    long forSlowOnes = heap / 3;
    analyses = new Shares(forSlowOnes + heap / 16, 0, forSlowOnes);
    analysisOfOneCore = forSlowOnes / Math.max(1, cores / 2);
  }

  Lease receive(String user, long bytes) {
    return messages
        .tryTake(user, bytes)
        .orElseThrow(
            () ->
                noRoom(
                    "a message of this size now",
                    "Nothing has run. Try again later, or send fewer large statements at once."));
  }

  synchronized Lease keep(String user, Object what, long bytes) {
    Holders known = keptByUser.getOrDefault(user, Map.of()).get(what);
    Holders holders =
        known != null
            ? known
            : new Holders(
                kept.tryTake(user, bytes)
                    .orElseThrow(
                        () ->
                            noRoom(
                                "more statements and parameters",
                                "Close prepared statements, portals or connections that are no longer needed.")));
    keptByUser.computeIfAbsent(user, absent -> new IdentityHashMap<>()).put(what, holders);
    holders.count++;
    AtomicBoolean closed = new AtomicBoolean();
    return () -> {
      if (!closed.getAndSet(true)) {
        drop(user, what, holders);
      }
    };
  }

  private synchronized void drop(String user, Object what, Holders holders) {
    if (--holders.count == 0) {
      holders.lease.close();
      Map<Object, Holders> own = requireNonNull(keptByUser.get(user));
      own.remove(what);
      if (own.isEmpty()) {
        keptByUser.remove(user);
      }
    }
  }

  /** For an open result's current rows. */
  Lease openResult(String user, long bytes) {
    return results
        .tryTake(user, bytes)
        .orElseThrow(
            () -> noRoom("another open result", "Close cursors, or read them to their end."));
  }

  /** A result that has begun is not cut off, but its wider rows count against the next. */
  Lease growResult(String user, long bytes) {
    return results.force(user, bytes);
  }

  /** Waits for room for a large statement, from its parsing to its first rows or its commit. */
  Lease awaitRoom(String user, long treeBytes, long textBytes, Cancellation cancellation) {
    long bytes = Math.max(Math.min(treeBytes + textBytes, largestTree), textBytes);
    return statements.take(user, bytes, PATIENCE, cancellation).orElseThrow(MemoryShares::noTurn);
  }

  /** Waits for the far larger room that parsing and binding take. They get half of the cores. */
  Lease awaitAnalysis(String user, long bytes, Cancellation cancellation) {
    long amount = bytes < SLOW_BYTES ? bytes : Math.max(bytes, analysisOfOneCore);
    return analyses.take(user, amount, PATIENCE, cancellation).orElseThrow(MemoryShares::noTurn);
  }

  private static GatewayException noRoom(String what, String hint) {
    return new GatewayException(
            ErrorCode.OUT_OF_MEMORY,
            "this user's share of the server's memory has no room for " + what)
        .withHint(hint);
  }

  private static GatewayException noTurn() {
    return new GatewayException(
            ErrorCode.TOO_MANY_CONNECTIONS,
            "the statement is large, and its turn did not come within " + Amounts.time(PATIENCE))
        .withHint("Nothing has run. Try again later, or send fewer large statements at once.");
  }
}
