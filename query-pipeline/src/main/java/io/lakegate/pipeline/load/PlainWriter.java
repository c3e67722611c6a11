package io.lakegate.pipeline.load;

import com.google.common.base.Utf8;
import io.lakegate.api.session.UploadFormat;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.Statement;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/**
 * Puts the {@link PlainForms} of one column's type into its vector, and makes no object for them.
 */
interface PlainWriter {
  /** False if the text is in another form, or does not fit the type. Nothing is set then. */
  boolean set(int row, byte[] text, int from, int to);

  static PlainWriter of(FieldVector vector, DataType type, Statement.Load load) {
    return switch (type.kind()) {
      case BOOLEAN ->
          flags((BitVector) vector, load.format() instanceof UploadFormat.Copy ? "01ft" : "01");
      case SMALLINT -> integers((BaseIntVector) vector, Short.MAX_VALUE);
      case INTEGER -> integers((BaseIntVector) vector, Integer.MAX_VALUE);
      case BIGINT -> integers((BaseIntVector) vector, Long.MAX_VALUE);
      case NUMERIC -> decimals((DecimalVector) vector);
      case REAL, DOUBLE -> floats((FloatingPointVector) vector, type.is(TypeKind.REAL));
      case CHAR -> padded((VarCharVector) vector, type.precision());
      case VARCHAR, TEXT -> strings((VarCharVector) vector, type.precision());
      case DATE -> dates((DateDayVector) vector);
      case TIME -> times((TimeMicroVector) vector);
      case TIMESTAMP -> timestamps((TimeStampVector) vector);
      case TIMESTAMPTZ ->
          instants(
              (TimeStampVector) vector,
              load.zone().normalized() instanceof ZoneOffset fixed ? fixed : null);
      default -> (row, text, from, to) -> false;
    };
  }

  /** The forms take turns: false, true, false. */
  private static PlainWriter flags(BitVector vector, String forms) {
    return (row, text, from, to) -> {
      int form = to == from + 1 ? forms.indexOf(text[from]) : -1;
      if (form >= 0) {
        vector.setSafe(row, form % 2);
      }
      return form >= 0;
    };
  }

  private static PlainWriter integers(BaseIntVector vector, long max) {
    return (row, text, from, to) -> {
      long value = PlainForms.integer(text, from, to);
      boolean fits = value >= -max && value <= max;
      if (fits) {
        vector.setWithPossibleTruncate(row, value);
      }
      return fits;
    };
  }

  private static PlainWriter decimals(DecimalVector vector) {
    // Any long fits such a type, as plain numeric is, so its decimals are added in 128 bits.
    boolean wide =
        vector.getScale() <= PlainForms.MAX_DIGITS
            && vector.getPrecision() - vector.getScale() >= PlainForms.MAX_DIGITS;
    long limit = PlainForms.powerOfTen(Math.min(vector.getPrecision(), PlainForms.MAX_DIGITS));
    return (row, text, from, to) -> {
      int scale =
          wide
              ? Math.min(PlainForms.decimals(text, from, to), vector.getScale())
              : vector.getScale();
      long value = PlainForms.decimal(text, from, to, scale);
      boolean fits = value > -limit && value < limit;
      if (fits) {
        long factor = PlainForms.powerOfTen(vector.getScale() - scale);
        vector.setIndexDefined(row);
        long offset = (long) row * DecimalVector.TYPE_WIDTH;
        vector.getDataBuffer().setLong(offset, value * factor);
        vector.getDataBuffer().setLong(offset + Long.BYTES, Math.multiplyHigh(value, factor));
      }
      return fits;
    };
  }

  /** One division of two numbers that the type holds exactly is rounded correctly. */
  private static PlainWriter floats(FloatingPointVector vector, boolean real) {
    long limit = 1L << (real ? 24 : 53);
    return (row, text, from, to) -> {
      int scale = PlainForms.decimals(text, from, to);
      long digits = PlainForms.decimal(text, from, to, scale);
      boolean exact =
          digits > -limit
              && digits < limit
              && (!real || scale <= 10)
              && (digits != 0 || text[from] != '-');
      if (exact) {
        long divisor = PlainForms.powerOfTen(scale);
        vector.setSafeWithPossibleTruncate(
            row, real ? (float) digits / (float) divisor : (double) digits / (double) divisor);
      }
      return exact;
    };
  }

  private static PlainWriter strings(VarCharVector vector, int length) {
    return (row, text, from, to) -> {
      boolean fits =
          (length == 0 || to - from <= length) && Utf8.isWellFormed(text, from, to - from);
      if (fits) {
        vector.setSafe(row, text, from, to - from);
      }
      return fits;
    };
  }

  private static PlainWriter padded(VarCharVector vector, int length) {
    byte[] value = new byte[length];
    return (row, text, from, to) -> {
      int bits = to - from > length ? -1 : 0;
      for (int at = from; at < to; at++) {
        bits |= text[at];
      }
      if (bits >= 0) {
        System.arraycopy(text, from, value, 0, to - from);
        Arrays.fill(value, to - from, length, (byte) ' ');
        vector.setSafe(row, value);
      }
      return bits >= 0;
    };
  }

  private static PlainWriter dates(DateDayVector vector) {
    return (row, text, from, to) -> {
      long days = PlainForms.date(text, from, to);
      if (days != PlainForms.OTHER) {
        vector.setSafe(row, (int) days);
      }
      return days != PlainForms.OTHER;
    };
  }

  private static PlainWriter times(TimeMicroVector vector) {
    return (row, text, from, to) -> {
      long micros = PlainForms.time(text, from, to);
      if (micros != PlainForms.OTHER) {
        vector.setSafe(row, micros);
      }
      return micros != PlainForms.OTHER;
    };
  }

  private static PlainWriter timestamps(TimeStampVector vector) {
    return (row, text, from, to) -> set(vector, row, PlainForms.timestamp(text, from, to));
  }

  private static PlainWriter instants(TimeStampVector vector, @Nullable ZoneOffset zone) {
    return (row, text, from, to) -> set(vector, row, PlainForms.instant(text, from, to, zone));
  }

  private static boolean set(TimeStampVector vector, int row, long micros) {
    if (micros != PlainForms.OTHER) {
      vector.setSafe(row, micros);
    }
    return micros != PlainForms.OTHER;
  }
}
