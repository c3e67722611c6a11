package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.fieldIds;

import java.util.List;
import java.util.Set;

/** Sums over the recorded reads of one table. */
public final class TableUse {
  private final StateDatabase database;

  /** A number of reads that used the same columns, by field id, in the same ways. */
  public record Pattern(
      Set<Integer> projected,
      Set<Integer> filtered,
      Set<Integer> joined,
      Set<Integer> grouped,
      long reads) {}

  TableUse(StateDatabase database) {
    this.database = database;
  }

  public List<Pattern> patterns(String tableId) {
    String sql =
        """
        SELECT projected_columns, filter_columns, join_columns, group_columns, count(*) AS total
        FROM table_reads WHERE table_id = ? GROUP BY 1, 2, 3, 4
        """;
    return database.withHandle(
        handle ->
            handle
                .select(sql, tableId)
                .map(
                    (row, context) ->
                        new Pattern(
                            fieldIds(row, "projected_columns"),
                            fieldIds(row, "filter_columns"),
                            fieldIds(row, "join_columns"),
                            fieldIds(row, "group_columns"),
                            row.getLong("total")))
                .list());
  }
}
