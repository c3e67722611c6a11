package io.lakegate.wire.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakegate.api.access.Access;
import io.lakegate.api.access.Lease;
import io.lakegate.api.access.Limits;
import io.lakegate.wire.FakeAuthenticator;
import java.io.ByteArrayInputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What depends on time or on limits, against sessions that only count. */
class TrinoServerTest {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final Limits LIMITS =
      new Limits(2, 200_000, 1_000, Duration.ofMinutes(1), Duration.ofHours(8), 10, 10);

  private volatile Instant now = Instant.EPOCH;
  private final EndlessSessions sessions = new EndlessSessions();
  private final LocalStatements statements = new LocalStatements(sessions, LIMITS, () -> now);
  private final TrinoServer server =
      TrinoServer.start(
          new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
          statements,
          (user, bytes) -> Lease.NONE,
          new Access(new FakeAuthenticator(), null, LIMITS),
          () -> now);
  private String transaction = "NONE";

  @AfterEach
  void leavesNothingOpen() {
    server.close();
    statements.close();
    assertThat(sessions.open).hasValue(0);
    sessions.allocator.close();
  }

  @Test
  void runsNothingUntilThePostHasBeenAnswered() {
    HttpResponse<String> lost = post("SELECT");

    assertThat(lost.body()).contains("\"QUEUED\"");
    assertThat(sessions.open).hasValue(0);
  }

  @Test
  void staysOnePageAheadOfItsClient() {
    HttpResponse<String> page = next(next(post("SELECT")));

    assertThat(page.body().length()).isBetween(1 << 20, 2 << 20);
    assertThat(send("DELETE", nextUri(page), BodyPublishers.noBody()).statusCode()).isEqualTo(204);
    await().until(() -> sessions.open.get() == 0);
    assertThat(sessions.bytesRead.get()).isLessThan(3 << 20);
    assertThat(next(page).body()).contains("USER_CANCELED");
  }

  @Test
  void endsAQueryThatIsNoLongerFetched() {
    HttpResponse<String> page = next(post("SELECT"));
    now = now.plus(Duration.ofMinutes(4));
    assertThat(send("HEAD", nextUri(page), BodyPublishers.noBody()).statusCode()).isEqualTo(200);
    now = now.plus(Duration.ofMinutes(4));
    page = next(page);
    assertThat(page.body()).contains("\"data\"");

    now = now.plus(Duration.ofMinutes(6));

    await().until(() -> sessions.open.get() == 0);
    assertThat(next(page).body()).contains("ABANDONED_QUERY").doesNotContain("nextUri");
  }

  @Test
  void rollsBackATransactionThatIsLeft() {
    transaction =
        next(post("START")).headers().firstValue("X-Trino-Started-Transaction-Id").orElseThrow();
    assertThat(sessions.open).hasValue(1);

    now = now.plus(Duration.ofMinutes(6));

    await().until(() -> sessions.open.get() == 0);
    assertThat(next(post("COMMIT")).body()).contains("UNKNOWN_TRANSACTION", "after 5");
    assertThat(next(post("ROLLBACK")).headers().firstValue("X-Trino-Clear-Transaction-Id"))
        .hasValue("true");
  }

  @Test
  void limitsOpenQueriesAndTransactions() {
    for (int i = 0; i < 2; i++) {
      assertThat(next(post("START")).body()).doesNotContain("error");
    }
    assertThat(next(post("START")).body()).contains("2 open transactions");

    HttpResponse<String> first = next(post("SELECT"));
    next(post("SELECT"));
    assertThat(next(post("SELECT")).body()).contains("2 open queries", "limits.connections");
    send("DELETE", nextUri(first), BodyPublishers.noBody());
    assertThat(next(post("SELECT")).body()).contains("\"data\"");
  }

  @Test
  void refusesBadRequestsInPlainText() {
    BodyPublisher chunked =
        BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(new byte[200_001]));

    assertThat(post("x".repeat(200_000)).statusCode()).isEqualTo(200);
    assertRefused(send("POST", url("/v1/statement"), chunked), 413, "200000 bytes");
    assertRefused(post(" "), 400, "empty");
    assertRefused(
        send("POST", url("/v1/statement"), BodyPublishers.ofByteArray(new byte[] {-1})),
        400,
        "UTF-8");
    assertRefused(
        send("GET", url("/v1/statement"), BodyPublishers.noBody()), 405, "POST a statement");
    assertRefused(
        send("GET", url("/v1/statement/executing/a/b/1"), BodyPublishers.noBody()),
        404,
        "not found");
  }

  private static void assertRefused(HttpResponse<String> response, int status, String words) {
    assertThat(response.statusCode()).isEqualTo(status);
    assertThat(response.body()).contains(words);
  }

  private String url(String path) {
    return "http://127.0.0.1:" + server.port() + path;
  }

  private HttpResponse<String> post(String sql) {
    return send("POST", url("/v1/statement"), BodyPublishers.ofString(sql));
  }

  /** Passes over pages that only report progress. */
  private HttpResponse<String> next(HttpResponse<String> page) {
    HttpResponse<String> next = send("GET", nextUri(page), BodyPublishers.noBody());
    return next.body().contains("nextUri") && !next.body().contains("\"data\"") ? next(next) : next;
  }

  private static String nextUri(HttpResponse<String> page) {
    Matcher uri = Pattern.compile("\"nextUri\":\"([^\"]+)").matcher(page.body());
    assertThat(uri.find()).as(page.body()).isTrue();
    return uri.group(1);
  }

  /** The password is in Latin-1, as Trino's own clients send it. */
  private HttpResponse<String> send(String method, String uri, BodyPublisher body) {
    byte[] login = ("ana:" + FakeAuthenticator.PASSWORD).getBytes(StandardCharsets.ISO_8859_1);
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(uri))
            .method(method, body)
            .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login))
            .header("X-Trino-Transaction-Id", transaction)
            .build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
  }
}
