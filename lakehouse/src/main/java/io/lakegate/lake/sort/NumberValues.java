package io.lakegate.lake.sort;

import java.util.Arrays;
import org.apache.parquet.format.Statistics;

/** Values of up to eight bytes. A float is its bits. */
final class NumberValues implements Values {
  /** 2^64 over the golden ratio, which spreads any keys over the upper bits. */
  static final long SPREAD = 0x9E3779B97F4A7C15L;

  private ColumnKind kind = ColumnKind.LONG;
  private long[] values = {};
  private long[] dictionary = {};
  private long[] keys = {};

  /** For each slot of {@link #keys}, 0 if it is free, and otherwise its key's place plus one. */
  private int[] slots = {};

  private int count;
  private int entries;

  @Override
  public int read(RowBatch batch, int column, ColumnKind next) {
    if (values.length < batch.rows()) {
      values = new long[batch.rows()];
      dictionary = new long[batch.rows()];
    }
    kind = next;
    count = batch.readNumbers(column, kind.width, values);
    return count;
  }

  @Override
  public void writePlain(Bytes page) {
    write(values, count, page);
  }

  private void write(long[] numbers, int length, Bytes page) {
    if (kind == ColumnKind.BOOLEAN) {
      int at = page.extend((length + Byte.SIZE - 1) / Byte.SIZE);
      Arrays.fill(page.array(), at, page.size(), (byte) 0);
      for (int i = 0; i < length; i++) {
        page.array()[at + (i >> 3)] |= (byte) (numbers[i] == 0 ? 0 : 1 << (i & 7));
      }
      return;
    }
    int width = Math.max(Integer.BYTES, kind.width);
    int at = page.extend((long) length * width);
    byte[] bytes = page.array();
    for (int i = 0; i < length; i++) {
      Bytes.putLong(bytes, at + i * width, numbers[i]);
    }
  }

  /** The dictionary is sorted, since it then compresses to about half. */
  @Override
  public int index(int[] places, int mostEntries) {
    if (kind == ColumnKind.BOOLEAN) {
      return 0;
    }
    int size = Integer.highestOneBit(mostEntries) * 4;
    if (slots.length < size) {
      slots = new int[size];
      keys = new long[size];
    }
    Arrays.fill(slots, 0, size, 0);
    entries = 0;
    for (int i = 0; i < count; i++) {
      int slot = find(values[i], size);
      if (slots[slot] == 0) {
        if (entries == mostEntries) {
          return 0;
        }
        keys[slot] = values[i];
        dictionary[entries++] = values[i];
        slots[slot] = entries;
      }
      places[i] = slot;
    }
    Arrays.sort(dictionary, 0, entries);
    for (int place = 0; place < entries; place++) {
      slots[find(dictionary[place], size)] = place + 1;
    }
    for (int i = 0; i < count; i++) {
      places[i] = slots[places[i]] - 1;
    }
    return entries;
  }

  private int find(long value, int size) {
    int slot = (int) ((value * SPREAD) >>> Long.numberOfLeadingZeros(size - 1L));
    while (slots[slot] != 0 && keys[slot] != value) {
      slot = (slot + 1) & (size - 1);
    }
    return slot;
  }

  @Override
  public void writeDictionary(Bytes page) {
    write(dictionary, entries, page);
  }

  @Override
  public void bound(Statistics statistics) {
    if (kind == ColumnKind.FLOAT || kind == ColumnKind.DOUBLE) {
      boundFloats(statistics);
      return;
    }
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      min = Math.min(min, values[i]);
      max = Math.max(max, values[i]);
    }
    setBounds(statistics, min, max);
  }

  /** Readers take bounds to mean that there is no NaN, and want both zeros to lie within them. */
  private void boundFloats(Statistics statistics) {
    boolean single = kind == ColumnKind.FLOAT;
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < count; i++) {
      double value =
          single ? Float.intBitsToFloat((int) values[i]) : Double.longBitsToDouble(values[i]);
      min = Math.min(min, value);
      max = Math.max(max, value);
    }
    if (!Double.isNaN(min)) {
      setBounds(statistics, bits(min == 0 ? -0.0 : min), bits(max == 0 ? 0.0 : max));
    }
  }

  private long bits(double value) {
    return kind == ColumnKind.FLOAT
        ? Float.floatToRawIntBits((float) value)
        : Double.doubleToRawLongBits(value);
  }

  private void setBounds(Statistics statistics, long min, long max) {
    statistics.setMin_value(plain(min)).setIs_min_value_exact(true);
    statistics.setMax_value(plain(max)).setIs_max_value_exact(true);
  }

  private byte[] plain(long value) {
    Bytes bytes = new Bytes();
    write(new long[] {value}, 1, bytes);
    return Arrays.copyOf(bytes.array(), bytes.size());
  }
}
