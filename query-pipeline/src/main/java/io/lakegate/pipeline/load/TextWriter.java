package io.lakegate.pipeline.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/** Writes {@code text}, {@code varchar} and {@code char}. */
final class TextWriter extends ColumnWriter {
  private final VarCharVector vector;
  private final int limit;
  private final boolean padded;
  private final ByteBuffer offsets;
  private byte[] data = new byte[1024];
  private int size;

  /** The rows whose ends are in the offsets. A null is noted only once a later row comes. */
  private int ended;

  TextWriter(VarCharVector vector, DataType type) {
    super(vector, type);
    this.vector = vector;
    this.limit = type.precision() == 0 ? Integer.MAX_VALUE : type.precision();
    this.padded = type.is(TypeKind.CHAR) && type.precision() > 0;
    this.offsets = view(vector.getOffsetBuffer());
  }

  @Override
  boolean setPlain(int row, byte[] text, int from, int to) {
    int length = to - from;
    if (length > limit
        || !(PlainForms.isAscii(text, from, to)
            || (!padded && Utf8.isWellFormed(text, from, length)))) {
      return false;
    }
    append(row, text, from, length, padded ? limit : length);
    return true;
  }

  @Override
  void set(int row, @Nullable Object value) {
    if (value != null) {
      byte[] text = ((String) value).getBytes(UTF_8);
      append(row, text, 0, text.length, text.length);
    }
  }

  private void append(int row, byte[] text, int from, int length, int width) {
    endRows(row);
    if (data.length - size < width) {
      data = Arrays.copyOf(data, Math.max(size + width, 2 * size));
    }
    System.arraycopy(text, from, data, size, length);
    if (width > length) {
      Arrays.fill(data, size + length, size + width, (byte) ' ');
    }
    size += width;
    offsets.putInt(++ended * Integer.BYTES, size);
    markPresent(row);
  }

  private void endRows(int rows) {
    while (ended < rows) {
      offsets.putInt(++ended * Integer.BYTES, size);
    }
  }

  @Override
  void finish(int rows) {
    endRows(rows);
    while (vector.getByteCapacity() < size) {
      vector.reallocDataBuffer();
    }
    vector.getDataBuffer().setBytes(0, data, 0, size);
    vector.setLastSet(rows - 1);
    size = 0;
    ended = 0;
  }
}
