package io.lakegate.api.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What stands between a table's stored rows and one user.
 *
 * @param masks by field id of the stored column
 */
public record Restriction(
    TableSchema stored, Map<Integer, FieldMask> masks, MaskKey key, RowFilters rows) {

  /**
   * The conditions that every visible row meets, in PostgreSQL's dialect.
   *
   * @param columns the field id that each name in them stands for, which outlives a rename
   * @param tables resolves the tables of their subqueries, with nothing hidden
   */
  public record RowFilters(
      List<String> conditions, Map<String, Integer> columns, TableResolver tables) {}

  /** The table as the user sees it. */
  public TableSchema visible() {
    List<TableColumn> columns = new ArrayList<>();
    for (TableColumn column : stored.columns()) {
      FieldMask mask = masks.get(column.id());
      if (mask == null) {
        columns.add(column);
      } else if (!mask.equals(FieldMask.EXCLUDE)) {
        columns.add(new TableColumn(column.id(), column.name(), mask.type(column.type()), false));
      }
    }
    // A default or a constraint tells about a column's values, and no longer holds of masked ones.
    Map<List<Integer>, Integer> nested = new HashMap<>(stored.nestedIds());
    nested.keySet().removeIf(path -> masks.containsKey(path.get(0)));
    return new TableSchema(
        columns, stored.declared().onlyOn(id -> !masks.containsKey(id)), this, nested);
  }
}
