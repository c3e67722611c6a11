package io.lakegate.lake;

import static io.lakegate.lake.TestLake.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.duckdb.ReaderSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each file is replaced in place by one of the same size and the same time. */
class ReplacedFilesTest {
  private static final Schema SCHEMA = new Schema(optional(1, "id", Types.IntegerType.get()));

  @TempDir Path folder;
  private TestLake lake;

  @BeforeEach
  void open() {
    lake = new TestLake(folder.resolve("lake"));
  }

  @AfterEach
  void close() {
    lake.close();
  }

  private void restart() {
    close();
    open();
  }

  @ParameterizedTest
  @CsvSource({
    "outside, PARQUET, 1",
    "outside, PARQUET, 2",
    "lake/warehouse, PARQUET, 2",
    "lake/warehouse, AVRO, 1",
    "outside, ORC, 3"
  })
  void aFileThatIsImportedAgainIsReadAnew(String place, FileFormat format, int version)
      throws IOException {
    Path path = folder.resolve(place).resolve(format.addExtension("day"));
    TableName name = create(version);
    DataFile first = load(name, path, 1);
    assertHolds(name, "1");

    lake.table(name).newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    assertThat(load(name, path, 2).fileSizeInBytes()).isEqualTo(first.fileSizeInBytes());
    assertHolds(name, "2");

    lake.lakehouse.dropTables(List.of(name), false);
    TableName other = create(version);
    load(other, path, 3);
    assertHolds(other, "3");

    restart();
    lake.table(other).newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    load(other, path, 4);
    assertHolds(other, "4");
  }

  @Test
  void aTableRegisteredFromItsPastRepeatsSequenceNumbersButNotOrigins() throws IOException {
    Path path = folder.resolve("day.parquet");
    TableName name = create(2);
    String empty = TableUtil.metadataFileLocation(lake.table(name));
    load(name, path, 1);
    assertHolds(name, "1");

    TableName again = lake.newName();
    lake.lakehouse.registerTable(again, empty);
    load(again, path, 2);
    assertHolds(again, "2");
  }

  @Test
  void aLocalFileThatChangesWithoutACommitIsReadAnew() throws IOException {
    Path path = folder.resolve("day.parquet");
    TableName name = create(2);
    load(name, path, 1);
    assertHolds(name, "1");

    overwrite(path, write(name, FileFormat.PARQUET, 2).location());
    Files.setLastModifiedTime(path, FileTime.fromMillis(1));
    assertHolds(name, "2");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void anUnchangedFileIsCopiedOnce(int version) throws IOException {
    TableName name = create(version);
    load(name, folder.resolve("day.parquet"), 1);
    assertHolds(name, "1");
    List<Path> copies = copies();

    lake.javaAppendRow(name, 2);
    Table table = lake.table(name);
    table.rewriteManifests().clusterBy(file -> "all").commit();
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    assertHolds(name, "1", "2");
    restart();
    assertHolds(name, "1", "2");

    assertThat(copies()).hasSize(1).isEqualTo(copies);
  }

  @Test
  void aReplacedEqualityDeleteFileIsReadAnew() throws IOException {
    for (int id : List.of(1, 2)) {
      TableName name = create(2);
      Table table = lake.table(name);
      table.newAppend().appendFile(write(name, FileFormat.PARQUET, 1, 2)).commit();
      commitAtOnePath(
          table,
          JavaDeletes.equality(table, FileFormat.PARQUET, table.spec(), null, List.of("id"), id));
      assertThat(lake.rows(name)).containsExactly(Integer.toString(3 - id));
    }
  }

  @Test
  void aReplacedPositionDeleteFileIsReadAnew() throws IOException {
    DataFile data = write(create(2), FileFormat.PARQUET, 0, 1);
    for (int position : List.of(0, 1)) {
      TableName name = create(2);
      Table table = lake.table(name);
      table.newAppend().appendFile(data).commit();
      commitAtOnePath(
          table, JavaDeletes.positions(table, FileFormat.PARQUET, List.of(data), position));
      assertThat(lake.rows(name)).containsExactly(Integer.toString(1 - position));
    }
  }

  private void commitAtOnePath(Table table, DeleteFile file) throws IOException {
    Path path = folder.resolve("deletes.parquet");
    overwrite(path, file.location());
    FileMetadata.Builder moved = FileMetadata.deleteFileBuilder(table.spec()).copy(file);
    if (file.equalityFieldIds() != null) {
      moved.ofEqualityDeletes(1);
    }
    table.newRowDelta().addDeletes(moved.withPath(path.toString()).build()).commit();
  }

  private List<Path> copies() {
    return TestLake.filesUnder(lake.folder.resolve("file-cache").toString());
  }

  /** Twice as a query, the second time with warm caches, and then as a rewrite reads it. */
  private void assertHolds(TableName name, String... ids) {
    assertThat(lake.rows(name)).containsExactlyInAnyOrder(ids);
    assertThat(lake.query("FROM " + lake.relation(name) + " WHERE f1 >= " + ids[0]))
        .containsExactlyInAnyOrder(ids);
    assertThat(
            lake.query(
                "FROM " + ReaderSql.relation(lake.reader, lake.table(name), lake.files(name))))
        .containsExactlyInAnyOrder(ids);
  }

  private TableName create(int version) {
    return lake.create(
        SCHEMA,
        PartitionSpec.unpartitioned(),
        Map.of(
            "format-version", Integer.toString(version),
            "write.parquet.compression-codec", "uncompressed",
            "write.avro.compression-codec", "uncompressed",
            "write.orc.compression-codec", "none"));
  }

  private DataFile write(TableName name, FileFormat format, Integer... ids) {
    return TestLake.javaFile(
        lake.table(name),
        folder.resolve(format.addExtension(UUID.randomUUID().toString())).toString(),
        format,
        List.of(ids).stream().map(id -> row(SCHEMA.asStruct(), id)).toList());
  }

  private DataFile load(TableName name, Path path, int id) throws IOException {
    DataFile written = write(name, FileFormat.fromFileName(path.toString()), id);
    overwrite(path, written.location());
    DataFile file =
        DataFiles.builder(PartitionSpec.unpartitioned())
            .copy(written)
            .withPath(path.toString())
            .build();
    lake.table(name).newAppend().appendFile(file).commit();
    return file;
  }

  private static void overwrite(Path path, String source) throws IOException {
    Files.createDirectories(path.getParent());
    Files.write(path, Files.readAllBytes(LocalFiles.path(source)));
    Files.setLastModifiedTime(path, FileTime.fromMillis(1_000_000_000_000L));
  }
}
