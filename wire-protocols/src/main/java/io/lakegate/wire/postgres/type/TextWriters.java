package io.lakegate.wire.postgres.type;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.TextCarriers;
import io.lakegate.api.type.TypeKind;
import io.lakegate.api.type.WireType;
import io.lakegate.wire.result.Ascii;
import io.lakegate.wire.result.ValueWriter;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.HexFormat;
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
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;

/** The text form of every type. */
public final class TextWriters {
  private TextWriters() {}

  public static ValueWriter of(DataType type, ValueVector vector, ZoneId zone) {
    if (WireType.travelsAsJson(type)) {
      return JsonWriters.of(type, vector, zone);
    }
    if (type.equals(TextCarriers.INTERVAL)) {
      return (i, out) -> {
        Interval span = carriedInterval(vector, i);
        TimeText.interval(span.months(), span.days(), span.micros(), out);
      };
    }
    return switch (type.kind()) {
      case BOOLEAN -> (i, out) -> out.writeByte(((BitVector) vector).get(i) != 0 ? 't' : 'f');
      case SMALLINT -> (i, out) -> Ascii.integer(((SmallIntVector) vector).get(i), out);
      case INTEGER -> (i, out) -> Ascii.integer(((IntVector) vector).get(i), out);
      case BIGINT -> (i, out) -> Ascii.integer(((BigIntVector) vector).get(i), out);
      case NUMERIC -> Numerics.text(type.form(), vector);
      case REAL -> (i, out) -> FloatText.write(((Float4Vector) vector).get(i), out);
      case DOUBLE -> (i, out) -> FloatText.write(((Float8Vector) vector).get(i), out);
      case CHAR, VARCHAR, TEXT, UUID, JSON, UNKNOWN -> verbatim(vector);
      case JSONB -> (i, out) -> JsonbText.write(((VarCharVector) vector).get(i), out);
      case BYTEA -> hex((VarBinaryVector) vector);
      case DATE -> (i, out) -> TimeText.date(((DateDayVector) vector).get(i), out);
      case TIME -> (i, out) -> TimeText.time(((TimeMicroVector) vector).get(i), out);
      case TIMESTAMP, TIMESTAMPTZ -> timestamp(type, vector, zone, TimeText.Style.SQL);
      case INTERVAL -> interval(vector.getDataBuffer());
      case ARRAY -> new ArrayWriter(type, (ListVector) vector).text(zone);
      case STRUCT, MAP -> throw new IllegalStateException(type + " travels as JSON");
    };
  }

  /** Copies the bytes of a string or binary vector. */
  static ValueWriter verbatim(ValueVector vector) {
    ArrowBuf offsets = vector.getOffsetBuffer();
    ArrowBuf data = vector.getDataBuffer();
    return (index, out) -> {
      int start = offsets.getInt((long) index * Integer.BYTES);
      int length = offsets.getInt((index + 1L) * Integer.BYTES) - start;
      int target = Ascii.reserve(length, out);
      data.getBytes(start, out.array(), target, length);
    };
  }

  static ValueWriter timestamp(
      DataType type, ValueVector vector, ZoneId zone, TimeText.Style style) {
    ZoneRules rules = type.is(TypeKind.TIMESTAMPTZ) ? zone.getRules() : null;
    return (i, out) -> TimeText.timestamp(((TimeStampVector) vector).get(i), rules, style, out);
  }

  private static ValueWriter hex(VarBinaryVector vector) {
    HexFormat hex = HexFormat.of();
    ArrowBuf data = vector.getDataBuffer();
    return (index, out) -> {
      Ascii.word("\\x", out);
      int end = vector.getEndOffset(index);
      for (int i = vector.getStartOffset(index); i < end; i++) {
        byte value = data.getByte(i);
        out.writeShort((hex.toHighHexDigit(value) << 8) | hex.toLowHexDigit(value));
      }
    };
  }

  private static ValueWriter interval(ArrowBuf data) {
    return (i, out) ->
        TimeText.interval(
            IntervalMonthDayNanoVector.getMonths(data, i),
            IntervalMonthDayNanoVector.getDays(data, i),
            IntervalMonthDayNanoVector.getNanoseconds(data, i) / 1_000,
            out);
  }

  static Interval carriedInterval(ValueVector vector, int index) {
    return TextCarriers.interval(
        new String(((VarCharVector) vector).get(index), StandardCharsets.US_ASCII));
  }
}
