package io.lakegate.wire.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.access.Limits;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.SessionRequest;
import io.lakegate.wire.FakeAuthenticator;
import java.io.IOException;
import java.net.BindException;
import java.time.Duration;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class LoginTest extends ServerFixture {
  private static final int V3 = 3 << 16;

  @Test
  void encryptionIsDeclinedOnceEach() throws IOException {
    try (RawClient client = connect()) {
      assertThat(client.raw(8, 80877104).readByte()).isEqualTo('N');
      assertThat(client.raw(8, 80877103).readByte()).isEqualTo('N');
      assertThat(client.raw(8, 80877103).readAll()).isEqualTo("E(FATAL 0A000) EOF");
    }
  }

  @Test
  void newerClientsAreTalkedDown() throws IOException {
    try (RawClient client = connect()) {
      assertThat(client.startup(V3 + 2, "user", "ana", "_pq_.x", "1").read())
          .isEqualTo("v(196608 _pq_.x)");
      assertThat(client.read()).isEqualTo("R");
      assertThat(client.authenticate(FakeService.PASSWORD)).endsWith("Z(I)");
      assertThat(client.key.processId()).isPositive();
    }
    assertThat(service.requests.get(0).settings()).isEmpty();
  }

  @Test
  void parametersAndOptionsBecomeSettings() throws IOException {
    String options = " -c lakegate.engine=a\\ b\\\\  --search-path=x,y -cA=1=2 -c timezone=UTC";
    attempt("ana", FakeService.PASSWORD, "database", "lake", "options", options, "TimeZone", "CET");
    Map<String, String> settings =
        Map.of("lakegate.engine", "a b\\", "search_path", "x,y", "A", "1=2", "TimeZone", "CET");
    assertThat(service.requests)
        .containsExactly(
            new SessionRequest(
                FakeAuthenticator.IDENTITY, "lake", "postgres", ClientDialect.POSTGRES, settings));
  }

  @Test
  void onlyADefaultedDatabaseFallsBack() throws IOException {
    assertThat(attempt("ana", FakeService.PASSWORD, "database", "other"))
        .endsWith("E(FATAL 3D000) EOF");
    assertThat(attempt("ana", FakeService.PASSWORD, "database", "ana")).endsWith("Z(I)");
    assertThat(service.requests).singleElement().extracting(SessionRequest::endpoint).isNull();
  }

  @Test
  void anUnknownUserLooksLikeAWrongPassword() throws IOException {
    assertThat(attempt("ana", "wrong")).isEqualTo("E(FATAL 28P01) EOF");
    assertThat(attempt("eve", FakeService.PASSWORD)).isEqualTo("E(FATAL 28P01) EOF");
    assertThat(saltOf("eve")).hasSameSizeAs(saltOf("ana"));
    assertThat(service.requests).isEmpty();
  }

  @Test
  void badOpeningsAreRefused() throws IOException {
    assertThat(refusal(client -> client.startup(2 << 16))).isEqualTo("E(FATAL 0A000) EOF");
    assertThat(refusal(client -> client.startup(V3))).isEqualTo("E(FATAL 28000) EOF");
    assertThat(refusal(client -> client.startup(V3, "user", "ana", "options", "-x")))
        .isEqualTo("E(FATAL 42601) EOF");
    assertThat(refusal(client -> client.raw(1 << 20))).isEqualTo("E(FATAL 08P01) EOF");
    assertThat(refusal(client -> client.startup(V3, "user", "ana").raw('p', 1 << 20)))
        .isEqualTo("R E(FATAL 08P01) EOF");
    assertThat(refusal(client -> client.startup(V3, "user", "ana").send('Q', "INSERT")))
        .isEqualTo("R E(FATAL 08P01) EOF");
    assertThat(service.requests).isEmpty();
  }

  @Test
  void aSlowLoginIsDropped() throws IOException {
    restartWith(new Limits(1, 100, 1_000, Duration.ofMillis(50), Duration.ofMinutes(1), 1, 1));
    assertThat(refusal(client -> client)).isEqualTo("EOF");
  }

  @Test
  void aPortInUseIsNamed() {
    assertThatThrownBy(
            () -> PostgresServer.start(loopback(server.port()), service, access(Limits.DEFAULT)))
        .hasMessageContaining(":" + server.port())
        .hasCauseInstanceOf(BindException.class);
  }

  private String refusal(UnaryOperator<RawClient> opening) throws IOException {
    try (RawClient client = connect()) {
      return opening.apply(client).readAll();
    }
  }

  private String attempt(String user, String password, Object... parameters) throws IOException {
    try (RawClient client = connect()) {
      client.startup(V3, "user", user, RawClient.bytes(parameters)).read();
      return client.authenticate(password);
    }
  }

  private String saltOf(String user) throws IOException {
    try (RawClient client = connect()) {
      client.startup(V3, "user", user).read();
      client.authenticate("wrong");
      return client.serverFirst.substring(client.serverFirst.indexOf(",s="));
    }
  }
}
