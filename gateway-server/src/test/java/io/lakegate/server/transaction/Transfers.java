package io.lakegate.server.transaction;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.TestGateway;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/**
 * Sessions book transfers at once, beside rewrites and expiry: each updates a balance and adds a
 * line to a second table. The model is the set of those whose commit was acknowledged.
 */
final class Transfers {
  private static final int SESSIONS = 3;
  private static final int EACH = 8;
  private static final int ACCOUNTS = 4;

  private final TestGateway gateway;
  private final int seed;
  private final String schema;

  /** The account of each transfer, by its id, which is also its amount. */
  private final Map<Integer, Integer> acknowledged = new ConcurrentHashMap<>();

  Transfers(TestGateway gateway, int seed) {
    this.gateway = gateway;
    this.seed = seed;
    this.schema = "bank" + seed;
  }

  void run() throws Exception {
    String mode = seed % 3 == 2 ? "copy-on-write" : "merge-on-read";
    ExecutorService threads = Executors.newFixedThreadPool(SESSIONS);
    try (Connection db = connect()) {
      execute(
          db,
          "CREATE SCHEMA " + schema,
          "CREATE TABLE balances (id int, total int) PARTITIONED BY (bucket(2, id)) WITH (\"format-version\" = %d, \"write.update.mode\" = '%s')"
              .formatted(2 + seed % 2, mode),
          "INSERT INTO balances SELECT x - 1, 0 FROM generate_series(1, " + ACCOUNTS + ") x",
          "CREATE TABLE lines (id int, account int)");
      List<Future<Boolean>> sessions = new ArrayList<>();
      IntStream.range(0, SESSIONS)
          .forEach(number -> sessions.add(threads.submit(() -> session(number))));
      for (Future<Boolean> session : sessions) {
        session.get();
      }
      assertThat(acknowledged).as("seed %d", seed).isNotEmpty();
      assertThat(rows(db, "TABLE lines"))
          .as("seed %d", seed)
          .containsExactlyInAnyOrderElementsOf(
              acknowledged.entrySet().stream()
                  .map(line -> line.getKey() + "|" + line.getValue())
                  .toList());
      checkBalances(db);
    } finally {
      threads.shutdownNow();
    }
  }

  private Connection connect() throws SQLException {
    Connection db = gateway.connect();
    execute(db, "SET search_path = " + schema);
    return db;
  }

  private boolean session(int number) throws SQLException {
    Random random = new Random(seed * 31L + number);
    try (Connection db = connect()) {
      for (int id = number * EACH + 1; id <= (number + 1) * EACH; id++) {
        try {
          transfer(db, id, random);
          if (number == 0 && random.nextInt(3) == 0) {
            maintain(db);
          }
        } catch (SQLException e) {
          assertThat(e.getSQLState()).as("seed %d: %s", seed, e).isEqualTo("40001");
          execute(db, "ROLLBACK");
        }
        checkBalances(db);
      }
    }
    return true;
  }

  private void transfer(Connection db, int id, Random random) throws SQLException {
    int account = random.nextInt(ACCOUNTS);
    String[] booking = {
      "UPDATE balances SET total = total + %d WHERE id = %d".formatted(id, account),
      "INSERT INTO lines VALUES (%d, %d)".formatted(id, account)
    };
    boolean twice = random.nextInt(4) == 0;
    boolean commits = random.nextInt(5) > 0;
    execute(db, random.nextBoolean() ? "BEGIN" : "BEGIN ISOLATION LEVEL REPEATABLE READ");
    execute(db, booking);
    if (twice) {
      execute(db, "SAVEPOINT again");
      execute(db, booking);
      execute(db, "ROLLBACK TO again");
      checkBalances(db);
    }
    execute(db, commits ? "COMMIT" : "ROLLBACK");
    if (commits) {
      acknowledged.put(id, account);
    }
  }

  private void maintain(Connection db) throws SQLException {
    execute(
        db,
        "CALL system.rewrite_data_files(table => '%s.balances', options => map('rewrite-all', 'true'))"
            .formatted(schema),
        "CALL system.expire_snapshots(table => '%s.balances', older_than => TIMESTAMP '2200-01-01 00:00:00', retain_last => 1)"
            .formatted(schema));
  }

  /** A lost update, or half of a commit, leaves a balance that is not the sum of its lines. */
  private void checkBalances(Connection db) throws SQLException {
    assertThat(
            rows(
                db,
                "SELECT id, total - (SELECT coalesce(sum(l.id), 0) FROM lines l WHERE l.account = b.id) FROM balances b ORDER BY id"))
        .as("seed %d", seed)
        .isEqualTo(IntStream.range(0, ACCOUNTS).mapToObj(id -> id + "|0").toList());
  }
}
