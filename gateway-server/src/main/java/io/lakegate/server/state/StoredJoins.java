package io.lakegate.server.state;

import io.lakegate.api.table.TableName;
import java.util.List;
import java.util.Set;

/** Which tables the recorded queries joined, and on which of their columns. */
public final class StoredJoins {
  private static final int NEWEST_READS = 2_000;
  private static final int MAX_JOINS = 100;

  private final StateDatabase database;

  /** Two tables of one query. Where it had more, some of the columns lead to those. */
  public record Join(
      Set<Integer> columns, TableName other, String otherId, Set<Integer> otherColumns) {}

  StoredJoins(StateDatabase database) {
    this.database = database;
  }

  /** The most frequent first. */
  public List<Join> of(String tableId) {
    String sql =
        """
        SELECT own.join_columns AS own_columns, r.catalog_name, r.schema_name, r.table_name,
               r.table_id, r.join_columns
        FROM (SELECT seq, query_seq, join_columns FROM table_reads
              WHERE table_id = ? AND join_columns <> '' ORDER BY seq DESC LIMIT ?) own
        JOIN table_reads r ON r.query_seq = own.query_seq AND r.seq <> own.seq
        WHERE r.join_columns <> ''
        GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY count(*) DESC, 4, 1 LIMIT ?
        """;
    return database.withHandle(
        handle ->
            handle
                .select(sql, tableId, NEWEST_READS, MAX_JOINS)
                .map(
                    (row, context) ->
                        new Join(
                            StoredForms.fieldIds(row, "own_columns"),
                            StoredForms.table(row),
                            row.getString("table_id"),
                            StoredForms.fieldIds(row, "join_columns")))
                .list());
  }
}
