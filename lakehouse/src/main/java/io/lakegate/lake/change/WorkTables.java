package io.lakegate.lake.change;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.scan.RowLocation;
import io.lakegate.api.scan.TableScan;
import io.lakegate.lake.duckdb.DuckDbSession;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The temporary tables of one change, and the names of their columns. They spill to disk. */
final class WorkTables {
  /** The rows to insert, update and delete. */
  static final String CHANGES = "lakegate_changes";

  static final String CONFLICTS = "lakegate_conflicts";

  static final String FILE = TableScan.columnAlias(RowLocation.FILE.id());
  static final String POSITION = TableScan.columnAlias(RowLocation.POSITION.id());
  static final String ROW_ID = TableScan.columnAlias(RowLocation.ROW_ID.id());
  static final String ACTION = TableScan.columnAlias(ChangeSteps.ACTION);
  static final String DIFFERS = TableScan.columnAlias(ChangeSteps.DIFFERS);
  static final String ORDINAL = TableScan.columnAlias(ChangeSteps.ORDINAL);

  static final int INSERT = ChangeSteps.Verb.INSERT.code();
  static final int UPDATE = ChangeSteps.Verb.UPDATE.code();
  static final int DELETE = ChangeSteps.Verb.DELETE.code();

  private final DuckDbSession session;
  private final Set<String> made = new LinkedHashSet<>();

  WorkTables(DuckDbSession session) {
    this.session = session;
  }

  /** The query may read the table that it replaces. */
  void put(String table, String query) {
    session.execute("CREATE OR REPLACE TEMP TABLE " + table + " AS " + query);
    made.add(table);
  }

  long count(String relation) {
    return session.query("SELECT count(*) FROM " + relation, row -> row.getLong(1)).get(0);
  }

  void dropAll() {
    made.forEach(table -> session.execute("DROP TABLE " + table));
    made.clear();
  }

  /** A step's rows as a relation whose columns go by their ids. */
  static String named(ChangeSteps.Step<String> step) {
    return "(" + step.query() + ") AS step(" + list(step.columns()) + ")";
  }

  static String list(List<Integer> ids) {
    return ids.stream().map(TableScan::columnAlias).collect(joining(", "));
  }
}
