package io.lakegate.pipeline.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.result.ArrowTypes;
import io.lakegate.api.session.UploadFormat;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.Statement;
import io.lakegate.sql.value.Conversions;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ColumnWriterTest {
  private static final ZoneId ZONE = ZoneOffset.ofHours(-3);
  private static final Conversions DIALECT =
      new Conversions(ZONE, InstantSource.fixed(Instant.EPOCH));
  private static final String NOISE = "0123456789-+.:T Zeé";

  static Stream<Arguments> forms() {
    return Stream.of(
        Arguments.of(DataType.SMALLINT, "-32760"),
        Arguments.of(DataType.INTEGER, "2147483640"),
        Arguments.of(DataType.BIGINT, "922337203685477580"),
        Arguments.of(DataType.numeric(6, 2), "-1234.5"),
        Arguments.of(DataType.numeric(38, 25), "1.5"),
        Arguments.of(DataType.NUMERIC, "-1234567890.1234567"),
        Arguments.of(DataType.REAL, "-1677.721"),
        Arguments.of(DataType.DOUBLE, "9007199254.74099"),
        Arguments.of(DataType.varchar(4), "abcd"),
        Arguments.of(DataType.character(4), "abc"),
        Arguments.of(DataType.DATE, "2024-02-29"),
        Arguments.of(DataType.TIME, "23:59:59.12345"),
        Arguments.of(DataType.TIMESTAMP, "1969-12-31 23:59:59.5"),
        Arguments.of(DataType.TIMESTAMPTZ, "2024-02-29 10:00:00"),
        Arguments.of(DataType.TIMESTAMPTZ, "2024-02-29T10:00:00.25-05:30"));
  }

  @ParameterizedTest
  @MethodSource("forms")
  void whateverItTakesIsWhatTheDialectReads(DataType type, String example) {
    Statement.Load load =
        new Statement.Load(
            TableRef.UPLOAD.name(),
            List.of(),
            new UploadFormat.LocalFile("", UTF_8, "", "", "", "", "", 0),
            ZONE,
            (value, from, field) -> value,
            new Statement.Commit());
    Random random = new Random(1);
    int taken = 0;
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot root =
            VectorSchemaRoot.create(ArrowTypes.schema(List.of(new Column("c", type))), allocator)) {
      root.allocateNew();
      FieldVector vector = root.getVector(0);
      ColumnWriter writer = ColumnWriter.of(vector, type, load);
      for (int i = 0; i < 1000; i++) {
        String text = changed(example, random);
        byte[] bytes = text.getBytes(UTF_8);
        if (writer.setPlain(0, bytes, 0, bytes.length)) {
          writer.set(1, DIALECT.convert(text, DataType.UNKNOWN, type, false));
          writer.finish(2);
          assertThat(vector.getObject(0)).as(text).isEqualTo(vector.getObject(1));
          taken++;
        }
      }
    }
    assertThat(taken).isBetween(type.scale() > PlainForms.MAX_DIGITS ? 0 : 20, 999);
  }

  private static String changed(String example, Random random) {
    StringBuilder text = new StringBuilder(example);
    for (int changes = random.nextInt(4); changes > 0; changes--) {
      int at = random.nextInt(text.length() + 1);
      int noise = random.nextInt(NOISE.length());
      text.replace(
          at,
          at + random.nextInt(2),
          NOISE.substring(noise, noise + Math.min(1, random.nextInt(4))));
    }
    return text.toString();
  }
}
