package io.lakegate.engine.duckdb;

import static io.lakegate.engine.EngineLake.number;
import static io.lakegate.engine.EngineLake.query;
import static io.lakegate.engine.EngineLake.unordered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ArrowTypes;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.MetadataTable;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.engine.Engine;
import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.duckdb.DuckDbConfig;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@org.junit.jupiter.api.Timeout(
    value = 15,
    threadMode = org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD)
class DuckDbEngineTest {
  private static final String ENDLESS = "range(1000000000000000) t(i)";
  private static final Column NUMBER = new Column("n", DataType.BIGINT);

  private static Lakehouse lakehouse;
  private static DuckDbConfig config;
  private static Engine engine;

  @BeforeAll
  static void open(@TempDir Path folder) {
    lakehouse = Lakehouse.open(List.of(CatalogConfig.embedded("lake", folder)), Clock.systemUTC());
    lakehouse.createSchema(new SchemaName("lake", "s"), false);
    config = new DuckDbConfig(256L << 20, 2, folder.resolve("spill"), 0, lakehouse.localFolders());
    engine = new DuckDbEngine("local", config);
  }

  @AfterAll
  static void close() {
    engine.close();
    lakehouse.close();
  }

  private static TableScan scan(TableRef ref, List<TableColumn> columns) {
    return new TableScan(ref, columns, ScanFilter.ALL, Set.of(), Set.of(), Set.of());
  }

  private static ScanPlan plan(TableName name, MetadataTable metadata) {
    LakeView view = lakehouse.view();
    TableRef ref = new TableRef(name, metadata, TableVersion.CURRENT);
    return view.plan(scan(ref, view.table(ref).orElseThrow().columns()));
  }

  private static List<Map<String, String>> rows(EngineQuery query) {
    List<Map<String, String>> rows = new ArrayList<>();
    try (ResultStream result = engine.query(query, new Cancellation())) {
      while (result.next()) {
        for (int i = 0; i < query.columns().size(); i++) {
          assertSameType(
              result.batch().getVector(i).getField(),
              ArrowTypes.schema(query.columns()).getFields().get(i));
        }
        for (int row = 0; row < result.batch().getRowCount(); row++) {
          Map<String, String> values = new LinkedHashMap<>();
          for (int i = 0; i < query.columns().size(); i++) {
            Object value = result.batch().getVector(i).getObject(row);
            values.put(
                query.columns().get(i).name(),
                value instanceof byte[] bytes
                    ? HexFormat.of().formatHex(bytes)
                    : String.valueOf(value));
          }
          rows.add(values);
        }
      }
    }
    return rows;
  }

  private static void assertSameType(
      org.apache.arrow.vector.types.pojo.Field actual,
      org.apache.arrow.vector.types.pojo.Field expected) {
    assertThat(actual.getType()).isEqualTo(expected.getType());
    for (int i = 0; i < expected.getChildren().size(); i++) {
      assertSameType(actual.getChildren().get(i), expected.getChildren().get(i));
    }
  }

  private static void drain(Engine on, EngineQuery query, Cancellation cancellation) {
    try (ResultStream result = on.query(query, cancellation)) {
      while (result.next()) {
        assertThat(result.batch().getFieldVectors()).hasSize(1);
      }
    }
  }

  private static void assertFails(
      ErrorCode code, String message, org.assertj.core.api.ThrowableAssert.ThrowingCallable work) {
    assertThatThrownBy(work)
        .hasMessage(message)
        .isInstanceOfSatisfying(GatewayException.class, e -> assertThat(e.code()).isEqualTo(code));
  }

  @Test
  void carriesEveryTypeFromRowsThroughATableToArrow() {
    record Sample(DataType type, Object value, String shown) {}
    UUID id = UUID.randomUUID();
    List<Sample> samples =
        List.of(
            new Sample(DataType.BOOLEAN, true, "true"),
            new Sample(DataType.SMALLINT, -32768L, "-32768"),
            new Sample(DataType.INTEGER, 7L, "7"),
            new Sample(DataType.BIGINT, Long.MIN_VALUE, "-9223372036854775808"),
            new Sample(DataType.numeric(4, 2), new BigDecimal("-0.05"), "-0.05"),
            new Sample(DataType.NUMERIC, BigDecimal.ONE, "1.000000000000000000"),
            new Sample(DataType.REAL, Float.NaN, "NaN"),
            new Sample(DataType.DOUBLE, -0.0, "-0.0"),
            new Sample(DataType.TEXT, "'); \0😀", "'); \0😀"),
            new Sample(DataType.JSON, "{ }", "{ }"),
            new Sample(DataType.UUID, id, id.toString()),
            new Sample(DataType.BYTEA, ByteBuffer.wrap(new byte[] {0, -1}), "00ff"),
            new Sample(DataType.DATE, LocalDate.of(1969, 12, 31), "-1"),
            new Sample(DataType.TIME, LocalTime.ofNanoOfDay(1000), "1"),
            new Sample(DataType.TIMESTAMP, LocalDateTime.of(1969, 1, 1, 0, 1), "1969-01-01T00:01"),
            new Sample(DataType.TIMESTAMPTZ, Instant.ofEpochSecond(1), "1000000"),
            new Sample(
                DataType.array(DataType.UUID),
                Arrays.asList(null, id, null),
                "[null,\"" + id + "\",null]"),
            new Sample(
                DataType.struct(List.of(new Column("a\"", DataType.array(DataType.INTEGER)))),
                List.of(List.of(1L)),
                "{\"a\\\"\":[1]}"),
            new Sample(
                DataType.map(DataType.TEXT, DataType.BIGINT),
                Map.of("k", 1L),
                "[{\"key\":\"k\",\"value\":1}]"));
    List<TableColumn> columns =
        IntStream.range(0, samples.size())
            .mapToObj(i -> new TableColumn(i + 1, "x" + i, samples.get(i).type(), false))
            .toList();
    TableName name = new TableName("lake", "s", "types");
    List<Object> nulls = Collections.nCopies(samples.size(), null);
    RowScan source =
        new RowScan(
            scan(TableRef.of(name), columns),
            () -> Stream.of(nulls, samples.stream().map(Sample::value).toList(), nulls));

    long count =
        engine.write(
            unordered(source),
            lakehouse.newTable(
                new TableDefinition(name, new TableSchema(columns), List.of(), Map.of())),
            new Cancellation());

    assertThat(count).isEqualTo(3);
    List<Map<String, String>> rows = rows(unordered(plan(name, null)));
    assertThat(rows).isEqualTo(rows(unordered(source)));
    assertThat(rows.get(1).values())
        .containsExactlyElementsOf(samples.stream().map(Sample::shown).toList());
    assertThat(rows.get(2).values()).containsOnly("null");
  }

  @Test
  void servesTheMetadataTables() {
    TableName name = new TableName("lake", "s", "parts");
    lakehouse.createTable(
        new TableDefinition(
            name,
            new TableSchema(List.of(new TableColumn(1, "n", DataType.BIGINT, false))),
            List.of(new TableDefinition.PartitionField("n", "truncate[10]")),
            Map.of()),
        false);
    for (MetadataTable table : MetadataTable.values()) {
      assertThat(rows(unordered(plan(name, table)))).isEmpty();
    }

    engine.write(
        number("SELECT i AS c1 FROM range(15) t(i)"),
        lakehouse.view().appendTo(name),
        new Cancellation());

    Function<MetadataTable, List<Map<String, String>>> rows =
        table -> rows(unordered(plan(name, table)));
    assertThat(rows.apply(MetadataTable.FILES))
        .map(row -> row.get("partition") + row.get("record_count"))
        .containsExactlyInAnyOrder("{\"n_trunc\":0}10", "{\"n_trunc\":10}5");
    assertThat(rows.apply(MetadataTable.FILES).get(0).get("readable_metrics"))
        .contains("\"upper_bound\":9");
    assertThat(rows.apply(MetadataTable.PARTITIONS))
        .map(row -> row.get("file_count"))
        .containsExactly("1", "1");
    assertThat(rows.apply(MetadataTable.SNAPSHOTS))
        .map(row -> row.get("operation"))
        .containsExactly("append");
    assertThat(rows.apply(MetadataTable.MANIFESTS))
        .map(row -> row.get("added_data_files_count"))
        .containsExactly("2");
    assertThat(rows.apply(MetadataTable.HISTORY))
        .map(row -> row.get("is_current_ancestor"))
        .containsExactly("true");
    assertThat(rows.apply(MetadataTable.REFS)).map(row -> row.get("name")).containsExactly("main");
  }

  @Test
  void loadsManyRowsOnceHoweverOftenTheyAreMentioned() {
    AtomicLong opened = new AtomicLong();
    Supplier<Stream<List<Object>>> source =
        () ->
            LongStream.range(0, 20_000).mapToObj(List::<Object>of).onClose(opened::incrementAndGet);
    RowScan scan =
        new RowScan(scan(null, List.of(new TableColumn(1, "n", DataType.BIGINT, false))), source);

    assertThat(rows(number("SELECT sum(f1) AS c1 FROM @ a JOIN @ b USING (f1)", scan)))
        .containsExactly(Map.of("n", "199990000"));
    assertThat(opened).hasValue(1);
    assertThat(
            rows(
                number("SELECT count(*) AS c1 FROM @", new RowScan(scan(null, List.of()), source))))
        .containsExactly(Map.of("n", "20000"));
    assertThat(rows(query("SELECT 1 FROM range(3)", List.of()))).hasSize(3);
  }

  @Test
  void streamsSeveralEndlessResultsAtOnceAndKeepsOrder() {
    List<ResultStream> results =
        Stream.generate(
                () -> engine.query(number("SELECT i AS c1 FROM " + ENDLESS), new Cancellation()))
            .limit(4)
            .toList();
    for (ResultStream result : results) {
      assertThat(result.next()).isTrue();
      assertThat(result.batch().getVector(0).getObject(1)).isEqualTo(1L);
    }
    assertThat(rows(number("SELECT i AS c1 FROM range(300000) t(i) ORDER BY -i")))
        .map(row -> -Long.parseLong(row.get("n")))
        .hasSize(300_000)
        .isSorted();
    results.forEach(ResultStream::close);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1 // (i - 0)",
        "1 // (i - 100000)",
        "1 // (i - 5000000)",
        "sum(1 // (i - 5000000))"
      })
  void anErrorAnywhereInTheStreamIsAnError(String value) {
    assertFails(
        ErrorCode.DIVISION_BY_ZERO,
        "division by zero",
        () ->
            drain(
                engine,
                number("SELECT " + value + " AS c1 FROM range(6000000) t(i)"),
                new Cancellation()));
    assertThat(rows(number("SELECT 1 AS c1"))).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(i) AS c1 FROM " + ENDLESS,
        "SELECT i AS c1 FROM " + ENDLESS,
        "SELECT i AS c1 FROM " + ENDLESS + " WHERE i < 3000000 OR hash(i) = 7"
      })
  void cancellingStopsTheQueryAtAnyStage(String sql) {
    for (int micros : List.of(0, 200, 1000, 3000, 300_000)) {
      Cancellation cancellation = new Cancellation();
      CompletableFuture.delayedExecutor(micros, TimeUnit.MICROSECONDS)
          .execute(() -> cancellation.cancel("stop"));

      assertFails(ErrorCode.QUERY_CANCELED, "stop", () -> drain(engine, number(sql), cancellation));
      assertThat(rows(number("SELECT 1 AS c1"))).hasSize(1);
    }
  }

  @Test
  void anErrorOnOneOfSeveralScanningThreadsIsAnError() {
    TableName name = new TableName("lake", "s", "long");
    TableSchema schema = new TableSchema(List.of(new TableColumn(1, "n", DataType.BIGINT, true)));
    engine.write(
        number("SELECT i AS c1 FROM range(2000000) t(i)"),
        lakehouse.newTable(new TableDefinition(name, schema, List.of(), Map.of())),
        new Cancellation());

    for (long bad : List.of(0L, 130_000L, 1_000_000L, 1_999_999L)) {
      assertFails(
          ErrorCode.DIVISION_BY_ZERO,
          "division by zero",
          () ->
              drain(
                  engine,
                  number("SELECT 1 // (f1 - " + bad + ") AS c1 FROM @", plan(name, null)),
                  new Cancellation()));
    }
  }

  @Test
  void closingTheEngineStopsItsQueries() {
    Engine closing = new DuckDbEngine("other", config);
    try (ResultStream result =
        closing.query(number("SELECT i AS c1 FROM " + ENDLESS), new Cancellation())) {
      closing.close();

      assertFails(ErrorCode.SHUTTING_DOWN, "the engine is shutting down", result::next);
      assertFails(
          ErrorCode.SHUTTING_DOWN,
          "the engine is shutting down",
          () -> closing.query(number("SELECT 1 AS c1"), new Cancellation()));
    }
  }
}
