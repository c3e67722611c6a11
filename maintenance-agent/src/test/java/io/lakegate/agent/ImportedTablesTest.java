package io.lakegate.agent;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.agent.metadata.TableStatistics;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.Compactor;
import io.lakegate.compactor.CompactorLimits;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.ForeignFiles;
import io.lakegate.lake.JavaDeletes;
import io.lakegate.lake.LakeTest;
import io.lakegate.lake.TestLake;
import io.lakegate.lake.duckdb.DuckDbSql;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.verify.SecondReading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;

/** Maintenance on files that Iceberg's own writers would not have made. */
class ImportedTablesTest extends LakeTest {
  private static final Type LONG = Types.LongType.get();
  private static final Type TAGS = Types.ListType.ofOptional(9, Types.StringType.get());

  @Test
  void unsignedNumbersKeepTheirValuesInDeletesStatisticsAndARewrite() {
    TableName name = lake.create(optional(1, "u", LONG), optional(2, "tags", TAGS));
    Table table = lake.table(name);
    ForeignFiles.add(
        table,
        """
        optional group tags (LIST) {repeated group list {optional binary element (STRING);}}
        optional int32 u (INTEGER(32,false));
        """,
        Stream.of(3_000_000_000L, 4_000_000_000L)
            .<Consumer<Group>>map(
                u -> row -> row.append("u", u.intValue()).addGroup("tags").addGroup(0).add(0, "a"))
            .toList());
    lake.javaAppendRow(name, 3_000_000_000L, null);
    table
        .newRowDelta()
        .addDeletes(
            JavaDeletes.equality(
                table, FileFormat.PARQUET, table.spec(), null, List.of("u"), 4_000_000_000L))
        .commit();
    assertThat(lake.rows(name)).containsExactlyInAnyOrder("3000000000|[a]", "3000000000|NULL");

    TableStatistics statistics = new TableStatistics(table, table.currentSnapshot(), Runnable::run);
    assertThat(
            statistics
                .writeSketches(statistics.columns(List.of()), new Cancellation())
                .blobMetadata()
                .get(0)
                .properties())
        .containsEntry("ndv", "1");

    rewrite(name);
    assertThat(lake.javaRows(name, Expressions.equal("u", 3_000_000_000L))).hasSize(2);
  }

  @Test
  void theSecondReaderAgreesOnOldAndOddForms() {
    Type timestamp = Types.TimestampType.withoutZone();
    TableName name =
        lake.create(
            optional(1, "old", timestamp),
            optional(2, "nanos", timestamp),
            optional(3, "millis", Types.TimestampType.withZone()),
            optional(4, "text", Types.StringType.get()),
            optional(5, "id", Types.UUIDType.get()),
            optional(6, "big", Types.DecimalType.of(20, 0)),
            optional(10, "t", Types.TimeType.get()),
            optional(
                7, "l", Types.ListType.ofRequired(8, Types.StructType.of(optional(9, "x", LONG)))));
    ForeignFiles.add(
        lake.table(name),
        """
        optional int96 old; optional int64 nanos (TIMESTAMP(NANOS,true));
        optional int64 millis (TIMESTAMP(MILLIS,false)); optional binary text;
        optional fixed_len_byte_array(16) id; optional int64 big (INTEGER(64,false));
        optional int64 t (TIME(NANOS,false));
        optional group l (LIST) {repeated group array {optional int32 x (INTEGER(32,false));}}
        """,
        List.of(
            row -> {
              row.add("old", new NanoTime(2_440_587, 1999));
              row.append("nanos", -1L).append("millis", -1L).append("text", "é");
              row.append("id", "0123456789abcdef").append("big", -1L).append("t", 1999L);
              row.addGroup("l").addGroup(0).add("x", -1);
            },
            row -> {}));
    List<String> rows = lake.rows(name);
    Table table = lake.table(name);
    List<DataFile> files = lake.files(name);
    SecondReading second =
        SecondReading.of(
            lake.reader,
            table,
            files.get(0),
            ReaderSql.parquet(lake.reader, table, ReaderSql.planned(table, files).get(0)),
            lake.relation(name),
            table.schema().columns(),
            2);
    assertThat(second.differing()).isNull();
    assertThat(second.unread()).extracting(Types.NestedField::name).containsExactly("l");

    rewrite(name);

    assertThat(lake.rows(name)).isEqualTo(rows);
    assertThat(lake.javaRows(name, Expressions.notNull("big")).get(0))
        .hasToString(
            "Record(1969-12-31T00:00:00.000001, 1969-12-31T23:59:59.999999,"
                + " 1969-12-31T23:59:59.999Z, é, 30313233-3435-3637-3839-616263646566,"
                + " 18446744073709551615, 00:00:00.000001, [Record(4294967295)])");
  }

  @Test
  void aNumberThatItsColumnCannotHoldStopsARewrite() {
    TableName name = lake.create(optional(1, "u", LONG));
    ForeignFiles.add(
        lake.table(name),
        "optional int64 u (INTEGER(64,false));",
        List.of(row -> row.add("u", -1L)));

    TestLake.assertFails(ErrorCode.NUMERIC_OUT_OF_RANGE, "column \"u\"", () -> rewrite(name));
  }

  @Test
  void textThatIsNotUtf8IsRefusedByName() {
    for (String annotation : List.of("", "(STRING)")) {
      TableName name = lake.create(optional(1, "s", Types.StringType.get()));
      ForeignFiles.add(
          lake.table(name),
          "optional binary s " + annotation + ";",
          List.of(row -> row.add("s", Binary.fromConstantByteArray(new byte[] {-1}))));
      TestLake.assertFails(ErrorCode.CHARACTER_NOT_IN_REPERTOIRE, "UTF-8", () -> lake.rows(name));
    }
  }

  @Test
  void brotliIsReadAndRewritten() throws IOException {
    TableName name = lake.create(optional(1, "id", LONG), optional(2, "tags", TAGS));
    Path file = lake.folder.resolve("warehouse/brotli.parquet");
    lake.reader.execute(
        "COPY (FROM (VALUES (1, ['a', 'b']), (2, [])) t(id, tags)) TO %s (COMPRESSION brotli)"
            .formatted(DuckDbSql.string(file.toString())));
    Table table = lake.table(name);
    ForeignFiles.add(
        table,
        DataFiles.builder(table.spec())
            .withPath(file.toString())
            .withFileSizeInBytes(Files.size(file))
            .withRecordCount(2)
            .build());
    assertThat(lake.rows(name)).containsExactly("1|[a, b]", "2|[]");
    TableStatistics statistics = new TableStatistics(table, table.currentSnapshot(), Runnable::run);
    assertThat(
            statistics
                .writeSketches(statistics.columns(List.of()), new Cancellation())
                .blobMetadata()
                .get(0)
                .properties())
        .containsEntry("ndv", "2");

    rewrite(name);

    assertThat(lake.javaRows(name, Expressions.alwaysTrue()))
        .hasToString("[Record(1, [a, b]), Record(2, [])]");
  }

  static void rewrite(TableName name) {
    Table table = lake.table(name);
    TableFiles files = TableFiles.read(table);
    FileGroup all = new FileGroup(files.partitions().get(0), new FileLayout(1 << 20, 2048));
    new Compactor(lake.lakehouse, CompactorLimits.DEFAULT, lake.folder.resolve("rewrites"))
        .rewrite(
            name,
            table,
            new RewritePlan(files, TableLayout.ARRIVAL, List.of(all)),
            new Cancellation());
  }
}
