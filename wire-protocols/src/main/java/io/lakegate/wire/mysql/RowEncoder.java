package io.lakegate.wire.mysql;

import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.wire.result.ValueWriter;
import io.netty.buffer.ByteBuf;
import java.time.ZoneId;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.SmallIntVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * Writes the rows of one batch.
 *
 * <pre>
 * text:    for each column, 0xFB for NULL, or the text after its length
 * binary:  0x00 | a bit for each NULL, from bit 2 on | the other values
 * </pre>
 */
final class RowEncoder {
  private static final int TEXT_NULL = 0xFB;
  private static final int UNUSED_BITS = 2;

  enum Format {
    TEXT,
    BINARY
  }

  private final Format format;
  private final ValueVector[] vectors;
  private final ValueWriter[] writers;

  RowEncoder(List<Column> columns, VectorSchemaRoot batch, Format format, ZoneId zone) {
    this.format = format;
    vectors = new ValueVector[columns.size()];
    writers = new ValueWriter[columns.size()];
    for (int i = 0; i < vectors.length; i++) {
      DataType type = columns.get(i).type();
      vectors[i] = batch.getVector(i);
      writers[i] =
          format == Format.TEXT ? text(type, vectors[i], zone) : binary(type, vectors[i], zone);
    }
  }

  /** Appends to a buffer that is backed by an array. */
  void write(int row, ByteBuf out) {
    int bitmap = out.writerIndex() + 1;
    if (format == Format.BINARY) {
      out.writeZero(1 + (vectors.length + UNUSED_BITS + 7) / 8);
    }
    for (int i = 0; i < vectors.length; i++) {
      if (!vectors[i].isNull(row)) {
        writers[i].write(row, out);
      } else if (format == Format.TEXT) {
        out.writeByte(TEXT_NULL);
      } else {
        int at = bitmap + (i + UNUSED_BITS) / 8;
        out.setByte(at, out.getByte(at) | (1 << ((i + UNUSED_BITS) % 8)));
      }
    }
  }

  private static ValueWriter text(DataType type, ValueVector vector, ZoneId zone) {
    return PacketWriter.sized(TextValues.of(type, vector, zone));
  }

  private static ValueWriter binary(DataType type, ValueVector vector, ZoneId zone) {
    return switch (ColumnType.of(type).code()) {
      case ColumnType.TINY -> (i, out) -> out.writeByte(((BitVector) vector).get(i));
      case ColumnType.SHORT -> (i, out) -> out.writeShortLE(((SmallIntVector) vector).get(i));
      case ColumnType.LONG -> (i, out) -> out.writeIntLE(((IntVector) vector).get(i));
      case ColumnType.LONGLONG ->
          vector instanceof DecimalVector unsigned
              ? (i, out) -> out.writeLongLE(unsigned.getObject(i).longValue())
              : (i, out) -> out.writeLongLE(((BigIntVector) vector).get(i));
      case ColumnType.FLOAT -> (i, out) -> out.writeFloatLE(((Float4Vector) vector).get(i));
      case ColumnType.DOUBLE -> (i, out) -> out.writeDoubleLE(((Float8Vector) vector).get(i));
      case ColumnType.DATE ->
          PacketWriter.sized(
              (i, out) -> Temporals.binaryDate(((DateDayVector) vector).get(i), out));
      case ColumnType.TIME -> {
        IntToLongFunction micros = TextValues.micros(type, vector, zone);
        yield PacketWriter.sized((i, out) -> Temporals.binaryTime(micros.applyAsLong(i), out));
      }
      case ColumnType.DATETIME, ColumnType.TIMESTAMP -> {
        IntToLongFunction micros = TextValues.micros(type, vector, zone);
        yield PacketWriter.sized((i, out) -> Temporals.binaryDateTime(micros.applyAsLong(i), out));
      }
      default -> text(type, vector, zone);
    };
  }
}
