package io.lakegate.lake.change;

import static io.lakegate.lake.change.WorkTables.ACTION;
import static io.lakegate.lake.change.WorkTables.CHANGES;
import static io.lakegate.lake.change.WorkTables.DELETE;
import static io.lakegate.lake.change.WorkTables.FILE;
import static io.lakegate.lake.change.WorkTables.POSITION;

import io.lakegate.api.engine.KeySql;
import io.lakegate.api.engine.RowCounts;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.scan.FileScan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fails if a new row has the key of another new row, or of a stored row that stays. */
record KeyCheck(DuckDbSession session, StoredRows stored) {
  void require(KeySql key, RowCounts counts) {
    KeyEntries entries = new KeyEntries(key);
    String added =
        entries.of("(FROM %s WHERE %s <> %d)".formatted(CHANGES, ACTION, DELETE), "1 AS one");
    if (counts.inserted() + counts.updated() > 1) {
      refuseAny(entries, added + " GROUP BY " + entries.parts() + " HAVING count(*) > 1");
    }
    FileScan plan = stored.search(key.reads(), entries.filter(session, added));
    if (plan.files().isEmpty()) {
      return;
    }
    String twins =
        "%s a SEMI JOIN %s b ON %s"
            .formatted(
                entries.of(ReaderSql.relation(session, plan), FILE + ", " + POSITION),
                added,
                entries.same());
    refuseAny(
        entries,
        counts.inserted() == counts.total()
            ? twins
            : "%s ANTI JOIN %s c ON a.%s = c.%3$s AND a.%s = c.%4$s"
                .formatted(twins, CHANGES, FILE, POSITION));
  }

  private void refuseAny(KeyEntries entries, String duplicates) {
    session.forEach(
        "SELECT " + entries.each("CAST(k# AS VARCHAR)", ", ") + " FROM " + duplicates + " LIMIT 1",
        row -> {
          List<@Nullable String> values = new ArrayList<>();
          entries.key().parts().forEach(part -> values.add(row.getString(values.size() + 1)));
          throw entries.key().violation().apply(values);
        });
  }
}
