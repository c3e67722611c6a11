package io.lakegate.agent;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.ForeignFiles;
import io.lakegate.lake.LakeTest;
import io.lakegate.lake.TestLake;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.verify.SecondReading;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each form that pyarrow writes has the same values in place, in slices, in Java and rewritten. */
@Tag("services")
class ParquetFormsTest extends LakeTest {
  private static final int ROWS = 1500;
  private static final String PRIMITIVES =
      "id long; b boolean; i int; l long; f float; d double; d9 decimal(9,2); d18 decimal(18,2);"
          + " d38 decimal(38,2); day date; t time; ts timestamp; tz timestamptz; s string;"
          + " bin binary; fx fixed[3]; u uuid";

  private static Path folder;

  /** It cannot open the warehouse, and gets slices as it does from a store. */
  private static DuckDb far;

  @BeforeAll
  static void write() throws IOException, InterruptedException {
    folder = Files.createDirectories(lake.folder.resolve("warehouse/pyarrow"));
    Process python =
        new ProcessBuilder(
                "../.ci/python", "src/test/resources/write_with_pyarrow.py", folder.toString())
            .redirectErrorStream(true)
            .start();
    List<String> said = python.inputReader().lines().toList();
    assertThat(python.waitFor()).as("%s", said).isZero();
    far =
        DuckDb.open(
            new DuckDbConfig(
                256L << 20,
                1,
                lake.folder.resolve("far-spill"),
                0,
                List.of(lake.folder.resolve("file-cache"))));
  }

  @AfterAll
  static void stop() {
    far.close();
  }

  static Stream<String> forms() {
    return Stream.of(folder.toFile().list())
        .filter(name -> name.endsWith(".plain"))
        .map(name -> name.replace(".plain", ""))
        .filter(name -> !name.equals("split_bytes"))
        .sorted();
  }

  private static NestedField[] columns() {
    List<NestedField> columns = new ArrayList<>();
    for (String column : PRIMITIVES.split("; ", -1)) {
      String[] words = column.split(" ", -1);
      columns.add(optional(columns.size() + 1, words[0], Types.fromPrimitiveString(words[1])));
    }
    Type number = Types.LongType.get();
    Type text = Types.StringType.get();
    Type pair = Types.StructType.of(optional(35, "x", number), optional(36, "y", text));
    columns.add(optional(21, "list", Types.ListType.ofOptional(31, number)));
    columns.add(optional(22, "map", Types.MapType.ofOptional(32, 33, text, number)));
    columns.add(optional(23, "pairs", Types.ListType.ofOptional(34, pair)));
    columns.add(optional(24, "padding", Types.BinaryType.get()));
    return columns.toArray(NestedField[]::new);
  }

  private static DataFile data(String name) {
    File file = folder.resolve(name).toFile();
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(file.toString())
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(file.length())
        .withRecordCount(ROWS)
        .build();
  }

  private static FileMetadata.Builder deletes(String name) {
    File file = folder.resolve(name).toFile();
    return FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
        .withPath(file.toString())
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(file.length())
        .withRecordCount(1);
  }

  private static List<String> digest(DuckDbSession session, String relation) {
    return TestLake.query(
        session, "SELECT sum(hash(f1, CAST(COLUMNS(*) AS VARCHAR))) FROM " + relation);
  }

  @ParameterizedTest
  @MethodSource("forms")
  void everyReaderFindsItsValues(String form) {
    TableName name = lake.create(columns());
    Table table = lake.table(name);
    DataFile file = ForeignFiles.add(table, data(form + ".parquet"));
    String plain = ReaderSql.relation(lake.reader, table, List.of(data(form + ".plain")));
    List<NestedField> all = table.schema().columns();
    SecondReading second =
        SecondReading.of(lake.reader, table, file, table.io().newInputFile(file), plain, all, ROWS);
    assertThat(second.differing()).isNull();
    assertThat(second.unread()).isEmpty();

    delete(table.newRowDelta(), form).commit();
    List<String> live = digest(lake.reader, plain + " WHERE f1 NOT IN (1, 2)");
    assertThat(digest(lake.reader, lake.relation(name))).isEqualTo(live);
    try (DuckDbSession session = far.session(new Cancellation())) {
      Schema unpadded = new Schema(all.subList(0, all.size() - 1));
      assertThat(
              digest(
                  session, ReaderSql.relation(session, table, unpadded, List.of(file), List.of())))
          .isEqualTo(digest(lake.reader, "(SELECT * EXCLUDE (f21) FROM " + plain + ")"));
    }
  }

  private static RowDelta delete(RowDelta change, String form) {
    return change
        .addDeletes(deletes(form + ".positions").ofPositionDeletes().build())
        .addDeletes(deletes(form + ".keys").ofEqualityDeletes(1, 3, 4).build());
  }

  @Test
  void aRewriteKeepsEveryValue() {
    TableName name = lake.create(columns());
    Table table = lake.table(name);
    forms().forEach(form -> ForeignFiles.add(table, data(form + ".parquet")));
    RowDelta change = table.newRowDelta();
    forms().forEach(form -> delete(change, form));
    change.commit();

    ImportedTablesTest.rewrite(name);

    List<DataFile> plain = forms().map(form -> data(form + ".plain")).toList();
    assertThat(digest(lake.reader, lake.relation(name)))
        .isEqualTo(
            digest(
                lake.reader,
                ReaderSql.relation(lake.reader, table, plain) + " WHERE f1 NOT IN (1, 2)"));
  }

  @Test
  void anEncodingThatDuckDbLacksIsRefusedByName() {
    TableName name = lake.create(columns());
    ForeignFiles.add(lake.table(name), data("split_bytes.parquet"));
    TestLake.assertFails(
        ErrorCode.FEATURE_NOT_SUPPORTED, "BYTE_STREAM_SPLIT", () -> lake.rows(name));
  }
}
