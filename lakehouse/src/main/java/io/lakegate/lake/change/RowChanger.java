package io.lakegate.lake.change;

import static io.lakegate.lake.change.WorkTables.ACTION;
import static io.lakegate.lake.change.WorkTables.CHANGES;
import static io.lakegate.lake.change.WorkTables.DELETE;
import static io.lakegate.lake.change.WorkTables.DIFFERS;
import static io.lakegate.lake.change.WorkTables.FILE;
import static io.lakegate.lake.change.WorkTables.INSERT;
import static io.lakegate.lake.change.WorkTables.POSITION;
import static io.lakegate.lake.change.WorkTables.UPDATE;

import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.engine.ChangeSteps.Verb;
import io.lakegate.api.engine.RowCounts;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.RowLocation;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.RowChange;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.scan.PlannedFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * One statement's change of one table. Its rows are computed once, into a temporary table, from
 * which the keys are checked, {@code RETURNING} is read and the files are written.
 */
public final class RowChanger {
  private final DuckDbSession session;
  private final WorkTables tables;
  private final StoredRows stored;
  private final ChangeFiles files;
  private long deletedUnread;
  private RowCounts rows = new RowCounts(0, 0, 0, 0);

  public RowChanger(DuckDbSession session, LakeView lake, TableName name) {
    this.session = session;
    this.tables = new WorkTables(session);
    this.stored = new StoredRows(lake, name);
    this.files =
        new ChangeFiles(
            session,
            stored.table(),
            lake.definition(name).orElseThrow().metadata().formatVersion(),
            stored);
  }

  /** Removes all the files of a plan, and reads none. */
  public static RowChange truncation(FileScan plan) {
    return new RowChange(
        List.of(),
        plan.files().stream().map(file -> new StoredRows.Located(file, plan).dataFile()).toList(),
        List.of(),
        plan.deleteFiles(),
        Set.of(),
        ScanFilter.NONE);
  }

  /** What fills the gap {@link ChangeSteps#CHANGED_ROWS} or {@link ChangeSteps#CONFLICTS}. */
  public static String relation(int gap) {
    return gap == ChangeSteps.CHANGED_ROWS ? CHANGES : WorkTables.CONFLICTS;
  }

  /** Takes the plan of the target's scan, and gives the part of it that must be read. */
  public FileScan locate(FileScan plan, ScanFilter spared) {
    stored.remember(plan);
    if (spared.equals(ScanFilter.ALL)) {
      return plan;
    }
    Set<String> mixed =
        stored.plan(List.of(), spared).files().stream()
            .map(PlannedFile::location)
            .collect(Collectors.toSet());
    List<PlannedFile> toRead = new ArrayList<>();
    for (PlannedFile file : plan.files()) {
      // Only its rows tell how many are left of a file that has deletes.
      if (mixed.contains(file.location()) || !plan.only(List.of(file)).deleteFiles().isEmpty()) {
        toRead.add(file);
      } else {
        files.remove(stored.file(file.number()));
        deletedUnread += file.rows();
      }
    }
    return plan.only(toRead);
  }

  /** Finds the rows, and checks the keys. */
  public RowCounts compute(ChangeSteps<String> steps) {
    RowCounts resolved = null;
    if (steps.upsert() != null) {
      resolved = new Upserts(session, tables, stored, steps.upsert()).resolve(steps.rows());
    } else {
      tables.put(CHANGES, completed(steps));
    }
    rows = count();
    ChangeSteps.Target target = steps.target();
    if (target != null && target.joined() && rows.updated() + rows.deleted() > 1) {
      keepEachOnce(steps.verb());
    }
    if (rows.deleted() < rows.total()) {
      steps.keys().forEach(key -> new KeyCheck(session, stored).require(key, rows));
    }
    return resolved != null
        ? resolved
        : new RowCounts(
            rows.inserted(), rows.updated(), rows.deleted() + deletedUnread, rows.unaltered());
  }

  /** Writes the files, and leaves nothing in the session. After a failure no file is left. */
  public RowChange write(Verb verb) {
    try {
      files.write(verb, rows);
      tables.dropAll();
      return files.change();
    } catch (RuntimeException e) {
      files.discard();
      throw StorageErrors.translate(e);
    }
  }

  private static String completed(ChangeSteps<String> steps) {
    Map<Integer, String> defaults = new LinkedHashMap<>();
    defaults.put(ChangeSteps.ACTION, Integer.toString(steps.verb().code()));
    defaults.put(ChangeSteps.DIFFERS, "true");
    RowLocation.COLUMNS.forEach(column -> defaults.put(column.id(), "NULL::BIGINT"));
    steps.rows().columns().forEach(defaults::remove);
    StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM ").add("*");
    defaults.forEach((id, value) -> select.add(value + " AS " + TableScan.columnAlias(id)));
    return select + WorkTables.named(steps.rows());
  }

  private RowCounts count() {
    return session
        .query(
            ("SELECT count(*) FILTER (%s = %d), count(*) FILTER (%1$s = %d),"
                    + " count(*) FILTER (%1$s = %d), count(*) FILTER (%1$s = %3$d AND NOT %s) FROM %s")
                .formatted(ACTION, INSERT, UPDATE, DELETE, DIFFERS, CHANGES),
            row -> new RowCounts(row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4)))
        .get(0);
  }

  /** Of a row's matches in a join, any one counts; but {@code MERGE} allows only one. */
  private void keepEachOnce(Verb verb) {
    String located = "FROM " + CHANGES + " WHERE " + FILE + " IS NOT NULL";
    String location = FILE + ", " + POSITION;
    if (tables.count("(SELECT DISTINCT " + location + " " + located + ")")
        == rows.updated() + rows.deleted()) {
      return;
    } else if (verb == Verb.MERGE) {
      throw new GatewayException(
              ErrorCode.CARDINALITY_VIOLATION, "MERGE command cannot affect row a second time")
          .withHint("Ensure that not more than one source row matches any one target row.");
    }
    session.execute(
        "DELETE FROM %s WHERE rowid NOT IN (SELECT min(rowid) %s GROUP BY %s)"
            .formatted(CHANGES, located, location));
    rows = count();
  }
}
