package io.lakegate.wire.flight;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.TypeKind;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntervalDayVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.IntervalYearVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.jspecify.annotations.Nullable;

/** Reads a client's Arrow vectors as the types and values that a session takes. */
final class ParameterValues {
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long MILLIS_PER_DAY = 86_400_000;

  private final DictionaryProvider dictionaries;
  private final int maxValues;
  private final long maxBytes;
  private int values;
  private long bytes;

  ParameterValues(DictionaryProvider dictionaries, int maxValues, long maxBytes) {
    this.dictionaries = dictionaries;
    this.maxValues = maxValues;
    this.maxBytes = maxBytes;
  }

  /** Unknown for a string, which like a quoted constant can stand for a value of any type. */
  DataType type(FieldVector vector) {
    FieldVector dictionary = dictionary(vector);
    if (dictionary != null) {
      return type(dictionary);
    }
    ArrowType arrow = vector.getField().getType();
    return switch (arrow.getTypeID()) {
      case Null, Utf8, LargeUtf8, Utf8View -> DataType.UNKNOWN;
      case Bool -> DataType.BOOLEAN;
      case Int -> integerType((ArrowType.Int) arrow);
      case FloatingPoint -> vector instanceof Float8Vector ? DataType.DOUBLE : DataType.REAL;
      case Decimal -> decimalType((ArrowType.Decimal) arrow);
      case Binary, LargeBinary, BinaryView, FixedSizeBinary -> DataType.BYTEA;
      case Date -> DataType.DATE;
      case Time -> DataType.TIME;
      case Timestamp -> hasZone(arrow) ? DataType.TIMESTAMPTZ : DataType.TIMESTAMP;
      case Duration, Interval -> DataType.INTERVAL;
      case List, LargeList, FixedSizeList ->
          arrayType(type(vector.getChildrenFromFields().get(0)), arrow);
      default -> throw unsupported(arrow);
    };
  }

  private static DataType integerType(ArrowType.Int type) {
    int bits = type.getBitWidth() + (type.getIsSigned() ? 0 : 1);
    return bits <= 16 ? DataType.SMALLINT : bits <= 32 ? DataType.INTEGER : DataType.BIGINT;
  }

  private static DataType decimalType(ArrowType.Decimal type) {
    if (type.getScale() < 0 || type.getScale() > DataType.MAX_PRECISION) {
      throw unsupported(type);
    }
    int precision = Math.max(1, Math.max(type.getScale(), type.getPrecision()));
    return DataType.numeric(Math.min(precision, DataType.MAX_PRECISION), type.getScale());
  }

  private static DataType arrayType(DataType element, ArrowType arrow) {
    if (element.is(TypeKind.ARRAY)) {
      throw unsupported("a " + arrow + " of lists");
    }
    return DataType.array(element);
  }

  private static boolean hasZone(ArrowType timestamp) {
    String zone = ((ArrowType.Timestamp) timestamp).getTimezone();
    return zone != null && !zone.isEmpty();
  }

  /** The values so far have been let go, and no longer count against the limits. */
  void startOver() {
    values = 0;
    bytes = 0;
  }

  /** For a vector whose {@link #type} is known. */
  @Nullable Object get(FieldVector vector, int row) {
    values++;
    spend(0);
    if (vector.isNull(row)) {
      return null;
    }
    FieldVector dictionary = dictionary(vector);
    if (dictionary != null) {
      return get(dictionary, Math.toIntExact(((BaseIntVector) vector).getValueAsLong(row)));
    }
    ArrowType arrow = vector.getField().getType();
    return switch (arrow.getTypeID()) {
      case Utf8, LargeUtf8, Utf8View -> text(bytes(vector, row));
      case Binary, LargeBinary, BinaryView, FixedSizeBinary -> bytes(vector, row);
      case Int ->
          vector instanceof UInt8Vector unsigned
              ? unsigned.getObjectNoOverflow(row).longValueExact()
              : ((BaseIntVector) vector).getValueAsLong(row);
      case FloatingPoint ->
          vector instanceof Float2Vector half ? half.getValueAsFloat(row) : vector.getObject(row);
      case Date ->
          LocalDate.ofEpochDay(
              vector instanceof DateDayVector days
                  ? days.get(row)
                  : Math.floorDiv(raw(vector, row), MILLIS_PER_DAY));
      case Time ->
          LocalTime.ofNanoOfDay(
              Math.multiplyExact(micros(vector, row, ((ArrowType.Time) arrow).getUnit()), 1_000));
      case Timestamp -> {
        long micros = micros(vector, row, ((ArrowType.Timestamp) arrow).getUnit());
        Instant instant = Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
        yield hasZone(arrow) ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
      }
      case Duration ->
          new Interval(0, 0, micros(vector, row, ((ArrowType.Duration) arrow).getUnit()));
      case Interval -> interval(vector, row);
      case List, FixedSizeList -> {
        BaseListVector lists = (BaseListVector) vector;
        yield list(vector, lists.getElementStartIndex(row), lists.getElementEndIndex(row));
      }
      case LargeList -> {
        LargeListVector lists = (LargeListVector) vector;
        yield list(vector, lists.getElementStartIndex(row), lists.getElementEndIndex(row));
      }
      default -> vector.getObject(row);
    };
  }

  private @Nullable FieldVector dictionary(FieldVector vector) {
    DictionaryEncoding encoding = vector.getField().getDictionary();
    Dictionary found = encoding == null ? null : dictionaries.lookup(encoding.getId());
    return found == null ? null : found.getVector();
  }

  private ByteBuffer bytes(FieldVector vector, int row) {
    if (vector instanceof VariableWidthFieldVector strings) {
      spend(strings.getValueLength(row));
      return ByteBuffer.wrap(strings.get(row));
    }
    FixedSizeBinaryVector fixed = (FixedSizeBinaryVector) vector;
    spend(fixed.getByteWidth());
    return ByteBuffer.wrap(fixed.get(row));
  }

  private static String text(ByteBuffer bytes) {
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
    } catch (CharacterCodingException e) {
      throw new GatewayException(
          ErrorCode.CHARACTER_NOT_IN_REPERTOIRE, "a string is not valid UTF-8");
    }
  }

  private static long raw(FieldVector vector, int row) {
    int width = ((BaseFixedWidthVector) vector).getTypeWidth();
    long offset = (long) row * width;
    ArrowBuf data = vector.getDataBuffer();
    return width == Integer.BYTES ? data.getInt(offset) : data.getLong(offset);
  }

  private static long micros(FieldVector vector, int row, TimeUnit unit) {
    long value = raw(vector, row);
    return switch (unit) {
      case SECOND -> Math.multiplyExact(value, MICROS_PER_SECOND);
      case MILLISECOND -> Math.multiplyExact(value, 1_000);
      case MICROSECOND -> value;
      case NANOSECOND -> Math.floorDiv(Math.addExact(value, 500), 1_000);
    };
  }

  private static Interval interval(FieldVector vector, int row) {
    ArrowBuf data = vector.getDataBuffer();
    if (vector instanceof IntervalYearVector months) {
      return new Interval(months.get(row), 0, 0);
    }
    if (vector instanceof IntervalDayVector) {
      return new Interval(
          0,
          IntervalDayVector.getDays(data, row),
          1_000L * IntervalDayVector.getMilliseconds(data, row));
    }
    return new Interval(
        IntervalMonthDayNanoVector.getMonths(data, row),
        IntervalMonthDayNanoVector.getDays(data, row),
        IntervalMonthDayNanoVector.getNanoseconds(data, row) / 1_000);
  }

  private List<@Nullable Object> list(FieldVector vector, long from, long to) {
    FieldVector data = vector.getChildrenFromFields().get(0);
    List<@Nullable Object> elements = new ArrayList<>();
    for (long i = from; i < to; i++) {
      elements.add(get(data, Math.toIntExact(i)));
    }
    return elements;
  }

  /** Counted as they are read, since a small message can stand for many large values. */
  private void spend(int length) {
    bytes += Integer.toUnsignedLong(length);
    if (values > maxValues || bytes > maxBytes) {
      throw new GatewayException(
              ErrorCode.LIMIT_EXCEEDED,
              "the parameters exceed %d values or %d bytes".formatted(maxValues, maxBytes))
          .withHint("Send them in smaller batches.");
    }
  }

  private static GatewayException unsupported(Object type) {
    return new GatewayException(
            ErrorCode.FEATURE_NOT_SUPPORTED, "a value cannot be sent in the Arrow type " + type)
        .withHint("Send it as a string.");
  }
}
