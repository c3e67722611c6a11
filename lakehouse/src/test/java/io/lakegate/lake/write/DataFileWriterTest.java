package io.lakegate.lake.write;

import static io.lakegate.lake.TestLake.assertFails;
import static io.lakegate.lake.TestLake.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.EdgeValues;
import io.lakegate.lake.LakeTest;
import io.lakegate.lake.TestLake;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class DataFileWriterTest extends LakeTest {
  private static final Type INT = Types.IntegerType.get();
  private static final Type LONG = Types.LongType.get();
  private static String edgeRows;

  @BeforeAll
  static void writeEdgeValuesWithJava() {
    TableName source = lake.create(EdgeValues.schema(), PartitionSpec.unpartitioned(), Map.of());
    lake.javaAppend(source, List.of(EdgeValues.rows()));
    edgeRows = "FROM " + lake.relation(source);
  }

  @Test
  void everyTypeSurvivesAndIsFoundThroughItsBounds() {
    Schema schema = EdgeValues.schema();
    TableName name = lake.create(schema, PartitionSpec.unpartitioned(), Map.of());
    // The Java reader skips row groups whose UUIDs differ in their first bit, so none mixes them.
    for (String rows : List.of("f1 < 2", "f1 BETWEEN 2 AND 6", "f1 = 7", "f1 > 7")) {
      lake.insert(name, edgeRows + " WHERE " + rows);
    }

    assertThat(lake.javaRows(name, Expressions.alwaysTrue()))
        .containsExactlyInAnyOrderElementsOf(EdgeValues.rows());
    for (Record row : EdgeValues.rows()) {
      StructLike internal = new InternalRecordWrapper(schema.asStruct()).wrap(row);
      for (NestedField field : schema.columns()) {
        Object value = internal.get(field.fieldId() - 1, Object.class);
        Expression filter =
            value == null
                ? Expressions.isNull(field.name())
                : value.toString().equals("NaN")
                    ? Expressions.isNaN(field.name())
                    : Expressions.equal(field.name(), value);
        assertThat(lake.javaRows(name, Expressions.and(filter, Expressions.equal("n", row.get(0)))))
            .as("%s", filter)
            .contains(row);
      }
    }
  }

  @Test
  void metricsAreThoseOfIcebergsOwnWriter() {
    Table table =
        lake.table(lake.create(EdgeValues.schema(), PartitionSpec.unpartitioned(), Map.of()));
    DataFile ours = lake.write(table, edgeRows + " WHERE f1 <> 10", WriteOptions.of(table)).get(0);
    DataFile theirs =
        TestLake.javaFile(
            table,
            table.location() + "/j.parquet",
            FileFormat.PARQUET,
            EdgeValues.rows().stream().filter(row -> !row.get(0).equals(10)).toList());

    assertThat(ours.valueCounts()).isEqualTo(theirs.valueCounts());
    assertThat(ours.nullValueCounts()).isEqualTo(theirs.nullValueCounts());
    assertThat(ours.nanValueCounts()).isEqualTo(theirs.nanValueCounts()).containsValue(1L);
    assertThat(ours.columnSizes().keySet()).isEqualTo(theirs.columnSizes().keySet());
    for (NestedField field : table.schema().columns()) {
      if (field.type().typeId() != Type.TypeID.UUID) {
        assertThat(ours.lowerBounds().get(field.fieldId()))
            .as("%s", field)
            .isEqualTo(theirs.lowerBounds().get(field.fieldId()));
        assertThat(ours.upperBounds().get(field.fieldId()))
            .as("%s", field)
            .isEqualTo(theirs.upperBounds().get(field.fieldId()));
      }
    }
  }

  @Test
  void honoursMetricsModesAndCompression() throws IOException {
    Schema schema =
        new Schema(
            optional(1, "a", INT), optional(2, "b", INT), optional(3, "c", Types.StringType.get()));
    Table table =
        lake.table(
            lake.create(
                schema,
                PartitionSpec.unpartitioned(),
                Map.of(
                    "write.metadata.metrics.column.a",
                    "none",
                    "write.metadata.metrics.column.b",
                    "counts",
                    "write.metadata.metrics.column.c",
                    "truncate(2)",
                    "write.parquet.compression-codec",
                    "gzip")));

    DataFile file = lake.write(table, "SELECT 1, 2, 'abc'", WriteOptions.of(table)).get(0);

    assertThat(file.valueCounts()).containsOnlyKeys(2, 3);
    assertThat(file.upperBounds())
        .containsOnly(Map.entry(3, ByteBuffer.wrap("ac".getBytes(UTF_8))));
    assertThat(
            ParquetFooter.read(LocalFiles.path(file.location()))
                .getRow_groups()
                .get(0)
                .getColumns()
                .get(0)
                .getMeta_data()
                .getCodec())
        .hasToString("GZIP");
  }

  @ParameterizedTest
  @ValueSource(strings = {"identity", "bucket", "truncate", "year", "month", "day", "hour"})
  void partitionsAsIcebergDoes(String transform) {
    Schema schema = EdgeValues.schema();
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema).identity("n");
    for (NestedField field : schema.columns().subList(1, schema.columns().size())) {
      String spelling =
          transform.matches("bucket|truncate")
              ? transform + "[" + (transform.equals("bucket") ? 1000 : 2) + "]"
              : transform;
      if (org.apache.iceberg.transforms.Transforms.fromString(spelling)
          .canTransform(field.type())) {
        switch (transform) {
          case "identity" -> spec.identity(field.name());
          case "bucket" -> spec.bucket(field.name(), 1000);
          case "truncate" -> spec.truncate(field.name(), 2);
          case "year" -> spec.year(field.name());
          case "month" -> spec.month(field.name());
          case "day" -> spec.day(field.name());
          default -> spec.hour(field.name());
        }
      }
    }
    TableName name = lake.create(schema, spec.build(), Map.of());
    Table table = lake.table(name);

    lake.insert(name, edgeRows);

    assertThat(lake.files(name))
        .hasSize(12)
        .allSatisfy(
            file -> {
              StructLike expected =
                  TestLake.partitionOf(
                      table, EdgeValues.rows().get(file.partition().get(0, Integer.class)));
              for (int i = 0; i < expected.size(); i++) {
                assertThat(file.partition().get(i, Object.class))
                    .as("%s", table.spec().fields().get(i))
                    .isEqualTo(expected.get(i, Object.class));
              }
            });
    assertThat(lake.rows(name)).containsExactlyInAnyOrderElementsOf(lake.query(edgeRows));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void keepsOrderAcrossRowGroupsAndFiles(int partitions) {
    Schema schema =
        new Schema(
            required(1, "k", LONG),
            optional(2, "p", INT),
            optional(3, "s", Types.StringType.get()));
    TableName name =
        lake.create(schema, PartitionSpec.builderFor(schema).identity("p").build(), Map.of());
    lake.table(name).replaceSortOrder().desc("k").commit();
    Table table = lake.table(name);

    List<DataFile> files =
        lake.write(
            table,
            "SELECT hash(i) >> 1, i % "
                + partitions
                + ", 'v' || i % 7 FROM range(400000) t(i) ORDER BY 1 DESC",
            new WriteOptions(400_000, 8192, table.sortOrder()));
    AppendFiles append = table.newAppend();
    files.forEach(append::appendFile);
    append.commit();

    assertThat(files)
        .hasSizeGreaterThan(6)
        .allSatisfy(
            file -> {
              assertThat(file.fileSizeInBytes())
                  .isBetween(200_000L, 500_000L)
                  .isEqualTo(Files.size(LocalFiles.path(file.location())));
              assertThat(file.sortOrderId()).isEqualTo(table.sortOrder().orderId());
              assertThat(file.recordCount() / file.splitOffsets().size()).isBetween(6000L, 10_500L);
            });
    Map<Object, List<Long>> keys =
        lake.javaRows(name, Expressions.alwaysTrue()).stream()
            .collect(
                Collectors.groupingBy(
                    row -> row.get(1),
                    Collectors.mapping(row -> (Long) row.get(0), Collectors.toList())));
    assertThat(keys)
        .hasSize(partitions)
        .allSatisfy(
            (partition, values) ->
                assertThat(values).isSortedAccordingTo(Comparator.reverseOrder()));
    assertThat(
            lake.query("SELECT count(*), sum(f1), count(DISTINCT f3) FROM " + lake.relation(name)))
        .isEqualTo(lake.query("SELECT count(*), sum(hash(i) >> 1), 7 FROM range(400000) t(i)"));
  }

  @Test
  void writesNestedValuesAndAwkwardNames() {
    Types.StructType point =
        Types.StructType.of(
            required(10, "x y", Types.DoubleType.get()), optional(11, "u", Types.UUIDType.get()));
    TableName name =
        lake.create(
            optional(1, "a", point),
            optional(2, "A", Types.ListType.ofRequired(12, INT)),
            optional(
                3,
                "q\"'.",
                Types.MapType.ofOptional(13, 14, Types.StringType.get(), Types.DateType.get())),
            optional(4, "rowid", INT));
    lake.table(name)
        .updateSpec()
        .addField("rowid")
        .addField("px", Expressions.ref("a.x y"))
        .commit();
    UUID id = UUID.randomUUID();

    lake.insert(
        name,
        "VALUES ({'x y': 1.5, u: '"
            + id
            + "'}, [1, 2], MAP {'k': DATE '1970-01-01'}, 7), (NULL, NULL, NULL, NULL)");

    Types.StructType type = lake.table(name).schema().asStruct();
    assertThat(lake.javaRows(name, Expressions.alwaysTrue()))
        .containsExactlyInAnyOrder(
            row(type, row(point, 1.5, id), List.of(1, 2), Map.of("k", LocalDate.EPOCH), 7),
            row(type));
    assertFails(
        ErrorCode.NOT_NULL_VIOLATION,
        "\"a\"",
        () -> lake.insert(name, "SELECT {'x y': NULL, u: NULL}, NULL, NULL, 1"));
    assertFails(
        ErrorCode.NOT_NULL_VIOLATION,
        "\"A\"",
        () -> lake.insert(name, "SELECT NULL, [1, NULL], NULL, 1"));
    assertFails(
        ErrorCode.DATETIME_OUT_OF_RANGE,
        "infinity",
        () -> lake.insert(name, "SELECT NULL, NULL, MAP {'k': DATE 'infinity'}, 1"));
  }

  @Test
  void writesMoreWideRowsThanFitInMemory(@TempDir Path spill) {
    Table table = lake.table(lake.create(optional(1, "text", Types.StringType.get())));

    try (DuckDb small =
            DuckDb.open(new DuckDbConfig(192 << 20, 2, spill, 0, lake.lakehouse.localFolders()));
        DuckDbSession session = small.session(new Cancellation())) {
      assertThat(
              DataFileWriter.write(
                  session,
                  table,
                  "SELECT repeat(md5(i::VARCHAR), 64) FROM range(150000) t(i)",
                  WriteOptions.of(table)))
          .map(DataFile::recordCount)
          .containsExactly(150_000L);
    }
  }

  @Test
  void aLateFailureLeavesNoFile() {
    TableName name = lake.create(required(1, "id", LONG));

    assertFails(
        ErrorCode.NOT_NULL_VIOLATION,
        "null value in column \"id\"",
        () -> lake.insert(name, "SELECT nullif(i, 900000) FROM range(1000000) t(i)"));

    assertThat(lake.insert(name, "SELECT 1 WHERE false")).isZero();
    assertThat(TestLake.filesUnder(lake.table(name).location() + "/data")).isEmpty();
    assertThat(lake.table(name).snapshots()).isEmpty();
  }

  /** With DuckDB's asynchronous writer, such a failure now and then never returns. */
  @Test
  void aFailureAmongPendingWritesReturns() {
    TableName name = lake.create(required(1, "id", LONG));
    WriteOptions small = new WriteOptions(1 << 20, 2048, SortOrder.unsorted());
    for (int row = 6000; row < 66_000; row += 1000) {
      String rows = "SELECT nullif(i, " + row + ") * 1000000007 FROM range(1000000) t(i)";
      try (DuckDbSession session = lake.duckDb.session(new Cancellation())) {
        assertFails(
            ErrorCode.NOT_NULL_VIOLATION,
            "null value",
            () -> DataFileWriter.write(session, lake.table(name), rows, small));
      }
    }
  }

  @Test
  void aCancelledWriteStopsAndLeavesNoFile() {
    Table table = lake.table(lake.create(required(1, "id", LONG)));
    Cancellation cancellation = new Cancellation();
    CompletableFuture.runAsync(
        () -> {
          org.awaitility.Awaitility.await()
              .until(() -> !TestLake.filesUnder(table.location() + "/data").isEmpty());
          cancellation.cancel("stop");
        });

    try (DuckDbSession session = lake.duckDb.session(cancellation)) {
      assertFails(
          ErrorCode.QUERY_CANCELED,
          "stop",
          () ->
              DataFileWriter.write(
                  session, table, "SELECT 1 FROM range(1000000000000)", WriteOptions.of(table)));
    }
    assertThat(TestLake.filesUnder(table.location() + "/data")).isEmpty();
  }
}
