package io.lakegate.lake.change;

import static io.lakegate.lake.change.WorkTables.ACTION;
import static io.lakegate.lake.change.WorkTables.CHANGES;
import static io.lakegate.lake.change.WorkTables.CONFLICTS;
import static io.lakegate.lake.change.WorkTables.DELETE;
import static io.lakegate.lake.change.WorkTables.DIFFERS;
import static io.lakegate.lake.change.WorkTables.FILE;
import static io.lakegate.lake.change.WorkTables.INSERT;
import static io.lakegate.lake.change.WorkTables.ORDINAL;
import static io.lakegate.lake.change.WorkTables.POSITION;
import static io.lakegate.lake.change.WorkTables.ROW_ID;
import static io.lakegate.lake.change.WorkTables.UPDATE;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.engine.ChangeSteps.Resolution;
import io.lakegate.api.engine.RowCounts;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.RowLocation;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.write.DataFileWriter;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides the fate of an {@code INSERT}'s rows as if they came one at a time. It goes in rounds,
 * each of which takes the rows that share no key with an earlier one that still waits.
 */
final class Upserts {
  static final int MAX_ROUNDS = 1000;

  /** The proposed rows that wait. */
  private static final String WAITING = "lakegate_waiting";

  /** The stored rows that have a proposed key, and what the rounds so far made. */
  private static final String KNOWN = "lakegate_known";

  /** The proposed rows of this round, each with every known row that has one of its keys. */
  private static final String HITS = "lakegate_hits";

  private static final String UPDATED = "lakegate_updated";

  private final DuckDbSession session;
  private final WorkTables tables;
  private final StoredRows stored;
  private final ChangeSteps.Upsert<String> upsert;
  private final List<KeyEntries> keys;
  private final List<Integer> ids;
  private final String values;
  private List<Integer> carried = List.of();
  private long inserted;
  private long updated;
  private long deleted;
  private long unaltered;

  Upserts(
      DuckDbSession session,
      WorkTables tables,
      StoredRows stored,
      ChangeSteps.Upsert<String> upsert) {
    this.session = session;
    this.tables = tables;
    this.stored = stored;
    this.upsert = upsert;
    this.keys = upsert.arbiters().stream().map(KeyEntries::new).toList();
    this.ids = stored.columns().stream().map(TableColumn::id).toList();
    this.values = WorkTables.list(ids);
  }

  /** Fills {@link WorkTables#CHANGES}. A row counts each time that something befalls it. */
  RowCounts resolve(ChangeSteps.Step<String> proposed) {
    tables.put(
        WAITING,
        "SELECT *, row_number() OVER () AS " + ORDINAL + " FROM " + WorkTables.named(proposed));
    // Even a row that is not inserted must be one that could be.
    DataFileWriter.check(session, stored.table(), "SELECT " + values + " FROM " + WAITING);
    carried = proposed.columns().subList(ids.size(), proposed.columns().size());
    loadStored();
    long waiting = tables.count(WAITING);
    for (int round = 0; waiting > 0; round++) {
      if (round == MAX_ROUNDS) {
        throw new GatewayException(
                ErrorCode.LIMIT_EXCEEDED,
                "more than " + MAX_ROUNDS + " of the statement's rows have the same key")
            .withHint("Group the rows by the key first.");
      }
      waiting -= round(waiting);
    }
    tables.put(
        CHANGES,
        "FROM %s WHERE %s IS NOT NULL AND (%2$s <> %d OR %s IS NOT NULL) ORDER BY %s"
            .formatted(KNOWN, ACTION, DELETE, FILE, ORDINAL));
    return new RowCounts(inserted, updated, deleted, unaltered);
  }

  private void loadStored() {
    // Only an update and an overwrite use a stored row's other values.
    List<TableColumn> read =
        upsert.update() != null || overwrites()
            ? stored.columns()
            : upsert.arbiters().stream().flatMap(key -> key.reads().stream()).distinct().toList();
    String names =
        WorkTables.list(
            Stream.concat(read.stream(), RowLocation.COLUMNS.stream())
                .map(TableColumn::id)
                .toList());
    StringJoiner found = new StringJoiner(" UNION ALL BY NAME ");
    found.add(
        "(SELECT %s, NULL::BIGINT AS %s, NULL::BIGINT AS %s, NULL::BIGINT AS %s FROM %s LIMIT 0)"
            .formatted(values, FILE, POSITION, ROW_ID, WAITING));
    for (KeyEntries key : keys) {
      String proposed = key.of(WAITING, ORDINAL);
      FileScan plan = stored.search(read, key.filter(session, proposed));
      if (!plan.files().isEmpty()) {
        found.add(
            "(SELECT %s FROM %s a SEMI JOIN %s b ON %s)"
                .formatted(
                    names, key.of(ReaderSql.relation(session, plan), names), proposed, key.same()));
      }
    }
    tables.put(
        KNOWN,
        ("SELECT *, NULL::INTEGER AS %s, true AS %s, NULL::BIGINT AS %s,"
                + " -row_number() OVER () AS id FROM (SELECT %s * FROM (%s))")
            .formatted(
                ACTION,
                DIFFERS,
                ORDINAL,
                keys.size() > 1 ? "DISTINCT ON (" + FILE + ", " + POSITION + ")" : "",
                found));
  }

  /** Returns how many rows it has dealt with. */
  private long round(long waiting) {
    tables.put(HITS, hits(waiting));
    long[] counts =
        session
            .query(
                "SELECT count(DISTINCT ordinal), count(*) - count(id), count(DISTINCT id), count(action) FROM "
                    + HITS,
                row -> new long[] {row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4)})
            .get(0);
    long taken = counts[0];
    long free = counts[1];
    long met = counts[2];
    if (counts[3] > 0 && upsert.resolution() == Resolution.UPDATE_ONCE) {
      throw new GatewayException(
              ErrorCode.CARDINALITY_VIOLATION,
              "ON CONFLICT DO UPDATE command cannot affect row a second time")
          .withHint(
              "Ensure that no rows proposed for insertion within the same command have duplicate"
                  + " constrained values.");
    }
    boolean replaces = upsert.resolution() == Resolution.REPLACE;
    if (met > 0 && replaces) {
      session.execute(
          "UPDATE %s SET %s = %d WHERE id IN (SELECT id FROM %s)"
              .formatted(KNOWN, ACTION, DELETE, HITS));
      deleted += met - (overwrites() ? identical() : 0);
    } else if (met > 0 && upsert.update() != null) {
      update(upsert.update());
    }
    if (replaces || free > 0) {
      session.execute(
          ("INSERT INTO %s BY NAME SELECT "
                  + values
                  + ", %5$s, %d AS %s, true AS %s, %s AS id FROM %s"
                  + " WHERE %5$s IN (SELECT ordinal FROM %s WHERE id IS NULL OR %b)")
              .formatted(KNOWN, INSERT, ACTION, DIFFERS, ORDINAL, WAITING, HITS, replaces));
      inserted += replaces ? taken : free;
    }
    if (taken < waiting) {
      session.execute(
          "DELETE FROM %s WHERE %s IN (SELECT ordinal FROM %s)".formatted(WAITING, ORDINAL, HITS));
    }
    return taken;
  }

  /** With one key, MySQL writes over a row, and counts no deletion if that alters nothing. */
  private boolean overwrites() {
    return upsert.resolution() == Resolution.REPLACE && keys.size() == 1;
  }

  private long identical() {
    return tables.count(
        pairs()
            + ids.stream()
                .map(id -> "k.%s IS NOT DISTINCT FROM w.%1$s".formatted(TableScan.columnAlias(id)))
                .collect(joining(" AND ", " WHERE ", "")));
  }

  /** Each known row {@code k} that this round has met, with the proposed row {@code w}. */
  private static String pairs() {
    return "%s h JOIN %s k USING (id) JOIN %s w ON w.%s = h.ordinal"
        .formatted(HITS, KNOWN, WAITING, ORDINAL);
  }

  /** The id is null for a row whose keys are free. */
  private String hits(long waiting) {
    String live = "(FROM %s WHERE %s IS DISTINCT FROM %d)".formatted(KNOWN, ACTION, DELETE);
    String matches =
        IntStream.range(0, keys.size())
            .mapToObj(
                i ->
                    "SELECT a.%s AS ordinal, b.id, b.%s AS action, %d AS arbiter FROM %s a JOIN %s b ON %s"
                        .formatted(
                            ORDINAL,
                            ACTION,
                            i,
                            keys.get(i).of(WAITING, ORDINAL),
                            keys.get(i).of(live, "id, " + ACTION),
                            keys.get(i).same()))
            .collect(joining(" UNION ALL "));
    String all =
        "SELECT ordinal, id, action FROM (SELECT %s AS ordinal FROM %s) LEFT JOIN (%s) USING (ordinal)"
            .formatted(ORDINAL, WAITING, matches);
    if (upsert.update() != null) {
      all += " QUALIFY row_number() OVER (PARTITION BY ordinal ORDER BY arbiter, id) = 1";
    }
    if (waiting == 1) {
      return all;
    }
    String behindAnother =
        keys.stream()
            .map(
                key ->
                    "SELECT %s FROM %s QUALIFY row_number() OVER (PARTITION BY %s ORDER BY %1$s) > 1"
                        .formatted(ORDINAL, key.of(WAITING, ORDINAL), key.parts()))
            .collect(joining(" UNION ALL "));
    // A taken key stays taken where rows are only skipped, so those need not wait for their turn.
    String ready =
        "FROM (%s) WHERE ordinal NOT IN (%s) OR (id IS NOT NULL AND %b)"
            .formatted(all, behindAnother, upsert.resolution() == Resolution.SKIP);
    return upsert.update() == null
        ? ready
        : ready + " QUALIFY id IS NULL OR row_number() OVER (PARTITION BY id ORDER BY ordinal) = 1";
  }

  private void update(ChangeSteps.Step<String> update) {
    String pair =
        IntStream.range(0, ids.size())
            .mapToObj(
                i ->
                    "k.%s, w.%1$s AS %s"
                        .formatted(
                            TableScan.columnAlias(ids.get(i)),
                            TableScan.columnAlias(ChangeSteps.extra(i))))
            .collect(joining(", "));
    String others =
        carried.stream().map(id -> ", w." + TableScan.columnAlias(id)).collect(joining());
    tables.put(CONFLICTS, "SELECT " + pair + others + ", w." + ORDINAL + " FROM " + pairs());
    tables.put(UPDATED, "FROM " + WorkTables.named(update));
    session.forEach(
        "SELECT count(*), count(*) FILTER (NOT " + DIFFERS + ") FROM " + UPDATED,
        row -> {
          updated += row.getLong(1);
          unaltered += row.getLong(2);
        });
    String joined = "%s u JOIN %s h ON h.ordinal = u.%s".formatted(UPDATED, HITS, ORDINAL);
    tables.put(
        KNOWN,
        ("(FROM %s WHERE id NOT IN (SELECT id FROM %s)) UNION ALL BY NAME"
                + " SELECT %s, u.%s, u.%s, k.%s, k.%s, k.%s, k.id,"
                + " CASE WHEN k.%6$s IS NULL THEN %d ELSE %d END AS %s FROM %2$s JOIN %1$s k USING (id)")
            .formatted(
                KNOWN,
                joined,
                ids.stream().map(id -> "u." + TableScan.columnAlias(id)).collect(joining(", ")),
                ORDINAL,
                DIFFERS,
                FILE,
                POSITION,
                ROW_ID,
                INSERT,
                UPDATE,
                ACTION));
  }
}
