package io.lakegate.lake.sort;

import io.lakegate.lake.sort.BlockStore.Block;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** The second half of a sort: a tournament between the first rows of all runs. For one thread. */
final class RunMerge {
  private static final int CACHED_BYTES = 2 * Long.BYTES;

  private final BlockStore store;
  private final long rows;
  private final Cursor[] cursors;

  /** The first bytes of each run's key, in signed order. They settle most matches. */
  private final long[] heads;

  private final long[] seconds;

  /** The run that lost at each node. The children of node n are 2n and 2n + 1. */
  private final int[] losers;

  private int winner;
  private long left;

  private static final class Cursor {
    final Iterator<Block> blocks;
    final Bytes block = new Bytes();
    int at;
    int keyLength;
    boolean ended;

    Cursor(List<Block> run) {
      blocks = run.iterator();
    }
  }

  RunMerge(BlockStore store, List<List<Block>> runs, long rows) throws IOException {
    this.store = store;
    this.rows = rows;
    this.left = rows;
    cursors = runs.stream().map(Cursor::new).toArray(Cursor[]::new);
    heads = new long[cursors.length];
    seconds = new long[cursors.length];
    losers = new int[cursors.length];
    for (int run = 0; run < cursors.length; run++) {
      look(run);
    }
    winner = cursors.length == 0 ? 0 : play(1);
  }

  long rows() {
    return rows;
  }

  private int play(int node) {
    if (node >= cursors.length) {
      return node - cursors.length;
    }
    int one = play(2 * node);
    int other = play(2 * node + 1);
    boolean wins = precedes(one, other);
    losers[node] = wins ? other : one;
    return wins ? one : other;
  }

  /** Moves the next rows into the batch, without their keys, until it reaches either limit. */
  void fill(RowBatch batch, int mostRows, long mostBytes) throws IOException {
    batch.clear();
    for (; left > 0 && batch.rows() < mostRows && batch.bytes() < mostBytes; left--) {
      Cursor cursor = cursors[winner];
      int size = Bytes.getInt(cursor.block.array(), cursor.at);
      int head = RowPacker.KEY + cursor.keyLength;
      batch.add(cursor.block.array(), cursor.at + head, size - head);
      cursor.at += size;
      look(winner);
      replay();
    }
  }

  private void replay() {
    int best = winner;
    for (int node = (best + cursors.length) >> 1; node > 0; node >>= 1) {
      int rival = losers[node];
      int swap = (rival ^ best) & (precedes(rival, best) ? -1 : 0);
      losers[node] = rival ^ swap;
      best ^= swap;
    }
    winner = best;
  }

  private void look(int run) throws IOException {
    Cursor cursor = cursors[run];
    if (cursor.at == cursor.block.size()) {
      if (!cursor.blocks.hasNext()) {
        cursor.ended = true;
        heads[run] = Long.MAX_VALUE;
        seconds[run] = Long.MAX_VALUE;
        return;
      }
      store.get(cursor.blocks.next(), cursor.block);
      cursor.at = 0;
    }
    byte[] block = cursor.block.array();
    int key = cursor.at + RowPacker.KEY;
    int length = Bytes.getInt(block, cursor.at + RowPacker.KEY_LENGTH);
    cursor.keyLength = length;
    heads[run] = Bytes.bigEndian(block, key, length) ^ Long.MIN_VALUE;
    seconds[run] = Bytes.bigEndian(block, key + Long.BYTES, length - Long.BYTES) ^ Long.MIN_VALUE;
  }

  private boolean precedes(int run, int other) {
    if (heads[run] != heads[other]) {
      return heads[run] < heads[other];
    } else if (seconds[run] != seconds[other]) {
      return seconds[run] < seconds[other];
    }
    int order = compareRest(cursors[run], cursors[other]);
    return order == 0 ? run < other : order < 0;
  }

  private static int compareRest(Cursor one, Cursor other) {
    if (one.ended || other.ended) {
      return Boolean.compare(one.ended, other.ended);
    } else if (one.keyLength <= CACHED_BYTES) {
      return 0;
    }
    int key = one.at + RowPacker.KEY;
    int otherKey = other.at + RowPacker.KEY;
    return Arrays.compareUnsigned(
        one.block.array(),
        key,
        key + one.keyLength,
        other.block.array(),
        otherKey,
        otherKey + other.keyLength);
  }
}
