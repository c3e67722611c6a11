package io.lakegate.server.mcp;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.value.ValueFormatter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/**
 * Writes rows as JSON arrays. A number that a double would change is a string, since most clients
 * read JSON into doubles.
 */
final class JsonCells {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final ObjectMapper EXACT =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();
  private static final long MAX_EXACT_INTEGER = 1L << 53;
  private static final int MAX_EXACT_DIGITS = 15;
  private static final int MIN_CELL_CHARS = 64;
  private static final int MAX_CELL_CHARS = 8_000;

  private final List<Column> columns;
  private final int cellChars;
  private boolean shortened;

  /** The columns share the room of a row. */
  JsonCells(List<Column> columns, int rowChars) {
    this.columns = columns;
    this.cellChars =
        Math.max(MIN_CELL_CHARS, Math.min(MAX_CELL_CHARS, rowChars / Math.max(1, columns.size())));
  }

  static JsonNode parse(String row) {
    try {
      return EXACT.readTree(row);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean hasShortened() {
    return shortened;
  }

  String row(VectorSchemaRoot batch, int row) {
    ArrayNode values = NODES.arrayNode();
    for (int i = 0; i < columns.size(); i++) {
      JsonNode value = value(columns.get(i).type(), batch.getVector(i), row);
      String text = value.isContainerNode() ? value.toString() : value.asText();
      shortened |= text.length() > cellChars;
      values.add(text.length() > cellChars ? NODES.textNode(shorten(text, cellChars)) : value);
    }
    return values.toString();
  }

  static String shorten(String text, int limit) {
    if (text.length() <= limit) {
      return text;
    }
    int end = Character.isLowSurrogate(text.charAt(limit)) ? limit - 1 : limit;
    return text.substring(0, end) + "… [" + text.codePointCount(end, text.length()) + " more]";
  }

  private JsonNode value(DataType type, ValueVector vector, int row) {
    if (vector.isNull(row)) {
      return NODES.nullNode();
    }
    return switch (type.kind()) {
      case BOOLEAN -> NODES.booleanNode(((BitVector) vector).get(row) != 0);
      case SMALLINT, INTEGER, BIGINT -> {
        long number = ((BaseIntVector) vector).getValueAsLong(row);
        yield number >= -MAX_EXACT_INTEGER && number <= MAX_EXACT_INTEGER
            ? NODES.numberNode(number)
            : NODES.textNode(Long.toString(number));
      }
      case NUMERIC, REAL, DOUBLE -> fraction(type, vector.getObject(row));
      case CHAR, VARCHAR, TEXT, UUID, JSON, JSONB, UNKNOWN ->
          NODES.textNode(vector.getObject(row).toString());
      case BYTEA -> text(ByteBuffer.wrap(((VarBinaryVector) vector).get(row)), type);
      case DATE -> text(LocalDate.ofEpochDay(((DateDayVector) vector).get(row)), type);
      case TIME ->
          text(
              LocalTime.MIDNIGHT.plus(((TimeMicroVector) vector).get(row), ChronoUnit.MICROS),
              type);
      case TIMESTAMP -> text(LocalDateTime.ofInstant(instant(vector, row), ZoneOffset.UTC), type);
      case TIMESTAMPTZ -> text(instant(vector, row), type);
      case INTERVAL -> text(interval(vector.getDataBuffer(), row), type);
      case ARRAY, MAP -> entries(type, (ListVector) vector, row);
      case STRUCT -> {
        ObjectNode object = NODES.objectNode();
        for (int i = 0; i < type.fields().size(); i++) {
          object.set(type.fields().get(i).name(), field(type, vector, i, row));
        }
        yield object;
      }
    };
  }

  private static JsonNode fraction(DataType type, Object value) {
    if (value instanceof BigDecimal decimal) {
      BigDecimal shown = type.form().shown(decimal);
      return shown.stripTrailingZeros().precision() <= MAX_EXACT_DIGITS
          ? DecimalNode.valueOf(shown)
          : NODES.textNode(shown.toPlainString());
    }
    return Double.isFinite(((Number) value).doubleValue())
        ? DecimalNode.valueOf(new BigDecimal(value.toString()))
        : NODES.textNode(value.toString());
  }

  private static JsonNode text(Object value, DataType type) {
    return NODES.textNode(ValueFormatter.format(value, type, ZoneOffset.UTC));
  }

  private static Instant instant(ValueVector vector, int row) {
    return Instant.EPOCH.plus(((TimeStampVector) vector).get(row), ChronoUnit.MICROS);
  }

  private static Interval interval(ArrowBuf data, int row) {
    return new Interval(
        IntervalMonthDayNanoVector.getMonths(data, row),
        IntervalMonthDayNanoVector.getDays(data, row),
        IntervalMonthDayNanoVector.getNanoseconds(data, row) / 1_000);
  }

  private JsonNode entries(DataType type, ListVector vector, int row) {
    ValueVector items = vector.getDataVector();
    ArrayNode array = NODES.arrayNode();
    ObjectNode map = NODES.objectNode();
    // More items than a cell has characters would be cut off in any case.
    int start = vector.getElementStartIndex(row);
    int end = Math.min(vector.getElementEndIndex(row), start + cellChars);
    for (int i = start; i < end; i++) {
      if (type.is(TypeKind.ARRAY)) {
        array.add(value(type.element(), items, i));
      } else {
        JsonNode key = field(type, items, 0, i);
        map.set(key.isContainerNode() ? key.toString() : key.asText(), field(type, items, 1, i));
      }
    }
    return type.is(TypeKind.ARRAY) ? array : map;
  }

  private JsonNode field(DataType type, ValueVector struct, int index, int row) {
    return value(
        type.fields().get(index).type(), ((StructVector) struct).getChildByOrdinal(index), row);
  }
}
