package io.lakegate.server;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.server.config.ConfigFile;
import io.lakegate.server.wiring.Gateway;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GatewayTest {
  private static final String FREE_PORTS = "listen: {postgres: 0, admin: 0}";

  @TempDir Path folder;

  @Test
  void aRestartKeepsTablesAndHistory() throws SQLException {
    try (TestGateway gateway = TestGateway.start(folder);
        Connection connection = gateway.connect()) {
      execute(connection, "CREATE TABLE kept AS SELECT 42 AS answer");
    }

    try (TestGateway gateway = TestGateway.start(folder);
        Connection connection = gateway.connect()) {
      assertThat(rows(connection, "SELECT sql, row_count FROM system.queries"))
          .containsExactly("CREATE TABLE kept AS SELECT 42 AS answer|1");
      assertThat(rows(connection, "SELECT * FROM kept")).containsExactly("42");
    }
  }

  @Test
  void theGeneratedPasswordIsShownOnceAndCanBeReplaced() throws Exception {
    Path stored = folder.resolve("data").resolve(AdminPassword.FILE);
    String password;
    try (Gateway gateway = start(FREE_PORTS)) {
      password = gateway.generatedPassword().orElseThrow();
      assertThat(stored).content().startsWith("SCRAM-SHA-256$").doesNotContain(password);
    }
    try (Gateway gateway = start(FREE_PORTS);
        Connection admin =
            DriverManager.getConnection(gateway.jdbcUrl("lakegate"), "admin", password)) {
      assertThat(gateway.generatedPassword()).isEmpty();
      assertThat(rows(admin, "SHOW is_superuser")).containsExactly("on");
    }

    Files.delete(stored);

    try (Gateway gateway = start(FREE_PORTS)) {
      assertThat(gateway.generatedPassword().orElseThrow()).isNotEqualTo(password);
    }
  }

  @ParameterizedTest
  @CsvSource({"postgres, admin", "admin, postgres"})
  void aPortInUseIsNamedAndCostsNoPassword(String taken, String free) throws IOException {
    try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String yaml = "listen: {%s: %d, %s: 0}".formatted(taken, other.getLocalPort(), free);

      assertThatThrownBy(() -> start(yaml))
          .isInstanceOf(StartupException.class)
          .hasMessageContainingAll(":" + other.getLocalPort(), "in use", "listen." + taken);
    }
    try (Gateway gateway = start(FREE_PORTS)) {
      assertThat(gateway.generatedPassword()).isPresent();
    }
  }

  @Test
  void aDataDirectoryThatCannotBeMadeIsNamed() throws IOException {
    Files.createFile(folder.resolve("data"));

    assertThatThrownBy(() -> start(FREE_PORTS))
        .isInstanceOf(StartupException.class)
        .hasMessageContainingAll("cannot write to the data directory", "is a file");
  }

  @Test
  void aDamagedStateDatabaseIsNamed() throws IOException {
    Path data = Files.createDirectory(folder.resolve("data"));
    Files.writeString(data.resolve("state.db"), "not a database".repeat(100));

    assertThatThrownBy(() -> start(FREE_PORTS))
        .isInstanceOf(StartupException.class)
        .hasMessageContainingAll("state.db", "not a database");
  }

  @Test
  void theAdminPortAnswersProbesAndProblems() throws Exception {
    try (Gateway gateway = start(FREE_PORTS)) {
      assertThat(request(gateway, "GET", "/healthz").statusCode()).isEqualTo(200);
      assertThat(request(gateway, "GET", "/readyz").statusCode()).isEqualTo(200);
      assertThat(request(gateway, "POST", "/readyz").body()).contains("\"status\":405");

      assertThat(request(gateway, "GET", "/" + "x".repeat(60_000)).body())
          .contains("\"status\":414");

      HttpResponse<String> missing = request(gateway, "GET", "/api/v1/nothing");
      assertThat(missing.statusCode()).isEqualTo(404);
      assertThat(missing.headers().firstValue("Content-Type").orElseThrow())
          .startsWith("application/problem+json");
      assertThat(missing.body()).contains("\"title\":\"Not Found\"");

      assertThatThrownBy(() -> start(FREE_PORTS))
          .hasMessageContaining("is using the data directory");
    }
  }

  private Gateway start(String yaml) {
    return Gateway.start(ConfigFile.parse(yaml, folder).config());
  }

  private static HttpResponse<String> request(Gateway gateway, String method, String path)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(gateway.adminUrl() + path))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
  }
}
