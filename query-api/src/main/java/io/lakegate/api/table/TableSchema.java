package io.lakegate.api.table;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table, in order, as one user sees them.
 *
 * @param restriction null if the user sees all that is stored. A copy of the schema must keep it.
 * @param nestedIds the ids of structs' fields that a scan's filter may name, each under its
 *     column's id followed by its positions from 1
 */
public record TableSchema(
    List<TableColumn> columns,
    Declarations declared,
    @Nullable Restriction restriction,
    Map<List<Integer>, Integer> nestedIds) {
  public TableSchema(List<TableColumn> columns) {
    this(columns, Declarations.NONE);
  }

  public TableSchema(List<TableColumn> columns, Declarations declared) {
    this(columns, declared, null, Map.of());
  }

  public TableSchema {
    columns = List.copyOf(columns);
  }

  public Optional<TableColumn> column(int id) {
    return columns.stream().filter(column -> column.id() == id).findFirst();
  }

  public Optional<TableColumn> column(String name) {
    return columns.stream().filter(column -> column.name().equals(name)).findFirst();
  }
}
