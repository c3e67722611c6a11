package io.lakegate.lake.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.EdgeValues;
import io.lakegate.lake.LakeTest;
import io.lakegate.lake.TestLake;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.DuckDbSql;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writes to a folder that DuckDB cannot reach, as to a store, with little room to spill. */
class WavesTest extends LakeTest {
  private static final long SPILL = 16 << 20;
  private static final int ROWS = 2_000_000;
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "noise", Types.LongType.get()),
          Types.NestedField.optional(3, "part", Types.IntegerType.get()));
  private static final String NOISE = "(hash(i) >> 1)::BIGINT";

  @TempDir static Path spill;
  private static DuckDb small;

  @TempDir Path store;
  private final Cancellation cancellation = new Cancellation();

  @BeforeAll
  static void openDuckDb() {
    small =
        DuckDb.open(new DuckDbConfig(512L << 20, 2, spill, SPILL, lake.lakehouse.localFolders()));
  }

  @AfterAll
  static void closeDuckDb() {
    small.close();
  }

  private TableName create(Schema schema, PartitionSpec spec) {
    return lake.create(schema, spec, Map.of("write.data.path", store.toString()));
  }

  private void insert(TableName name, String query) {
    WriteOptions options = new WriteOptions(512 << 20, 8192, SortOrder.unsorted());
    try (DuckDbSession session = small.session(cancellation)) {
      session.execute("CREATE TEMP TABLE own AS SELECT 3 AS parts");
      lake.lakehouse
          .view()
          .appendTo(name)
          .write(table -> DataFileWriter.write(session, table, query, options));
      assertThat(TestLake.query(session, "FROM own")).containsExactly("3");
    }
  }

  private static String rows(String id) {
    return "SELECT %s, %s, i %% (FROM own) FROM range(%d) t(i)".formatted(id, NOISE, ROWS);
  }

  private static long staged() {
    return Stream.of(spill.toFile().listFiles(File::isFile)).mapToLong(File::length).sum();
  }

  private void assertNothingIsLeft() {
    assertThat(store).isEmptyDirectory();
    assertThat(staged()).isZero();
  }

  @Test
  void moreThanFitsOnTheDiskIsWrittenInOrder() {
    TableName name = create(SCHEMA, PartitionSpec.unpartitioned());
    CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> insert(name, rows("i")));
    AtomicLong most = new AtomicLong();
    Awaitility.await()
        .forever()
        .pollInterval(Duration.ofMillis(5))
        .until(() -> most.accumulateAndGet(staged(), Math::max) > SPILL || writing.isDone());
    writing.join();

    assertThat(Tables.bytes(lake.files(name))).isGreaterThan(SPILL);
    assertThat(most.get()).isBetween(1L, SPILL);
    assertThat(
            lake.query(
                "SELECT count(*), count(*) FILTER (f1 = i AND f2 = %s) FROM (SELECT *, row_number() OVER () - 1 AS i FROM %s)"
                    .formatted(NOISE, lake.relation(name))))
        .containsExactly(ROWS + "|" + ROWS);
  }

  @Test
  void everyWaveIsPartitioned() {
    TableName name = create(SCHEMA, PartitionSpec.builderFor(SCHEMA).identity("part").build());
    insert(name, rows("i") + " WHERE i < 300000");

    assertThat(lake.files(name)).hasSizeGreaterThan(3);
    ScanFilter one = new ScanFilter.Compare(3, ScanFilter.Operator.EQ, 1);
    assertThat(
            lake.query(
                "SELECT count(DISTINCT f1), count(*), max(f1 % 3), min(f3) FROM "
                    + lake.relation(TableRef.of(name), one)))
        .containsExactly("100000|100000|1|1");
  }

  @Test
  void aFailureKeepsItsCauseAndLeavesNothing() {
    TableName name = create(SCHEMA, PartitionSpec.unpartitioned());
    String raise = DuckDbSql.raise(ErrorCode.DIVISION_BY_ZERO, "no good");
    for (int row : List.of(0, 300_000)) {
      TestLake.assertFails(
          ErrorCode.DIVISION_BY_ZERO,
          "no good",
          () -> insert(name, rows("CASE WHEN i = %d THEN %s ELSE i END".formatted(row, raise))));
      TestLake.assertFails(
          ErrorCode.NOT_NULL_VIOLATION,
          "\"id\"",
          () -> insert(name, rows("nullif(i, %d)".formatted(row))));
    }
    assertNothingIsLeft();
  }

  @Test
  void cancellingEndsAQueryThatGivesNoMoreRows() {
    TableName name = create(SCHEMA, PartitionSpec.unpartitioned());
    String endless =
        "SELECT i, %s, 0 FROM range(1000000000000) t(i) WHERE i < 900000 OR hash(i) = 7"
            .formatted(NOISE);
    CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> insert(name, endless));
    Awaitility.await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> store.toFile().list().length > 0 || writing.isDone());

    cancellation.cancel("enough");

    assertThat(writing)
        .failsWithin(Duration.ofMinutes(2))
        .withThrowableThat()
        .withMessageContaining("enough");
    assertNothingIsLeft();
  }

  @Test
  void everyTypeComesThrough() {
    TableName source = lake.create(EdgeValues.schema(), PartitionSpec.unpartitioned(), Map.of());
    lake.javaAppend(source, List.of(EdgeValues.rows()));
    TableName name = create(EdgeValues.schema(), PartitionSpec.unpartitioned());

    insert(name, "FROM " + lake.relation(source) + " WHERE false");
    lake.insert(name, "FROM " + lake.relation(source));

    assertThat(lake.javaRows(name, Expressions.alwaysTrue()))
        .containsExactlyElementsOf(EdgeValues.rows());
  }

  @Test
  void nestedValuesComeThrough() {
    Types.StructType inner =
        Types.StructType.of(
            Types.NestedField.optional(4, "a \"b\"", Types.UUIDType.get()),
            Types.NestedField.optional(5, "c", Types.ListType.ofOptional(6, Types.TimeType.get())));
    Schema schema =
        new Schema(
            Types.NestedField.optional(
                1, "m", Types.MapType.ofOptional(2, 3, Types.StringType.get(), inner)));
    String query =
        "VALUES (NULL), (MAP {}), (MAP {'x': NULL, 'y': {'a \"b\"': 'ffffffff-0000-4000-8000-000000000001'::UUID, 'c': [NULL, TIME '01:02:03.000004']}})";
    TableName direct = lake.create(schema, PartitionSpec.unpartitioned(), Map.of());
    TableName name = create(schema, PartitionSpec.unpartitioned());

    lake.insert(direct, query);
    insert(name, query);

    assertThat(lake.javaRows(name, Expressions.alwaysTrue()))
        .hasSize(3)
        .isEqualTo(lake.javaRows(direct, Expressions.alwaysTrue()));
  }
}
