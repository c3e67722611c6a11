package io.lakegate.engine.trino;

import static io.lakegate.engine.EngineLake.assertFails;
import static io.lakegate.engine.EngineLake.definition;
import static io.lakegate.engine.EngineLake.name;
import static io.lakegate.engine.EngineLake.number;
import static io.lakegate.engine.EngineLake.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.table.MetadataTable;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.type.DataType;
import io.lakegate.engine.EngineLake;
import io.lakegate.engine.remote.RemoteEngine;
import io.lakegate.engine.remote.RemoteSettings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What needs no working cluster: refusals, and a coordinator that turns the gateway away. */
@Timeout(60)
class TrinoOfflineTest {
  private static EngineLake lake;
  private static HttpServer server;
  private static RemoteEngine engine;

  @BeforeAll
  static void open(@TempDir Path folder) throws IOException {
    lake = new EngineLake(folder);
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(
              "busy".equals(exchange.getRequestHeaders().getFirst("X-Trino-User")) ? 503 : 401, -1);
          exchange.close();
        });
    server.start();
    engine = open(server.getAddress().getPort(), "stranger", "lake");
  }

  private static RemoteEngine open(int port, String user, String catalog) {
    return lake.open(
        new TrinoConfig(
            new RemoteSettings(
                "cluster",
                "jdbc:trino://127.0.0.1:" + port,
                Map.of("user", user),
                Map.of(catalog, "iceberg"),
                1)),
        Clock.systemUTC());
  }

  @AfterAll
  static void close() {
    engine.close();
    server.stop(0);
    lake.close();
  }

  private static Optional<String> refusal(ScanPlan plan) {
    return engine.refusal(List.of(plan), List.of());
  }

  @Test
  void refusesNamesThatTrinoCannotAddress() {
    assertThat(refusal(lake.plan(lake.numbers("plain \"é\"", 1)))).isEmpty();
    assertThat(refusal(lake.plan(lake.numbers("Mixed", 1)))).get().asString().contains("capitals");
    assertThat(engine.refusalToModify(name("Mixed"))).get().asString().contains("capitals");
    assertThat(refusal(lake.plan(lake.numbers("t$files", 1))))
        .get()
        .asString()
        .contains("keeps for its own");

    TableName twins = name("twins");
    lake.lakehouse()
        .createTable(
            definition(
                "twins",
                new TableColumn(1, "a", DataType.TEXT, false),
                new TableColumn(2, "A", DataType.TEXT, false)),
            false);
    lake.table(twins).newAppend().commit();
    assertThat(refusal(lake.plan(twins))).get().asString().contains("differ only by case");
  }

  @Test
  void refusesWhatTrinoCannotSee() {
    TableName table = lake.numbers("third", 1);
    assertThat(refusal(lake.plan(new TableRef(table, MetadataTable.FILES, TableVersion.CURRENT))))
        .get()
        .asString()
        .contains("embedded engine");
    try (RemoteEngine other = open(server.getAddress().getPort(), "stranger", "prod")) {
      assertThat(other.refusal(List.of(lake.plan(table)), List.of()))
          .get()
          .asString()
          .contains("catalog \"lake\"");
    }
    lake.table(table).updateProperties().set("format-version", "3").commit();
    assertThat(refusal(lake.plan(table))).get().asString().contains("format 3");
    assertFails(
        ErrorCode.FEATURE_NOT_SUPPORTED,
        () -> engine.modify(number("DELETE FROM #"), table, new Cancellation()));
  }

  @Test
  void aRefusedLoginMakesTheEngineUnhealthy() {
    await().until(() -> !engine.health().up());
    assertThat(engine.health().problem())
        .isEqualTo("engine \"cluster\" is unavailable: it refused the gateway's login");
  }

  @Test
  void givesUpOnACoordinatorThatStaysUnavailable() {
    try (RemoteEngine busy = open(server.getAddress().getPort(), "busy", "lake")) {
      assertThat(
              assertFails(ErrorCode.ENGINE_UNAVAILABLE, () -> rows(busy, number("SELECT 1 AS c1"))))
          .hasMessage("engine \"cluster\" is unavailable: it cannot be reached");
      assertThat(busy.health().up()).isFalse();
    }
  }

  @Test
  void cancelsWhileTheHostIsSilentOrThePoolIsFull() throws IOException {
    ServerSocket silent = new ServerSocket(0, 50, server.getAddress().getAddress());
    try (RemoteEngine stuck = open(silent.getLocalPort(), "ana", "lake");
        silent) {
      Cancellation cancellation = new Cancellation();
      Runnable query =
          () ->
              assertFails(
                  ErrorCode.QUERY_CANCELED,
                  () -> rows(stuck, number("SELECT 1 AS c1"), cancellation));
      List<CompletableFuture<Void>> both =
          Stream.of(query, query)
              .map(task -> CompletableFuture.runAsync(task, work -> new Thread(work).start()))
              .toList();
      await().until(() -> stuck.running() == 2);
      cancellation.cancel("enough");
      both.forEach(CompletableFuture::join);
      await().until(() -> stuck.running() == 1);
    }
  }

  @Test
  void readsErrorsThatOtherDriversGiveByName() {
    assertThat(
            TrinoErrors.classify(
                    new SQLException("Query execution failed: DIVISION_BY_ZERO: Division by zero"))
                .code())
        .isEqualTo(ErrorCode.DIVISION_BY_ZERO);
    assertThat(TrinoErrors.classify(new SQLException("odd: SELECT secret")).message())
        .doesNotContain("secret");
  }
}
