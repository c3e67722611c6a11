package io.lakegate.wire.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.access.Limits;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class FlowControlTest extends ServerFixture {
  private static final Duration STILL = Duration.ofMillis(300);

  @Test
  void limitsAreErrorsThatTheSessionSurvives() throws IOException {
    restartWith(new Limits(1, 100, 1_000, Duration.ofMinutes(1), Duration.ofMinutes(1), 1, 1));
    try (RawClient client = logIn();
        RawClient second = connect()) {
      assertThat(client.query(" ".repeat(500_000))).isEqualTo("E(54000) Z(I)");
      assertThat(client.parse("a", "SELECT 1").parse("", "SELECT 1").parse("b", "SELECT 1").sync())
          .isEqualTo("1 1 E(54000) Z(I)");
      assertThat(client.bind("a", "a").bind("b", "a").sync()).isEqualTo("2 E(54000) Z(I)");
      second.startup(3 << 16, "user", FakeService.USER).read();
      assertThat(second.authenticate(FakeService.PASSWORD)).endsWith("E(FATAL 53300) EOF");

      client.send('Q', "SELECT wait").flush();
      await().until(() -> service.waiting.get() == 1);
      cancel(client.key);
      assertThat(client.readAll()).isEqualTo("E(57014) Z(I)");
    }
    await().until(() -> service.openSessions.get() == 0);
    logIn().close();
  }

  @Test
  void aClientThatSaysOrReadsNothingIsDropped() throws IOException {
    restartWith(new Limits(2, 100, 1_000, Duration.ofMinutes(1), Duration.ofMillis(500), 1, 1));
    try (RawClient deaf = logIn()) {
      deaf.send('Q', "SELECT 2000000000").flush();
      try (RawClient silent = logIn()) {
        assertThat(silent.readAll()).isEqualTo("E(FATAL 57P05) EOF");
      }
      await().until(() -> service.openSessions.get() == 0);
    }
  }

  @Test
  void aWrongKeyOrALateCancelDoesNothing() throws IOException {
    try (RawClient client = logIn()) {
      client.run("BEGIN").parse("", "SELECT 2").bind("p", "").execute("p", 1).sync();
      cancel(client.key);
      assertThat(client.execute("p", 0).sync()).isEqualTo("D(2) C(SELECT 1) Z(T)");

      client.send('Q', "SELECT wait").flush();
      await().until(() -> service.waiting.get() == 1);
      cancel(new SessionRegistry.Key(client.key.processId(), client.key.secret() + 1));
      await().during(STILL).until(() -> service.waiting.get() == 1);
    }
  }

  @Test
  void disconnectingCancels() throws IOException {
    try (RawClient client = logIn()) {
      client.send('Q', "SELECT wait").send('Q', "INSERT").flush();
      await().until(() -> service.waiting.get() == 1);
    }
    await().until(() -> service.openSessions.get() == 0);
    assertThat(service.executed).containsExactly("SELECT wait");
  }

  @Test
  void stoppingTellsBusyAndIdleClients() throws IOException {
    try (RawClient busy = logIn();
        RawClient idle = logIn()) {
      busy.send('Q', "SELECT wait").flush();
      await().until(() -> service.waiting.get() == 1);
      server.close();
      assertThat(busy.readAll()).isEqualTo("E(FATAL 57P01) EOF");
      assertThat(idle.readAll()).isEqualTo("E(FATAL 57P01) EOF");
    }
  }

  @Test
  void rowsArePulledOnlyAsFastAsTheClientReads() throws IOException {
    try (RawClient stalled = logIn();
        RawClient other = logIn()) {
      stalled.send('Q', "SELECT " + Long.MAX_VALUE).flush();
      awaitStandstill(service.batchesPulled);
      assertThat(service.batchesPulled).hasValueLessThan(5_000);
      assertThat(other.query("SELECT 1")).endsWith("Z(I)");
      cancel(stalled.key);
      assertThat(stalled.readAll().endsWith("E(57014) Z(I)")).isTrue();
    }
  }

  @Test
  void messagesAreReadOnlyAsFastAsTheyRun() throws Exception {
    int total = 1_000;
    AtomicInteger written = new AtomicInteger();
    try (RawClient client = logIn()) {
      client.send('Q', "SELECT wait").flush();
      await().until(() -> service.waiting.get() == 1);
      ExecutorService writer = Executors.newSingleThreadExecutor();
      Future<?> writing =
          writer.submit(
              () -> {
                for (; written.get() < total; written.incrementAndGet()) {
                  client.send('d', new byte[100_000]).flush();
                }
                return null;
              });
      writer.shutdown();
      awaitStandstill(written);
      assertThat(written).hasValueLessThan(total);
      cancel(client.key);
      writing.get();
      assertThat(client.readAll()).isEqualTo("E(57014) Z(I)");
      assertThat(client.query("SELECT 1")).isEqualTo("T D(1) C(SELECT 1) Z(I)");
    }
  }

  private static void awaitStandstill(AtomicInteger counter) {
    AtomicInteger last = new AtomicInteger();
    await()
        .during(STILL)
        .until(() -> counter.get() > 0 && last.getAndSet(counter.get()) == counter.get());
  }

  private void cancel(SessionRegistry.Key key) throws IOException {
    try (RawClient canceller = connect()) {
      assertThat(canceller.raw(16, 80877102, key.processId(), key.secret()).readAll())
          .isEqualTo("EOF");
    }
  }
}
