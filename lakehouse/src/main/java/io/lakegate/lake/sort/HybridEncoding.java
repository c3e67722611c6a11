package io.lakegate.lake.sort;

/**
 * Parquet's hybrid of run lengths and bit packing, for whole arrays. The library's encoder takes a
 * call for each value.
 */
final class HybridEncoding {
  /** Values are packed in groups of this many. */
  private static final int GROUP = 8;

  /** A shorter run saves less than it costs to interrupt the packing. */
  private static final int LEAST_RUN_BITS = 64;

  private HybridEncoding() {}

  /** Each value has at most so many bits, from 1 to 31. */
  static void write(int[] values, int count, int bits, Bytes out) {
    int leastRun = Math.max(GROUP, LEAST_RUN_BITS / bits);
    int written = 0;
    for (int next = 0; next < count; ) {
      int end = next + 1;
      while (end < count && values[end] == values[next]) {
        end++;
      }
      if (end - next >= leastRun) {
        pack(values, written, next, bits, out);
        repeat(values[next], end - next, bits, out);
        written = end;
        next = end;
      } else {
        next += GROUP;
      }
    }
    pack(values, written, count, bits, out);
  }

  static void repeat(int value, int times, int bits, Bytes out) {
    header(times << 1, out);
    for (int done = 0; done < bits; done += Byte.SIZE) {
      out.addByte(value >> done);
    }
  }

  /** Only the last values of all may fill no whole group. */
  private static void pack(int[] values, int from, int to, int bits, Bytes out) {
    int groups = (to - from + GROUP - 1) / GROUP;
    if (groups == 0) {
      return;
    }
    header((groups << 1) | 1, out);
    int at = out.extend((long) groups * bits);
    byte[] bytes = out.array();
    long word = 0;
    int filled = 0;
    for (int i = from; i < from + groups * GROUP; i++) {
      word |= (long) (i < to ? values[i] : 0) << filled;
      filled += bits;
      if (filled >= Integer.SIZE) {
        Bytes.putInt(bytes, at, (int) word);
        at += Integer.BYTES;
        word >>>= Integer.SIZE;
        filled -= Integer.SIZE;
      }
    }
    Bytes.putInt(bytes, at, (int) word);
  }

  private static void header(int value, Bytes out) {
    int left = value;
    for (; left >= 0x80; left >>>= 7) {
      out.addByte(left | 0x80);
    }
    out.addByte(left);
  }
}
