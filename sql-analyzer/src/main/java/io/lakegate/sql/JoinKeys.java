package io.lakegate.sql;

import io.lakegate.api.scan.ScanFilter;
import java.util.List;
import java.util.Set;

/**
 * A query for the only values of a scan's join key that matter to a statement, such as the ids of a
 * dimension's matching rows. Leaving the scan's other rows out changes no result, provided that the
 * query reads the same plans as the statement does.
 *
 * @param fieldId the column that the key is, or is computed from
 * @param sources the scans that the query reads
 * @param filtered whether the query has a condition; a small table can narrow a join without one
 * @param values selects each value once, and no null
 */
public record JoinKeys(
    int scan,
    int fieldId,
    Set<Integer> sources,
    boolean filtered,
    RenderableSql values,
    Filters filters) {

  /** Turns what the query has found into a filter of the scan. */
  public interface Filters {
    ScanFilter among(List<Object> values);

    ScanFilter between(Object least, Object greatest);
  }

  public JoinKeys withValues(RenderableSql other) {
    return new JoinKeys(scan, fieldId, sources, filtered, other, filters);
  }
}
