package io.lakegate.server.mysql;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.lakegate.server.TestApi;
import io.lakegate.server.TestGateway;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.arrow.util.AutoCloseables;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One user fills their share of something, on real connections, and another goes on working. */
@Tag("slow")
class FairSharesTest {
  private static final String INSERT =
      "INSERT INTO public.lines VALUES (0, 'note')" + ", (1, 'note number 1')".repeat(3_999);

  private static TestGateway gateway;
  private static Connection bob;

  private final List<AutoCloseable> opened = new ArrayList<>();

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    gateway =
        TestGateway.start(
            folder,
            "users: {ana: {password: %1$s}, bob: {password: %1$s}, cy: {password: %1$s}, di: {password: %1$s}}\n"
                .formatted(TestGateway.PASSWORD));
    bob = gateway.connect("bob", "lakegate");
    execute(
        bob,
        "CREATE TABLE lines (id int, note text)",
        "CREATE TABLE t AS SELECT g AS id FROM generate_series(1, 100) g");
  }

  @AfterEach
  void disconnect() throws Exception {
    AutoCloseables.close(opened);
  }

  @AfterAll
  static void stop() throws SQLException {
    bob.close();
    gateway.close();
  }

  private <T extends AutoCloseable> T own(T resource) {
    opened.add(resource);
    return resource;
  }

  private List<Connection> everyWay(String user) throws SQLException {
    return List.of(
        own(gateway.connect(user, "lakegate")),
        own(gateway.connect(user, "lakegate?preferQueryMode=simple")),
        own(MysqlDriver.CONNECTOR_J.connectAs(gateway, user, TestGateway.PASSWORD, "public")),
        own(
            DriverManager.getConnection(
                gateway.gateway().flightUrl("lakegate"), user, TestGateway.PASSWORD)));
  }

  @Test
  void largeInsertsAtOnceAllLand() throws Exception {
    List<CompletableFuture<Integer>> inserts = new ArrayList<>();
    for (Connection connection : everyWay("di")) {
      inserts.add(
          CompletableFuture.supplyAsync(
              () -> insert(connection), task -> new Thread(task).start()));
    }

    assertThat(inserts)
        .allSatisfy(
            each -> assertThat(each).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(4_000));
  }

  private static int insert(Connection connection) {
    try (Statement statement = connection.createStatement()) {
      return statement.executeUpdate(INSERT);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Test
  void aLargeMessageWithoutRoomIsTurnedAwayAndItsSessionGoesOn() throws Exception {
    List<Connection> ways = everyWay("ana");
    Connection prepares =
        own(
            MysqlDriver.CONNECTOR_J.connectAs(
                gateway, "ana", TestGateway.PASSWORD, "public", "useServerPrepStmts=true"));
    String text = "x".repeat(2 << 20);
    String large = "SELECT length('" + text + "')";
    // A header is enough to claim the room: first in large parts, and then what those leave.
    long share = Runtime.getRuntime().maxMemory() / 8;
    for (int megabytes : new int[] {15, 1}) {
      for (long left = megabytes == 1 ? 20 << 20 : share; left > 0; left -= megabytes << 20) {
        RawMysqlClient client = own(new RawMysqlClient(gateway.gateway().mysqlPort()));
        client.logIn("ana", 0);
        client.sendBytes(new byte[] {0, 0, (byte) (megabytes << 4), 0});
      }
    }
    await().until(() -> catchThrowable(() -> rows(ways.get(2), large)) != null);

    for (Connection connection : ways) {
      assertThatThrownBy(() -> rows(connection, large))
          .hasMessageContaining("no room for a message");
      assertThat(rows(connection, "SELECT 1")).containsExactly("1");
    }
    assertFails(ways.get(0), large, "53200");
    assertThat(TestApi.as("ana", gateway).refused(503, "POST", "/mcp/lakegate", large))
        .contains("no room for a message");
    try (PreparedStatement length = prepares.prepareStatement("SELECT length(?)")) {
      length.setString(1, text);
      assertThatThrownBy(length::executeQuery).hasMessageContaining("no room for a message");
      length.setString(1, "abc");
      assertThat(rows(length.executeQuery())).containsExactly("3");
    }
    assertThat(rows(bob, large)).containsExactly("" + text.length());

    AutoCloseables.close(opened.stream().filter(RawMysqlClient.class::isInstance).toList());
    await().ignoreExceptions().until(() -> rows(ways.get(3), large).size() == 1);
  }

  @Test
  void preparedStatementsCountOverAllOfAUsersConnections() throws SQLException {
    String prepare =
        "PREPARE p AS SELECT '" + ",".repeat((int) (Runtime.getRuntime().maxMemory() / 4000)) + "'";
    Connection first = own(gateway.connect("cy", "lakegate?preferQueryMode=simple"));
    Connection second = own(gateway.connect("cy", "lakegate?preferQueryMode=simple"));
    execute(first, prepare);

    assertFails(second, prepare, "53200", "Close prepared statements");
    assertThat(rows(second, "SELECT count(*) FROM t")).containsExactly("100");
    execute(bob, "PREPARE p AS SELECT 1");
    execute(first, "DEALLOCATE p");
    execute(second, prepare);
  }

  @Test
  void oneUsersConnectionsLeaveAPlaceForAnother(@TempDir Path folder) throws Exception {
    try (TestGateway small = TestGateway.start(folder, "limits: {connections: 20}")) {
      for (int i = 0; i <= 20; i++) {
        assertThat(own(new RawMysqlClient(small.gateway().mysqlPort())).logIn("ana", 0))
            .startsWith(i < 20 ? "OK" : "ERR1040");
      }
      assertThat(own(new RawMysqlClient(small.gateway().mysqlPort())).logIn("bob", 0))
          .startsWith("OK");

      for (int i = 0; i < 20; i++) {
        own(small.connect());
      }
      assertThatThrownBy(small::connect).hasMessageContaining("too many clients");
      assertThat(rows(own(small.connect("bob", "lakegate")), "SELECT 1")).containsExactly("1");

      URI admin = URI.create(small.gateway().adminUrl());
      for (int i = 0; i < 20; i++) {
        status(admin, "ana");
      }
      assertThat(List.of(status(admin, "ana"), status(admin, "bob"))).containsExactly("503", "200");
    }
  }

  private String status(URI admin, String user) throws IOException {
    Socket socket = own(new Socket(admin.getHost(), admin.getPort()));
    String login =
        Base64.getEncoder().encodeToString((user + ":" + TestGateway.PASSWORD).getBytes(UTF_8));
    socket
        .getOutputStream()
        .write(
            "GET /api/v1/session HTTP/1.1\r\nHost: a\r\nAuthorization: Basic %s\r\n\r\n"
                .formatted(login)
                .getBytes(UTF_8));
    return new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9);
  }
}
