package io.lakegate.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.api.access.Access;
import io.lakegate.api.access.Authenticator;
import io.lakegate.api.access.Identity;
import io.lakegate.api.access.Limits;
import io.lakegate.api.access.PasswordVerifier;
import io.lakegate.api.access.Peer;
import io.lakegate.api.access.Role;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.server.TestApi;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class AdminServerTest {
  private static final Map<String, Set<Role>> USERS =
      new ConcurrentHashMap<>(
          Map.of("ana", Set.of(Role.ADMIN), "vic", Set.of(Role.VIEWER), "bob", Set.of()));

  private static AdminServer server;
  private static TestApi anyone;
  private static TestApi ana;

  record Note(String text, @Nullable Instant due, boolean urgent) {}

  @BeforeAll
  static void start() {
    List<ApiRoute> routes =
        List.of(
            ApiRoute.post("/api/v1/notes", AccessLevel.ADMIN, "Echo")
                .accepts(Note.class)
                .bodyLimit(100)
                .returns(Note.class, call -> call.body(Note.class)),
            ApiRoute.get("/api/v1/numbers", AccessLevel.VIEWER, "Count")
                .returnsPage(
                    Integer.class, call -> call.page(IntStream.range(0, 5).boxed().toList())),
            ApiRoute.get("/api/v1/names/{name}", AccessLevel.VIEWER, "Echo")
                .returns(String.class, call -> call.path("name")),
            ApiRoute.post("/who/{place}", AccessLevel.USER, "Greet").servedBy(new Greeter()));
    server =
        AdminServer.start(
            new InetSocketAddress("127.0.0.1", 0),
            new Access(new FixedLogins(), null, Limits.DEFAULT),
            new MemoryCookies(),
            routes,
            () -> false);
    anyone = new TestApi("http://127.0.0.1:" + server.port());
    ana = anyone.basic("ana", "pä:ss");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void credentialsAndRolesAreChecked() {
    assertThat(anyone.send("GET", "/api/v1/numbers", "").headers().allValues("WWW-Authenticate"))
        .hasSize(2);
    assertThat(anyone.send("HEAD", "/api/v1/numbers", "").statusCode()).isEqualTo(401);
    for (String header : List.of("Basic !", "Basic YW5h", "Bearer", "Bearer no", "Digest x")) {
      anyone.with("Authorization", header).refused(401, "GET", "/api/v1/numbers", "");
    }
    TestApi vic = anyone.with("Authorization", "bearer token-vic");
    assertThat(vic.get("/api/v1/session").path("role").asText()).isEqualTo("viewer");
    assertThat(vic.refused(403, "POST", "/api/v1/notes", "{}")).contains("admin");
    anyone.refused(503, "GET", "/readyz", "");
  }

  @Test
  void aCookieChangesNothingWithoutItsTokenOrFromAnotherSite() {
    HttpResponse<String> login =
        anyone.send("POST", "/api/v1/session", Map.of("user", "ana", "password", "pä:ss"));
    String cookie = login.headers().firstValue("Set-Cookie").orElseThrow();
    assertThat(cookie).contains("HttpOnly", "SameSite=Strict");
    TestApi browser = anyone.with("Cookie", cookie.split(";")[0]);
    TestApi console =
        browser.with("X-CSRF-Token", browser.get("/api/v1/session").path("csrfToken").asText());
    Map<String, String> note = Map.of("text", "hi");

    console.post("/api/v1/notes", note);
    browser.refused(403, "POST", "/api/v1/notes", note);
    browser.with("X-CSRF-Token", "guess").refused(403, "POST", "/api/v1/notes", note);
    console.with("Sec-Fetch-Site", "same-site").refused(403, "POST", "/api/v1/notes", note);
    ana.with("Origin", "https://elsewhere.example").refused(403, "POST", "/api/v1/notes", note);

    assertThat(console.send("DELETE", "/api/v1/session", "").statusCode()).isEqualTo(204);
    browser.refused(401, "GET", "/api/v1/session", "");
  }

  @Test
  void aCookieEndsWithItsUser() {
    USERS.put("tom", Set.of(Role.VIEWER));
    HttpResponse<String> login =
        anyone.send("POST", "/api/v1/session", Map.of("token", "token-tom"));
    TestApi browser =
        anyone.with("Cookie", login.headers().firstValue("Set-Cookie").orElseThrow().split(";")[0]);
    browser.get("/api/v1/numbers");

    USERS.remove("tom");

    browser.refused(401, "GET", "/api/v1/numbers", "");
  }

  @Test
  void aBadBodyIsRefusedByName() {
    String path = "/api/v1/notes";
    assertThat(ana.refused(400, "POST", path, "{}")).contains("\"text\"");
    assertThat(ana.refused(400, "POST", path, "{\"text\":\"a\",\"do\":1}"))
        .contains("\"do\"", "due");
    assertThat(ana.refused(400, "POST", path, "{\"text\":\"a\",\"due\":\"x\"}"))
        .contains("\"due\"");
    assertThat(ana.refused(400, "POST", path, "{\"text\":secret}")).doesNotContain("secret");
    ana.refused(400, "POST", path, "[]");
    ana.refused(413, "POST", path, Map.of("text", "x".repeat(100)));
    assertThat(ana.send("PUT", path, "").headers().firstValue("Allow")).hasValue("POST");
  }

  @Test
  void listsArePaged() {
    JsonNode first = ana.get("/api/v1/numbers?limit=3");
    JsonNode second = ana.get("/api/v1/numbers?limit=3&cursor=" + first.path("next").asText());

    assertThat(first.path("items")).hasToString("[0,1,2]");
    assertThat(second).hasToString("{\"items\":[3,4],\"next\":null,\"total\":5}");
    ana.refused(400, "GET", "/api/v1/numbers?limit=0", "");
    ana.refused(400, "GET", "/api/v1/numbers?cursor=x", "");
    assertThat(ana.refused(400, "GET", "/api/v1/numbers?limt=1", "")).contains("limit");
  }

  @Test
  void aPathCanCarryAnyName() {
    assertThat(ana.get("/api/v1/names/a%2Fb%20c+%25%3B%5C%22%3C%C3%A9..").asText())
        .isEqualTo("a/b c+%;\\\"<é..");
  }

  @Test
  void aServletSeesOnlyKnownUsers() {
    anyone.refused(401, "POST", "/who/x", "");
    assertThat(anyone.basic("bob", "pä:ss").send("POST", "/who/x", "").body()).isEqualTo("bob/x");
  }

  @Test
  void theDocumentDescribesRoutesAndTheirTypes() {
    JsonNode document = ana.get("/openapi.json");

    assertThat(document.at("/paths/~1api~1v1~1notes/post/x-role").asText()).isEqualTo("admin");
    assertThat(document.at("/components/schemas/Note/required")).hasToString("[\"text\"]");
    assertThat(document.at("/components/schemas/Note/properties/due/anyOf/0/format").asText())
        .isEqualTo("date-time");
  }

  private static final class Greeter extends HttpServlet {
    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      response.getWriter().print(ApiCall.identityOf(request).user() + request.getPathInfo());
    }
  }

  private static final class FixedLogins implements Authenticator {
    @Override
    public Identity checkPassword(Peer peer, String user, String secret) {
      return identity(secret.equals("pä:ss") ? user : "");
    }

    @Override
    public Identity checkToken(Peer peer, String token) {
      return identity(token.startsWith("token-") ? token.substring(6) : "");
    }

    @Override
    public Challenge challenge(Peer peer, String user) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Identity checkProof(Peer peer, String user, Predicate<PasswordVerifier> proof) {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean isCurrent(Identity identity) {
      return USERS.containsKey(identity.user());
    }

    private static Identity identity(String user) {
      if (!USERS.containsKey(user)) {
        throw new GatewayException(ErrorCode.INVALID_PASSWORD, "wrong");
      }
      return new Identity(user, List.of(), USERS.get(user), List.of(), null, "");
    }
  }

  private static final class MemoryCookies implements CookieStore {
    private final Map<String, Identity> users = new ConcurrentHashMap<>();

    @Override
    public void add(String key, Identity user, Instant now, Instant expiry) {
      users.put(key, user);
    }

    @Override
    public Optional<Identity> find(String key, Instant now) {
      return Optional.ofNullable(users.get(key));
    }

    @Override
    public void remove(String key) {
      users.remove(key);
    }
  }
}
