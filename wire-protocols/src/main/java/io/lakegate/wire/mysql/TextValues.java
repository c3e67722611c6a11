package io.lakegate.wire.mysql;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.MysqlTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.wire.postgres.type.JsonWriters;
import io.lakegate.wire.postgres.type.TextWriters;
import io.lakegate.wire.result.Ascii;
import io.lakegate.wire.result.ValueWriter;
import io.netty.buffer.ByteBuf;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.Locale;
import java.util.UUID;
import java.util.function.IntToLongFunction;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.ValueVector;

/** The text form of every type, with no length before it. */
final class TextValues {
  /** Beyond this power of ten, either way, MySQL prints a float with an exponent. */
  private static final int PLAIN_EXPONENT = 15;

  private TextValues() {}

  static ValueWriter of(DataType type, ValueVector vector, ZoneId zone) {
    int digits = MysqlTypes.digits(type);
    if (vector instanceof Float8Vector doubles && digits != MysqlTypes.UNSTATED) {
      return (i, out) ->
          Ascii.word(String.format(Locale.ROOT, "%." + digits + "f", doubles.get(i)), out);
    } else if (vector instanceof Float8Vector doubles) {
      return (i, out) -> {
        if (!Ascii.ifShort(doubles.get(i), out)) {
          floating(NumberOutput.toString(doubles.get(i), true), out);
        }
      };
    } else if (type.is(TypeKind.NUMERIC) && digits > type.scale()) {
      ValueWriter carried = TextWriters.of(type, vector, zone);
      String zeros = "0".repeat(digits - type.scale());
      return (i, out) -> {
        carried.write(i, out);
        Ascii.word(zeros, out);
      };
    }
    return switch (type.kind()) {
      case BOOLEAN -> (i, out) -> out.writeByte('0' + ((BitVector) vector).get(i));
      case REAL -> {
        boolean shortened = type.equals(MysqlTypes.SHORT_FLOAT);
        yield (i, out) -> {
          float value = ((Float4Vector) vector).get(i);
          floating(NumberOutput.toString(shortened ? sixDigits(value) : value, true), out);
        };
      }
      case BYTEA -> TextWriters.of(DataType.TEXT, vector, zone);
      case DATE -> (i, out) -> Temporals.textDate(((DateDayVector) vector).get(i), out);
      case TIME, INTERVAL -> {
        IntToLongFunction micros = micros(type, vector, zone);
        yield (i, out) -> Temporals.textTime(micros.applyAsLong(i), digits, out);
      }
      case TIMESTAMP, TIMESTAMPTZ -> {
        IntToLongFunction micros = micros(type, vector, zone);
        yield (i, out) -> Temporals.textDateTime(micros.applyAsLong(i), digits, out);
      }
      case ARRAY, STRUCT, MAP -> JsonWriters.of(type, vector, zone);
      // These read the same in both protocols.
      case SMALLINT,
          INTEGER,
          BIGINT,
          NUMERIC,
          DOUBLE,
          CHAR,
          VARCHAR,
          TEXT,
          UUID,
          JSON,
          JSONB,
          UNKNOWN ->
          TextWriters.of(type, vector, zone);
    };
  }

  private static float sixDigits(float value) {
    return value == 0 || !Float.isFinite(value)
        ? value
        : new BigDecimal(value, new MathContext(6, RoundingMode.HALF_EVEN)).floatValue();
  }

  /** Reads a time, a span or a timestamp. An instant comes as the time in the session's zone. */
  static IntToLongFunction micros(DataType type, ValueVector vector, ZoneId zone) {
    ZoneRules rules = zone.getRules();
    return switch (type.kind()) {
      case TIME -> ((TimeMicroVector) vector)::get;
      case INTERVAL -> i -> Temporals.span(vector.getDataBuffer(), i);
      case TIMESTAMPTZ -> i -> Temporals.local(((TimeStampVector) vector).get(i), rules);
      default -> ((TimeStampVector) vector)::get;
    };
  }

  /** Lays out the shortest digits that read back as the value, which come in Java's notation. */
  private static void floating(String digits, ByteBuf out) {
    if (digits.indexOf('E') < 0) {
      Ascii.word(digits, out);
      if (digits.endsWith(".0")) {
        out.writerIndex(out.writerIndex() - 2);
      }
      return;
    }
    BigDecimal value = new BigDecimal(digits).stripTrailingZeros();
    int exponent = value.precision() - value.scale() - 1;
    if (exponent >= -PLAIN_EXPONENT && (exponent < PLAIN_EXPONENT || value.scale() > 0)) {
      Ascii.word(value.toPlainString(), out);
    } else {
      Ascii.word(value.scaleByPowerOfTen(-exponent).toPlainString() + "e" + exponent, out);
    }
  }
}
