package io.lakegate.api.scan;

import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableRef;
import java.util.List;
import java.util.Set;

/**
 * One mention of a table in a query. Columns are given by field id.
 *
 * @param projected every column that the query uses, in the table's order; none for {@code
 *     count(*)}
 * @param filterColumns the columns in conditions on this table, whether or not they can prune
 * @param enoughRows any this many of the table's rows give a right answer, as under a bare {@code
 *     LIMIT}
 */
public record TableScan(
    TableRef table,
    List<TableColumn> projected,
    ScanFilter filter,
    Set<Integer> filterColumns,
    Set<Integer> joinColumns,
    Set<Integer> groupColumns,
    long enoughRows) {
  public static final long ALL_ROWS = Long.MAX_VALUE;

  /** A scan that needs every matching row. */
  public TableScan(
      TableRef table,
      List<TableColumn> projected,
      ScanFilter filter,
      Set<Integer> filterColumns,
      Set<Integer> joinColumns,
      Set<Integer> groupColumns) {
    this(table, projected, filter, filterColumns, joinColumns, groupColumns, ALL_ROWS);
  }

  public TableScan withFilter(ScanFilter other) {
    return new TableScan(
        table, projected, other, filterColumns, joinColumns, groupColumns, enoughRows);
  }

  /** The name under which an engine's relation for a scan offers a projected column to the SQL. */
  public static String columnAlias(int fieldId) {
    return "f" + fieldId;
  }
}
