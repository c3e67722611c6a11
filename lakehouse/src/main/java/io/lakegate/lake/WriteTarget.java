package io.lakegate.lake;

import io.lakegate.api.table.TableName;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;

/** Where a statement's rows go: an existing table, or one to create. */
public interface WriteTarget {
  TableName name();

  /**
   * Has the rows written, and makes them part of the statement's {@link LakeChanges}.
   *
   * @param writer writes data files for the given table, and commits nothing
   * @return the number of rows
   */
  long write(Function<Table, List<DataFile>> writer);
}
