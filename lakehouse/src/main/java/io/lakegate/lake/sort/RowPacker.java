package io.lakegate.lake.sort;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.util.MemoryUtil;
import org.duckdb.ChunkSink;

/**
 * Turns DuckDB's vectors into rows, so that a sort moves each with one copy. For one thread.
 *
 * <pre>
 * row     = size:int32 keyLength:int32 key nullBits value...
 * value   = the vector's bytes (big-endian if there are 16) | length bytes
 * length  = uint8 below 255 | 255 int32
 * </pre>
 *
 * <p>A null keeps its place: it has any bytes, or the length 0. In a vector, a string is its length
 * and then up to 12 bytes, or else 4 bytes and the address of them all.
 */
final class RowPacker {
  static final int KEY_LENGTH = Integer.BYTES;
  static final int KEY = 2 * Integer.BYTES;
  static final int LONG_LENGTH = 255;

  private static final int STRING_BYTES = 16;
  private static final int INLINE_BYTES = 12;

  private final List<ColumnKind> kinds;
  private final int leastSize;
  private final long[] addresses;
  private final long[] masks;
  private long keys;
  private long[] sizes = {};
  private int[] nullBits = {};
  private int[] cursors = {};
  private int[] ends = {};

  RowPacker(List<ColumnKind> kinds) {
    this.kinds = kinds;
    this.addresses = new long[kinds.size()];
    this.masks = new long[kinds.size()];
    this.leastSize =
        KEY
            + nullBytes(kinds.size())
            + kinds.stream().mapToInt(kind -> kind.hasLength() ? 1 : kind.width).sum();
  }

  static int nullBytes(int columns) {
    return (columns + Byte.SIZE - 1) / Byte.SIZE;
  }

  /** Turns to a chunk, whose first vector has the keys. */
  void load(List<ChunkSink.Vector> vectors, int rows) {
    if (sizes.length < rows) {
      sizes = new long[rows];
      nullBits = new int[rows];
      cursors = new int[rows];
      ends = new int[rows];
    }
    keys = address(vectors.get(0), STRING_BYTES);
    for (int row = 0; row < rows; row++) {
      sizes[row] = (long) leastSize + length(keys, row);
    }
    for (int column = 0; column < kinds.size(); column++) {
      ChunkSink.Vector vector = vectors.get(column + 1);
      ByteBuffer validity = vector.validity();
      addresses[column] = address(vector, kinds.get(column).width);
      masks[column] = validity == null ? 0 : MemoryUtil.getByteBufferAddress(validity);
      if (kinds.get(column).hasLength()) {
        addLengths(addresses[column], masks[column], rows);
      }
    }
  }

  private static long address(ChunkSink.Vector vector, int width) {
    if (vector.width() != width) {
      throw new IllegalStateException("A vector's values do not have " + width + " bytes");
    }
    return MemoryUtil.getByteBufferAddress(vector.data());
  }

  private void addLengths(long strings, long mask, int rows) {
    for (int row = 0; row < rows; row++) {
      long length = isNull(mask, row) ? 0 : length(strings, row);
      sizes[row] += length < LONG_LENGTH ? length : length + Integer.BYTES;
    }
  }

  private static boolean isNull(long mask, int row) {
    return mask != 0 && ((MemoryUtil.getByte(mask + (row >> 3)) >> (row & 7)) & 1) == 0;
  }

  private static int length(long strings, int row) {
    return MemoryUtil.getInt(strings + (long) row * STRING_BYTES);
  }

  /** May spoil the bytes after the string, up to the row's end. */
  private void copyString(long strings, int row, byte[] to, int at, int length) {
    long entry = strings + (long) row * STRING_BYTES;
    if (length <= INLINE_BYTES && at + INLINE_BYTES <= ends[row]) {
      Bytes.putInt(to, at, MemoryUtil.getInt(entry + Integer.BYTES));
      Bytes.putLong(to, at + Integer.BYTES, MemoryUtil.getLong(entry + Long.BYTES));
      return;
    }
    long text =
        length <= INLINE_BYTES ? entry + Integer.BYTES : MemoryUtil.getLong(entry + Long.BYTES);
    MemoryUtil.copyFromMemory(text, to, at, length);
  }

  /** Adds the chunk's rows from one on, at least that and then up to a size. Returns the next. */
  int pack(int from, int rows, Bytes out, long mostBytes) {
    int to = from;
    long bytes = 0;
    do {
      bytes += sizes[to++];
    } while (to < rows && out.size() + bytes + sizes[to] <= mostBytes);
    int start = out.extend(bytes);
    byte[] target = out.array();
    packHeads(from, to, target, start);
    for (int column = 0; column < kinds.size(); column++) {
      ColumnKind kind = kinds.get(column);
      if (masks[column] != 0) {
        packNulls(column, from, to, target);
      }
      if (kind.hasLength()) {
        packStrings(addresses[column], masks[column], from, to, target);
      } else if (kind.isNumber()) {
        packNumbers(addresses[column], kind.width, from, to, target);
      } else {
        packWide(addresses[column], kind == ColumnKind.UUID, from, to, target);
      }
    }
    return to;
  }

  private void packHeads(int from, int to, byte[] target, int start) {
    int nullBytes = nullBytes(kinds.size());
    for (int row = from, at = start; row < to; at += (int) sizes[row++]) {
      int keyLength = length(keys, row);
      ends[row] = at + (int) sizes[row];
      Bytes.putInt(target, at, (int) sizes[row]);
      Bytes.putInt(target, at + KEY_LENGTH, keyLength);
      copyString(keys, row, target, at + KEY, keyLength);
      nullBits[row] = at + KEY + keyLength;
      cursors[row] = nullBits[row] + nullBytes;
      Arrays.fill(target, nullBits[row], cursors[row], (byte) 0);
    }
  }

  private void packNulls(int column, int from, int to, byte[] target) {
    for (int row = from; row < to; row++) {
      if (isNull(masks[column], row)) {
        target[nullBits[row] + (column >> 3)] |= (byte) (1 << (column & 7));
      }
    }
  }

  private void packStrings(long strings, long mask, int from, int to, byte[] target) {
    for (int row = from; row < to; row++) {
      int length = isNull(mask, row) ? 0 : length(strings, row);
      int at = cursors[row];
      target[at++] = (byte) Math.min(length, LONG_LENGTH);
      if (length >= LONG_LENGTH) {
        Bytes.putInt(target, at, length);
        at += Integer.BYTES;
      }
      copyString(strings, row, target, at, length);
      cursors[row] = at + length;
    }
  }

  private void packNumbers(long numbers, int width, int from, int to, byte[] target) {
    for (int row = from; row < to; row++) {
      long value = numbers + (long) row * width;
      int at = cursors[row];
      if (width == Long.BYTES) {
        Bytes.putLong(target, at, MemoryUtil.getLong(value));
      } else if (width == Integer.BYTES) {
        Bytes.putInt(target, at, MemoryUtil.getInt(value));
      } else {
        target[at] = MemoryUtil.getByte(value);
        target[at + width - 1] = MemoryUtil.getByte(value + width - 1);
      }
      cursors[row] = at + width;
    }
  }

  /** DuckDB flips a UUID's first bit, so that it sorts as a signed number. */
  private void packWide(long numbers, boolean flipped, int from, int to, byte[] target) {
    for (int row = from; row < to; row++) {
      long value = numbers + 2L * Long.BYTES * row;
      long high = MemoryUtil.getLong(value + Long.BYTES) ^ (flipped ? Long.MIN_VALUE : 0);
      Bytes.putLong(target, cursors[row], Long.reverseBytes(high));
      Bytes.putLong(
          target, cursors[row] + Long.BYTES, Long.reverseBytes(MemoryUtil.getLong(value)));
      cursors[row] += 2 * Long.BYTES;
    }
  }
}
