package io.lakegate.engine.duckdb;

import static io.lakegate.engine.EngineLake.number;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.HostFunction;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Caller;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.engine.EngineLake;
import io.lakegate.lake.duckdb.DuckDbConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Whatever one user's statement does to DuckDB, it ends clearly and the others go on. */
@Tag("slow")
@Timeout(120)
class ContainmentTest {
  private static final String ENDLESS = "SELECT i AS c1 FROM range(1000000000000000) t(i)";

  /** Built outside DuckDB's limit: 2,048 copies of 4 MB. */
  private static final String RUNAWAY =
      "SELECT length(string_agg(md5(i::VARCHAR), ',') OVER (PARTITION BY i % 10) || i) AS c1 FROM range(1200000) t(i)";

  /** One call that takes minutes, during which DuckDB looks for no interrupt. */
  private static final String DEAF =
      "SELECT levenshtein(repeat('a', 1000000 + i), repeat('b', 1000000)) AS c1 FROM range(1) t(i) WHERE lakegate_call('begun') = ''";

  @TempDir static Path folder;
  private static DuckDbEngine engine;

  /** Runs in DuckDB's process. */
  private record Host(String folder) implements HostFunction {
    @Override
    public String call(String key, List<String> arguments) {
      Path mark = Path.of(folder, key);
      try {
        boolean first = !Files.exists(mark);
        Files.writeString(mark, "");
        if (key.equals("crash") || (key.equals("crash once") && first)) {
          Runtime.getRuntime().halt(1);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return switch (key) {
        case "pid" -> "" + ProcessHandle.current().pid();
        case "secrets" ->
            "" + System.getenv().keySet().stream().filter(name -> name.startsWith("AWS")).count();
        case "crash once" -> "7";
        default -> "";
      };
    }
  }

  @BeforeAll
  static void open() {
    DuckDbConfig config =
        new DuckDbConfig(256L << 20, 2, folder.resolve("spill"), 0, List.of(folder));
    engine = new DuckDbEngine("local", config, new Host(folder.toString()));
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  private static ResultStream start(String user, EngineQuery query, Cancellation cancellation) {
    Caller caller = new Caller(user, "", "", "");
    return engine.query(
        new EngineQuery(query.id(), caller, query.sql(), query.plans(), query.columns()),
        cancellation);
  }

  private static ResultStream start(String user, String sql) {
    return start(user, number(sql), new Cancellation());
  }

  private static long first(String user, String sql) {
    try (ResultStream rows = start(user, sql)) {
      assertThat(rows.next()).isTrue();
      return (Long) rows.batch().getVector(0).getObject(0);
    }
  }

  private static long host(String user, String key) {
    return first(user, "SELECT CAST(lakegate_call('" + key + "') AS BIGINT) AS c1");
  }

  /** Reads on from {@code next}, expecting each number in turn. */
  private static long count(ResultStream rows, long next, long atLeast) {
    long expected = next;
    while (expected < atLeast && rows.next()) {
      for (int row = 0; row < rows.batch().getRowCount(); row++, expected++) {
        if ((Long) rows.batch().getVector(0).getObject(row) != expected) {
          throw new AssertionError("no row " + expected);
        }
      }
    }
    return expected;
  }

  private static void assertFails(ErrorCode code, Runnable work) {
    assertThatThrownBy(work::run)
        .isInstanceOfSatisfying(GatewayException.class, e -> assertThat(e.code()).isEqualTo(code));
  }

  @Test
  void valuesBuiltOutsideTheLimitEndTheirStatementAlone() {
    try (ResultStream others = start("ana", ENDLESS)) {
      long read = count(others, 0, 1);

      assertFails(ErrorCode.OUT_OF_MEMORY, () -> first("bot", RUNAWAY));

      assertThat(count(others, read, 3_000_000)).isGreaterThanOrEqualTo(3_000_000);
    }
    assertThat(first("bot", "SELECT 1::BIGINT AS c1")).isEqualTo(1);
    assertThat(engine.problem()).isEmpty();
  }

  @Test
  void aStatementThatIgnoresItsCancelEndsWithItsProcess() {
    try (ResultStream others = start("ana", ENDLESS)) {
      long pid = host("bot", "pid");
      Cancellation cancellation = new Cancellation();
      CompletableFuture<ResultStream> deaf =
          supplyAsync(
              () -> start("bot", number(DEAF), cancellation), task -> new Thread(task).start());
      await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(folder.resolve("begun")));

      cancellation.cancel("stop");

      assertThatThrownBy(deaf::join).cause().hasMessage("stop");
      await().until(() -> ProcessHandle.of(pid).isEmpty());
      assertThat(count(others, 0, 3_000_000)).isGreaterThanOrEqualTo(3_000_000);
    }
  }

  @Test
  void aStatementIsRunAgainAfterACrashButNotForEver() {
    assertThat(host("bot", "crash once")).isEqualTo(7);

    assertFails(ErrorCode.ENGINE_UNAVAILABLE, () -> host("bot", "crash"));

    assertThat(first("bot", "SELECT 1::BIGINT AS c1")).isEqualTo(1);
  }

  @Test
  void aResultThatLostItsProcessFailsRatherThanEnds() {
    try (ResultStream rows = start("bot", ENDLESS)) {
      ProcessHandle.of(host("bot", "pid")).orElseThrow().destroyForcibly();

      assertFails(ErrorCode.ENGINE_UNAVAILABLE, () -> count(rows, 0, Long.MAX_VALUE));
      assertFails(ErrorCode.ENGINE_UNAVAILABLE, rows::next);
    }
  }

  @Test
  void anEngineWithNoProcessIsDownUntilItHasANewOne() {
    first("bot", "SELECT 1::BIGINT AS c1");

    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(20))
        .until(
            () -> {
              ProcessHandle.current()
                  .children()
                  .filter(child -> child.info().command().orElse("").endsWith("java"))
                  .filter(ContainmentTest::isWorker)
                  .forEach(ProcessHandle::destroyForcibly);
              return engine.problem().isPresent();
            });

    await().atMost(Duration.ofMinutes(1)).until(() -> engine.problem().isEmpty());
    assertThat(first("bot", "SELECT 1::BIGINT AS c1")).isEqualTo(1);
  }

  private static boolean isWorker(ProcessHandle process) {
    return process.info().commandLine().orElse("").contains("WorkerLauncher");
  }

  @Test
  void aWorkerInheritsNoCredential() {
    assertThat(System.getenv()).containsKey("AWS_SECRET_ACCESS_KEY");
    assertThat(host("bot", "secrets")).isZero();
  }

  @Test
  void batchesAreSizedByBytesHoweverTheWidthVaries() {
    String sql =
        "SELECT i AS c1, repeat('x', CASE WHEN i BETWEEN 900 AND 1200 THEN 100000 WHEN i = 3000 THEN 3000000 ELSE 9 END) AS c2, [i, NULL] AS c3 FROM range(5000) t(i)";
    List<Column> columns =
        List.of(
            new Column("n", DataType.BIGINT),
            new Column("text", DataType.TEXT),
            new Column("list", DataType.array(DataType.BIGINT)));
    long next = 0;
    try (ResultStream rows = start("ana", EngineLake.query(sql, columns), new Cancellation())) {
      while (rows.next()) {
        VectorSchemaRoot batch = rows.batch();
        assertThat(batch.getRowCount() == 1 || ResultStream.bytes(batch) <= 1 << 20).isTrue();
        for (int row = 0; row < batch.getRowCount(); row++, next++) {
          assertThat(batch.getVector(0).getObject(row)).isEqualTo(next);
          assertThat(batch.getVector(1).getObject(row).toString())
              .hasSize(next >= 900 && next <= 1200 ? 100_000 : next == 3000 ? 3_000_000 : 9);
          assertThat(batch.getVector(2).getObject(row)).isEqualTo(Arrays.asList(next, null));
        }
      }
    }
    assertThat(next).isEqualTo(5000);
  }

  @Test
  void aSpooledResultKeepsItsRowsAndItsErrorAndNeedsNoProcess() {
    String sql = "SELECT i + 0 * (1 // (i - 4000000)) AS c1 FROM range(5000000) t(i)";
    try (DuckDbResult rows = (DuckDbResult) start("bot", sql)) {
      long pid = host("bot", "pid");
      long read = count(rows, 0, 10_000);
      for (int batches = 0; batches < 20; batches++) {
        assertThat(rows.spool()).isTrue();
      }
      long half = count(rows, read, 30_000);
      boolean more = true;
      while (more) {
        more = rows.spool();
      }
      ProcessHandle.of(pid).orElseThrow().destroyForcibly();

      long most = count(rows, half, 2_000_000);
      assertThat(most).isGreaterThanOrEqualTo(2_000_000);
      assertFails(ErrorCode.DIVISION_BY_ZERO, () -> count(rows, most, Long.MAX_VALUE));
    }
  }

  @Test
  void idleCursorsLeaveRoomForAnotherUserAndLoseNoRow() {
    String sorted = "SELECT i AS c1 FROM range(1000000) t(i) ORDER BY lpad(i::VARCHAR, 40, '0')";
    List<ResultStream> cursors = Stream.generate(() -> start("bot", sorted)).limit(12).toList();

    assertThat(
            first("ana", "SELECT count(DISTINCT md5(i::VARCHAR)) AS c1 FROM range(1000000) t(i)"))
        .isEqualTo(1_000_000);

    for (ResultStream cursor : cursors) {
      try (cursor) {
        assertThat(count(cursor, 0, Long.MAX_VALUE)).isEqualTo(1_000_000);
      }
    }
  }
}
