package io.lakegate.pipeline.load;

import static io.lakegate.pipeline.load.PlainForms.OTHER;

import io.lakegate.api.session.UploadFormat;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.Statement;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DecimalVector;
import org.jspecify.annotations.Nullable;

/** Writes numbers, truth values, dates and times. */
final class FixedWidthWriter extends ColumnWriter {
  private final BaseFixedWidthVector vector;
  private final TypeKind kind;
  private final ByteBuffer data;
  private final int scale;
  private final long decimalLimit;

  /** Whether any long fits before the point, as in a plain {@code numeric}. */
  private final boolean wide;

  /** False and true, in turn. */
  private final String flags;

  /** Null if the session's offset varies. */
  private final @Nullable ZoneOffset zone;

  FixedWidthWriter(BaseFixedWidthVector vector, DataType type, Statement.Load load) {
    super(vector, type);
    this.vector = vector;
    this.kind = type.kind();
    this.data = view(vector.getDataBuffer());
    this.scale = type.scale();
    this.decimalLimit = PlainForms.powerOfTen(Math.min(type.precision(), PlainForms.MAX_DIGITS));
    this.wide = scale <= PlainForms.MAX_DIGITS && type.precision() - scale >= PlainForms.MAX_DIGITS;
    this.flags = load.format() instanceof UploadFormat.Copy ? "01ft" : "01";
    this.zone = load.zone().normalized() instanceof ZoneOffset fixed ? fixed : null;
  }

  @Override
  boolean setPlain(int row, byte[] text, int from, int to) {
    boolean done =
        switch (kind) {
          case BOOLEAN -> setFlag(row, to == from + 1 ? flags.indexOf(text[from]) : -1);
          case SMALLINT -> setShort(row, PlainForms.integer(text, from, to));
          case INTEGER -> setInt(row, PlainForms.integer(text, from, to));
          case BIGINT -> setLong(row, PlainForms.integer(text, from, to));
          case NUMERIC -> setDecimal(row, text, from, to);
          case REAL, DOUBLE -> setFloat(row, text, from, to);
          case DATE -> setInt(row, PlainForms.date(text, from, to));
          case TIME -> setLong(row, PlainForms.time(text, from, to));
          case TIMESTAMP -> setLong(row, PlainForms.timestamp(text, from, to));
          case TIMESTAMPTZ -> setLong(row, PlainForms.instant(text, from, to, zone));
          default -> false;
        };
    if (done) {
      markPresent(row);
    }
    return done;
  }

  private boolean setFlag(int row, int form) {
    if (form >= 0) {
      ((BitVector) vector).set(row, form % 2);
    }
    return form >= 0;
  }

  private boolean setShort(int row, long value) {
    data.putShort(row * Short.BYTES, (short) value);
    return value == (short) value;
  }

  private boolean setInt(int row, long value) {
    data.putInt(row * Integer.BYTES, (int) value);
    return value == (int) value;
  }

  private boolean setLong(int row, long value) {
    data.putLong(row * Long.BYTES, value);
    return value != OTHER;
  }

  private boolean setDecimal(int row, byte[] text, int from, int to) {
    int written = wide ? Math.min(PlainForms.decimals(text, from, to), scale) : scale;
    long value = PlainForms.decimal(text, from, to, written);
    long factor = PlainForms.powerOfTen(scale - written);
    data.putLong(row * DecimalVector.TYPE_WIDTH, value * factor);
    data.putLong(row * DecimalVector.TYPE_WIDTH + Long.BYTES, Math.multiplyHigh(value, factor));
    return value > -decimalLimit && value < decimalLimit;
  }

  /** One division of two numbers that the type holds exactly is rounded correctly. */
  private boolean setFloat(int row, byte[] text, int from, int to) {
    boolean real = kind == TypeKind.REAL;
    long limit = 1L << (real ? 24 : 53);
    int decimals = PlainForms.decimals(text, from, to);
    long digits = PlainForms.decimal(text, from, to, decimals);
    if (digits <= -limit
        || digits >= limit
        || (real && decimals > 10)
        || (digits == 0 && text[from] == '-')) {
      return false;
    }
    long divisor = PlainForms.powerOfTen(decimals);
    if (real) {
      data.putFloat(row * Float.BYTES, (float) digits / (float) divisor);
    } else {
      data.putDouble(row * Double.BYTES, (double) digits / (double) divisor);
    }
    return true;
  }
}
