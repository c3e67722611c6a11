package io.lakegate.wire.postgres.type;

import io.lakegate.api.type.NumericForm;
import io.lakegate.wire.result.Ascii;
import io.lakegate.wire.result.ValueWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.ValueVector;

/**
 * The forms of {@code numeric}. The binary one counts in base 10,000:
 *
 * <pre>
 * int16 digits | int16 weight of the first | int16 sign | int16 scale | int16 digit ...
 * </pre>
 */
final class Numerics {
  private static final int POSITIVE = 0;
  private static final int NEGATIVE = 0x4000;
  private static final int NAN = 0xC000;
  private static final int INFINITY = 0xD000;
  private static final int MINUS_INFINITY = 0xF000;
  private static final int MAX_SCALE = 0x3FFF;

  /** What PostgreSQL happens to send as the scale of an infinity. */
  private static final int INFINITY_SCALE = 32;

  private Numerics() {}

  static ValueWriter text(NumericForm form, ValueVector vector) {
    if (vector instanceof Float8Vector doubles) {
      return (index, out) -> {
        double value = doubles.get(index);
        Ascii.word(
            Double.isFinite(value)
                ? NumericForm.shown(value).toPlainString()
                : Double.toString(value),
            out);
      };
    }
    DecimalVector decimals = (DecimalVector) vector;
    ArrowBuf data = decimals.getDataBuffer();
    int scale = decimals.getScale();
    return (index, out) -> {
      long offset = (long) index * DecimalVector.TYPE_WIDTH;
      long low = data.getLong(offset);
      boolean fitsLong = data.getLong(offset + Long.BYTES) == low >> 63 && low != Long.MIN_VALUE;
      if (fitsLong && form == NumericForm.FIXED) {
        Ascii.decimal(low, scale, out);
      } else if (fitsLong && form == NumericForm.TRIMMED) {
        Ascii.trimmedDecimal(low, scale, out);
      } else {
        Ascii.word(form.shown(decimals.getObject(index)).toPlainString(), out);
      }
    };
  }

  /** Made from the text form, so that the two cannot disagree. */
  static ValueWriter binary(ValueWriter text) {
    ByteBuf scratch = Unpooled.buffer(64);
    return (index, out) -> {
      text.write(index, scratch.clear());
      pack(scratch.array(), scratch.writerIndex(), out);
    };
  }

  private static void pack(byte[] text, int end, ByteBuf out) {
    boolean negative = text[0] == '-';
    int start = negative ? 1 : 0;
    if (text[start] == 'N') {
      out.writeInt(0).writeShort(NAN).writeShort(0);
      return;
    }
    if (text[start] == 'I') {
      out.writeInt(0).writeShort(negative ? MINUS_INFINITY : INFINITY).writeShort(INFINITY_SCALE);
      return;
    }
    int point = start;
    while (point < end && text[point] != '.') {
      point++;
    }
    int scale = Math.max(0, end - point - 1);
    int first = (point - start - 1) / 4;
    int last = -((scale + 3) / 4);
    while (first >= last && group(text, start, point, end, first) == 0) {
      first--;
    }
    while (last < first && group(text, start, point, end, last) == 0) {
      last++;
    }
    out.writeShort(first - last + 1).writeShort(first < last ? 0 : first);
    out.writeShort(negative ? NEGATIVE : POSITIVE).writeShort(scale);
    for (int weight = first; weight >= last; weight--) {
      out.writeShort(group(text, start, point, end, weight));
    }
  }

  /** The four decimal digits that count {@code 10000^weight}. */
  private static int group(byte[] text, int start, int point, int end, int weight) {
    int from = point - 4 * (weight + 1) + (weight < 0 ? 1 : 0);
    int value = 0;
    for (int i = from; i < from + 4; i++) {
      value = value * 10 + (i >= start && i < end ? text[i] - '0' : 0);
    }
    return value;
  }

  /**
   * Gives a {@code BigDecimal}, or the text of a value that is not finite.
   *
   * @throws IllegalArgumentException if the bytes are no numeric
   */
  static Object read(ByteBuffer in) {
    int count = Short.toUnsignedInt(in.getShort());
    int weight = in.getShort();
    int sign = Short.toUnsignedInt(in.getShort());
    int scale = Short.toUnsignedInt(in.getShort());
    StringBuilder digits = new StringBuilder(sign == NEGATIVE ? "-0" : "0");
    for (int i = 0; i < count; i++) {
      int digit = in.getShort();
      if (digit < 0 || digit > 9_999) {
        throw new IllegalArgumentException("invalid digit");
      }
      digits.append(Integer.toString(10_000 + digit), 1, 5);
    }
    if (scale > MAX_SCALE) {
      throw new IllegalArgumentException("invalid scale");
    }
    return switch (sign) {
      case NAN -> "NaN";
      case INFINITY -> "Infinity";
      case MINUS_INFINITY -> "-Infinity";
      case POSITIVE, NEGATIVE ->
          new BigDecimal(new BigInteger(digits.toString()), 4 * (count - 1 - weight))
              .setScale(scale, RoundingMode.DOWN);
      default -> throw new IllegalArgumentException("invalid sign");
    };
  }
}
