package io.lakegate.loadtest;

import io.lakegate.server.wiring.Gateway;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What a batch of inserts costs against one insert, and what a long history adds to a commit. */
@Command(name = "commits", description = "A batch of 1,000 inserts, and 1,000 commits of one.")
final class CommitBenchmark implements Callable<Integer> {
  private static final int ROWS = 1000;
  private static final int ROUNDS = 15;
  private static final double BATCH_TARGET = 5;
  private static final double HISTORY_TARGET = 2;

  @Option(names = "--warm-up", description = "Rounds that are not timed. Default: ${DEFAULT-VALUE}")
  private int warmUp = 60;

  @Option(
      names = "--parts",
      split = ",",
      description = "Default: ${DEFAULT-VALUE}",
      defaultValue = "plain,keyed,history")
  private List<String> parts = List.of();

  private int lastId;

  @Override
  public Integer call() throws Exception {
    try (ScratchFolder folder = ScratchFolder.create();
        Gateway gateway = ScratchGateway.start("", folder);
        Connection db = ScratchGateway.connect(gateway)) {
      boolean plain = !parts.contains("plain") || batches(db, "plain", "");
      boolean keyed = !parts.contains("keyed") || batches(db, "keyed", " PRIMARY KEY");
      boolean history = !parts.contains("history") || history(db);
      return history && plain && keyed ? 0 : 1;
    }
  }

  private static PreparedStatement create(Connection db, String table, String key)
      throws SQLException {
    Ledger.execute(
        db, "CREATE TABLE " + table + " (id bigint" + key + ", name text, amount numeric(10,2))");
    return db.prepareStatement("INSERT INTO " + table + " VALUES (?, ?, ?)");
  }

  /** Returns the nanoseconds from the first row to the end of the commit. */
  private long insert(Connection db, PreparedStatement insert, int rows) throws SQLException {
    long start = System.nanoTime();
    db.setAutoCommit(rows == 1);
    for (int row = 0; row < rows; row++) {
      insert.setLong(1, ++lastId);
      insert.setString(2, "name " + lastId);
      insert.setBigDecimal(3, BigDecimal.valueOf(lastId, 2));
      insert.addBatch();
    }
    insert.executeBatch();
    db.setAutoCommit(true);
    return System.nanoTime() - start;
  }

  private boolean batches(Connection db, String table, String key) throws SQLException {
    long[] single = new long[ROUNDS];
    long[] batch = new long[ROUNDS];
    try (PreparedStatement insert = create(db, table, key)) {
      for (int round = -warmUp; round < ROUNDS; round++) {
        single[Math.max(0, round)] = insert(db, insert, 1);
        batch[Math.max(0, round)] = insert(db, insert, ROWS);
      }
    }
    int rounds = warmUp + ROUNDS;
    Expect.that(count(db, table) == rounds * (ROWS + 1L), "rows are missing");
    Expect.that(count(db, table + "$snapshots") == 2L * rounds, "a batch made several snapshots");
    Expect.that(count(db, table + "$files") == 2L * rounds, "a batch made several files");
    double ratio = median(batch) / median(single);
    System.out.printf(
        "%s table: one insert %.1f ms, a batch of %d in one snapshot %.1f ms: %.2fx (target %.0fx)%n",
        table, median(single) / 1e6, ROWS, median(batch) / 1e6, ratio, BATCH_TARGET);
    return ratio <= BATCH_TARGET;
  }

  /** The code is warmed on other tables first, or the first commits would be the slowest. */
  private boolean history(Connection db) throws SQLException {
    long[] nanos = new long[ROWS];
    for (int round = warmUp / 10; round >= 0; round--) {
      try (PreparedStatement insert = create(db, "history" + round, "")) {
        for (int i = 0; i < (round == 0 ? ROWS : 100); i++) {
          nanos[i] = insert(db, insert, 1);
        }
      }
    }
    double first = LongStream.of(nanos).limit(100).average().orElseThrow();
    double last = LongStream.of(nanos).skip(ROWS - 100).average().orElseThrow();
    System.out.printf(
        "%d commits: the first hundred %.1f ms each, the last %.1f ms: %.2fx (target %.0fx)%n",
        ROWS, first / 1e6, last / 1e6, last / first, HISTORY_TARGET);
    return last / first <= HISTORY_TARGET;
  }

  private static double median(long[] values) {
    return Arrays.stream(values).sorted().skip(values.length / 2).findFirst().orElseThrow();
  }

  private static long count(Connection db, String table) throws SQLException {
    try (Statement statement = db.createStatement();
        ResultSet rows = statement.executeQuery("SELECT count(*) FROM \"" + table + "\"")) {
      rows.next();
      return rows.getLong(1);
    }
  }
}
