package io.lakegate.server.privacy;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.TestApi;
import io.lakegate.server.TestGateway;
import io.lakegate.server.mcp.TestAgent;
import io.lakegate.server.mysql.MysqlDriver;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** A reload reaches results that are open, however they are being read. */
class OpenResultsTest {
  private static final String QUERY = "SELECT email FROM public.customers";
  private static final int ROWS = 400_000;
  private static final String MASK = "masks: [{column: email, with: redact}]";
  private static final String CONFIG =
      """
      groups: {staff: {}, europe: {guards: {%1$s}}}
      endpoints: {lakegate: {}, shop: {%3$s}}
      users:
        ana: {password: correct horse, admin: true}
        bot: {password: correct horse, %2$s}
      """;
  private static final String USUAL =
      "guards: {max-rate: {queries: 9000, per: 1m}, tables: {allow: [lake.public.*]}}";

  private static TestGateway gateway;
  private final List<AutoCloseable> opened = new ArrayList<>();

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    gateway = TestGateway.following(folder, config(USUAL, ""));
    try (Connection ana = gateway.connect()) {
      execute(
          ana,
          "CREATE TABLE customers AS SELECT g AS id, repeat(md5(g::text), 4) || '@example.com' AS email FROM generate_series(1, "
              + ROWS
              + ") g");
    }
  }

  @AfterEach
  void restore() throws Exception {
    for (AutoCloseable each : opened) {
      catchThrowable(each::close);
    }
    reload(config(USUAL, ""));
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  private static String config(String user, String endpoint) {
    return CONFIG.formatted(MASK, user, endpoint);
  }

  private static void reload(String yaml) throws IOException {
    gateway.rewrite(yaml);
    TestApi.as("ana", gateway).post("/api/v1/reload", "");
  }

  private <T extends AutoCloseable> T own(T resource) {
    opened.add(resource);
    return resource;
  }

  static Stream<String> stricter() {
    return Stream.of(
        config("guards: {" + MASK + "}", ""),
        config(USUAL, "guards: {" + MASK + "}"),
        config(USUAL, "guards: {row-filters: [{table: lake.public.customers, where: id < 0}]}"),
        config(USUAL, "guards: {tables: {deny: lake.public.customers}}"),
        config("guards: {tables: {allow: lake.public.other}}", ""),
        config(USUAL, "guards: {max-rows: 1}"),
        config(USUAL, "guards: {max-scan: 1 KB}"),
        config(USUAL, "guards: {approval: {scan-above: 1 KB}}"),
        config(USUAL, "guards: {budgets: [{scan: 1 KB, per: 1d}]}"),
        config(USUAL, "statements: [insert]"),
        config(USUAL, "")
            + "routing-rules: [{name: a, when: {user: bot, table: 'lake.public.*'}, deny: closed}]",
        config(USUAL + ", groups: europe", ""),
        config(USUAL + ", endpoints: lakegate", ""),
        config(USUAL, "").replace("bot:", "other:"),
        config(USUAL, "").replace("shop:", "other:"));
  }

  @ParameterizedTest
  @MethodSource("stricter")
  void notOneMoreRowIsFetched(String yaml) throws Exception {
    Connection bot = own(gateway.connect("bot", "shop"));
    execute(bot, "DECLARE c CURSOR WITH HOLD FOR " + QUERY, "FETCH 1 FROM c");

    reload(yaml);

    assertThatThrownBy(() -> rows(bot, "FETCH 1 FROM c"))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isIn("42501", "57P01"));
  }

  @Test
  void everyWayOfReadingIsStopped() throws Exception {
    List<Callable<Boolean>> readers = readers();

    reload(config(USUAL, "guards: {" + MASK + "}"));

    // The first two and the last have nothing on its way to the client.
    for (Callable<Boolean> reader :
        List.of(readers.get(0), readers.get(1), readers.get(readers.size() - 1))) {
      assertThatThrownBy(reader::call).hasStackTraceContaining("tightened");
    }
    for (Callable<Boolean> reader : readers.subList(2, readers.size() - 1)) {
      assertThatThrownBy(() -> count(reader, ROWS - 1)).hasStackTraceContaining("tightened");
    }
  }

  @Test
  void aReloadThatTakesNothingFromTheUserLeavesThemAll() throws Exception {
    List<Callable<Boolean>> readers = readers();

    reload(
        config(
                    "guards: {max-rate: {queries: 9999, per: 1m}, tables: {allow: [lake.public.*, lake.more.*]}}",
                    "guards: {read-only: true}")
                .replace("staff: {}", "staff: {guards: {max-rows: 1}}")
            + "routing-rules: [{name: a, when: {group: staff}, deny: closed}]");

    for (int i = 0; i < readers.size(); i++) {
      int wanted = i < 2 || i == readers.size() - 1 ? 3 : ROWS - 1;
      assertThat(count(readers.get(i), wanted)).isEqualTo(wanted);
    }
  }

  private static int count(Callable<Boolean> reader, int most) throws Exception {
    int count = 0;
    while (count < most && reader.call()) {
      count++;
    }
    return count;
  }

  /** Each has read one row, and reads one more for each call. */
  private List<Callable<Boolean>> readers() throws Exception {
    Connection portal = own(gateway.connect("bot", "shop"));
    portal.setAutoCommit(false);
    CopyOut copy =
        own(gateway.connect("bot", "shop"))
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyOut("COPY (" + QUERY + ") TO STDOUT");
    TestAgent agent = own(new TestAgent(gateway, "bot", "shop"));
    String id = agent.run(QUERY).path("query_id").asText();
    List<Callable<Boolean>> readers =
        List.of(
            reader(portal, 1),
            reader(mysql("useCursorFetch=true"), 1),
            reader(mysql(""), Integer.MIN_VALUE),
            () -> copy.readFromCopy() != null,
            reader(
                own(
                    DriverManager.getConnection(
                        gateway.gateway().flightUrl("shop"), "bot", TestGateway.PASSWORD)),
                0),
            () -> {
              JsonNode page = agent.call("get_query", "query_id", id, "offset", 100);
              if (!page.has("rows")) {
                throw new SQLException(page.toString());
              }
              return true;
            });
    for (Callable<Boolean> reader : readers) {
      assertThat(reader.call()).isTrue();
    }
    return readers;
  }

  private Connection mysql(String option) throws SQLException {
    return own(
        MysqlDriver.CONNECTOR_J.connectAs(
            gateway, "bot#shop", TestGateway.PASSWORD, "public", option));
  }

  private static Callable<Boolean> reader(Connection connection, int fetchSize)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(QUERY);
    statement.setFetchSize(fetchSize);
    return statement.executeQuery()::next;
  }
}
