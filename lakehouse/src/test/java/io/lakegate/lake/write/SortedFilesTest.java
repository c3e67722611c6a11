package io.lakegate.lake.write;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.TestLake;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.DuckDbSql;
import io.lakegate.lake.layout.OrderTerm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB's own sort and writer are the reference, and Iceberg's Java code is a second reader. */
class SortedFilesTest {
  private static final int GROUP_ROWS = 2048;

  /** Each type, with its value for a number {@code n} of either sign. */
  private static final List<String> COLUMNS =
      List.of(
          "boolean: n % 3 = 0",
          "int: n % 2147483647",
          "long: n",
          "float: n / 7",
          "double: CASE n % 97 WHEN 0 THEN 'NaN' WHEN 1 THEN '-0.0' WHEN 2 THEN '-inf' ELSE n / 7 END",
          "decimal(4,1): n % 999",
          "decimal(9,2): n % 9999999",
          "decimal(18,0): n // 10",
          "decimal(38,9): CAST(n AS HUGEINT) * 1234567",
          "date: DATE '1970-01-01' + CAST(n % 90000 AS INTEGER)",
          "time: TIME '12:00' + to_microseconds(n % 9999999999)",
          "timestamp: make_timestamp(n // 9999)",
          "timestamptz: make_timestamptz(n // 9999)",
          "timestamp_ns: make_timestamp_ns(n)",
          "uuid: CAST(md5(CAST(n AS VARCHAR)) AS UUID)",
          "fixed[3]: unhex(left(md5(CAST(n AS VARCHAR)), 6))",
          "string: repeat(chr(CAST(abs(n % 5) * 300 AS INTEGER)), abs(n % 23)) || left(CAST(n AS VARCHAR), abs(n % 4))",
          "binary: unhex(left(md5(CAST(n AS VARCHAR)), 2 * abs(n % 17)))");

  private static TestLake lake;

  @BeforeAll
  static void open(@TempDir Path folder) {
    lake = new TestLake(folder);
  }

  @AfterAll
  static void close() {
    lake.close();
  }

  private static TableName everyType() {
    List<Types.NestedField> fields =
        new ArrayList<>(List.of(required(1, "id", Types.LongType.get())));
    for (String column : COLUMNS) {
      int id = fields.size() + 1;
      fields.add(optional(id, "c" + id, Types.fromPrimitiveString(column.split(":", -1)[0])));
    }
    return lake.create(
        new Schema(fields), PartitionSpec.unpartitioned(), Map.of("format-version", "3"));
  }

  /** Thirds of the rows have few values, many values, and long runs of values and of nulls. */
  private static String rows(int count) {
    StringBuilder sql = new StringBuilder("SELECT id");
    for (int i = 0; i < COLUMNS.size(); i++) {
      sql.append(
          ", CASE WHEN hash(seed, %d) %% 7 > 0 THEN %s END"
              .formatted(i, COLUMNS.get(i).split(":", 2)[1]));
    }
    return sql
        + " FROM (SELECT id, seed, CAST(CAST(hash(seed) AS HUGEINT) - 9223372036854775808 AS BIGINT) AS n"
        + " FROM (SELECT id, CASE id // 2048 % 3 WHEN 0 THEN CAST(hash(id) % 100 AS BIGINT) WHEN 1 THEN id ELSE id // 700 END AS seed"
        + " FROM range("
        + count
        + ") AS ids(id)))";
  }

  private static List<DataFile> write(
      DuckDb database, Table table, String query, WriteOptions options) {
    try (DuckDbSession session = database.session(new Cancellation())) {
      return DataFileWriter.write(session, table, table.schema(), query, options);
    }
  }

  private static WriteOptions options(long fileBytes, String order) {
    return new WriteOptions(fileBytes, GROUP_ROWS, SortOrder.unsorted())
        .sortedBy(
            Stream.of(order.split(", ", -1))
                .map(term -> new OrderTerm(term.split(" ", 2)[0], term.split(" ", 2)[1]))
                .toList());
  }

  private static String source(List<DataFile> files) {
    return files.stream()
        .map(file -> DuckDbSql.string(LocalFiles.path(file.location()).toString()))
        .collect(Collectors.joining(", ", "read_parquet([", "])"));
  }

  private static List<ColumnMetaData> chunks(DataFile file) throws IOException {
    FileMetaData footer = ParquetFooter.read(LocalFiles.path(file.location()));
    return footer.getRow_groups().stream()
        .flatMap(group -> group.getColumns().stream())
        .map(chunk -> chunk.getMeta_data())
        .toList();
  }

  @Test
  void writesTheValuesAndStatisticsOfEveryTypeAsDuckDbDoes() throws IOException {
    TableName ours = everyType();
    TableName theirs = everyType();
    String rows = rows(3 * GROUP_ROWS + 1);
    WriteOptions options = options(1L << 30, "f1 ASC NULLS FIRST");
    DataFile file = write(lake.duckDb, lake.table(ours), rows, options).get(0);
    DataFile reference =
        write(lake.duckDb, lake.table(theirs), rows + " ORDER BY id", options.sortedBy(List.of()))
            .get(0);
    lake.table(ours).newAppend().appendFile(file).commit();
    lake.table(theirs).newAppend().appendFile(reference).commit();

    assertThat(lake.rows(ours)).hasSize(3 * GROUP_ROWS + 1).isEqualTo(lake.rows(theirs));
    assertThat(lake.javaRows(ours, Expressions.alwaysTrue()))
        .usingElementComparator(
            (one, other) -> Arrays.deepEquals(fields(one), fields(other)) ? 0 : 1)
        .containsExactlyElementsOf(lake.javaRows(theirs, Expressions.alwaysTrue()));
    assertThat(file.lowerBounds()).isEqualTo(reference.lowerBounds());
    assertThat(file.upperBounds()).isEqualTo(reference.upperBounds());
    assertThat(file.nullValueCounts()).isEqualTo(reference.nullValueCounts());
    assertThat(file.nanValueCounts()).isEqualTo(reference.nanValueCounts());
    List<ColumnMetaData> chunks = chunks(file);
    assertThat(chunks)
        .zipSatisfy(
            chunks(reference),
            (chunk, expected) -> assertThat(summary(chunk)).isEqualTo(summary(expected)));
    assertThat(chunks)
        .filteredOn(chunk -> chunk.getEncodings().contains(Encoding.PLAIN_DICTIONARY))
        .map(ColumnMetaData::getPath_in_schema)
        .contains(List.of("c4"), List.of("c16"), List.of("c18"));
  }

  private static Object[] fields(Record row) {
    return IntStream.range(0, row.size()).mapToObj(row::get).toArray();
  }

  private static String summary(ColumnMetaData chunk) {
    Statistics known = chunk.getStatistics();
    return "%s of %d, %d null: %s to %s"
        .formatted(
            chunk.getPath_in_schema(),
            chunk.getNum_values(),
            known.getNull_count(),
            Arrays.toString(known.getMin_value()),
            Arrays.toString(known.getMax_value()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "f2 ASC NULLS LAST, f18 DESC NULLS FIRST, f1 DESC NULLS LAST",
        "f6 DESC NULLS LAST, f1 ASC NULLS FIRST",
        "f19 ASC NULLS FIRST, f16 ASC NULLS FIRST, f1 ASC NULLS FIRST"
      })
  void sortsAsDuckDbDoes(String order) {
    Table table = lake.table(everyType());
    List<DataFile> files = write(lake.duckDb, table, rows(7000), options(1L << 30, order));

    assertThat(lake.query("SELECT id FROM " + source(files)))
        .hasSize(7000)
        .isEqualTo(
            lake.query(
                "SELECT id FROM %s ORDER BY %s"
                    .formatted(source(files), order.replace("f1 ", "id ").replace('f', 'c'))));
  }

  @Test
  void mergesRunsFromMemoryAndDiskIntoEvenFilesWithinTheSpillLimit() {
    Table table =
        lake.table(
            lake.create(
                optional(1, "id", Types.LongType.get()),
                optional(2, "text", Types.StringType.get())));
    String rows =
        "SELECT id, repeat('\u00e9', 400) || md5(CAST(id % 9000 AS VARCHAR)) FROM range(30000) AS ids(id)";
    WriteOptions options = options(90_000, "f2 DESC NULLS LAST, f1 ASC NULLS LAST");
    Path spill = lake.folder.resolve("small");
    List<Path> folders = lake.lakehouse.localFolders();

    try (DuckDb small = DuckDb.open(new DuckDbConfig(64 << 20, 2, spill, 1 << 30, folders))) {
      List<DataFile> files = write(small, table, rows, options);
      assertThat(lake.query("SELECT id FROM " + source(files)))
          .isEqualTo(
              lake.query(
                  "SELECT id FROM (" + rows + ") AS given(id, text) ORDER BY text DESC, id"));
      assertThat(files)
          .hasSizeGreaterThan(1)
          .allSatisfy(file -> assertThat(file.fileSizeInBytes()).isBetween(30_000L, 120_000L));
      // The values are longer than a footer's bounds.
      assertThat(
              lake.query(
                  "SELECT count(*) FROM %s WHERE text = repeat('\u00e9', 400) || md5('7')"
                      .formatted(source(files))))
          .containsExactly("4");
      files.forEach(file -> table.io().deleteFile(file.location()));
    }
    try (DuckDb tight = DuckDb.open(new DuckDbConfig(64 << 20, 2, spill, 1000, folders))) {
      TestLake.assertFails(
          ErrorCode.OUT_OF_MEMORY, "max-spill", () -> write(tight, table, rows, options));
    }
    assertThat(TestLake.filesUnder(spill.toString())).isEmpty();
    assertThat(TestLake.filesUnder(table.location() + "/data")).isEmpty();
  }

  @Test
  void writesNoFileForNoRowsAndRefusesAMissingValue() {
    Table table = lake.table(lake.create(required(1, "id", Types.IntegerType.get())));
    WriteOptions options = options(1 << 20, "f1 ASC NULLS FIRST");

    assertThat(write(lake.duckDb, table, "FROM range(0)", options)).isEmpty();
    TestLake.assertFails(
        ErrorCode.NOT_NULL_VIOLATION,
        "\"id\"",
        () -> write(lake.duckDb, table, "VALUES (1), (NULL)", options));
    assertThat(TestLake.filesUnder(table.location() + "/data")).isEmpty();
  }
}
