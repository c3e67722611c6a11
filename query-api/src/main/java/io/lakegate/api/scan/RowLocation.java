package io.lakegate.api.scan;

import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.DataType;
import java.util.List;

/**
 * What the scan of a table that is being changed may project besides the table's columns. The field
 * ids are those that Iceberg reserves. No client can name these columns.
 */
public final class RowLocation {
  /** A number that stands for the row's data file. */
  public static final TableColumn FILE = column(1, "_file");

  /** The row's place in that file, from 0. */
  public static final TableColumn POSITION = column(2, "_pos");

  /** Null below format 3. */
  public static final TableColumn ROW_ID = column(107, "_row_id");

  public static final List<TableColumn> COLUMNS = List.of(FILE, POSITION, ROW_ID);

  private RowLocation() {}

  private static TableColumn column(int reserved, String name) {
    return new TableColumn(Integer.MAX_VALUE - reserved, name, DataType.BIGINT, false);
  }
}
