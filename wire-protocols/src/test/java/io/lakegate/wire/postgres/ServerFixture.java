package io.lakegate.wire.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.access.Access;
import io.lakegate.api.access.Limits;
import io.lakegate.wire.FakeAuthenticator;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** A server on a free loopback port. After each test, nothing that it opened may be left open. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class ServerFixture {
  final FakeService service = new FakeService();
  PostgresServer server = PostgresServer.start(loopback(0), service, access(Limits.DEFAULT));

  static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  static Access access(Limits limits) {
    return new Access(new FakeAuthenticator(), null, limits);
  }

  static ConditionFactory await() {
    return Awaitility.await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofSeconds(30));
  }

  void restartWith(Limits limits) {
    server.close();
    server = PostgresServer.start(loopback(0), service, access(limits));
  }

  RawClient connect() throws IOException {
    return new RawClient(loopback(server.port()));
  }

  RawClient logIn() throws IOException {
    RawClient client = connect();
    client.startup(3 << 16, "user", FakeService.USER).read();
    assertThat(client.authenticate(FakeService.PASSWORD)).endsWith("K Z(I)");
    return client;
  }

  @AfterEach
  void nothingLeaks() {
    server.close();
    assertThat(service.openSessions).hasValue(0);
    assertThat(service.openStreams).hasValue(0);
    service.allocator.close();
  }
}
