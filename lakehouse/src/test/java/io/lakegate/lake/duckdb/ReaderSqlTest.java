package io.lakegate.lake.duckdb;

import static io.lakegate.lake.TestLake.assertFails;
import static io.lakegate.lake.TestLake.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.LakeTest;
import io.lakegate.lake.TestLake;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.scan.FileScan;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;

class ReaderSqlTest extends LakeTest {
  private static final Type INT = Types.IntegerType.get();
  private static final NestedField ID = optional(1, "id", INT);

  @Test
  void followsRenamesWideningAndReusedNames() {
    Types.StructType struct = Types.StructType.of(optional(10, "x", INT), optional(11, "y", INT));
    Types.StructType other = Types.StructType.of(optional(13, "x", Types.FloatType.get()));
    TableName name =
        lake.create(
            optional(1, "a", INT),
            optional(2, "s", struct),
            optional(3, "l", Types.ListType.ofOptional(12, other)),
            optional(4, "m", Types.MapType.ofOptional(14, 15, Types.StringType.get(), INT)),
            optional(5, "d", Types.DecimalType.of(4, 2)),
            optional(6, "f", Types.FloatType.get()));
    lake.javaAppendRow(
        name,
        1,
        row(struct, 2, 3),
        List.of(row(other, 0.5f)),
        Map.of("k", 4),
        new BigDecimal("1.25"),
        0.1f);
    lake.table(name)
        .updateSchema()
        .renameColumn("a", "b")
        .updateColumn("a", Types.LongType.get())
        .renameColumn("s.x", "z")
        .deleteColumn("s.y")
        .renameColumn("l.element.x", "w")
        .updateColumn("l.element.x", Types.DoubleType.get())
        .updateColumn("m.value", Types.LongType.get())
        .updateColumn("d", Types.DecimalType.of(30, 2))
        .updateColumn("f", Types.DoubleType.get())
        .commit();
    lake.table(name)
        .updateSchema()
        .addColumn("a", INT)
        .addColumn("s", "x", INT)
        .addColumn("s", "y", INT)
        .commit();

    assertThat(lake.rows(name))
        .containsExactly(
            "1|{'z': 2, 'x': NULL, 'y': NULL}|[{'w': 0.5}]|{k=4}|1.25|0.10000000149011612|NULL");
    String added = TableScan.columnAlias(lake.table(name).schema().findField("a").fieldId());
    Map<String, String> counts =
        Map.of(
            "f1 < 5000000000",
            "1",
            "f1 = 4294967297",
            "0",
            "f5 < 1e20::DECIMAL(30, 2)",
            "1",
            "f6 = 0.1::DOUBLE",
            "0",
            "f6 > 0.1::DOUBLE",
            "1",
            "f2.z = 2",
            "1",
            "f2.x = 2",
            "0",
            "f2.y IS NULL",
            "1",
            added + " = 1",
            "0",
            added + " IS NULL",
            "1");
    counts.forEach(
        (filter, count) ->
            assertThat(
                    lake.query("SELECT count(*) FROM " + lake.relation(name) + " WHERE " + filter))
                .as(filter)
                .containsExactly(count));
    assertThat(lake.query("SELECT f2.x, f2.z FROM " + lake.relation(name)))
        .containsExactly("NULL|2");
    assertThat(
            lake.query(
                "SELECT min(f1), max("
                    + added
                    + "), count("
                    + added
                    + ") FROM "
                    + lake.relation(name)))
        .containsExactly("1|NULL|0");
  }

  @Test
  void aStructOutlivesAllItsOldFields() {
    Types.StructType struct = Types.StructType.of(optional(10, "x", INT));
    TableName name = lake.create(ID, optional(2, "s", struct));
    lake.javaAppendRow(name, 1, row(struct, 2));
    lake.javaAppendRow(name, 2, null);
    lake.table(name).updateSchema().addColumn("s", "y", INT).deleteColumn("s.x").commit();

    assertThat(lake.rows(name)).containsExactly("1|{'y': NULL}", "2|NULL");
  }

  @Test
  void oldFilesGetInitialDefaults() {
    Types.StructType struct = Types.StructType.of(optional(10, "x", INT));
    TableName name =
        lake.create(
            new Schema(ID, optional(2, "s", struct)),
            PartitionSpec.unpartitioned(),
            Map.of("format-version", "3"));
    lake.insert(name, "SELECT 1, {x: 2}");
    lake.table(name)
        .updateSchema()
        .addColumn("t", Types.StringType.get(), Literal.of("it's"))
        .addColumn("b", Types.BinaryType.get(), Literal.of(ByteBuffer.wrap(new byte[] {0, -1})))
        .addColumn("ts", Types.TimestampType.withZone(), Literal.of(1L))
        .addColumn("d", Types.DateType.get(), Literal.of(-800_000))
        .addColumn("s", "y", INT, null, Literal.of(7))
        .commit();

    assertThat(lake.rows(name))
        .containsExactly(
            "1|{'x': 2, 'y': 7}|it's|\\x00\\xFF|1970-01-01 00:00:00.000001+00|0222-09-04 (BC)");
  }

  @Test
  void readsExactlyTheNamedFilesHoweverTheyAreSpelt() {
    TableName name = lake.create(ID);
    Table table = lake.table(name);
    String folder = LocalFiles.path(table.location()) + "/id=9/";
    List<String> locations =
        List.of(
            folder + "a*.parquet",
            "file:" + folder + "[b].parquet",
            "file://" + folder + "c?%20.parquet");
    locations.forEach(
        location ->
            table.newAppend().appendFile(file(table, location, FileFormat.PARQUET, 1)).commit());
    Stream.of("ab", "b", "cc%20")
        .forEach(decoy -> file(table, folder + decoy + ".parquet", FileFormat.PARQUET, 2));

    assertThat(lake.rows(name)).containsExactly("1", "1", "1");
  }

  @Test
  void aMissingFileIsAnErrorNotFewerRows() throws IOException {
    TableName name = lake.create(ID);
    Stream.of(1, 2, 3).forEach(id -> lake.insert(name, "SELECT " + id));
    assertThat(lake.rows(name)).hasSize(3);

    Files.delete(LocalFiles.path(lake.files(name).get(1).location()));

    assertFails(ErrorCode.IO_ERROR, "missing", () -> lake.rows(name));
  }

  @Test
  void readsNoFilesAndNoColumns() {
    TableName name = lake.create(ID);
    assertThat(lake.query("SELECT count(f1), typeof(max(f1)) FROM " + lake.relation(name)))
        .containsExactly("0|INTEGER");
    TableScan count =
        new TableScan(TableRef.of(name), List.of(), ScanFilter.ALL, Set.of(), Set.of(), Set.of());
    Supplier<List<String>> rows =
        () ->
            lake.query(
                "SELECT count(*) FROM "
                    + ReaderSql.relation(
                        lake.reader, (FileScan) lake.lakehouse.view().plan(count)));
    assertThat(rows.get()).containsExactly("0");

    lake.insert(name, "FROM range(5)");

    assertThat(rows.get()).containsExactly("5");
  }

  @Test
  void outerFiltersSkipRowGroups() {
    TableName name = lake.create(ID, optional(2, "x", Types.DoubleType.get()));
    lake.insert(name, "SELECT i, i FROM range(400000) t(i)");

    try (DuckDbSession session = lake.duckDb.session(new Cancellation())) {
      for (String filter : List.of("f1 = 5", "f2 = 5")) {
        assertThat(
                session
                    .query(
                        "EXPLAIN ANALYZE FROM " + lake.relation(name) + " WHERE " + filter,
                        row -> row.getString(2))
                    .get(0))
            .contains("Row Groups Scanned: 1 / 4");
      }
    }
  }

  @Test
  void refusesWhatItWouldMisread() {
    assertRefused(
        "encrypted",
        table ->
            table
                .newAppend()
                .appendFile(
                    described(table, "/a.parquet")
                        .withEncryptionKeyMetadata(ByteBuffer.allocate(1))
                        .build())
                .commit());
    assertRefused(
        "struct<>", table -> table.updateSchema().addColumn("n", Types.StructType.of()).commit());
    assertRefused(
        "field ids",
        table ->
            table
                .newAppend()
                .appendFile(described(table, foreignFile(table, "")).build())
                .commit());
  }

  private static String foreignFile(Table table, String options) {
    String path = LocalFiles.path(table.location()) + "/foreign.parquet";
    try (DuckDbSession session = lake.duckDb.session(new Cancellation())) {
      session.execute("COPY (SELECT 1 AS id) TO " + DuckDbSql.string(path) + options);
    }
    return path;
  }

  private static void assertRefused(String reason, Consumer<Table> change) {
    TableName name =
        lake.create(new Schema(ID), PartitionSpec.unpartitioned(), Map.of("format-version", "3"));
    change.accept(lake.table(name));
    assertFails(ErrorCode.FEATURE_NOT_SUPPORTED, reason, () -> lake.rows(name));
  }

  private static DataFiles.Builder described(Table table, String location) {
    return DataFiles.builder(table.spec())
        .withPath(location)
        .withFileSizeInBytes(1)
        .withRecordCount(1);
  }

  private static DataFile file(Table table, String location, FileFormat format, int id) {
    return TestLake.javaFile(table, location, format, List.of(row(table.schema().asStruct(), id)));
  }
}
