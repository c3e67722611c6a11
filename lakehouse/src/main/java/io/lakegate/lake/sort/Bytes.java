package io.lakegate.lake.sort;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A buffer that grows, and numbers in arrays of bytes: little-endian unless the name says not. */
final class Bytes {
  /** The array is this much longer than its content, so that a word can be read at any byte. */
  private static final int SLACK = Long.BYTES;

  private static final int MAX_SIZE = Integer.MAX_VALUE - 64;
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] array = new byte[SLACK];
  private int size;

  static int getInt(byte[] bytes, int at) {
    return (int) INTS.get(bytes, at);
  }

  static long getLong(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }

  /** Up to eight bytes, padded with zeros, as a number whose unsigned order is theirs. */
  static long bigEndian(byte[] bytes, int at, int length) {
    if (length <= 0) {
      return 0;
    }
    long word = Long.reverseBytes(getLong(bytes, at));
    return length >= Long.BYTES ? word : word & ~(-1L >>> (Byte.SIZE * length));
  }

  static void putInt(byte[] bytes, int at, int value) {
    INTS.set(bytes, at, value);
  }

  static void putLong(byte[] bytes, int at, long value) {
    LONGS.set(bytes, at, value);
  }

  /** Valid until the buffer next grows. */
  byte[] array() {
    return array;
  }

  int size() {
    return size;
  }

  void truncate(int length) {
    size = length;
  }

  /** Adds bytes for the caller to fill, and returns where they start. */
  int extend(long more) {
    long needed = size + more + SLACK;
    if (needed > array.length) {
      if (needed > MAX_SIZE) {
        throw new IllegalStateException("A row or a row group takes more than 2 GB");
      }
      array = Arrays.copyOf(array, (int) Math.min(MAX_SIZE, Math.max(needed, 2L * size)));
    }
    int start = size;
    size += (int) more;
    return start;
  }

  void add(byte[] bytes, int from, int length) {
    int at = extend(length);
    System.arraycopy(bytes, from, array, at, length);
  }

  void addByte(int value) {
    int at = extend(1);
    array[at] = (byte) value;
  }
}
