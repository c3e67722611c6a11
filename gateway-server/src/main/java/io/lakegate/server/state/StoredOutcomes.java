package io.lakegate.server.state;

import io.lakegate.agent.store.LayoutOutcome;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** The predicted and realised gains of rewrites. Each table keeps its newest hundred. */
final class StoredOutcomes {
  private static final int OUTCOMES_PER_TABLE = 100;

  private final StateDatabase database;

  StoredOutcomes(StateDatabase database) {
    this.database = database;
  }

  void append(LayoutOutcome outcome) {
    database.useTransaction(
        transaction -> {
          transaction.execute(
              "INSERT INTO layout_outcomes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
              StateDatabase.reserve(transaction, "layout_outcomes", 1),
              StoredForms.micros(outcome.at()),
              outcome.table().catalog(),
              outcome.table().schema(),
              outcome.table().name(),
              outcome.tableId(),
              StoredForms.label(outcome.kind()),
              outcome.layout(),
              outcome.bytesBefore(),
              outcome.bytesPredicted(),
              outcome.bytesRealised(),
              outcome.correction());
          StateDatabase.keepNewest(
              transaction, "layout_outcomes", outcome.tableId(), OUTCOMES_PER_TABLE);
        });
  }

  List<LayoutOutcome> newest(String tableId, int limit) {
    String sql = "SELECT * FROM layout_outcomes WHERE table_id = ? ORDER BY seq DESC LIMIT ?";
    return database.withHandle(
        handle -> handle.select(sql, tableId, limit).map((row, context) -> outcome(row)).list());
  }

  Stream<LayoutOutcome> newestFirst() {
    return database.newestFirst("layout_outcomes", (row, context) -> outcome(row));
  }

  private static LayoutOutcome outcome(ResultSet row) throws SQLException {
    return new LayoutOutcome(
        StoredForms.instant(row, "recorded_at"),
        StoredForms.table(row),
        row.getString("table_id"),
        StoredForms.labelled(LayoutOutcome.Kind.class, row.getString("kind")),
        row.getString("layout"),
        row.getLong("bytes_before"),
        row.getLong("bytes_predicted"),
        row.getLong("bytes_realised"),
        row.getDouble("correction"));
  }
}
