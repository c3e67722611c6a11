package io.lakegate.pipeline.load;

import io.lakegate.api.type.DataType;
import io.lakegate.engine.ArrowValues;
import io.lakegate.sql.Statement;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/**
 * Fills one column's vector, row after row. Its subclasses write into the vector's memory
 * themselves, since Arrow's setters take longer than reading the text does.
 */
class ColumnWriter {
  private final FieldVector vector;
  private final DataType type;
  private final ByteBuffer validity;

  /** The vector has room for all rows of a batch. */
  ColumnWriter(FieldVector vector, DataType type) {
    this.vector = vector;
    this.type = type;
    this.validity = view(vector.getValidityBuffer());
  }

  static ColumnWriter of(FieldVector vector, DataType type, Statement.Load load) {
    if (vector instanceof BaseFixedWidthVector fixed) {
      return new FixedWidthWriter(fixed, type, load);
    }
    return type.kind().isString()
        ? new TextWriter((VarCharVector) vector, type)
        : new ColumnWriter(vector, type);
  }

  static ByteBuffer view(ArrowBuf memory) {
    return memory.nioBuffer(0, (int) memory.capacity()).order(ByteOrder.LITTLE_ENDIAN);
  }

  /**
   * False, with the row still null, unless the text is one of the {@link PlainForms} and fits the
   * type.
   */
  boolean setPlain(int row, byte[] text, int from, int to) {
    return false;
  }

  /** Takes a value that fits the type. */
  void set(int row, @Nullable Object value) {
    ArrowValues.set(vector, type, row, value);
  }

  /** The batch is complete. */
  void finish(int rows) {}

  final void markPresent(int row) {
    validity.put(row >> 3, (byte) (validity.get(row >> 3) | 1 << (row & 7)));
  }
}
