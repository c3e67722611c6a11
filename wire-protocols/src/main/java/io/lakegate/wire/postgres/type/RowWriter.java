package io.lakegate.wire.postgres.type;

import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.wire.result.ValueWriter;
import io.netty.buffer.ByteBuf;
import java.time.ZoneId;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Writes the rows of one batch, each as the body of a DataRow. */
public final class RowWriter {
  private final ValueVector[] vectors;
  private final ValueWriter[] writers;

  /** {@code binary} tells, by a column's index, whether it goes in binary form. */
  public RowWriter(List<Column> columns, VectorSchemaRoot batch, IntPredicate binary, ZoneId zone) {
    vectors = new ValueVector[columns.size()];
    writers = new ValueWriter[columns.size()];
    for (int i = 0; i < vectors.length; i++) {
      DataType type = columns.get(i).type();
      vectors[i] = batch.getVector(i);
      writers[i] =
          binary.test(i)
              ? BinaryWriters.of(type, vectors[i], zone)
              : TextWriters.of(type, vectors[i], zone);
    }
  }

  /** Appends to a buffer that is backed by an array. */
  public void write(int row, ByteBuf out) {
    out.writeShort(vectors.length);
    for (int i = 0; i < vectors.length; i++) {
      writers[i].writeSized(vectors[i], row, out);
    }
  }
}
