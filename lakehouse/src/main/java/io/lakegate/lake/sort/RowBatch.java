package io.lakegate.lake.sort;

import java.util.Arrays;

/**
 * The {@linkplain RowPacker packed} rows of one row group, which are read a column at a time, from
 * the first to the last. A read leaves out the nulls, and returns the number of values.
 */
final class RowBatch {
  private final Bytes buffer = new Bytes();
  private final int nullBytes;
  private int[] starts = new int[1];
  private int[] cursors = new int[1];
  private int[] levels = new int[1];
  private int rows;

  RowBatch(int columns) {
    nullBytes = RowPacker.nullBytes(columns);
  }

  void clear() {
    buffer.truncate(0);
    rows = 0;
  }

  void add(byte[] row, int from, int length) {
    if (rows == starts.length) {
      starts = Arrays.copyOf(starts, 2 * rows);
      cursors = Arrays.copyOf(cursors, 2 * rows);
      levels = new int[2 * rows];
    }
    starts[rows] = buffer.size();
    cursors[rows++] = buffer.size() + nullBytes;
    buffer.add(row, from, length);
  }

  int rows() {
    return rows;
  }

  int bytes() {
    return buffer.size();
  }

  byte[] array() {
    return buffer.array();
  }

  /** For the column last read: 1 for each row that has a value, and otherwise 0. */
  int[] levels() {
    return levels;
  }

  private int level(byte[] bytes, int row, int column) {
    int level = (~bytes[starts[row] + (column >> 3)] >> (column & 7)) & 1;
    levels[row] = level;
    return level;
  }

  /** Extends each value's sign. */
  int readNumbers(int column, int width, long[] values) {
    byte[] bytes = buffer.array();
    int unused = Long.SIZE - Byte.SIZE * width;
    int count = 0;
    for (int row = 0; row < rows; row++) {
      values[count] = Bytes.getLong(bytes, cursors[row]) << unused >> unused;
      cursors[row] += width;
      count += level(bytes, row, column);
    }
    return count;
  }

  /** Says where in the {@link #array} each value lies. */
  int readBytes(int column, ColumnKind kind, int[] offsets, int[] lengths) {
    byte[] bytes = buffer.array();
    boolean hasLength = kind.hasLength();
    int count = 0;
    for (int row = 0; row < rows; row++) {
      int at = cursors[row];
      int length = hasLength ? Byte.toUnsignedInt(bytes[at++]) : kind.width;
      if (length == RowPacker.LONG_LENGTH) {
        length = Bytes.getInt(bytes, at);
        at += Integer.BYTES;
      }
      offsets[count] = at;
      lengths[count] = length;
      cursors[row] = at + length;
      count += level(bytes, row, column);
    }
    return count;
  }
}
