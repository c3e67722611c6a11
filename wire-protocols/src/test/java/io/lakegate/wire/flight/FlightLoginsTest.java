package io.lakegate.wire.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lakegate.api.access.Access;
import io.lakegate.api.access.Limits;
import io.lakegate.api.session.QuerySession;
import io.lakegate.wire.FakeAuthenticator;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.CallOptions;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.auth2.BasicAuthCredentialWriter;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Clients seldom log out, and must not use the server up. */
class FlightLoginsTest {
  private static final Duration IDLE = Duration.ofMinutes(30);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final AtomicInteger openSessions = new AtomicInteger();
  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private final BufferAllocator allocator = own(new RootAllocator());
  private int port;

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  @AfterEach
  void stop() throws Exception {
    AutoCloseables.close(parts);
    assertThat(openSessions).hasValue(0);
  }

  private void start(int connections, Duration loginTimeout) {
    Limits limits = new Limits(connections, 1 << 20, 8 << 10, loginTimeout, IDLE, 10, 10);
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    Access access = new Access(new FakeAuthenticator(), null, limits);
    port = own(FlightSqlServer.start(address, request -> session(), access, "1", now::get)).port();
  }

  private QuerySession session() {
    openSessions.incrementAndGet();
    return (QuerySession)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {QuerySession.class},
            (proxy, method, arguments) -> {
              openSessions.addAndGet(method.getName().equals("close") ? -1 : 0);
              return null;
            });
  }

  private FlightClient connect() {
    return own(
        FlightClient.builder(allocator, Location.forGrpcInsecure("127.0.0.1", port)).build());
  }

  private static CallOption logIn(FlightClient client) {
    return client
        .authenticateBasicToken(FakeAuthenticator.USER, FakeAuthenticator.PASSWORD)
        .orElseThrow();
  }

  private static void call(FlightClient client, CallOption credentials) {
    assertThat(client.listActions(credentials, CallOptions.timeout(1, TimeUnit.MINUTES)))
        .isNotEmpty();
  }

  private static void assertRefused(ThrowingCallable call, String words) {
    assertThatThrownBy(call).isInstanceOf(FlightRuntimeException.class).hasMessageContaining(words);
  }

  @Test
  void ofAThousandLoginsOnlyTheOneInUseSurvives() {
    start(1_000, PATIENCE);
    FlightClient client = connect();
    List<CallOption> tokens = Stream.generate(() -> logIn(client)).limit(1_000).toList();
    assertRefused(() -> logIn(client), "all 1000 Flight sessions are in use");

    now.set(now.get().plus(IDLE));
    call(client, tokens.get(0));
    // A login's last call may be noted as over a moment after its reply.
    await()
        .atMost(PATIENCE)
        .until(
            () -> {
              now.set(now.get().plus(IDLE.dividedBy(3)));
              call(client, tokens.get(0));
              return openSessions.get() == 1;
            });

    assertRefused(() -> call(client, tokens.get(1)), "expired");
    call(client, logIn(client));
  }

  @Test
  void aLoginOutlivesItsConnectionUntilItsPlaceIsNeeded() throws Exception {
    start(1, PATIENCE);
    FlightClient first = connect();
    CallOption token = logIn(first);
    parts.pop().close();
    FlightClient second = connect();
    call(second, token);
    parts.pop().close();

    FlightClient third = connect();
    await().atMost(PATIENCE).ignoreExceptions().until(() -> logIn(third) != null);
    assertRefused(() -> call(third, token), "expired");
  }

  @Test
  void aPasswordWithEveryCallIsOneLogin() {
    start(1, PATIENCE);
    FlightClient client = connect();
    for (int i = 0; i < 3; i++) {
      call(
          client,
          new CredentialCallOption(
              new BasicAuthCredentialWriter(FakeAuthenticator.USER, FakeAuthenticator.PASSWORD)));
    }

    assertThat(openSessions).hasValue(1);
    assertRefused(
        () ->
            call(
                client,
                new CredentialCallOption(
                    new BasicAuthCredentialWriter(FakeAuthenticator.USER, "wrong"))),
        "28P01");
  }

  @Test
  void aSocketThatNeverLogsInIsClosed() throws IOException {
    start(1, Duration.ofMillis(50));
    try (Socket silent = new Socket(InetAddress.getLoopbackAddress(), port)) {
      silent.setSoTimeout((int) PATIENCE.toMillis());

      assertThat(silent.getInputStream().read()).isEqualTo(-1);
    }
  }
}
