package io.lakegate.lake.sort;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UnicodeUtil;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Text, bytes and values of 16 bytes, as they lie in a batch. */
final class ByteValues implements Values {
  /** A longer bound is cut to so many characters or bytes. */
  private static final int BOUND_LENGTH = 256;

  /** Some readers hold a dictionary for every column at once. */
  private static final int DICTIONARY_BYTES = 2 << 20;

  private ColumnKind kind = ColumnKind.BINARY;
  private byte[] bytes = {};
  private int[] offsets = {};
  private int[] lengths = {};

  /** For each entry, the first value that has it. */
  private int[] dictionary = {};

  /** For each slot, 0 if it is free, and otherwise its entry plus one. */
  private int[] slots = {};

  private int count;
  private int entries;

  @Override
  public int read(RowBatch batch, int column, ColumnKind next) {
    if (offsets.length < batch.rows()) {
      offsets = new int[batch.rows()];
      lengths = new int[batch.rows()];
      dictionary = new int[batch.rows()];
    }
    kind = next;
    bytes = batch.array();
    entries = 0;
    count = batch.readBytes(column, kind, offsets, lengths);
    return count;
  }

  @Override
  public void writePlain(Bytes page) {
    for (int i = 0; i < count; i++) {
      write(i, page);
    }
  }

  private void write(int value, Bytes page) {
    if (kind.hasLength()) {
      int at = page.extend(Integer.BYTES);
      Bytes.putInt(page.array(), at, lengths[value]);
    }
    page.add(bytes, offsets[value], lengths[value]);
  }

  @Override
  public int index(int[] places, int mostEntries) {
    int size = Integer.highestOneBit(mostEntries) * 4;
    slots = slots.length < size ? new int[size] : slots;
    Arrays.fill(slots, 0, size, 0);
    int found = 0;
    int room = DICTIONARY_BYTES;
    for (int i = 0; i < count; i++) {
      int slot = (int) (hash(i) >>> Long.numberOfLeadingZeros(size - 1L));
      while (slots[slot] != 0 && !areEqual(dictionary[slots[slot] - 1], i)) {
        slot = (slot + 1) & (size - 1);
      }
      if (slots[slot] == 0) {
        room -= lengths[i];
        if (found == mostEntries || room < 0) {
          return 0;
        }
        dictionary[found++] = i;
        slots[slot] = found;
      }
      places[i] = slots[slot] - 1;
    }
    entries = found;
    return entries;
  }

  private long hash(int value) {
    long hash = lengths[value];
    for (int done = 0; done < lengths[value]; done += Long.BYTES) {
      long word = word(value, done);
      hash = (Long.rotateLeft(hash, 5) ^ word ^ (word >>> Integer.SIZE)) * NumberValues.SPREAD;
    }
    return hash;
  }

  private long word(int value, int from) {
    return Bytes.bigEndian(bytes, offsets[value] + from, lengths[value] - from);
  }

  private boolean areEqual(int value, int other) {
    boolean equal = lengths[value] == lengths[other];
    for (int done = 0; equal && done < lengths[value]; done += Long.BYTES) {
      equal = word(value, done) == word(other, done);
    }
    return equal;
  }

  @Override
  public void writeDictionary(Bytes page) {
    for (int entry = 0; entry < entries; entry++) {
      write(dictionary[entry], page);
    }
  }

  @Override
  public void bound(Statistics statistics) {
    int min = 0;
    int max = 0;
    for (int i = 1; i < (entries > 0 ? entries : count); i++) {
      int value = entries > 0 ? dictionary[i] : i;
      min = compare(value, min) < 0 ? value : min;
      max = compare(value, max) > 0 ? value : max;
    }
    byte[] least = Arrays.copyOfRange(bytes, offsets[min], offsets[min] + lengths[min]);
    byte[] greatest = Arrays.copyOfRange(bytes, offsets[max], offsets[max] + lengths[max]);
    byte[] upper = atLeast(greatest);
    if (upper != null) {
      byte[] lower = atMost(least);
      statistics.setMin_value(lower).setIs_min_value_exact(Arrays.equals(lower, least));
      statistics.setMax_value(upper).setIs_max_value_exact(Arrays.equals(upper, greatest));
    }
  }

  private int compare(int value, int other) {
    long sign = kind == ColumnKind.WIDE_DECIMAL ? Long.MIN_VALUE : 0;
    int order = Long.compareUnsigned(word(value, 0) ^ sign, word(other, 0) ^ sign);
    return order != 0
        ? order
        : Arrays.compareUnsigned(
            bytes,
            offsets[value],
            offsets[value] + lengths[value],
            bytes,
            offsets[other],
            offsets[other] + lengths[other]);
  }

  private byte[] atMost(byte[] value) {
    if (value.length <= BOUND_LENGTH) {
      return value;
    }
    return kind == ColumnKind.TEXT
        ? UnicodeUtil.truncateStringMin(new String(value, UTF_8), BOUND_LENGTH).getBytes(UTF_8)
        : Arrays.copyOf(value, BOUND_LENGTH);
  }

  /** Null if no short value is so great. */
  private byte @Nullable [] atLeast(byte[] value) {
    if (value.length <= BOUND_LENGTH) {
      return value;
    } else if (kind == ColumnKind.TEXT) {
      String bound = UnicodeUtil.truncateStringMax(new String(value, UTF_8), BOUND_LENGTH);
      return bound == null ? null : bound.getBytes(UTF_8);
    }
    return ByteBuffers.toByteArray(
        BinaryUtil.truncateBinaryMax(ByteBuffer.wrap(value), BOUND_LENGTH));
  }
}
