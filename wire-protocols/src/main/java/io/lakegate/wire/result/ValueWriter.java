package io.lakegate.wire.result;

import io.netty.buffer.ByteBuf;
import org.apache.arrow.vector.ValueVector;

/** Appends one form of a vector's values, with no length before them. */
public interface ValueWriter {
  /** The value at {@code index} is not null, and {@code out} is backed by an array. */
  void write(int index, ByteBuf out);

  /** Appends the value after its length in four bytes, or -1 for a null. */
  default void writeSized(ValueVector vector, int index, ByteBuf out) {
    out.writeInt(-1);
    if (!vector.isNull(index)) {
      int start = out.writerIndex();
      write(index, out);
      out.setInt(start - 4, out.writerIndex() - start);
    }
  }
}
