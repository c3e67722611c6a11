package io.lakegate.server.flight;

import static org.apache.iceberg.types.Types.NestedField.optional;

import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.TestLake;
import io.lakegate.server.TestGateway;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;

/** A table with a column of each Iceberg type: a row of low values, one of high, one of NULLs. */
public final class EveryType {
  private static final Types.StructType STRUCT =
      Types.StructType.of(
          optional(1, "x", Types.IntegerType.get()), optional(2, "y", Types.StringType.get()));

  private EveryType() {}

  public static void create(TestGateway gateway, String name) throws SQLException {
    try (Connection connection = gateway.connect()) {
      TestGateway.execute(
          connection,
          """
          CREATE TABLE %s (id integer NOT NULL, b boolean, i integer, l bigint, f real,
            d double precision, n numeric(38,10), day date, t time, ts timestamp, tz timestamptz,
            s text, u uuid, bin bytea, list integer[])"""
              .formatted(name));
    }
    Lakehouse lakehouse = gateway.gateway().lakehouse();
    TableName fullName = new TableName("lake", "public", name);
    Table table = lakehouse.load(fullName).orElseThrow();
    table
        .updateSchema()
        .addColumn("fix", Types.FixedType.ofLength(2))
        .addColumn(
            "map", Types.MapType.ofOptional(1, 2, Types.StringType.get(), Types.LongType.get()))
        .addColumn("struct", STRUCT, "a comment")
        .commit();
    Types.StructType row = table.schema().asStruct();
    Types.StructType struct = row.fieldType("struct").asStructType();
    BigDecimal most = new BigDecimal("9".repeat(28) + "." + "9".repeat(10));
    LocalDateTime early = LocalDateTime.parse("1969-12-31T23:59:59.999999");
    LocalDateTime late = LocalDateTime.parse("9999-12-31T23:59:59.999999");
    Object[] nulls = new Object[row.fields().size()];
    nulls[0] = 3;
    List<org.apache.iceberg.data.Record> rows =
        List.of(
            TestLake.row(
                row,
                1,
                false,
                Integer.MIN_VALUE,
                Long.MIN_VALUE,
                Float.NaN,
                Double.NEGATIVE_INFINITY,
                most.negate(),
                early.toLocalDate(),
                LocalTime.MIDNIGHT,
                early,
                early.atOffset(ZoneOffset.UTC),
                "",
                new UUID(0, 0),
                ByteBuffer.allocate(0),
                List.of(),
                new byte[2],
                Map.of(),
                TestLake.row(struct, null, null)),
            TestLake.row(
                row,
                2,
                true,
                Integer.MAX_VALUE,
                Long.MAX_VALUE,
                Float.MAX_VALUE,
                Double.MAX_VALUE,
                most,
                late.toLocalDate(),
                late.toLocalTime(),
                late,
                late.atOffset(ZoneOffset.UTC),
                "山🌋'",
                new UUID(-1, -1),
                ByteBuffer.wrap(new byte[] {0, -1}),
                Arrays.asList(1, null),
                new byte[] {1, 2},
                Map.of("k", 7L),
                TestLake.row(struct, 1, "why")),
            TestLake.row(row, nulls));
    table
        .newAppend()
        .appendFile(
            TestLake.javaFile(
                table, table.location() + "/data/all.parquet", FileFormat.PARQUET, rows))
        .commit();
    lakehouse.refresh(fullName);
  }
}
