package io.lakegate.engine.trino;

import static io.lakegate.engine.EngineLake.all;
import static io.lakegate.engine.EngineLake.assertFails;
import static io.lakegate.engine.EngineLake.name;
import static io.lakegate.engine.EngineLake.number;
import static io.lakegate.engine.EngineLake.query;
import static io.lakegate.engine.EngineLake.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.engine.EngineContract;
import io.lakegate.engine.EngineLake;
import io.lakegate.engine.remote.RemoteConfig;
import io.lakegate.engine.remote.RemoteEngine;
import io.lakegate.engine.remote.RemoteSettings;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class TrinoEngineTest extends TrinoContract {
  @Override
  protected RemoteConfig config(RemoteSettings settings) {
    return new TrinoConfig(settings);
  }

  private long modify(TableName table, String sql, ScanPlan... plans) {
    return engine.modify(query(sql, List.of(), plans), table, new Cancellation());
  }

  @Test
  void changesTablesAndShowsTheChangeAtOnce() {
    TableName table = lake.numbers("changed", 1, 2, 3);
    ScanPlan source = lake.plan(lake.numbers("changes", 3, 4));
    assertThat(modify(table, "UPDATE # SET n = 10 WHERE n = 1")).isOne();
    assertThat(rows(engine, all(lake.plan(table)))).containsExactly("2", "3", "10");
    assertThat(modify(table, "DELETE FROM # WHERE n = 2")).isOne();
    assertThat(modify(table, "DELETE FROM # WHERE n = 99")).isZero();
    assertThat(
            modify(
                table,
                "MERGE INTO # t USING @ s ON t.n = s.f1 WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (s.f1)",
                source))
        .isEqualTo(2);
    assertThat(modify(table, "ALTER TABLE # ADD COLUMN note VARCHAR")).isZero();
    lake.insert(table, List.of(List.of(11L, "local")));
    ScanPlan plan = lake.plan(table);
    assertThat(rows(engine, all(plan))).containsExactly("4|null", "10|null", "11|local");
    assertThat(rows(lake.local(), all(plan))).isEqualTo(rows(engine, all(plan)));
    assertThat(modify(table, "DELETE FROM #")).isEqualTo(3);
    assertThat(modify(table, "DELETE FROM #")).isZero();
    modify(table, "ALTER TABLE # RENAME TO \"renamed\"");
    assertThat(lake.lakehouse().view().table(TableRef.of(table))).isEmpty();
    assertThat(rows(engine, all(lake.plan(name("renamed"))))).isEmpty();
  }

  @Test
  void refusedChangesLeaveTheTable() {
    TableName table = lake.numbers("guarded", 1, 2);
    assertThat(
            assertFails(
                ErrorCode.NOT_NULL_VIOLATION, () -> modify(table, "UPDATE # SET n = nullif(n, 2)")))
        .hasMessage("null value in column \"n\" violates not-null constraint");
    assertFails(
        ErrorCode.CARDINALITY_VIOLATION,
        () ->
            modify(
                table,
                "MERGE INTO # t USING (VALUES 1, 1) s(n) ON t.n = s.n WHEN MATCHED THEN UPDATE SET n = 5"));
    assertFails(
        ErrorCode.DUPLICATE_COLUMN, () -> modify(table, "ALTER TABLE # ADD COLUMN n BIGINT"));
    assertFails(
        ErrorCode.FEATURE_NOT_SUPPORTED,
        () -> modify(table, "ALTER TABLE # ADD COLUMN m BIGINT NOT NULL"));
    assertThat(rows(lake.local(), all(lake.plan(table)))).containsExactly("1", "2");
  }

  @Test
  void concurrentUpdatesLoseNothing() {
    TableName table = lake.numbers("raced", 0);
    Supplier<Long> increment =
        () -> {
          try {
            return modify(table, "UPDATE # SET n = n + 1");
          } catch (GatewayException e) {
            assertThat(e.code()).as(e.getMessage()).isEqualTo(ErrorCode.COMMIT_CONFLICT);
            return 0L;
          }
        };
    List<CompletableFuture<Long>> updates =
        Stream.generate(() -> inThread(increment)).limit(4).toList();
    long applied = updates.stream().mapToLong(EngineContract::resultOf).sum();
    assertThat(applied).isPositive();
    assertThat(rows(engine, all(lake.plan(table)))).containsExactly(Long.toString(applied));
  }

  @Test
  void cancelsAChange() {
    TableName table = lake.numbers("spared", 1);
    EngineQuery update =
        query("UPDATE # SET n = (" + endless() + " AND 'update' <> '')", List.of());
    Cancellation cancellation = new Cancellation();
    CompletableFuture<GatewayException> outcome =
        inThread(
            () ->
                assertFails(
                    ErrorCode.QUERY_CANCELED, () -> engine.modify(update, table, cancellation)));
    awaitRunning(update);
    cancellation.cancel("enough");
    assertThat(resultOf(outcome)).hasMessage("enough");
    awaitStopped(update);
    assertThat(rows(engine, all(lake.plan(table)))).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      CAST('x' AS INTEGER) | 22P02 | invalid input syntax for type integer: "x"
      CAST('x' AS BOOLEAN) | 22P02 | invalid input syntax for type boolean: "x"
      CAST('x' AS DOUBLE) | 22P02 | invalid input syntax for type double precision: "x"
      CAST('x' AS DECIMAL(4,2)) | 22P02 | invalid input syntax for type numeric: "x"
      CAST('x' AS UUID) | 22P02 | invalid input syntax for type uuid
      json_parse('{') | 22P02 | invalid input syntax for type json
      CAST('99999' AS SMALLINT) | 22003 | out of range
      CAST('123' AS DECIMAL(4,2)) | 22003 | numeric field overflow
      CAST(123.0 AS DECIMAL(4,2)) | 22003 | out of range
      CAST(123 AS DECIMAL(4,2)) | 22003 | out of range
      CAST(nan() AS INTEGER) | 22003 | out of range
      CAST(1e30 AS BIGINT) | 22003 | out of range
      CAST(99999 AS SMALLINT) | 22003 | smallint out of range
      2147483647 + 1 | 22003 | integer out of range
      CAST('x' AS DATE) | 22007 | invalid input syntax for type date: "x"
      CAST('x' AS TIMESTAMP(6)) | 22007 | invalid input syntax for type timestamp: "x"
      CAST('2023-02-30' AS DATE) | 22008 | date/time field value out of range: "2023-02-30"
      date_add('year', 2000000000, DATE '2020-01-01') | 22008 | out of range
      regexp_like('a', concat('(', 'a')) | 2201B | invalid regular expression
      'a' LIKE concat('a', '!') ESCAPE '!' | 22025 | invalid escape sequence
      at_timezone(now(), concat('No', 'where')) | 22023 | time zone "Nowhere" not recognized
      no_such_function(1) | 0A000 | the engine cannot run this statement
      """)
  void translatesErrors(String expression, String sqlState, String message) {
    EngineQuery query =
        query("SELECT " + expression + " AS c1", List.of(new Column("v", DataType.TEXT)));
    assertThat(
            assertFails(ErrorCode.ofSqlState(sqlState).orElseThrow(), () -> rows(engine, query))
                .getMessage())
        .contains(message)
        .doesNotContain(expression, "no_such_function");
  }

  @Test
  void deliversIntervalsAndTimestampsOfAnyZoneOrEra() {
    EngineQuery query =
        query(
            "SELECT CAST(ARRAY[1, -2, 3] AS ARRAY(BIGINT)) AS c1, TIMESTAMP '1970-01-01 09:00:00.000001 Asia/Tokyo' AS c2,"
                + " TIMESTAMP '-0044-03-15 00:00:00.000001' AS c3, current_timezone() AS c4",
            Stream.of(DataType.INTERVAL, DataType.TIMESTAMPTZ, DataType.TIMESTAMP, DataType.TEXT)
                .map(type -> new Column("v", type))
                .toList());
    assertThat(rows(engine, query))
        .containsExactly("P1M-2D PT0.000003S|1|-0044-03-15T00:00:00.000001|UTC");
  }

  @Test
  void keepsTheOrderOfRowsThatHoldNestedDates() {
    EngineQuery query =
        query(
            "SELECT x * 20 + y AS c1, ARRAY[DATE '1970-01-02'] AS c2 FROM UNNEST(sequence(0, 4999)) a(x), UNNEST(sequence(0, 19)) b(y) ORDER BY 1 DESC",
            List.of(EngineLake.NUMBER, new Column("d", DataType.array(DataType.DATE))));
    assertThat(rows(engine, query))
        .isEqualTo(IntStream.range(0, 100_000).mapToObj(i -> (99_999 - i) + "|[1]").toList());
  }

  @Test
  void readsThePastWithTheColumnsOfItsDay() {
    TableName table = lake.numbers("past", 1);
    long first = lake.table(table).currentSnapshot().snapshotId();
    lake.table(table).updateSchema().renameColumn("n", "m").commit();
    lake.insert(table, List.of(List.of(2L)));
    ScanPlan plan = lake.plan(new TableRef(table, null, new TableVersion.Snapshot(first)));
    assertThat(rows(engine, all(plan))).containsExactly("1");
    lake.table(table).expireSnapshots().expireSnapshotId(first).commit();
    assertFails(ErrorCode.COMMIT_CONFLICT, () -> rows(engine, all(plan)));
  }

  @Test
  void closingEarlyEndsTheQueryOnTheCluster() {
    EngineQuery query = number("SELECT x + y + z AS c1 FROM " + HUGE + " WHERE 'early' <> ''");
    try (ResultStream result = engine.query(query, new Cancellation())) {
      assertThat(result.next()).isTrue();
      assertThat(((RemoteEngine) engine).running()).isPositive();
    }
    awaitStopped(query);
  }

  @Test
  void aCancelledResultNeverLooksComplete() {
    EngineQuery query = number("SELECT x + y + z AS c1 FROM " + HUGE + " WHERE 'unread' <> ''");
    Cancellation cancellation = new Cancellation();
    try (ResultStream result = engine.query(query, cancellation)) {
      assertThat(result.next()).isTrue();
      cancellation.cancel("enough");
      awaitStopped(query);
      assertFails(ErrorCode.QUERY_CANCELED, result::next);
    }
  }

  private static int trinoPort() {
    return URI.create(TestTrino.url().substring("jdbc:".length())).getPort();
  }

  private RemoteEngine through(Relay relay, InstantSource clock) {
    return lake.open(
        new TrinoConfig(
            new RemoteSettings(
                "far",
                "jdbc:trino://127.0.0.1:" + relay.port(),
                Map.of(),
                Map.of("lake", trino.catalog()),
                2)),
        clock);
  }

  @Test
  void tagsQueriesWithTheUserAndTheId() throws IOException {
    try (Relay relay = new Relay(0, trinoPort());
        RemoteEngine far = through(relay, Clock.systemUTC())) {
      EngineQuery query = number("SELECT 1 AS c1");
      assertThat(rows(far, query)).containsExactly("1");
      assertThat(relay.requests())
          .contains(
              "user=ana%2C+%22%C3%A9%22%0A",
              "query=" + query.id(), "X-Trino-Trace-Token: " + query.id());
    }
  }

  @Test
  void losingTheClusterFailsReadsLeavesChangesOpenAndHeals() throws IOException {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2026-01-01T00:00:00Z"));
    TableName table = lake.numbers("lost", 1);
    Relay relay = new Relay(0, trinoPort());
    try (RemoteEngine far = through(relay, now::get)) {
      EngineQuery read = number(endless() + " AND 'lost read' <> ''");
      EngineQuery update =
          query("UPDATE # SET n = (" + endless() + " AND 'lost update' <> '')", List.of());
      CompletableFuture<?> reading =
          inThread(() -> assertFails(ErrorCode.ENGINE_UNAVAILABLE, () -> rows(far, read)));
      CompletableFuture<?> updating =
          inThread(
              () ->
                  assertFails(
                      ErrorCode.COMMIT_STATE_UNKNOWN,
                      () -> far.modify(update, table, new Cancellation())));
      awaitRunning(read);
      awaitRunning(update);
      relay.close();
      resultOf(reading);
      resultOf(updating);
      assertThat(far.health().up()).isFalse();
      assertFails(
          ErrorCode.ENGINE_UNAVAILABLE, () -> far.modify(update, table, new Cancellation()));

      try (Relay back = new Relay(relay.port(), trinoPort())) {
        now.set(now.get().plusSeconds(2));
        await().atMost(Duration.ofSeconds(30)).until(() -> far.health().up());
        assertThat(back.requests()).contains("SELECT 1");
      }
    } finally {
      for (List<String> orphan :
          trino.run(
              "SELECT query_id FROM system.runtime.queries WHERE \"user\" = 'lakegate' AND state = 'RUNNING' AND query LIKE '%''lost %'")) {
        trino.run("CALL system.runtime.kill_query('" + orphan.get(0) + "', '')");
      }
    }
  }
}
