package io.lakegate.server.state;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakegate.agent.store.Peers;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.server.conformance.RealPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The stores' own tests on a real PostgreSQL, and what only replicas need. */
@Tag("services")
class PostgresStateTest {
  private static final Duration LONG_TERM = Duration.ofMinutes(10);

  private static RealPostgres server;

  private final String url;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  PostgresStateTest() throws SQLException {
    url = server.newSchema();
  }

  @BeforeAll
  static void start() throws IOException {
    server = RealPostgres.start();
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
  }

  @AfterEach
  void stopThreads() {
    threads.shutdownNow();
  }

  private StateDatabase openPostgres() {
    return StateDatabase.openPostgres(new StateConfig.Postgres(url, null, null, LONG_TERM));
  }

  @Nested
  class History extends StateDatabaseTest {
    @Override
    StateDatabase connect(Path unused) {
      return openPostgres();
    }
  }

  @Nested
  class Guards extends GuardStateTest {
    @Override
    StateDatabase connect(Path unused) {
      return openPostgres();
    }
  }

  @Test
  void replicasMayStartTogetherBesideOtherTables() throws Exception {
    Jdbi.create(url).useHandle(handle -> handle.execute("CREATE TABLE iceberg_tables (x int)"));
    Callable<Long> start =
        () -> {
          try (StateDatabase database = openPostgres()) {
            return database.write(transaction -> StateDatabase.reserve(transaction, "queries", 1));
          }
        };
    long sum = 0;
    for (Future<Long> each : threads.invokeAll(Collections.nCopies(3, start), 120, SECONDS)) {
      sum += each.get(1, SECONDS);
    }
    assertThat(sum).isEqualTo(1 + 2 + 3);
  }

  @Test
  void aLeaseHasOneHolderWhoLearnsOfItsLoss() {
    try (StateDatabase database = openPostgres()) {
      Leases first = new Leases(database, LONG_TERM);
      Leases second = new Leases(database, LONG_TERM);
      AtomicBoolean lost = new AtomicBoolean();
      Peers.Lease old = first.take("t", () -> lost.set(true)).orElseThrow();
      Runnable ageLeases =
          () -> database.write(each -> each.execute("UPDATE leases SET expires_at = 0"));

      ageLeases.run();
      first.renew();
      assertThat(second.take("t", () -> {})).isEmpty();
      assertThat(second.take("other", () -> {})).isPresent();
      assertThat(lost).isFalse();

      ageLeases.run();
      Peers.Lease taken = second.take("t", () -> {}).orElseThrow();
      first.renew();
      old.close();
      assertThat(lost).isTrue();
      assertThat(first.take("t", () -> {})).isEmpty();
      taken.close();
      assertThat(first.take("t", () -> {})).isPresent();
    }
  }

  @Test
  void aLeaseThatIsNotRenewedIsGivenUp() {
    try (StateDatabase database = openPostgres()) {
      Leases leases = new Leases(database, Duration.ofMillis(1));
      AtomicBoolean lost = new AtomicBoolean();
      assertThat(leases.take("t", () -> lost.set(true))).isPresent();

      await()
          .atMost(Duration.ofSeconds(60))
          .until(
              () -> {
                leases.abandonUnrenewed();
                return lost.get();
              });
    }
  }

  @Test
  void anExpiryHearsOfEveryQueryThatBeganBeforeIt() throws Exception {
    Set<Long> reading = ConcurrentHashMap.newKeySet();
    try (StateDatabase database = openPostgres();
        Replica expiring = new Replica(database, LONG_TERM)) {
      try (Replica reader = new Replica(database, LONG_TERM)) {
        reader.start(() -> reading);
        reading.addAll(Set.of(-7L, Long.MAX_VALUE));

        assertThat(
                threads.submit(() -> expiring.awaitSnapshots(new Cancellation())).get(60, SECONDS))
            .isEqualTo(reading);
      }
      assertThat(expiring.reportedSnapshots()).isEmpty();
    }
  }
}
