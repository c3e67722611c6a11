package io.lakegate.lake.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.RowLocation;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.EdgeValues;
import io.lakegate.lake.JavaDeletes;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.TestLake;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.scan.ReadPlanner;
import io.lakegate.lake.write.WriteOptions;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A DuckDB that cannot open the warehouse gets slices through a small cache, as it does from a
 * store. It must find what one that reads the files where they lie finds.
 */
@Tag("slow")
class SlicedReadTest {
  private static final long CACHE_BYTES = 1_500_000;
  private static final int COPIES = 200;

  @TempDir private static Path folder;
  private static TestLake lake;
  private static DuckDb far;

  @BeforeAll
  static void start() {
    lake = new TestLake(folder, CatalogConfig.embedded("lake", folder), CACHE_BYTES);
    far =
        DuckDb.open(
            new DuckDbConfig(
                512L << 20,
                2,
                folder.resolve("far-spill"),
                0,
                List.of(folder.resolve("file-cache"))));
  }

  @AfterAll
  static void stop() {
    far.close();
    lake.close();
  }

  @AfterEach
  void nothingIsLeftBeyondTheCache() {
    Awaitility.await()
        .untilAsserted(
            () -> {
              assertThat(bytesIn("file-cache")).isLessThanOrEqualTo(CACHE_BYTES);
              assertThat(bytesIn("far-spill")).isZero();
            });
  }

  private static long bytesIn(String name) {
    return Stream.ofNullable(folder.resolve(name).toFile().listFiles(File::isFile))
        .flatMap(Stream::of)
        .mapToLong(File::length)
        .sum();
  }

  private static FileScan plan(TableName name, ScanFilter filter, IntPredicate ids, long enough) {
    LakeView view = lake.lakehouse.view();
    TableRef ref = TableRef.of(name);
    List<TableColumn> columns =
        Stream.concat(
                view.table(ref).orElseThrow().columns().stream(), RowLocation.COLUMNS.stream())
            .filter(column -> ids.test(column.id()))
            .toList();
    return (FileScan)
        view.plan(new TableScan(ref, columns, filter, Set.of(), Set.of(), Set.of(), enough));
  }

  /** Runs a query of the relation {@code %s} on both, and returns its text on the far one. */
  private static String assertSame(FileScan plan, String query) {
    try (DuckDbSession session = far.session(new Cancellation())) {
      String relation = ReaderSql.onlyRelation(session, plan);
      assertThat(session.query(query.formatted(relation), row -> row.getString(1)))
          .as("%s of %s", query, plan.scan())
          .isEqualTo(
              lake.reader.query(
                  query.formatted(ReaderSql.relation(lake.reader, plan)), row -> row.getString(1)));
      lake.reader.releaseFiles();
      session.markClean();
      return relation;
    }
  }

  private static String digest(FileScan plan) {
    String where = FilterSql.of(plan.scan().filter(), plan.schema()).replace("%", "%%");
    return "SELECT concat(count(*), ' ', sum(hash(CAST(t AS VARCHAR)))) FROM %s t WHERE " + where;
  }

  /** A row group for each of the edge values, and a column that makes the file worth slicing. */
  private static TableName edgeValues(String writer) {
    List<NestedField> columns = new ArrayList<>(EdgeValues.schema().columns());
    columns.add(NestedField.optional(columns.size() + 1, "padding", Types.BinaryType.get()));
    Schema schema = new Schema(columns);
    Map<String, String> properties = new HashMap<>();
    properties.put(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "1");
    properties.put(TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT, "" + COPIES);
    properties.put(TableProperties.PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT, "" + COPIES);
    properties.put(TableProperties.DEFAULT_WRITE_METRICS_MODE, "none");
    TableName name = lake.create(schema, PartitionSpec.unpartitioned(), properties);
    Random random = new Random(1);
    List<Record> rows = new ArrayList<>();
    for (Record values : EdgeValues.rows()) {
      for (int copy = 0; copy < COPIES; copy++) {
        Record row = GenericRecord.create(schema);
        IntStream.range(0, values.size()).forEach(i -> row.set(i, values.get(i)));
        byte[] padding = new byte[150];
        random.nextBytes(padding);
        row.setField("padding", ByteBuffer.wrap(padding));
        rows.add(row);
      }
    }
    lake.javaAppend(name, List.of(rows));
    if (writer.equals("java")) {
      return name;
    }
    TableName copy =
        lake.create(
            schema,
            PartitionSpec.unpartitioned(),
            Map.of(TableProperties.DEFAULT_WRITE_METRICS_MODE, "none"));
    append(copy, "SELECT t.* FROM " + lake.relation(name) + " t, range(11) ORDER BY f1", Set.of());
    return copy;
  }

  private static void append(TableName name, String query, Set<Integer> bloomColumns) {
    Table table = lake.table(name);
    AppendFiles append = table.newAppend();
    lake.write(
            table,
            query,
            new WriteOptions(Long.MAX_VALUE, 2048, SortOrder.unsorted(), bloomColumns, "", 0))
        .forEach(append::appendFile);
    append.commit();
  }

  private static long rowsKept(FileScan plan) {
    ReadPlanner planner =
        new ReadPlanner(
            TableStorage.of(plan.table().io()),
            plan.schema(),
            null,
            plan.scan().projected().stream().map(TableColumn::id).collect(Collectors.toSet()),
            plan.demand());
    return plan.files().stream()
        .flatMap(
            file ->
                planner
                    .plan(file, ReadPlanner.Pieces.SMALL, bytes -> true, () -> {})
                    .pieces()
                    .stream())
        .mapToLong(piece -> piece.rows().count())
        .sum();
  }

  @ParameterizedTest
  @ValueSource(strings = {"java", "duckdb"})
  void statisticsSkipRowGroupsButNoMatchingRow(String writer) {
    TableName name = edgeValues(writer);
    Random random = new Random(2);
    List<FileScan> plans = new ArrayList<>();
    for (NestedField field :
        EdgeValues.schema().columns().subList(1, EdgeValues.BY_TYPE.size() + 1)) {
      int id = field.fieldId();
      List<Object> values =
          EdgeValues.BY_TYPE.get(field.type()).stream()
              .filter(value -> !value.toString().equals("NaN"))
              .map(value -> value instanceof OffsetDateTime time ? time.toInstant() : value)
              .toList();
      List<ScanFilter> filters =
          new ArrayList<>(List.of(new ScanFilter.IsNull(id), new ScanFilter.NotNull(id)));
      for (ScanFilter.Operator operator : ScanFilter.Operator.values()) {
        filters.add(
            new ScanFilter.Compare(id, operator, values.get(random.nextInt(values.size()))));
      }
      filters.add(ScanFilter.or(List.of(filters.get(0), filters.get(2))));
      filters.forEach(
          filter -> plans.add(plan(name, filter, each -> each == 1 || each == id, Long.MAX_VALUE)));
    }

    long all = plans.get(0).size().rows();
    assertThat(plans.stream().filter(plan -> rowsKept(plan) < all).count())
        .isGreaterThan(plans.size() * 3L / 4);
    // Shuffled, each scan meets slices that others have left.
    Collections.shuffle(plans, random);
    plans.forEach(plan -> assertSame(plan, digest(plan)));
  }

  /** Larger than the cache, in row groups of 2,048 rows. Keys are in no order. */
  private static TableName nested(Map<String, String> properties) {
    Schema schema =
        new Schema(
            NestedField.optional(1, "id", Types.LongType.get()),
            NestedField.optional(2, "key", Types.IntegerType.get()),
            NestedField.optional(3, "note", Types.StringType.get()),
            NestedField.optional(
                4,
                "detail",
                Types.StructType.of(
                    NestedField.optional(5, "price", Types.DecimalType.of(30, 2)),
                    NestedField.optional(
                        6, "tags", Types.ListType.ofOptional(8, Types.StringType.get())),
                    NestedField.optional(
                        7,
                        "counts",
                        Types.MapType.ofOptional(
                            9, 10, Types.StringType.get(), Types.LongType.get())))));
    TableName name = lake.create(schema, PartitionSpec.unpartitioned(), properties);
    for (int first : List.of(0, 20_000)) {
      append(
          name,
          """
          SELECT i, i * 7919 %% 40000 * 2, CASE WHEN i %% 7 > 0 THEN sha256(i::VARCHAR) END,
            CASE WHEN i %% 5 > 0 THEN {price: i / 4, tags: [md5(i::VARCHAR), NULL, 'x'][1:i %% 4],
              counts: MAP {'a key of some length': nullif(i %% 3, 0)}} END
          FROM range(%d, %d) t(i)"""
              .formatted(first, first + 20_000),
          Set.of(2, 3));
    }
    assertThat(Tables.bytes(lake.files(name))).isGreaterThan(CACHE_BYTES);
    return name;
  }

  @Test
  void aTableLargerThanTheCacheIsFedInOrderAndAsOftenAsItIsScanned() {
    FileScan plan = plan(nested(Map.of()), ScanFilter.ALL, id -> id > 0 && id < 5, Long.MAX_VALUE);

    assertThat(assertSame(plan, digest(plan))).contains("lakegate_feed");
    assertSame(plan, "SELECT CAST(t AS VARCHAR) FROM %s t WHERE f1 %% 97 = 0");
    assertSame(plan, "SELECT CAST(t AS VARCHAR) FROM %s t ORDER BY f3, f1 LIMIT 5 OFFSET 30000");
    assertSame(plan, "SELECT f3 FROM %s WHERE f3 LIKE 'ab%%' LIMIT 3");
    assertSame(plan, "SELECT sum(hash(a.f3, b.f4)) FROM %1$s a JOIN %1$s b ON a.f1 = b.f2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  void deletesPositionsAndEvolutionHoldInEverySlice(String version) {
    TableName name = nested(Map.of("format-version", version));
    Table table = lake.table(name);
    List<DataFile> files = lake.files(name);
    long[] positions = {0, 1, 2047, 2048, 9000, 19_999};
    RowDelta delta = table.newRowDelta();
    (version.equals("3")
            ? JavaDeletes.vectors(table, files, positions)
            : List.of(JavaDeletes.positions(table, FileFormat.PARQUET, files, positions)))
        .forEach(delta::addDeletes);
    delta.commit();
    assertSame(plan(name, ScanFilter.ALL, id -> id == 1, 2047), "SELECT f1 FROM %s LIMIT 2047");
    table
        .newRowDelta()
        .addDeletes(
            JavaDeletes.equality(
                table,
                FileFormat.PARQUET,
                table.spec(),
                null,
                List.of("key"),
                9001 * 7919 % 40000 * 2))
        .commit();
    table
        .updateSchema()
        .renameColumn("note", "remark")
        .updateColumn("key", Types.LongType.get())
        .deleteColumn("detail.price")
        .addColumn("added", Types.IntegerType.get())
        .commit();

    ScanFilter middle =
        ScanFilter.and(
            List.of(
                new ScanFilter.Compare(1, ScanFilter.Operator.GT, 8000L),
                new ScanFilter.Compare(1, ScanFilter.Operator.LT, 23_000L)));
    for (FileScan plan :
        List.of(
            plan(name, middle, id -> id != 3 && id != 4, Long.MAX_VALUE),
            plan(name, ScanFilter.ALL, id -> false, Long.MAX_VALUE),
            plan(name, new ScanFilter.IsNull(11), id -> id == 11, Long.MAX_VALUE),
            plan(
                name,
                new ScanFilter.Compare(1, ScanFilter.Operator.GT, 99L),
                id -> true,
                Long.MAX_VALUE),
            plan(name, ScanFilter.ALL, id -> true, Long.MAX_VALUE))) {
      assertSame(plan, digest(plan));
    }
  }

  @Test
  void bloomFiltersLeaveOnlyTheRowGroupOfTheKey() {
    TableName name = nested(Map.of());
    lake.table(name).updateSchema().updateColumn("key", Types.LongType.get()).commit();
    String note = lake.query("SELECT sha256('30001')").get(0);

    FileScan keys = plan(name, ScanFilter.ALL, id -> id == 1 || id == 2, Long.MAX_VALUE);
    assertThat(assertSame(keys, digest(keys)).split("-s0_10_", -1)).as("a slice a file").hasSize(3);

    for (ScanFilter filter :
        List.of(
            new ScanFilter.Compare(2, ScanFilter.Operator.EQ, 40_002L),
            new ScanFilter.In(2, List.of(40_002L, 40_003L, 1L << 40)),
            new ScanFilter.Compare(3, ScanFilter.Operator.EQ, note))) {
      FileScan plan = plan(name, filter, id -> id > 0 && id < 5, Long.MAX_VALUE);
      assertThat(rowsKept(plan)).isBetween(1L, 3 * 2048L);
      assertSame(plan, digest(plan));
    }
    ScanFilter key = new ScanFilter.Compare(2, ScanFilter.Operator.EQ, 40_002L);
    FileScan narrow = plan(name, key, id -> id == 1 || id == 2, Long.MAX_VALUE);
    assertSame(narrow, digest(narrow));
    FileScan absent =
        plan(
            name,
            new ScanFilter.Compare(2, ScanFilter.Operator.EQ, 40_003L),
            id -> id > 0 && id < 5,
            Long.MAX_VALUE);
    assertThat(rowsKept(absent)).isZero();
    assertSame(absent, digest(absent));
  }

  @Test
  void aFileThatFailsInMidScanIsAnErrorNotFewerRows() throws IOException {
    TableName name = nested(Map.of());
    FileScan plan = plan(name, ScanFilter.ALL, id -> id > 0 && id < 5, Long.MAX_VALUE);
    Path last = LocalFiles.path(plan.files().get(1).location());
    byte[] bytes = Files.readAllBytes(last);

    Arrays.fill(bytes, bytes.length / 3, bytes.length / 2, (byte) 0);
    Files.write(last, bytes);
    assertThatThrownBy(() -> readAll(plan)).isInstanceOf(GatewayException.class);
    Files.write(last, Arrays.copyOf(bytes, bytes.length / 2));
    TestLake.assertFails(ErrorCode.IO_ERROR, "could not read", () -> readAll(plan));
  }

  private static void readAll(FileScan plan) {
    try (DuckDbSession session = far.session(new Cancellation())) {
      session.stream("FROM " + ReaderSql.onlyRelation(session, plan));
      for (ArrowRecordBatch batch = session.nextBatch();
          batch != null;
          batch = session.nextBatch()) {
        batch.close();
      }
    }
  }
}
