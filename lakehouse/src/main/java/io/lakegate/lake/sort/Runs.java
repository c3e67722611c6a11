package io.lakegate.lake.sort;

import io.lakegate.lake.sort.BlockStore.Block;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.duckdb.ChunkSink;

/** The first half of a sort: each thread gathers rows, and stores them as sorted runs. */
final class Runs implements ChunkSink.Taker {
  private static final int BLOCK_BYTES = 32 << 10;

  /** Short runs are sorted in the processor's cache. They grow so as to stay few. */
  private static final long SHORTEST_RUN_BYTES = 4 << 20;

  private static final int RUNS_PER_DOUBLING = 32;

  private final List<ColumnKind> kinds;
  private final BlockStore store;
  private final long longestRunBytes;
  private final Deque<Gatherer> idle = new ConcurrentLinkedDeque<>();
  private final Queue<List<Block>> stored = new ConcurrentLinkedQueue<>();
  private final AtomicLong storedBytes = new AtomicLong();
  private final AtomicLong storedRows = new AtomicLong();

  Runs(List<ColumnKind> kinds, BlockStore store, long longestRunBytes) {
    this.kinds = kinds;
    this.store = store;
    this.longestRunBytes = longestRunBytes;
  }

  @Override
  public void take(List<ChunkSink.Vector> vectors, int rows) throws IOException {
    Gatherer gatherer = idle.poll();
    gatherer = gatherer == null ? new Gatherer() : gatherer;
    gatherer.take(vectors, rows);
    idle.push(gatherer);
  }

  /** Once all rows have been taken. */
  RunMerge merge() throws IOException {
    for (Gatherer gatherer = idle.poll(); gatherer != null; gatherer = idle.poll()) {
      gatherer.store();
    }
    return new RunMerge(store, List.copyOf(stored), storedRows.get());
  }

  private final class Gatherer {
    private final RowPacker packer = new RowPacker(kinds);
    private final KeySort order = new KeySort();
    private final Bytes rows = new Bytes();
    private final Bytes block = new Bytes();

    void take(List<ChunkSink.Vector> vectors, int count) throws IOException {
      packer.load(vectors, count);
      for (int next = 0; next < count; ) {
        long fitting = Long.highestOneBit(storedBytes.get() / RUNS_PER_DOUBLING);
        long runBytes = Math.min(longestRunBytes, Math.max(SHORTEST_RUN_BYTES, fitting));
        next = packer.pack(next, count, rows, runBytes);
        if (next < count) {
          store();
        }
      }
    }

    void store() throws IOException {
      int count = order.sort(rows);
      List<Block> run = new ArrayList<>();
      for (int rank = 0; rank < count; ) {
        rank = fillBlock(rank, count);
        run.add(store.put(block));
      }
      stored.add(run);
      storedBytes.addAndGet(rows.size());
      storedRows.addAndGet(count);
      rows.truncate(0);
    }

    private int fillBlock(int first, int count) {
      block.truncate(0);
      int rank = first;
      while (rank < count && block.size() < BLOCK_BYTES) {
        int at = order.offset(rank++);
        block.add(rows.array(), at, Bytes.getInt(rows.array(), at));
      }
      return rank;
    }
  }
}
