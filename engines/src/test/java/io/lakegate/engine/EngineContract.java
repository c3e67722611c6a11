package io.lakegate.engine;

import static io.lakegate.engine.EngineLake.all;
import static io.lakegate.engine.EngineLake.assertFails;
import static io.lakegate.engine.EngineLake.definition;
import static io.lakegate.engine.EngineLake.name;
import static io.lakegate.engine.EngineLake.number;
import static io.lakegate.engine.EngineLake.query;
import static io.lakegate.engine.EngineLake.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.engine.remote.RemoteEngine;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What every {@link Engine} does alike. Each engine's test extends this. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(120)
public abstract class EngineContract {
  private final TimeZone zone = TimeZone.getDefault();
  protected EngineLake lake;
  protected Engine engine;

  /** Opens the engine over {@link #lake}, whose catalog is in this folder. */
  protected abstract Engine open(Path folder) throws Exception;

  /** A query for one number that never ends. */
  protected abstract String endless();

  /** An expression that fails with this text. */
  protected abstract String raise(String text);

  protected boolean hasNestedTypes() {
    return true;
  }

  /** Waits until the engine has begun the query. */
  protected void awaitRunning(EngineQuery query) {}

  /** Waits until the engine has given up the query. */
  protected void awaitStopped(EngineQuery query) {}

  protected void closeServices() throws Exception {}

  protected static <T> CompletableFuture<T> inThread(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }

  public static <T> T resultOf(CompletableFuture<T> work) {
    return work.orTimeout(1, TimeUnit.MINUTES).join();
  }

  @BeforeAll
  void openAll(@TempDir Path folder) throws Exception {
    // Clocks there skipped from midnight to one on 2018-11-04.
    TimeZone.setDefault(TimeZone.getTimeZone("America/Sao_Paulo"));
    lake = new EngineLake(folder);
    engine = open(folder);
  }

  @AfterAll
  void closeAll() throws Exception {
    TimeZone.setDefault(zone);
    engine.close();
    closeServices();
    lake.close();
  }

  /** A column's type, and in turn each value and how Arrow shows it. */
  private record Sample(DataType type, List<Object> pairs) {}

  private static Sample sample(DataType type, Object... pairs) {
    return new Sample(type, List.of(pairs));
  }

  private static final LocalDateTime IN_GAP = LocalDateTime.parse("2018-11-04T00:30:00.000001");
  private static final LocalDateTime JULIAN = LocalDateTime.parse("1066-10-14T23:59:59.999999");

  @Test
  void deliversScalarsExactly() {
    assertDelivered(
        "scalars",
        sample(DataType.BOOLEAN, true, "true", false, "false"),
        sample(DataType.SMALLINT, -32768L, "-32768"),
        sample(DataType.INTEGER, 2147483647L, "2147483647", 0L, "0"),
        sample(DataType.BIGINT, Long.MIN_VALUE, "-9223372036854775808"),
        sample(DataType.numeric(4, 2), new BigDecimal("-0.05"), "-0.05"),
        sample(DataType.numeric(38, 0), new BigDecimal("9".repeat(38)), "9".repeat(38)),
        sample(DataType.NUMERIC, BigDecimal.ONE, "1.000000000000000000"),
        sample(DataType.REAL, 0.1f, "0.1", Float.NaN, "NaN", Float.POSITIVE_INFINITY, "Infinity"),
        sample(
            DataType.DOUBLE,
            0.1 + 0.2,
            "0.30000000000000004",
            Double.NaN,
            "NaN",
            Double.NEGATIVE_INFINITY,
            "-Infinity",
            -0.0,
            "-0.0",
            Double.MIN_VALUE,
            "4.9E-324"),
        sample(DataType.TEXT, "'\"\\\0😀", "'\"\\\0😀", "", ""),
        sample(DataType.character(3), "a  ", "a  "),
        sample(DataType.JSON, "{ }", "{ }"),
        sample(
            DataType.BYTEA,
            ByteBuffer.wrap(new byte[] {0, -1}),
            "00ff",
            ByteBuffer.allocate(0),
            ""),
        sample(
            DataType.DATE,
            LocalDate.of(1969, 12, 31),
            "-1",
            LocalDate.of(1582, 10, 10),
            "-141432",
            LocalDate.of(-44, 3, 15),
            "-735525",
            IN_GAP.toLocalDate(),
            "17839",
            LocalDate.of(10000, 1, 1),
            "2932897"),
        sample(
            DataType.TIME,
            LocalTime.ofNanoOfDay(1000),
            "1",
            LocalTime.parse("23:59:59.999999"),
            "86399999999"),
        sample(
            DataType.TIMESTAMP,
            IN_GAP,
            IN_GAP.toString(),
            JULIAN,
            JULIAN.toString(),
            LocalDateTime.of(1, 1, 1, 0, 0),
            "0001-01-01T00:00",
            LocalDateTime.of(9999, 12, 31, 0, 0),
            "9999-12-31T00:00"),
        sample(
            DataType.TIMESTAMPTZ,
            Instant.ofEpochSecond(0, -1000),
            "-1",
            IN_GAP.toInstant(ZoneOffset.UTC),
            "1541291400000001",
            JULIAN.toInstant(ZoneOffset.UTC),
            "-28502668800000001"));
  }

  @Test
  void deliversNestedValuesOrRefusesThem() {
    DataType struct =
        DataType.struct(
            List.of(
                new Column("At \"x\"", DataType.TIMESTAMP),
                new Column("b", DataType.array(DataType.BYTEA))));
    if (!hasNestedTypes()) {
      EngineQuery query = query("SELECT NULL AS c1", List.of(new Column("v", struct)));
      assertThat(engine.refusal(List.of(), query.columns()))
          .get()
          .asString()
          .contains("cannot deliver");
      assertFails(ErrorCode.FEATURE_NOT_SUPPORTED, () -> rows(engine, query));
      return;
    }
    UUID id = UUID.randomUUID();
    assertDelivered(
        "nested",
        sample(DataType.UUID, id, id.toString()),
        sample(
            DataType.array(DataType.UUID),
            Arrays.asList(null, id),
            "[null, " + id + "]",
            List.of(),
            "[]"),
        sample(DataType.array(DataType.DATE), List.of(LocalDate.of(1582, 10, 10)), "[-141432]"),
        sample(DataType.array(DataType.TIME), List.of(LocalTime.ofNanoOfDay(1000)), "[1]"),
        sample(
            DataType.array(DataType.TIMESTAMPTZ), List.of(Instant.ofEpochSecond(0, -1000)), "[-1]"),
        sample(
            DataType.array(DataType.array(DataType.REAL)),
            List.of(List.of(Float.NaN), List.of()),
            "[[NaN], []]"),
        sample(
            struct,
            List.of(IN_GAP, List.of(ByteBuffer.wrap(new byte[] {1}))),
            "{At \"x\"=" + IN_GAP + " b=[01]}",
            Arrays.asList(null, null),
            "{}"),
        sample(
            DataType.map(DataType.numeric(3, 1), DataType.SMALLINT),
            Map.of(new BigDecimal("1.5"), 2L),
            "[{key=1.5 value=2}]"));
  }

  private void assertDelivered(String table, Sample... samples) {
    List<TableColumn> columns =
        new ArrayList<>(List.of(new TableColumn(1, "id", DataType.BIGINT, true)));
    for (Sample sample : samples) {
      columns.add(
          new TableColumn(columns.size() + 1, "Col \"" + columns.size(), sample.type(), false));
    }
    List<List<Object>> values = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (int row = 0; row < 6; row++) {
      List<Object> stored = new ArrayList<>(List.of((long) row));
      StringJoiner shown = new StringJoiner("|").add(Integer.toString(row));
      for (Sample sample : samples) {
        boolean present = 2 * row < sample.pairs().size();
        stored.add(present ? sample.pairs().get(2 * row) : null);
        shown.add(present ? (String) sample.pairs().get(2 * row + 1) : "null");
      }
      values.add(stored);
      expected.add(shown.toString());
    }
    lake.lakehouse().createTable(definition(table, columns.toArray(TableColumn[]::new)), false);
    lake.insert(name(table), values);
    assertThat(rows(engine, all(lake.plan(name(table))))).containsExactlyElementsOf(expected);

    TableDefinition copy = definition(table + "_copy", columns.toArray(TableColumn[]::new));
    engine.write(all(lake.plan(name(table))), lake.lakehouse().newTable(copy), new Cancellation());
    assertThat(rows(lake.local(), all(lake.plan(copy.name())))).containsExactlyElementsOf(expected);
  }

  @Test
  void readsATableWithNoSnapshot() {
    ScanPlan plan = lake.plan(lake.numbers("empty"));
    lake.insert(name("empty"), List.of(List.of(1L)));
    assertThat(rows(engine, all(plan))).isEmpty();
    assertThat(rows(engine, number("SELECT count(*) AS c1 FROM @ t", plan))).containsExactly("0");
  }

  @Test
  void countsRowsWithNoColumnProjected() {
    ScanPlan plan = lake.plan(TableRef.of(lake.numbers("counted", 1, 2, 3)), List.of());
    assertThat(rows(engine, number("SELECT count(*) AS c1 FROM @ a, @ b", plan)))
        .containsExactly("9");
  }

  @Test
  void neverReadsAnotherSnapshotThanThePlannedOne() {
    ScanPlan before = lake.plan(lake.numbers("pinned", 1));
    lake.insert(name("pinned"), List.of(List.of(2L)));
    assertThat(rows(engine, all(lake.plan(name("pinned"))))).containsExactly("1", "2");
    if (engine.refusal(List.of(before), List.of()).isEmpty()) {
      assertThat(rows(engine, all(before))).containsExactly("1");
    } else {
      assertFails(ErrorCode.FEATURE_NOT_SUPPORTED, () -> rows(engine, all(before)));
    }
  }

  @Test
  void followsColumnsByIdThroughChangesSinceTheLastSnapshot() {
    TableName table = name("evolved");
    lake.lakehouse()
        .createTable(
            definition(
                "evolved",
                new TableColumn(1, "a", DataType.INTEGER, false),
                new TableColumn(2, "b", DataType.REAL, false),
                new TableColumn(3, "c", DataType.TEXT, false)),
            false);
    lake.insert(table, List.of(List.of(1L, 0.5f, "dropped")));
    lake.table(table).updateSchema().deleteColumn("c").renameColumn("a", "x").commit();
    lake.table(table)
        .updateSchema()
        .renameColumn("b", "a")
        .addColumn("c", Types.StringType.get())
        .commit();
    lake.table(table)
        .updateSchema()
        .updateColumn("x", Types.LongType.get())
        .updateColumn("a", Types.DoubleType.get())
        .commit();
    assertThat(rows(engine, all(lake.plan(table)))).containsExactly("1|0.5|null");
  }

  @Test
  void followsNestedFieldsById() {
    assumeTrue(hasNestedTypes());
    DataType point =
        DataType.struct(List.of(new Column("a", DataType.INTEGER), new Column("b", DataType.TEXT)));
    TableName table = name("evolved_nested");
    lake.lakehouse()
        .createTable(
            definition(
                table.name(),
                new TableColumn(1, "id", DataType.INTEGER, true),
                new TableColumn(2, "l", DataType.array(point), false),
                new TableColumn(3, "m", DataType.map(DataType.TEXT, point), false)),
            false);
    List<Object> value = List.of(7L, "old");
    lake.insert(table, List.of(List.of(1L, Arrays.asList(value, null), Map.of("k", value))));
    lake.table(table)
        .updateSchema()
        .deleteColumn("l.element.b")
        .renameColumn("m.value.b", "z")
        .commit();
    lake.table(table)
        .updateSchema()
        .addColumn("l", "b", Types.StringType.get())
        .moveFirst("m.value.z")
        .updateColumn("l.element.a", Types.LongType.get())
        .commit();
    assertThat(rows(engine, all(lake.plan(table))))
        .containsExactly("1|[{a=7}, null]|[{key=k value={z=old a=7}}]");
  }

  @Test
  void streamsALongResultInOrder() {
    ScanPlan plan = lake.plan(lake.numbers("long", LongStream.range(0, 20_000).toArray()));
    EngineQuery query = number("SELECT f1 AS c1 FROM @ t ORDER BY 1 DESC", plan);
    assertThat(rows(engine, query))
        .isEqualTo(LongStream.range(0, 20_000).mapToObj(i -> Long.toString(19_999 - i)).toList());
    try (ResultStream result = engine.query(query, new Cancellation())) {
      assertThat(result.next()).isTrue();
      assertThat(result.batch().getRowCount()).isLessThan(20_000);
    }
  }

  @Test
  void givesPostgresErrorCodes() {
    ScanPlan plan = lake.plan(lake.numbers("faulty", 0, 1));
    assertFails(
        ErrorCode.DIVISION_BY_ZERO,
        () -> rows(engine, number("SELECT 1 % f1 AS c1 FROM @ t", plan)));
    assertFails(
        ErrorCode.CARDINALITY_VIOLATION,
        () -> rows(engine, number("SELECT (SELECT f1 FROM @ t) AS c1", plan)));
    String raised =
        "SELECT CAST(" + raise(EngineSql.RAISED + "2201E:no: log of 0") + " AS BIGINT) AS c1";
    assertThat(
            assertFails(ErrorCode.INVALID_LOGARITHM_ARGUMENT, () -> rows(engine, number(raised))))
        .hasMessage("no: log of 0");
    assertThat(rows(engine, all(plan))).containsExactly("0", "1");
  }

  @Test
  void writesOneSnapshotOrNothing() {
    ScanPlan source = lake.plan(lake.numbers("source", 1, 2));
    TableName target = lake.numbers("target");
    assertThat(
            engine.write(all(source), lake.lakehouse().view().appendTo(target), new Cancellation()))
        .isEqualTo(2);

    EngineQuery withNull = number("SELECT nullif(f1, 2) AS c1 FROM @ t", source);
    assertFails(
        ErrorCode.NOT_NULL_VIOLATION,
        () -> engine.write(withNull, lake.lakehouse().view().appendTo(target), new Cancellation()));
    assertThat(lake.table(target).snapshots()).hasSize(1);
    assertThat(rows(engine, all(lake.plan(target)))).containsExactly("1", "2");

    TableDefinition never = definition("never", new TableColumn(1, "n", DataType.BIGINT, false));
    EngineQuery failing = number("SELECT 1 % (f1 - 2) AS c1 FROM @ t", source);
    assertFails(
        ErrorCode.DIVISION_BY_ZERO,
        () -> engine.write(failing, lake.lakehouse().newTable(never), new Cancellation()));
    assertThat(lake.lakehouse().load(never.name())).isEmpty();
  }

  @Test
  void stopsWhenCancelled() {
    EngineQuery query = number(endless());
    Cancellation cancellation = new Cancellation();
    CompletableFuture<GatewayException> outcome =
        inThread(
            () -> assertFails(ErrorCode.QUERY_CANCELED, () -> rows(engine, query, cancellation)));
    awaitRunning(query);
    cancellation.cancel("enough");
    assertThat(resultOf(outcome)).hasMessage("enough");
    awaitStopped(query);
    assertFails(
        ErrorCode.QUERY_CANCELED, () -> rows(engine, number("SELECT 1 AS c1"), cancellation));
    if (engine instanceof RemoteEngine remote) {
      await().until(() -> remote.running() == 0);
      assertThat(remote.health().up()).isTrue();
    }
  }
}
