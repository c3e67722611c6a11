package io.lakegate.pipeline.cache;

import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.Column;
import io.lakegate.lake.scan.FileScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * All that decides an answer. An engine is given nothing but rendered SQL and files, so parameters,
 * session settings, masks and row filters can only take effect through these parts. Keys are
 * compared whole, not by a digest.
 *
 * @param scope whatever else must be equal for two statements to share a result
 */
public record ResultKey(List<?> scope, EngineSql sql, List<Column> columns, List<Source> sources) {
  private static final int BYTES_PER_KEY = 500;
  private static final int BYTES_PER_SOURCE = 500;
  private static final int BYTES_PER_COLUMN = 300;

  /**
   * The state of a table that one scan reads.
   *
   * @param metadataFile changes with every commit, also one that makes no snapshot
   */
  record Source(
      String tableId,
      String metadataFile,
      OptionalLong snapshotId,
      int schemaId,
      List<TableColumn> projected) {}

  /**
   * Empty if a plan reads rows that no commit accounts for, such as a system table's, or a
   * transaction's own.
   */
  public static Optional<ResultKey> of(
      List<?> scope, EngineSql sql, List<Column> columns, List<ScanPlan> plans) {
    List<Source> sources = new ArrayList<>(plans.size());
    for (ScanPlan plan : plans) {
      if (!(plan instanceof FileScan files)
          || !files.table().isShared()
          || files.table().metadata().metadataFileLocation() == null) {
        return Optional.empty();
      }
      sources.add(
          new Source(
              files.tableId(),
              files.table().metadata().metadataFileLocation(),
              files.snapshotId(),
              files.schema().schemaId(),
              files.scan().projected()));
    }
    return Optional.of(new ResultKey(scope, sql, columns, sources));
  }

  /** An estimate, which also covers the description of the result's columns. */
  long bytes() {
    long bytes = BYTES_PER_KEY + (long) BYTES_PER_COLUMN * columns.size();
    for (String fragment : sql.fragments()) {
      bytes += (long) Character.BYTES * fragment.length();
    }
    return bytes + (long) BYTES_PER_SOURCE * sources.size();
  }

  /** The SQL may hold the key of a mask. */
  @Override
  public String toString() {
    return "(hidden)";
  }
}
