package io.lakegate.lake.sort;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Orders {@linkplain RowPacker packed} rows by their keys, none of which is the start of another.
 * It sorts numbers that are the first four bytes in which the keys differ and the row's offset, and
 * then does the same within each tie. So equal keys keep their order. For one thread.
 */
final class KeySort {
  private static final int DIGITS = 1 << Byte.SIZE;

  /** Fewer entries than this are sorted sooner by comparing them. */
  private static final int RADIX_ENTRIES = 256;

  /** Entries whose keys agree up to a depth. */
  private record Tie(int from, int to, int depth) {}

  private final int[] starts = new int[DIGITS];
  private long[] entries = new long[DIGITS];
  private long[] spare = {};

  /** Returns the number of rows. */
  int sort(Bytes buffer) {
    byte[] rows = buffer.array();
    int count = 0;
    for (int at = 0; at < buffer.size(); at += Bytes.getInt(rows, at)) {
      entries = count < entries.length ? entries : Arrays.copyOf(entries, 2 * count);
      entries[count++] = at;
    }
    spare = spare.length < count ? new long[entries.length] : spare;
    Deque<Tie> ties = new ArrayDeque<>();
    for (Tie tie = new Tie(0, count, 0); count > 1 && tie != null; tie = ties.poll()) {
      sort(rows, tie, ties);
    }
    return count;
  }

  /** Where the row with this rank starts. */
  int offset(int rank) {
    return (int) entries[rank];
  }

  private void sort(byte[] rows, Tie tie, Deque<Tie> ties) {
    int depth = agreed(rows, tie);
    if (depth == keyLength(rows, offset(tie.from()))) {
      return;
    }
    int longest = 0;
    for (int i = tie.from(); i < tie.to(); i++) {
      int row = offset(i);
      int left = keyLength(rows, row) - depth;
      long bytes =
          Bytes.bigEndian(rows, row + RowPacker.KEY + depth, Math.min(left, Integer.BYTES));
      entries[i] = (bytes ^ Long.MIN_VALUE) | row;
      longest = Math.max(longest, left);
    }
    if (tie.to() - tie.from() < RADIX_ENTRIES) {
      Arrays.sort(entries, tie.from(), tie.to());
    } else {
      for (int place = Math.min(longest, Integer.BYTES); place > 0; place--) {
        distribute(tie.from(), tie.to(), Long.SIZE - Byte.SIZE * place);
      }
    }
    if (longest > Integer.BYTES) {
      addTies(tie.from(), tie.to(), depth + Integer.BYTES, ties);
    }
  }

  private static int keyLength(byte[] rows, int row) {
    return Bytes.getInt(rows, row + RowPacker.KEY_LENGTH);
  }

  /** The length of the start that all of the keys share. */
  private int agreed(byte[] rows, Tie tie) {
    int first = offset(tie.from()) + RowPacker.KEY;
    int depth = keyLength(rows, offset(tie.from()));
    for (int i = tie.from() + 1; i < tie.to() && depth > tie.depth(); i++) {
      int key = offset(i) + RowPacker.KEY;
      int same = tie.depth();
      while (same < depth) {
        long difference = Bytes.getLong(rows, first + same) ^ Bytes.getLong(rows, key + same);
        same += Long.numberOfTrailingZeros(difference) / Byte.SIZE;
        if (difference != 0) {
          break;
        }
      }
      depth = Math.min(depth, same);
    }
    return depth;
  }

  /** One pass of a radix sort. */
  private void distribute(int from, int to, int shift) {
    Arrays.fill(starts, 0);
    for (int i = from; i < to; i++) {
      starts[digit(entries[i], shift)]++;
    }
    for (int digit = 0, start = from; digit < DIGITS; digit++) {
      int count = starts[digit];
      starts[digit] = start;
      start += count;
    }
    for (int i = from; i < to; i++) {
      spare[starts[digit(entries[i], shift)]++] = entries[i];
    }
    System.arraycopy(spare, from, entries, from, to - from);
  }

  private static int digit(long entry, int shift) {
    return (int) ((entry ^ Long.MIN_VALUE) >>> shift) & (DIGITS - 1);
  }

  private void addTies(int from, int to, int depth, Deque<Tie> ties) {
    for (int first = from, next = from + 1; first < to; first = next++) {
      while (next < to && (entries[first] ^ entries[next]) >>> Integer.SIZE == 0) {
        next++;
      }
      if (next - first > 1) {
        ties.push(new Tie(first, next, depth));
      }
    }
  }
}
