package io.lakegate.wire.trino;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.wire.result.Ascii;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Base64;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.holders.NullableIntervalMonthDayNanoHolder;

/**
 * Values in JSON as Trino writes them.
 *
 * @param precise whether the client takes times with a precision; the others get milliseconds
 */
record Values(boolean precise) {
  private static final long MICROS = 1_000_000;
  private static final long MICROS_PER_DAY = 86_400 * MICROS;

  /** Writes a vector's value, which may be null. */
  interface Writer {
    void write(int index, JsonGenerator json) throws IOException;
  }

  Writer of(DataType type, ValueVector vector) {
    Writer present = present(type, vector);
    return (index, json) -> {
      if (vector.isNull(index)) {
        json.writeNull();
      } else {
        present.write(index, json);
      }
    };
  }

  /** The values of the vectors at one index, as an array. */
  Writer row(List<Column> columns, IntFunction<ValueVector> vectors) {
    Writer[] fields =
        IntStream.range(0, columns.size())
            .mapToObj(i -> of(columns.get(i).type(), vectors.apply(i)))
            .toArray(Writer[]::new);
    return (index, json) -> {
      json.writeStartArray();
      for (Writer field : fields) {
        field.write(index, json);
      }
      json.writeEndArray();
    };
  }

  private Writer present(DataType type, ValueVector vector) {
    return switch (type.kind()) {
      case BOOLEAN -> (i, json) -> json.writeBoolean(((BitVector) vector).get(i) != 0);
      case SMALLINT, INTEGER, BIGINT ->
          (i, json) -> json.writeNumber(((BaseIntVector) vector).getValueAsLong(i));
      case REAL -> (i, json) -> json.writeNumber(((Float4Vector) vector).get(i));
      case DOUBLE -> (i, json) -> json.writeNumber(((Float8Vector) vector).get(i));
      case CHAR, VARCHAR, TEXT, UUID, JSON, JSONB, UNKNOWN ->
          (i, json) -> {
            byte[] utf8 = ((VarCharVector) vector).get(i);
            json.writeUTF8String(utf8, 0, utf8.length);
          };
      case NUMERIC, BYTEA, DATE, TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> {
        IntFunction<String> text = text(type, vector);
        yield (i, json) -> json.writeString(text.apply(i));
      }
      case ARRAY -> array(type, (ListVector) vector);
      case MAP -> map(type, (ListVector) vector);
      case STRUCT -> row(type.fields(), ((StructVector) vector)::getChildByOrdinal);
    };
  }

  private Writer array(DataType type, ListVector list) {
    Writer element = of(type.element(), list.getDataVector());
    return (index, json) -> {
      json.writeStartArray();
      for (int i = list.getElementStartIndex(index); i < list.getElementEndIndex(index); i++) {
        element.write(i, json);
      }
      json.writeEndArray();
    };
  }

  private Writer map(DataType type, ListVector list) {
    StructVector entries = (StructVector) list.getDataVector();
    IntFunction<String> key = text(type.fields().get(0).type(), entries.getChildByOrdinal(0));
    Writer value = of(type.fields().get(1).type(), entries.getChildByOrdinal(1));
    return (index, json) -> {
      json.writeStartObject();
      for (int i = list.getElementStartIndex(index); i < list.getElementEndIndex(index); i++) {
        json.writeFieldName(key.apply(i));
        value.write(i, json);
      }
      json.writeEndObject();
    };
  }

  /** The text of a value that is not null. Every type has one, since any can be a map's key. */
  private IntFunction<String> text(DataType type, ValueVector vector) {
    return switch (type.kind()) {
      case BOOLEAN, SMALLINT, INTEGER, BIGINT -> i -> String.valueOf(vector.getObject(i));
      case REAL -> i -> NumberOutput.toString(((Float4Vector) vector).get(i), true);
      case DOUBLE -> i -> NumberOutput.toString(((Float8Vector) vector).get(i), true);
      case NUMERIC -> i -> ((DecimalVector) vector).getObjectNotNull(i).toPlainString();
      case CHAR, VARCHAR, TEXT, UUID, JSON, JSONB, UNKNOWN ->
          i -> new String(((VarCharVector) vector).get(i), UTF_8);
      case BYTEA -> i -> Base64.getEncoder().encodeToString(((VarBinaryVector) vector).get(i));
      case DATE -> i -> date(((DateDayVector) vector).get(i));
      case TIME -> {
        int digits = digits(type);
        yield i ->
            time(rounded(((TimeMicroVector) vector).get(i), digits), digits, new StringBuilder())
                .toString();
      }
      case TIMESTAMP -> {
        int digits = digits(type);
        yield i -> timestamp(((TimeStampVector) vector).get(i), digits).toString();
      }
      case TIMESTAMPTZ -> zoned(type, (TimeStampVector) vector);
      case INTERVAL -> i -> interval(type, (IntervalMonthDayNanoVector) vector, i);
      case ARRAY, MAP, STRUCT -> nestedKey(type, vector);
    };
  }

  /** Trino writes such a key as Java prints a list or a map. */
  private IntFunction<String> nestedKey(DataType type, ValueVector vector) {
    if (vector instanceof ListVector list) {
      boolean map = type.is(TypeKind.MAP);
      IntFunction<String> item =
          map
              ? fields(type, list.getDataVector(), "=")
              : orNull(type.element(), list.getDataVector());
      return index ->
          IntStream.range(list.getElementStartIndex(index), list.getElementEndIndex(index))
              .mapToObj(item)
              .collect(joining(", ", map ? "{" : "[", map ? "}" : "]"));
    }
    IntFunction<String> fields = fields(type, vector, ", ");
    return index -> "[" + fields.apply(index) + "]";
  }

  private IntFunction<String> fields(DataType type, ValueVector struct, String separator) {
    List<IntFunction<String>> fields =
        IntStream.range(0, type.fields().size())
            .mapToObj(
                i ->
                    orNull(
                        type.fields().get(i).type(), ((StructVector) struct).getChildByOrdinal(i)))
            .toList();
    return index -> fields.stream().map(field -> field.apply(index)).collect(joining(separator));
  }

  private IntFunction<String> orNull(DataType type, ValueVector vector) {
    IntFunction<String> text = text(type, vector);
    return index -> vector.isNull(index) ? "null" : text.apply(index);
  }

  private int digits(DataType type) {
    return precise ? TrinoTypes.digits(type) : 3;
  }

  private IntFunction<String> zoned(DataType type, TimeStampVector vector) {
    ZoneId zone = TrinoTypes.requireZone(type);
    int digits = digits(type);
    return index -> {
      long micros = rounded(vector.get(index), digits);
      Instant instant = Instant.ofEpochSecond(Math.floorDiv(micros, MICROS));
      long local = micros + zone.getRules().getOffset(instant).getTotalSeconds() * MICROS;
      return timestamp(local, digits).append(' ').append(zone.getId()).toString();
    };
  }

  private static long rounded(long micros, int digits) {
    if (Math.abs(micros) == Long.MAX_VALUE) {
      throw infinite();
    }
    long unit = Ascii.powerOfTen(TrinoTypes.MAX_DIGITS - digits);
    return Math.floorDiv(micros + unit / 2, unit) * unit;
  }

  private static RuntimeException infinite() {
    return TrinoError.NOT_SUPPORTED.error("Trino has no infinite dates or timestamps");
  }

  private static String date(long day) {
    if (Math.abs(day) == Integer.MAX_VALUE) {
      throw infinite();
    }
    return LocalDate.ofEpochDay(day).toString();
  }

  private static StringBuilder timestamp(long exact, int digits) {
    long micros = rounded(exact, digits);
    StringBuilder text = new StringBuilder(40).append(date(Math.floorDiv(micros, MICROS_PER_DAY)));
    return time(micros, digits, text.append(' '));
  }

  private static StringBuilder time(long micros, int digits, StringBuilder text) {
    long ofDay = Math.floorMod(micros, MICROS_PER_DAY);
    long seconds = ofDay / MICROS;
    padded(seconds / 3600, 2, text).append(':');
    padded(seconds / 60 % 60, 2, text).append(':');
    padded(seconds % 60, 2, text);
    long fraction = ofDay % MICROS / Ascii.powerOfTen(TrinoTypes.MAX_DIGITS - digits);
    return digits == 0 ? text : padded(fraction, digits, text.append('.'));
  }

  private static StringBuilder padded(long value, int width, StringBuilder text) {
    for (int length = Ascii.digitCount(value); length < width; length++) {
      text.append('0');
    }
    return text.append(value);
  }

  private static String interval(DataType type, IntervalMonthDayNanoVector vector, int index) {
    NullableIntervalMonthDayNanoHolder span = new NullableIntervalMonthDayNanoHolder();
    vector.get(index, span);
    if (type.equals(TrinoTypes.YEAR_MONTH)) {
      long months = span.months;
      return (months < 0 ? "-" : "") + Math.abs(months) / 12 + "-" + Math.abs(months) % 12;
    }
    Duration whole = Duration.ofDays(span.days).plusNanos(span.nanoseconds);
    StringBuilder text = new StringBuilder(whole.isNegative() ? "-" : "");
    text.append(whole.abs().toDays()).append(' ');
    return time(whole.abs().toMillis() % 86_400_000 * 1000, 3, text).toString();
  }
}
