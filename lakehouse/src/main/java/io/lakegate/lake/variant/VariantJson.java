package io.lakegate.lake.variant;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.parquet.variant.Variant;

/** A variant as the text of a {@code jsonb}. What JSON has no type for becomes a string. */
public final class VariantJson {
  private static final JsonFactory FACTORY =
      JsonFactory.builder().disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE).build();

  /** That of {@code jsonb}: shorter keys first. */
  private static final Comparator<Variant.ObjectField> KEY_ORDER =
      Comparator.comparing(
          field -> field.key.getBytes(UTF_8),
          Comparator.<byte[]>comparingInt(key -> key.length)
              .thenComparing(Arrays::compareUnsigned));

  @SuppressWarnings("serial") // Jackson's printers are serializable, but this one stays here.
  private static final class Blanks extends MinimalPrettyPrinter {
    @Override
    public void writeObjectFieldValueSeparator(JsonGenerator out) throws IOException {
      out.writeRaw(": ");
    }

    @Override
    public void writeObjectEntrySeparator(JsonGenerator out) throws IOException {
      out.writeRaw(", ");
    }

    @Override
    public void writeArrayValueSeparator(JsonGenerator out) throws IOException {
      out.writeRaw(", ");
    }
  }

  private VariantJson() {}

  /** Fails for a value that is nested more than 1,000 deep. */
  public static String of(ByteBuffer metadata, ByteBuffer value) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      write(new Variant(value, metadata), out.setPrettyPrinter(new Blanks()));
    }
    return text.toString();
  }

  private static void write(Variant value, JsonGenerator out) throws IOException {
    switch (value.getType()) {
      case OBJECT -> {
        List<Variant.ObjectField> fields =
            IntStream.range(0, value.numObjectElements())
                .mapToObj(value::getFieldAtIndex)
                .sorted(KEY_ORDER)
                .toList();
        out.writeStartObject();
        for (Variant.ObjectField field : fields) {
          out.writeFieldName(field.key);
          write(field.value, out);
        }
        out.writeEndObject();
      }
      case ARRAY -> {
        out.writeStartArray();
        for (int i = 0, size = value.numArrayElements(); i < size; i++) {
          write(value.getElementAtIndex(i), out);
        }
        out.writeEndArray();
      }
      case NULL -> out.writeNull();
      case BOOLEAN -> out.writeBoolean(value.getBoolean());
      case BYTE, SHORT, INT, LONG -> out.writeNumber(value.getLong());
      case DECIMAL4, DECIMAL8, DECIMAL16 -> out.writeNumber(value.getDecimal().toPlainString());
      case FLOAT -> floating(NumberOutput.toString(value.getFloat(), true), out);
      case DOUBLE -> floating(NumberOutput.toString(value.getDouble(), true), out);
      case STRING -> out.writeString(value.getString());
      case BINARY -> out.writeBinary(ByteBuffers.toByteArray(value.getBinary()));
      case UUID -> out.writeString(value.getUUID().toString());
      case DATE -> out.writeString(LocalDate.ofEpochDay(value.getInt()).toString());
      case TIME ->
          out.writeString(
              DateTimeFormatter.ISO_LOCAL_TIME.format(
                  LocalTime.ofNanoOfDay(value.getLong() * 1000)));
      case TIMESTAMP_NTZ -> out.writeString(timestamp(value, ChronoUnit.MICROS));
      case TIMESTAMP_TZ -> out.writeString(timestamp(value, ChronoUnit.MICROS) + "+00:00");
      case TIMESTAMP_NANOS_NTZ -> out.writeString(timestamp(value, ChronoUnit.NANOS));
      case TIMESTAMP_NANOS_TZ -> out.writeString(timestamp(value, ChronoUnit.NANOS) + "+00:00");
    }
  }

  private static void floating(String shortest, JsonGenerator out) throws IOException {
    if (shortest.equals("NaN") || shortest.endsWith("Infinity")) {
      out.writeString(shortest);
    } else {
      out.writeNumber(new BigDecimal(shortest).stripTrailingZeros().toPlainString());
    }
  }

  private static String timestamp(Variant value, ChronoUnit unit) {
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
        LocalDateTime.ofInstant(Instant.EPOCH.plus(value.getLong(), unit), ZoneOffset.UTC));
  }
}
