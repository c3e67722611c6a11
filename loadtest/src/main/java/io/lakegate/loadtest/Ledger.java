package io.lakegate.loadtest;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.StreamSupport;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/**
 * A table that is written in numbered batches, and what its writers were told. A batch must be
 * there whole and once if it was acknowledged or ever seen, and absent if it was refused.
 * Thread-safe.
 */
final class Ledger {
  static final TableIdentifier TABLE = TableIdentifier.of("public", "ledger");
  static final String REWRITE =
      "CALL system.rewrite_data_files(table => 'public.ledger', options => map('rewrite-all', 'true'))";
  private static final int ROWS = 100;
  static final String COMMIT_STATE_UNKNOWN = "40003";

  private final AtomicLong batches = new AtomicLong();
  private final Set<Long> kept = ConcurrentHashMap.newKeySet();
  private final Map<Long, String> receiptsOf = new ConcurrentHashMap<>();
  private final Set<Long> refused = ConcurrentHashMap.newKeySet();

  Ledger(Connection connection) throws SQLException {
    execute(
        connection,
        "CREATE TABLE public.ledger (batch bigint, line int, note text) PARTITIONED BY (bucket(2, line))");
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  void insert(Connection connection) throws SQLException {
    long batch = batches.incrementAndGet();
    try {
      execute(
          connection,
          "INSERT INTO public.ledger SELECT %1$d, i, '%1$d/' || i FROM generate_series(1, %2$d) i"
              .formatted(batch, ROWS));
    } catch (SQLException e) {
      String state = String.valueOf(e.getSQLState());
      if (!state.startsWith("08") && !state.equals(COMMIT_STATE_UNKNOWN)) {
        refused.add(batch);
      }
      throw e;
    }
    kept.add(batch);
  }

  /**
   * Writes a batch in two parts, and a receipt for it in another table, in one transaction. Some
   * are rolled back.
   */
  void transact(Connection connection, String receipts) throws SQLException {
    long batch = batches.incrementAndGet();
    String part =
        "INSERT INTO public.ledger SELECT %1$d, i, '%1$d/' || i FROM generate_series(%2$d, %3$d) i";
    receiptsOf.put(batch, receipts);
    refused.add(batch);
    execute(connection, "BEGIN");
    execute(connection, part.formatted(batch, 1, ROWS));
    execute(connection, "INSERT INTO " + receipts + " VALUES (" + batch + ")");
    execute(
        connection,
        "DELETE FROM public.ledger WHERE batch = %d AND line > %d".formatted(batch, ROWS / 2));
    execute(connection, part.formatted(batch, ROWS / 2 + 1, ROWS));
    if (batch % 5 == 0) {
      execute(connection, "ROLLBACK");
      return;
    }
    refused.remove(batch);
    execute(connection, "COMMIT");
    kept.add(batch);
  }

  /** Each transaction must have left both its batch and its receipt, or neither. */
  void checkReceipts(Connection connection, String receipts) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT batch, l.batch IS NOT NULL, r.batch IS NOT NULL FROM (SELECT DISTINCT batch"
                    + " FROM public.ledger) l FULL JOIN "
                    + receipts
                    + " r USING (batch)")) {
      while (rows.next()) {
        long batch = rows.getLong(1);
        boolean due = rows.getBoolean(2) && receipts.equals(receiptsOf.get(batch));
        Expect.that(
            rows.getBoolean(3) == due, "half of the transaction of batch %d is there", batch);
      }
    }
  }

  int batchesKept() {
    return kept.size();
  }

  /** Checks the gateway's answer, in SQL that every dialect takes. Writers may be running. */
  void check(Connection connection) throws SQLException {
    Set<Long> due = Set.copyOf(kept);
    Map<Long, Boolean> whole = new HashMap<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT batch, count(*), count(DISTINCT line) FROM public.ledger GROUP BY batch")) {
      while (rows.next()) {
        whole.put(rows.getLong(1), rows.getLong(2) == ROWS && rows.getLong(3) == ROWS);
      }
    }
    compare(due, whole);
  }

  /** Checks every value by Iceberg's own reader, and that no snapshot has lost a file. */
  void check(Table table) throws IOException {
    Set<Long> due = Set.copyOf(kept);
    Map<Long, BitSet> lines = new HashMap<>();
    try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
      for (Record row : rows) {
        long batch = requireNonNull(row.get(0, Long.class));
        int line = requireNonNull(row.get(1, Integer.class));
        BitSet seen = lines.computeIfAbsent(batch, key -> new BitSet());
        Expect.that(!seen.get(line), "batch %d has line %d twice", batch, line);
        Expect.that((batch + "/" + line).equals(row.get(2)), "a wrong row: %s", row);
        seen.set(line);
      }
    }
    Map<Long, Boolean> whole = new HashMap<>();
    lines.forEach((batch, seen) -> whole.put(batch, seen.cardinality() == ROWS));
    compare(due, whole);
    for (Snapshot snapshot : table.snapshots()) {
      try (CloseableIterable<FileScanTask> files =
          table.newScan().useSnapshot(snapshot.snapshotId()).planFiles()) {
        Expect.that(
            StreamSupport.stream(files.spliterator(), false)
                .allMatch(task -> table.io().newInputFile(task.file().location()).exists()),
            "snapshot %d has lost a file",
            snapshot.snapshotId());
      }
    }
  }

  private void compare(Set<Long> due, Map<Long, Boolean> whole) {
    due.forEach(batch -> Expect.that(whole.containsKey(batch), "batch %d is lost", batch));
    whole.forEach(
        (batch, isWhole) -> {
          Expect.that(isWhole, "batch %d is damaged", batch);
          Expect.that(!refused.contains(batch), "batch %d was refused, yet is there", batch);
        });
    kept.addAll(whole.keySet());
  }
}
