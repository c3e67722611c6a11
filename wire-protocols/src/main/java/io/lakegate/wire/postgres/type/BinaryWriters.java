package io.lakegate.wire.postgres.type;

import io.lakegate.api.type.CatalogType;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.TextCarriers;
import io.lakegate.api.type.WireType;
import io.lakegate.wire.result.ValueWriter;
import io.netty.buffer.ByteBuf;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.UUID;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.SmallIntVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;

/** The binary form of every type. */
final class BinaryWriters {
  static final int JSONB_VERSION = 1;

  private BinaryWriters() {}

  static ValueWriter of(DataType type, ValueVector vector, ZoneId zone) {
    if (WireType.travelsAsJson(type)) {
      return JsonWriters.of(type, vector, zone);
    }
    if (CatalogType.OID.is(type)) {
      return (i, out) -> out.writeInt((int) ((BigIntVector) vector).get(i));
    }
    if (CatalogType.CHAR.is(type)) {
      return (i, out) -> out.writeBytes(Arrays.copyOf(((VarCharVector) vector).get(i), 1));
    }
    if (type.equals(TextCarriers.NUMERIC)) {
      return Numerics.binary(TextWriters.verbatim(vector));
    }
    if (type.equals(TextCarriers.INTERVAL)) {
      return (i, out) -> {
        Interval span = TextWriters.carriedInterval(vector, i);
        out.writeLong(span.micros()).writeInt(span.days()).writeInt(span.months());
      };
    }
    return switch (type.kind()) {
      case BOOLEAN -> (i, out) -> out.writeByte(((BitVector) vector).get(i));
      case SMALLINT -> (i, out) -> out.writeShort(((SmallIntVector) vector).get(i));
      case INTEGER -> (i, out) -> out.writeInt(((IntVector) vector).get(i));
      case BIGINT -> (i, out) -> out.writeLong(((BigIntVector) vector).get(i));
      case NUMERIC -> Numerics.binary(Numerics.text(type.form(), vector));
      case REAL -> (i, out) -> out.writeFloat(((Float4Vector) vector).get(i));
      case DOUBLE -> (i, out) -> out.writeDouble(((Float8Vector) vector).get(i));
      case CHAR, VARCHAR, TEXT, JSON, BYTEA, UNKNOWN -> TextWriters.verbatim(vector);
      case JSONB ->
          (i, out) ->
              JsonbText.write(((VarCharVector) vector).get(i), out.writeByte(JSONB_VERSION));
      case UUID -> (i, out) -> uuid(((VarCharVector) vector).get(i), out);
      case DATE -> (i, out) -> out.writeInt(Epoch.binaryDate(((DateDayVector) vector).get(i)));
      case TIME -> (i, out) -> out.writeLong(((TimeMicroVector) vector).get(i));
      case TIMESTAMP, TIMESTAMPTZ ->
          (i, out) -> out.writeLong(Epoch.binaryTimestamp(((TimeStampVector) vector).get(i)));
      case INTERVAL -> interval(vector.getDataBuffer());
      case ARRAY -> new ArrayWriter(type, (ListVector) vector).binary(zone);
      case STRUCT, MAP -> throw new IllegalStateException(type + " travels as JSON");
    };
  }

  private static void uuid(byte[] text, ByteBuf out) {
    UUID value = UUID.fromString(new String(text, StandardCharsets.US_ASCII));
    out.writeLong(value.getMostSignificantBits()).writeLong(value.getLeastSignificantBits());
  }

  private static ValueWriter interval(ArrowBuf data) {
    return (i, out) ->
        out.writeLong(IntervalMonthDayNanoVector.getNanoseconds(data, i) / 1_000)
            .writeInt(IntervalMonthDayNanoVector.getDays(data, i))
            .writeInt(IntervalMonthDayNanoVector.getMonths(data, i));
  }
}
