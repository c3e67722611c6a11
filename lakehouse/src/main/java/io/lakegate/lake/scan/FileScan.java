package io.lakegate.lake.scan;

import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableVersion;
import io.lakegate.lake.catalog.TableState;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;

/** The data files that may hold a scan's rows. */
public final class FileScan implements ScanPlan {
  private final TableScan scan;
  private final TableState table;
  private final Schema schema;
  private final OptionalLong snapshotId;
  private final List<PlannedFile> files;
  private final Size size;

  FileScan(TableScan scan, TableState table, List<PlannedFile> files, long bytes) {
    Snapshot snapshot = table.snapshot(scan.table().version());
    this.scan = scan;
    this.table = table;
    this.schema = table.schema(scan.table().version());
    this.snapshotId =
        snapshot == null ? OptionalLong.empty() : OptionalLong.of(snapshot.snapshotId());
    this.files = Collections.unmodifiableList(files);
    this.size =
        new Size(files.size(), 0, files.stream().mapToLong(PlannedFile::rows).sum(), bytes, 0);
  }

  @Override
  public TableScan scan() {
    return scan;
  }

  @Override
  public Size size() {
    return size;
  }

  /** Iceberg's table UUID. */
  public String tableId() {
    return table.id();
  }

  /** The state of the table that was planned. */
  public TableState table() {
    return table;
  }

  public Schema schema() {
    return schema;
  }

  /** Empty for a table that has never had rows. */
  public OptionalLong snapshotId() {
    return snapshotId;
  }

  /** The files, oldest manifest first. */
  public List<PlannedFile> files() {
    return files;
  }

  /** The scan as the query history records it; empty if it reads the past or a branch. */
  public Optional<QueryEvent.Read> read() {
    if (!(scan.table().version() instanceof TableVersion.Current)) {
      return Optional.empty();
    }
    Set<Integer> projected =
        scan.projected().stream().map(TableColumn::id).collect(Collectors.toUnmodifiableSet());
    return Optional.of(
        new QueryEvent.Read(
            scan.table().name(),
            tableId(),
            scan.filter(),
            projected,
            scan.filterColumns(),
            scan.joinColumns(),
            scan.groupColumns(),
            size.files(),
            size.bytes()));
  }
}
