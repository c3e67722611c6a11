package io.lakegate.wire.postgres.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.CatalogType;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.PostgresType;
import io.lakegate.api.type.WireType;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;

class EncodingTest {
  private static final DataType INT_LISTS = DataType.array(DataType.array(DataType.INTEGER));

  /** Each recorded binary value is read as a parameter, and must come back out in both forms. */
  @Test
  void matchesWhatPostgresSends() throws IOException {
    List<String> lines;
    try (InputStream in = getClass().getResourceAsStream("postgres-15.txt")) {
      lines = new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().skip(1).toList();
    }
    assertThat(lines).hasSizeGreaterThan(100);
    assertSoftly(
        softly -> {
          for (String line : lines) {
            String[] fields = line.split("\\|", -1);
            DataType type = type(fields[0]);
            ZoneId zone = ZoneId.of(fields[1]);
            WireType wire = WireType.of(type);
            Object value = decode(wire.oid(), type, fields[4]);
            List<String> sent =
                List.of(
                    wire.oid() + " " + wire.length() + " " + wire.modifier(),
                    new String(encode(type, value, false, zone), StandardCharsets.UTF_8),
                    HexFormat.of().formatHex(encode(type, value, true, zone)));
            String text = URLDecoder.decode(fields[3].replace("+", "%2B"), StandardCharsets.UTF_8);
            if (!sent.equals(List.of(fields[2], text, fields[4]))) {
              softly.fail("%s was sent as %s", line, sent);
            }
          }
        });
  }

  @Test
  void structsMatchToJson() {
    List<Column> fields =
        List.of(
            new Column("b", DataType.BOOLEAN),
            new Column("n", DataType.numeric(5, 2)),
            new Column("f", DataType.DOUBLE),
            new Column("g", DataType.DOUBLE),
            new Column("s\"", DataType.TEXT),
            new Column("y", DataType.BYTEA),
            new Column("d", DataType.DATE),
            new Column("ts", DataType.TIMESTAMP),
            new Column("tz", DataType.TIMESTAMPTZ),
            new Column("i", DataType.INTERVAL),
            new Column("j", DataType.JSON),
            new Column("a", DataType.array(DataType.INTEGER)),
            new Column("z", DataType.INTEGER));
    List<Object> values =
        Arrays.asList(
            true,
            "1.50",
            Double.NaN,
            1e100,
            "q\"\\\n\1é",
            ByteBuffer.wrap(new byte[] {1}),
            LocalDate.of(2020, 1, 2),
            LocalDateTime.parse("2020-01-02T03:04:05.6"),
            Instant.parse("2020-01-02T00:00:00Z"),
            new Interval(0, 1, 0),
            "{\"a\": 1}",
            Arrays.asList(1, null),
            null);
    assertThat(text(DataType.struct(fields), values))
        .isEqualTo(
            """
            {"b":true,"n":1.50,"f":"NaN","g":1e+100,"s\\"":"q\\"\\\\\\n\\u0001é","y":"\\\\x01",\
            "d":"2020-01-02","ts":"2020-01-02T03:04:05.6","tz":"2020-01-02T05:30:00+05:30",\
            "i":"1 day","j":{"a": 1},"a":[1,null],"z":null}""");
  }

  @Test
  void mapsAndArraysOfThemAreJson() {
    DataType type = DataType.array(DataType.map(DataType.INTEGER, INT_LISTS));
    assertThat(WireType.of(type)).isEqualTo(WireType.of(DataType.JSON));
    assertThat(text(type, Arrays.asList(Map.of(7, List.of(List.of(1), List.of())), null, Map.of())))
        .isEqualTo("[{\"7\":[[1],[]]},null,{}]");
  }

  @Test
  void jsonbIsNormalized() {
    assertThat(text(DataType.JSONB, "{\"bb\":1e2,\"c\":[1.0,-0,{ }],\"a\":1,\"a\":\"\\u00e9\\/\"}"))
        .isEqualTo("{\"a\": \"é/\", \"c\": [1.0, 0, {}], \"bb\": 100}");
    assertThatThrownBy(() -> text(DataType.JSONB, "[1")).hasMessageContaining("type json");
  }

  @Test
  void quotientsShowPostgresDigits() {
    DataType quotient = DataType.numeric(38, 24, NumericForm.QUOTIENT);
    assertThat(text(quotient, "0." + "3".repeat(24))).isEqualTo("0.33333333333333333333");
    assertThat(text(quotient, "2.5")).isEqualTo("2.5000000000000000");
  }

  @Test
  void nestedListsMustBeRectangular() {
    assertThat(text(INT_LISTS, List.of(List.of(), List.of()))).isEqualTo("{}");
    for (List<Integer> second : Arrays.asList(List.of(2, 3), List.<Integer>of(), null)) {
      for (boolean binary : List.of(false, true)) {
        assertThatThrownBy(
                () -> encode(INT_LISTS, Arrays.asList(List.of(1), second), binary, ZoneOffset.UTC))
            .hasMessageContaining("differ in length");
      }
    }
  }

  @Test
  void catalogTypesMapToOrdinaryOnes() {
    assertThat(decode(26, DataType.BIGINT, "ffffffff")).isEqualTo(4_294_967_295L);
    assertThat(decode(18, DataType.TEXT, "72")).isEqualTo("r");
    assertThat(decode(19, DataType.TEXT, "6162")).isEqualTo("ab");
    assertThat(Parameters.declaredType(1028)).isEqualTo(DataType.array(CatalogType.OID.type()));
    assertThat(Parameters.declaredType(705)).isEqualTo(DataType.UNKNOWN);
    assertThatThrownBy(() -> decode(869, DataType.TEXT, "00")).hasMessageContaining("OID 869");
    assertThatThrownBy(() -> decode(23, DataType.INTEGER, "0000000001"))
        .hasMessageContaining("incorrect binary data");
  }

  @Test
  void randomBinaryParametersFailCleanly() {
    Random random = new Random(7);
    int refused = 0;
    for (int round = 0; round < 5_000; round++) {
      PostgresType type = PostgresType.values()[random.nextInt(PostgresType.values().length)];
      ByteBuffer bytes = ByteBuffer.allocate(64);
      int oid = random.nextBoolean() ? type.oid : type.arrayOid;
      if (oid == type.arrayOid) {
        bytes.putInt(1).putInt(0).putInt(type.oid).putInt(random.nextInt() >> random.nextInt(32));
      }
      for (int count = random.nextInt(20); count > 0; count--) {
        bytes.put((byte) (random.nextBoolean() ? 0 : random.nextInt()));
      }
      try {
        Parameters.decodeBinary(1, oid, Parameters.declaredType(oid), bytes.flip());
      } catch (GatewayException e) {
        assertThat(e.code().category()).isEqualTo(ErrorCode.Category.USER);
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 4_999);
  }

  private static DataType type(String name) {
    if (name.endsWith("[]")) {
      return DataType.array(type(name.substring(0, name.length() - 2)));
    }
    String[] parts = name.split("[(,)]");
    int size = parts.length > 1 ? Integer.parseInt(parts[1]) : 0;
    return switch (parts[0]) {
      case "numeric" -> DataType.numeric(size, Integer.parseInt(parts[2]));
      case "trimmed" -> DataType.NUMERIC;
      case "floating" -> DataType.FLOATING_NUMERIC;
      case "varchar" -> DataType.varchar(size);
      case "char" -> DataType.character(size);
      default -> PostgresType.valueOf(name.toUpperCase(Locale.ROOT)).dataType;
    };
  }

  private static Object decode(int oid, DataType type, String hex) {
    return Parameters.decodeBinary(1, oid, type, ByteBuffer.wrap(HexFormat.of().parseHex(hex)));
  }

  private static String text(DataType type, Object value) {
    return new String(
        encode(type, value, false, ZoneId.of("Asia/Kolkata")), StandardCharsets.UTF_8);
  }

  /** Encodes the last of three rows, so that offsets into the vectors matter. */
  private static byte[] encode(DataType type, Object value, boolean binary, ZoneId zone) {
    List<Column> columns = List.of(new Column("v", type));
    List<List<Object>> rows =
        List.of(List.of(value), Collections.singletonList(null), List.of(value));
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot batch = Batches.of(allocator, columns, rows)) {
      ByteBuf out = Unpooled.buffer(1);
      new RowWriter(columns, batch, column -> binary, zone).write(2, out);
      assertThat(out.readShort()).isEqualTo((short) 1);
      assertThat(out.readInt()).isEqualTo(out.readableBytes());
      return ByteBufUtil.getBytes(out);
    }
  }
}
