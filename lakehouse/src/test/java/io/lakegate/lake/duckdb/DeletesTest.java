package io.lakegate.lake.duckdb;

import static io.lakegate.lake.TestLake.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableVersion;
import io.lakegate.lake.JavaDeletes;
import io.lakegate.lake.LakeTest;
import io.lakegate.lake.TestLake;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.write.DataFileWriter;
import io.lakegate.lake.write.WriteOptions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeletesTest extends LakeTest {
  private static final Schema COLUMNS =
      new Schema(
          optional(1, "id", Types.IntegerType.get()),
          optional(2, "name", Types.StringType.get()),
          optional(3, "part", Types.IntegerType.get()));
  private static final List<FileFormat> FORMATS =
      List.of(FileFormat.PARQUET, FileFormat.AVRO, FileFormat.ORC);

  private static TableName create(int version) {
    return lake.create(
        COLUMNS, PartitionSpec.unpartitioned(), Map.of("format-version", "" + version));
  }

  private static void deleteByKey(Table table, String column, Object value) {
    table
        .newRowDelta()
        .addDeletes(
            JavaDeletes.equality(
                table, FileFormat.PARQUET, table.spec(), null, List.of(column), value))
        .commit();
  }

  @ParameterizedTest
  @ValueSource(ints = {1})
  void agreesWithIcebergsReaderOnARandomHistory(int seed) {
    Random random = new Random(seed);
    TableName name = create(2);
    Set<String> withVector = new HashSet<>();
    boolean vectors = false;
    for (int step = 0; step < 18; step++) {
      Table table = lake.table(name);
      if (step == 4) {
        table.updateSpec().addField("part").commit();
      } else if (step == 12) {
        table.updateProperties().set("format-version", "3").commit();
        vectors = true;
      }
      List<DataFile> files = new ArrayList<>(lake.files(name));
      files.sort(Comparator.comparing(DataFile::dataSequenceNumber));
      DataFile added = randomFile(table, random);
      files.add(added);
      DataFile victim = files.get(random.nextInt(files.size()));
      RowDelta delta = table.newRowDelta().addRows(added);
      FileFormat format = FORMATS.get(random.nextInt(FORMATS.size()));
      if (random.nextBoolean()) {
        PartitionSpec spec = table.specs().get(victim.specId());
        Integer id = random.nextInt(4) == 0 ? null : random.nextInt(6);
        delta.addDeletes(
            random.nextBoolean()
                ? JavaDeletes.equality(table, format, spec, victim.partition(), List.of("id"), id)
                : JavaDeletes.equality(
                    table,
                    format,
                    spec,
                    victim.partition(),
                    List.of("id", "name"),
                    id,
                    "n" + random.nextInt(2)));
      } else if (!vectors) {
        List<DataFile> neighbours =
            files.stream()
                .filter(
                    file ->
                        file.specId() == victim.specId()
                            && file.partition().equals(victim.partition()))
                .toList();
        delta.addDeletes(
            JavaDeletes.positions(
                table,
                format,
                random.nextBoolean()
                    ? List.of(victim)
                    : Stream.concat(neighbours.stream(), Stream.of(victim)).distinct().toList(),
                random.nextInt(8)));
      } else if (withVector.add(victim.location())) {
        JavaDeletes.vectors(table, List.of(victim), 1, 2 + random.nextInt(6))
            .forEach(delta::addDeletes);
      }
      if (table.currentSnapshot() != null) {
        delta.validateFromSnapshot(table.currentSnapshot().snapshotId());
      }
      delta.commit();

      if (step % 3 == 2) {
        List<Record> expected = lake.javaRows(name, Expressions.alwaysTrue());
        assertThat(lake.rows(name))
            .as("step %d", step)
            .containsExactlyInAnyOrderElementsOf(
                expected.stream()
                    .map(
                        row ->
                            Objects.toString(row.get(0), "NULL")
                                + "|"
                                + row.get(1)
                                + "|"
                                + row.get(2))
                    .toList());
        assertThat(lake.query("SELECT count(*) FROM " + lake.relation(name) + " WHERE f3 = 1"))
            .containsExactly("" + expected.stream().filter(row -> row.get(2).equals(1)).count());
      }
    }
  }

  private static DataFile randomFile(Table table, Random random) {
    int part = random.nextInt(2);
    FileFormat format = FORMATS.get(random.nextInt(FORMATS.size()));
    return TestLake.javaFile(
        table,
        format.addExtension(table.location() + "/data/" + UUID.randomUUID()),
        format,
        IntStream.range(0, 8)
            .mapToObj(
                i ->
                    row(
                        COLUMNS.asStruct(),
                        random.nextInt(5) == 0 ? null : random.nextInt(6),
                        "n" + random.nextInt(2),
                        part))
            .toList());
  }

  @Test
  void positionsHoldAcrossRowGroupsFiltersAndLimits() {
    TableName name = create(3);
    lake.insert(name, "SELECT i, 'a', 0 FROM range(300000) t(i)");
    lake.insert(name, "SELECT 300000 + i, 'b', 0 FROM range(300000) t(i)");
    Table table = lake.table(name);
    RowDelta delta = table.newRowDelta();
    JavaDeletes.vectors(table, lake.files(name), 0, 250_000, 299_999).forEach(delta::addDeletes);
    delta.commit();

    String rows = " FROM " + lake.relation(name);
    assertThat(lake.query("SELECT count(*), min(f1), max(f1)" + rows))
        .containsExactly("599994|1|599998");
    assertThat(lake.query("SELECT f1" + rows + " WHERE f1 BETWEEN 549999 AND 550001"))
        .containsExactly("549999", "550001");
    assertThat(lake.query("SELECT *" + rows + " ORDER BY f1 DESC LIMIT 1"))
        .containsExactly("599998|b|0");
    assertThat(lake.plan(TableRef.of(name), ScanFilter.ALL).size().deleteFiles()).isEqualTo(2);
    assertThat(
            lake.query(
                "SELECT f1 FROM "
                    + lake.relation(
                        TableRef.of(name), new ScanFilter.Compare(2, ScanFilter.Operator.EQ, "b"))
                    + " LIMIT 1"))
        .containsExactly("300001");
    assertThat(
            lake.reader
                .query("EXPLAIN ANALYZE" + rows + " WHERE f1 = 5", row -> row.getString(2))
                .get(0))
        .contains("Row Groups Scanned: 1 /");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theValueOfADeletedRowRaisesNoError(boolean byPosition) {
    TableName name = create(2);
    lake.insert(name, "VALUES (1, 'bad', 0), (2, '7', 0)");
    Table table = lake.table(name);
    if (byPosition) {
      table
          .newRowDelta()
          .addDeletes(JavaDeletes.positions(table, FileFormat.PARQUET, lake.files(name), 0))
          .commit();
    } else {
      deleteByKey(table, "id", 1);
    }

    assertThat(lake.query("SELECT f1 FROM " + lake.relation(name) + " WHERE f2::INTEGER > 1"))
        .containsExactly("2");
    assertThat(
            lake.query(
                "SELECT f1 FROM "
                    + lake.relation(name)
                    + " WHERE CASE WHEN f1 = 1 THEN error('seen') ELSE true END"))
        .containsExactly("2");
    assertThat(
            lake.query(
                "SELECT i FROM range(9) t(i) JOIN " + lake.relation(name) + " ON i = f2::INTEGER"))
        .containsExactly("7");
  }

  @Test
  void aKeyStillCountsOnceWidenedRenamedOrDropped() {
    TableName name = create(2);
    lake.insert(name, "VALUES (1, 'a', 0), (2, 'b', 0), (3, 'c', 0)");
    Table table = lake.table(name);
    long before = table.currentSnapshot().snapshotId();
    deleteByKey(table, "id", 1);
    deleteByKey(table, "name", "b");
    table
        .updateSchema()
        .updateColumn("id", Types.LongType.get())
        .renameColumn("id", "key")
        .deleteColumn("name")
        .commit();
    table.updateSchema().addColumn("name", Types.StringType.get()).commit();
    lake.insert(name, "VALUES (1, 9, 'b')");

    assertThat(lake.rows(name)).containsExactlyInAnyOrder("3|0|NULL", "1|9|b");
    assertThat(
            lake.query(
                "SELECT f2 FROM "
                    + lake.relation(
                        new TableRef(name, null, new TableVersion.Snapshot(before)),
                        ScanFilter.ALL)))
        .containsExactly("a", "b", "c");
  }

  @Test
  void aPreviewPlansOnlyFilesEnoughToOutlastTheirDeletes() {
    TableName name = create(2);
    lake.insert(name, "SELECT i, 'gone', 0 FROM range(3) t(i)");
    deleteByKey(lake.table(name), "name", "gone");
    IntStream.range(0, 3)
        .forEach(file -> lake.insert(name, "SELECT i, 'kept', 0 FROM range(3) t(i)"));
    Table table = lake.table(name);
    table
        .newRowDelta()
        .addDeletes(
            JavaDeletes.positions(
                table,
                FileFormat.PARQUET,
                List.of(
                    lake.files(name).stream()
                        .filter(file -> file.dataSequenceNumber() == 3)
                        .findFirst()
                        .orElseThrow()),
                0))
        .commit();

    Map.of(0, "0", 2, "2", 3, "5", 100, "8")
        .forEach(
            (limit, rows) -> {
              TableScan scan =
                  new TableScan(
                      TableRef.of(name),
                      List.of(),
                      ScanFilter.ALL,
                      Set.of(),
                      Set.of(),
                      Set.of(),
                      limit);
              assertThat(
                      lake.query(
                          "SELECT count(*) FROM "
                              + ReaderSql.relation(
                                  lake.reader, (FileScan) lake.lakehouse.view().plan(scan))))
                  .containsExactly(rows);
            });
  }

  @Test
  void aKeyMayLieInAStruct() {
    Types.StructType struct =
        Types.StructType.of(
            optional(3, "k", Types.IntegerType.get()), optional(4, "v", Types.StringType.get()));
    TableName name =
        lake.create(optional(1, "id", Types.IntegerType.get()), optional(2, "s", struct));
    lake.insert(name, "VALUES (1, {k: 1, v: 'a'}), (2, {k: 2, v: 'b'}), (3, NULL)");
    Table table = lake.table(name);
    deleteByKey(table, "s.k", row(table.schema().select("s.k").findType("s").asStructType(), 1));

    assertThat(lake.rows(name)).containsExactlyInAnyOrder("2|{'k': 2, 'v': b}", "3|NULL");
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "AVRO", "ORC"})
  void rowIdsSurviveARewrite(FileFormat format) {
    TableName name = create(3);
    lake.insert(name, "VALUES (0, 'a', 0), (1, 'b', 0)");
    Table table = lake.table(name);
    DataFile second =
        TestLake.javaFile(
            table,
            format.addExtension(table.location() + "/data/x"),
            format,
            List.of(row(COLUMNS.asStruct(), 2, "c", 0), row(COLUMNS.asStruct(), 3, "d", 0)));
    table.newAppend().appendFile(second).commit();
    table.newRowDelta().addDeletes(JavaDeletes.vectors(table, List.of(second), 0).get(0)).commit();
    Schema columns = MetadataColumns.schemaWithRowLineage(table.schema());
    List<DataFile> files = lake.files(name);
    List<DeleteFile> deletes = new ArrayList<>();
    table.newScan().planFiles().forEach(task -> deletes.addAll(task.deletes()));

    String input = ReaderSql.relation(lake.reader, table, columns, files, deletes);
    List<DataFile> written =
        DataFileWriter.write(
            lake.reader,
            table,
            columns,
            "FROM " + input + " ORDER BY f1 DESC",
            WriteOptions.of(table));
    var rewrite = table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    files.forEach(rewrite::deleteFile);
    written.forEach(rewrite::addFile);
    rewrite.commit();

    assertThat(
            lake.query(
                "FROM "
                    + ReaderSql.relation(lake.reader, table, columns, lake.files(name), List.of())))
        .containsExactly("3|d|0|3|2", "1|b|0|1|1", "0|a|0|0|1");
    assertThat(org.apache.iceberg.data.IcebergGenerics.read(table).project(columns).build())
        .extracting(row -> row.get(3) + "|" + row.get(4))
        .containsExactly("3|2", "1|1", "0|1");
  }
}
