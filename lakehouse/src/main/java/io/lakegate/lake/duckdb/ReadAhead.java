package io.lakegate.lake.duckdb;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.Waits;
import io.lakegate.lake.duckdb.ReadableFiles.Held;
import io.lakegate.lake.duckdb.ReadableFiles.Part;
import io.lakegate.lake.scan.LocalFile;
import io.lakegate.lake.scan.PlannedFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a scan's files, which fetches a bounded amount ahead of its reader and gives them
 * in order. The amount starts small and grows with what has been read, so that a query which ends
 * early has fetched little in vain. Thread-safe.
 */
final class ReadAhead {
  private static final int FILES_PLANNED_AHEAD = 32;
  private static final int MAX_PARTS_AHEAD = 64;
  private static final long MOST_BYTES_AHEAD = 128 << 20;
  private static final long BATCH_BYTES = 16 << 20;

  /** Files that stay until they are {@link #finished}. There are none at the end. */
  record Batch(long id, List<LocalFile> files) {}

  private record Load(Part part, CompletableFuture<Held> held) {}

  private final ReadableFiles files;

  /** A file moves through these in turn. */
  private final Iterator<PlannedFile> unplanned;

  private final Deque<CompletableFuture<List<Part>>> planning = new ArrayDeque<>();
  private final Deque<Part> planned = new ArrayDeque<>();
  private final Deque<Load> loading = new ArrayDeque<>();
  private final Map<Long, List<Load>> reading = new HashMap<>();

  private long bytesAhead;
  private long bytesReading;
  private long bytesRead;
  private long lastBatch;
  private volatile boolean closed;

  private ReadAhead(ReadableFiles files) {
    this.files = files;
    this.unplanned = files.planned().iterator();
  }

  static ReadAhead start(ReadableFiles files) {
    ReadAhead pass = new ReadAhead(files);
    pass.advance();
    return pass;
  }

  static GatewayException ended() {
    return new GatewayException(ErrorCode.QUERY_CANCELED, "the query has ended");
  }

  private void throwIfStopped() {
    files.throwIfStopped();
    if (closed) {
      throw ended();
    }
  }

  private synchronized void advance() {
    long window = Math.min(MOST_BYTES_AHEAD, files.firstAhead() + 2 * bytesRead);
    while (!closed) {
      if (planning.size() < FILES_PLANNED_AHEAD && unplanned.hasNext()) {
        PlannedFile file = unplanned.next();
        planning.add(inBackground(() -> files.parts(file, this::throwIfStopped), true));
      } else if (planned.isEmpty()) {
        if (planning.isEmpty() || !hasSucceeded(planning.element())) {
          return;
        }
        planned.addAll(planning.remove().join());
      } else if (mayLoad(planned.element().bytes(), window)) {
        loadNext();
      } else {
        return;
      }
    }
  }

  private boolean mayLoad(long bytes, long window) {
    return bytesAhead + bytesReading + bytes <= files.mostHeld()
        && (loading.isEmpty()
            || (loading.size() < MAX_PARTS_AHEAD && bytesAhead + bytes <= window));
  }

  private void loadNext() {
    Part part = planned.remove();
    bytesAhead += part.bytes();
    loading.add(new Load(part, inBackground(() -> files.load(part, this::throwIfStopped), false)));
  }

  private <T> CompletableFuture<T> inBackground(Supplier<T> work, boolean thenAdvance) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Waits.start(
        () -> {
          Waits.completing(result, work).run();
          if (thenAdvance) {
            advance();
          }
        });
    return result;
  }

  private static boolean hasSucceeded(CompletableFuture<?> work) {
    return work.isDone() && !work.isCompletedExceptionally();
  }

  /** The next files, or null if they have not arrived. A failure is thrown in its file's turn. */
  synchronized @Nullable Batch poll() {
    advance();
    // A reader that waits gets its part whatever the bound, since no other may be able to go on.
    if (!closed && loading.isEmpty() && !planned.isEmpty()) {
      loadNext();
    }
    List<Load> ready = new ArrayList<>();
    long bytes = 0;
    while (!loading.isEmpty()
        && hasSucceeded(loading.element().held())
        && (ready.isEmpty() || bytes + loading.element().part().bytes() <= BATCH_BYTES)) {
      bytes += loading.element().part().bytes();
      ready.add(loading.remove());
    }
    if (!ready.isEmpty()) {
      bytesAhead -= bytes;
      bytesReading += bytes;
      reading.put(++lastBatch, ready);
      advance();
      return new Batch(lastBatch, ready.stream().map(load -> load.held().join().file()).toList());
    } else if (!loading.isEmpty()) {
      throwIfFailed(loading.element().held());
    } else if (planned.isEmpty() && !planning.isEmpty()) {
      throwIfFailed(planning.element());
    }
    boolean over = !closed && loading.isEmpty() && planned.isEmpty() && planning.isEmpty();
    return over ? new Batch(0, List.of()) : null;
  }

  private static void throwIfFailed(CompletableFuture<?> work) {
    if (work.isDone()) {
      Waits.await(work, () -> {});
    }
  }

  synchronized void finished(long batch) {
    for (Load load : reading.getOrDefault(batch, List.of())) {
      load.held().join().close();
      bytesReading -= load.part().bytes();
      bytesRead += load.part().bytes();
    }
    reading.remove(batch);
    advance();
  }

  /** Requests that are under way finish, and no other starts. */
  @SuppressWarnings("FutureReturnValueIgnored") // A load that fails holds nothing.
  synchronized void close() {
    closed = true;
    reading.values().forEach(loading::addAll);
    loading.forEach(load -> load.held().thenAccept(Held::close));
    reading.clear();
    loading.clear();
  }
}
