package io.lakegate.server.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.TestLake;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * The table {@code public.every_type}, written by Iceberg's own writer: a column of each type, with
 * edge values and NULLs.
 */
final class EveryType {
  private static final TableName NAME = new TableName("lake", "public", "every_type");
  private static final String ID = "f79c3e09-677c-4bbd-a479-3f349cb785e7";
  private static final String LARGEST = "99999999999999999999999999999.999999999";
  private static final Types.StructType POINT =
      Types.StructType.of(Types.NestedField.optional(1, "x", Types.IntegerType.get()));

  /** What is stored, and what a driver must read. */
  private record Sample(String name, Type type, List<Object> stored, List<Object> read) {}

  private static final List<Sample> SAMPLES =
      List.of(
          same("flag", Types.BooleanType.get(), false, true),
          same("small", Types.IntegerType.get(), Integer.MIN_VALUE, Integer.MAX_VALUE),
          same("big", Types.LongType.get(), Long.MIN_VALUE, Long.MAX_VALUE),
          same("single", Types.FloatType.get(), -1.1f, 1.2345678e20f),
          same("wide", Types.DoubleType.get(), Double.MIN_VALUE, -Double.MAX_VALUE),
          same(
              "price",
              Types.DecimalType.of(4, 2),
              new BigDecimal("-0.05"),
              new BigDecimal("14.20")),
          same(
              "huge",
              Types.DecimalType.of(38, 9),
              new BigDecimal("-" + LARGEST),
              new BigDecimal("0.000000001")),
          same("day", Types.DateType.get(), LocalDate.of(1, 1, 1), LocalDate.of(9999, 12, 31)),
          same(
              "clock",
              Types.TimeType.get(),
              LocalTime.MIDNIGHT,
              LocalTime.of(23, 59, 59, 999_999_000)),
          same(
              "wall",
              Types.TimestampType.withoutZone(),
              LocalDateTime.parse("1969-12-31T23:59:59.000999"),
              LocalDateTime.parse("9999-12-31T00:00")),
          new Sample(
              "instant",
              Types.TimestampType.withZone(),
              List.of(
                  OffsetDateTime.parse("1969-12-31T23:59:59.5Z"),
                  OffsetDateTime.parse("2024-06-01T21:00+09:00")),
              List.of(
                  LocalDateTime.parse("1969-12-31T23:59:59.5"),
                  LocalDateTime.parse("2024-06-01T12:00"))),
          same("words", Types.StringType.get(), "", "é\0山🙂".repeat(10_000)),
          new Sample(
              "code",
              Types.UUIDType.get(),
              List.of(new UUID(0, 0), UUID.fromString(ID)),
              List.of(new UUID(0, 0).toString(), ID)),
          same("fixed", Types.FixedType.ofLength(2), new byte[] {0, 0}, new byte[] {-1, -5}),
          new Sample(
              "raw",
              Types.BinaryType.get(),
              List.of(ByteBuffer.allocate(0), ByteBuffer.allocate(251)),
              List.of(new byte[0], new byte[251])),
          new Sample(
              "items",
              Types.ListType.ofOptional(1, Types.StringType.get()),
              List.of(List.of(), Arrays.asList("a\"", null)),
              List.of("[]", "[\"a\\\"\",null]")),
          new Sample(
              "pairs",
              Types.MapType.ofOptional(1, 2, Types.StringType.get(), Types.LongType.get()),
              List.of(Map.of(), Map.of("k", 1L)),
              List.of("{}", "{\"k\":1}")),
          new Sample(
              "point",
              POINT,
              List.of(TestLake.row(POINT), TestLake.row(POINT, 7)),
              List.of("{\"x\":null}", "{\"x\":7}")));

  private EveryType() {}

  private static Sample same(String name, Type type, Object low, Object high) {
    return new Sample(name, type, List.of(low, high), List.of(low, high));
  }

  static List<String> names() {
    return Stream.concat(Stream.of("id"), SAMPLES.stream().map(Sample::name)).toList();
  }

  static void create(Lakehouse lakehouse) {
    TableSchema id = new TableSchema(List.of(new TableColumn(1, "id", DataType.INTEGER, true)));
    lakehouse.createTable(new TableDefinition(NAME, id, List.of(), Map.of()), false);
    Table table = lakehouse.load(NAME).orElseThrow();
    UpdateSchema columns = table.updateSchema();
    SAMPLES.forEach(sample -> columns.addColumn(sample.name(), sample.type()));
    columns.commit();
    List<Record> rows = new ArrayList<>();
    for (int row = 0; row < 4; row++) {
      rows.add(TestLake.row(table.schema().asStruct(), row));
      for (int i = 0; i < SAMPLES.size(); i++) {
        rows.get(row).set(i + 1, isNull(row, i) ? null : SAMPLES.get(i).stored().get(row % 2));
      }
    }
    String location = table.locationProvider().newDataLocation("samples.parquet");
    table
        .newAppend()
        .appendFile(TestLake.javaFile(table, location, FileFormat.PARQUET, rows))
        .commit();
    lakehouse.refresh(NAME);
  }

  /** The last two rows have NULLs in every other column, so each bit of the bitmap counts. */
  private static boolean isNull(int row, int column) {
    return row >= 2 && (row + column) % 2 == 0;
  }

  static void verify(ResultSet result, String protocol) throws SQLException {
    for (int row = 0; row < 4; row++) {
      assertThat(result.next()).isTrue();
      for (int i = 0; i < SAMPLES.size(); i++) {
        Sample sample = SAMPLES.get(i);
        Object expected = sample.read().get(row % 2);
        Object actual = result.getObject(sample.name(), expected.getClass());
        assertThat(result.wasNull() ? null : actual)
            .as("%s in row %d with %s", sample.name(), row, protocol)
            .isEqualTo(isNull(row, i) ? null : expected);
      }
    }
    assertThat(result.next()).isFalse();
  }
}
