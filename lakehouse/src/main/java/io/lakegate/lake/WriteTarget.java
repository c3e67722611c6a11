package io.lakegate.lake;

import io.lakegate.api.table.TableName;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;

/** Where a statement's rows go: an existing table, or one to create. */
public sealed interface WriteTarget permits Append, Creation {
  TableName name();

  /**
   * Has the rows written, and commits them as one snapshot; with no rows there is no snapshot. If
   * the commit surely fails the files are deleted. If that cannot be known they stay, and the error
   * is {@link ErrorCode#COMMIT_STATE_UNKNOWN}.
   *
   * @param writer writes data files for the given table, and commits nothing
   * @return the number of rows
   */
  long write(Function<Table, List<DataFile>> writer);
}
