package io.lakegate.lake;

import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** Writes data files for rows that have waited in the heap. It commits nothing. */
public interface RowWriter {
  /** Each row has the Java values of all the table's columns, and has passed every check. */
  List<DataFile> write(Table table, List<List<@Nullable Object>> rows);
}
