package io.lakegate.server.login;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.lakegate.api.access.PasswordVerifier;
import io.lakegate.server.TestApi;
import io.lakegate.server.TestGateway;
import io.lakegate.server.mysql.MysqlDriver;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Base64;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every listener, through its real driver, holds to the same terms. */
class SecuredProtocolsTest {
  enum Protocol {
    POSTGRES,
    MYSQL,
    FLIGHT
  }

  private static final String PASSWORD = "pässword";
  private static final String STORE_PASSWORD = "public";

  @TempDir static Path folder;
  private static TestProvider provider;
  private static TestCertificate certificate;
  private static TestGateway strict;
  private static TestGateway lenient;

  @BeforeAll
  static void start() throws Exception {
    provider = new TestProvider();
    install(TestCertificate.of("RSA"));
    String tls = "tls: {certificate: ../server.pem, key: ../server.key, required: %s}\n";
    strict =
        TestGateway.start(
            folder.resolve("strict"),
            tls.formatted(true)
                + """
                oidc: {issuer: '%s', audience: lakegate}
                groups: {agents: {guards: {read-only: true}}}
                users:
                  ana: {password: '%s', token: token-of-ana}
                limits:
                  failed-logins: 2
                  message-size: 64 KB
                  sql-length: 8 KB
                  sql-nesting: 5
                  prepared-statements: 5
                """
                    .formatted(provider.issuer(), PasswordVerifier.of(PASSWORD).encoded()));
    lenient =
        TestGateway.start(
            folder.resolve("lenient"),
            tls.formatted(false)
                + "users: {ana: {password: %s}}\nlimits: {connections: 2}".formatted(PASSWORD));
  }

  /** Gives the servers a certificate, and makes it the only one that new clients trust. */
  private static void install(TestCertificate next) throws Exception {
    certificate = next;
    next.writeCertificate(folder.resolve("server.pem"));
    next.writeKey(folder.resolve("server.key"));
    try (OutputStream out = Files.newOutputStream(folder.resolve("trust.p12"))) {
      next.trustStore().store(out, STORE_PASSWORD.toCharArray());
    }
  }

  @AfterAll
  static void stop() {
    strict.close();
    lenient.close();
    provider.close();
  }

  @ParameterizedTest
  @EnumSource
  void takesEveryKindOfSecretOverTls(Protocol protocol) throws SQLException {
    String jwt = provider.sign(provider.claims("cy", "agents").claim("padding", "x".repeat(9_000)));

    assertThat(userOf(protocol, "ana", PASSWORD)).isEqualTo("ana");
    assertThat(userOf(protocol, "ana", "token-of-ana")).isEqualTo("ana");
    assertThat(userOf(protocol, "token", "token-of-ana")).isEqualTo("ana");
    assertThat(userOf(protocol, "token", jwt)).isEqualTo("cy");
    try (Connection agent = connect(strict, protocol, true, "cy", jwt)) {
      assertThatThrownBy(() -> execute(agent, "CREATE TABLE t (a int)"))
          .hasMessageContaining("read-only");
    }
  }

  @ParameterizedTest
  @EnumSource
  void refusesATokenWithoutItsGroups(Protocol protocol) throws Exception {
    String jwt = provider.sign(provider.claims("cy").claim("groups", null));

    assertThatThrownBy(() -> userOf(protocol, "token", jwt))
        .hasMessageContaining("oidc.groups-claim");
    assertThat(http("https", "Bearer " + jwt).body()).contains("oidc.groups-claim");
  }

  @Test
  void aRuleThatDeniesAGroupNeedsTheGroupsToo(@TempDir Path own) throws Exception {
    String yaml = "oidc: {issuer: '%s', audience: lakegate}".formatted(provider.issuer());
    String jwt = provider.sign(provider.claims("cy", "/Temps"));
    try (TestGateway gateway = TestGateway.start(own, yaml);
        Connection open =
            DriverManager.getConnection(gateway.gateway().jdbcUrl("lakegate"), "cy", jwt)) {
      TestApi.as("ana", gateway)
          .put(
              "/api/v1/routing-rules",
              "[{\"name\": \"a\", \"when\": {\"group\": \"temps\"}, \"deny\": \"closed\"}]");

      TestGateway.assertFails(open, "SELECT 1", "28000", "another spelling");
      assertThatThrownBy(
              () -> DriverManager.getConnection(gateway.gateway().jdbcUrl("lakegate"), "cy", jwt))
          .hasMessageContaining("another spelling");
    }
  }

  @ParameterizedTest
  @EnumSource
  void refusesAClientWithoutTls(Protocol protocol) {
    assertThatThrownBy(() -> connect(strict, protocol, false, "ana", PASSWORD))
        .hasMessageContaining("requires TLS");
  }

  @ParameterizedTest
  @EnumSource
  void throttlesGuesses(Protocol protocol) {
    assertThat(
            Stream.generate(
                    () -> catchThrowable(() -> userOf(protocol, "eve-" + protocol, "guess")))
                .limit(5)
                .map(Throwable::getMessage))
        .anyMatch(message -> message.contains("too many failed logins"))
        .first()
        .asString()
        .doesNotContain("too many");
  }

  @ParameterizedTest
  @EnumSource
  void holdsStatementsToTheLimits(Protocol protocol) throws SQLException {
    try (Connection db = connect(strict, protocol, true, "ana", PASSWORD)) {
      assertThat(rows(db, "SELECT (((((1))))), '(((((('")).containsExactly("1|((((((");
      assertThatThrownBy(() -> rows(db, "SELECT ((((((1))))))"))
          .hasMessageContaining("nested too deeply");
      assertThatThrownBy(() -> rows(db, "SELECT '" + "x".repeat(9_000) + "'"))
          .hasMessageContaining("longer than 8192");
      assertThatThrownBy(() -> rows(db, "SELECT '" + "x".repeat(70_000) + "'"))
          .hasMessageFindingMatch("65,?536");
    }
    try (Connection db = connect(strict, protocol, true, "ana", PASSWORD)) {
      assertThatThrownBy(
              () -> {
                for (int i = 0; i < 6; i++) {
                  // The connection closes them.
                  rows(db.prepareStatement("SELECT " + i).executeQuery());
                }
              })
          .hasStackTraceContaining("at most 5 ");
    }
  }

  @ParameterizedTest
  @EnumSource
  void optionalTlsTakesBothUpToTheLimitOnConnections(Protocol protocol) throws SQLException {
    try (Connection plain = connect(lenient, protocol, false, "ana", PASSWORD);
        Connection encrypted = connect(lenient, protocol, true, "ana", PASSWORD)) {
      assertThatThrownBy(() -> connect(lenient, protocol, true, "ana", PASSWORD))
          .hasMessageFindingMatch("(?i)too many|in use");
      assertThat(rows(plain, "SELECT 1")).isEqualTo(rows(encrypted, "SELECT 1"));
    }
  }

  @Test
  void aNewCertificateServesNewClientsAndDropsNoOldOne() throws Exception {
    try (Connection postgres = connect(strict, Protocol.POSTGRES, true, "ana", PASSWORD);
        Connection mysql = connect(strict, Protocol.MYSQL, true, "ana", PASSWORD);
        Connection flight = connect(strict, Protocol.FLIGHT, true, "ana", PASSWORD)) {
      install(TestCertificate.of("EC"));

      for (Protocol protocol : Protocol.values()) {
        assertThat(userOf(protocol, "ana", PASSWORD)).isEqualTo("ana");
      }
      assertThat(http("https", "Bearer token-of-ana").statusCode()).isEqualTo(200);
      for (Connection old : new Connection[] {postgres, mysql, flight}) {
        assertThat(rows(old, "SELECT 1")).containsExactly("1");
      }
    }
  }

  @Test
  void postgresClientsMayOpenWithTls() throws SQLException {
    String url = strict.gateway().jdbcUrl("lakegate") + "?sslmode=require&sslNegotiation=direct";
    try (Connection db = DriverManager.getConnection(url, "ana", PASSWORD)) {
      assertThat(rows(db, "SELECT current_user")).containsExactly("ana");
    }
  }

  @Test
  void httpHoldsToTheSameTerms() throws Exception {
    String jwt = provider.sign(provider.claims("cy"));

    assertThat(http("https", basic("ana", PASSWORD)).body()).contains("\"ana\"");
    assertThat(http("https", "Bearer " + jwt).body()).contains("\"cy\"");
    assertThat(http("http", basic("ana", PASSWORD)).body()).contains("requires TLS");
    assertThat(http("https", basic("eve", "guess")).statusCode()).isEqualTo(401);
    await()
        .atMost(Duration.ofSeconds(60))
        .until(() -> http("https", basic("eve", "guess")).statusCode() == 429);
  }

  @Test
  @SuppressWarnings("try") // the sockets only have to be open
  void httpRefusesOneConnectionTooManyButStillAnswersProbes() throws Exception {
    URI url = URI.create(lenient.gateway().adminUrl().replace("https", "http"));
    TestApi api = new TestApi(url.toString()).basic("ana", PASSWORD);
    assertThat(api.get("/api/v1/session").path("user").asText()).isEqualTo("ana");
    try (Socket first = new Socket(url.getHost(), url.getPort());
        Socket second = new Socket(url.getHost(), url.getPort())) {
      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> api.send("GET", "/api/v1/session", "").statusCode() == 503);
      assertThat(api.send("GET", "/healthz", "").statusCode()).isEqualTo(200);
    }
  }

  private static String userOf(Protocol protocol, String user, String secret) throws SQLException {
    try (Connection db = connect(strict, protocol, true, user, secret)) {
      return rows(db, "SELECT current_user").get(0).replaceFirst("@.*", "");
    }
  }

  /** With TLS, each driver checks the certificate and the host's name. */
  private static Connection connect(
      TestGateway gateway, Protocol protocol, boolean tls, String user, String secret)
      throws SQLException {
    Path store = folder.resolve("trust.p12");
    Properties options = new Properties();
    options.put("user", user);
    options.put("password", secret);
    return switch (protocol) {
      case POSTGRES -> {
        options.put("sslmode", tls ? "verify-full" : "disable");
        options.put("sslrootcert", folder.resolve("server.pem").toString());
        options.put("channelBinding", tls && secret.equals(PASSWORD) ? "require" : "prefer");
        options.put("prepareThreshold", "1");
        yield DriverManager.getConnection(gateway.gateway().jdbcUrl("lakegate"), options);
      }
      case MYSQL ->
          MysqlDriver.CONNECTOR_J.connectAs(
              gateway,
              user,
              secret,
              "public",
              "sslMode=" + (tls ? "VERIFY_IDENTITY" : "DISABLED"),
              "trustCertificateKeyStoreUrl=" + store.toUri(),
              "trustCertificateKeyStorePassword=" + STORE_PASSWORD,
              "useServerPrepStmts=true",
              "emulateUnsupportedPstmts=false");
      case FLIGHT -> {
        options.put("useEncryption", String.valueOf(tls));
        if (tls) {
          options.put("tlsRootCerts", folder.resolve("server.pem").toString());
        }
        yield DriverManager.getConnection(
            "jdbc:arrow-flight-sql://127.0.0.1:" + gateway.gateway().flightPort(), options);
      }
    };
  }

  private static String basic(String user, String password) {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  private static HttpResponse<String> http(String scheme, String authorization) throws Exception {
    URI url = URI.create(strict.gateway().adminUrl().replace("https", scheme) + "/api/v1/session");
    return HttpClient.newBuilder()
        .sslContext(certificate.trusting())
        .build()
        .send(
            HttpRequest.newBuilder(url)
                .timeout(Duration.ofSeconds(60))
                .header("Authorization", authorization)
                .build(),
            HttpResponse.BodyHandlers.ofString());
  }
}
