package io.lakegate.api.table;

import java.util.List;
import java.util.Optional;

/** The columns of a table, in order. */
public record TableSchema(List<TableColumn> columns) {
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
