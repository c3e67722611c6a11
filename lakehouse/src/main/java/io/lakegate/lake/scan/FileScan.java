package io.lakegate.lake.scan;

import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.RowLocation;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableVersion;
import io.lakegate.lake.catalog.FileCache;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.TableStorage;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;

/** The data files that may hold a scan's rows. */
public final class FileScan implements ScanPlan {
  private final TableScan scan;
  private final TableState table;
  private final Schema schema;
  private final OptionalLong snapshotId;
  private final List<PlannedFile> files;
  private final DeleteIndex deletes;
  private final List<DeleteFile> deleteFiles;
  private final boolean countedByMetadata;
  private final Size size;

  FileScan(
      TableScan scan, TableState table, List<PlannedFile> files, DeleteIndex deletes, long bytes) {
    Snapshot snapshot = table.snapshot(scan.table().version());
    this.scan = scan;
    this.table = table;
    this.schema = table.schema(scan.table().version());
    this.snapshotId =
        snapshot == null ? OptionalLong.empty() : OptionalLong.of(snapshot.snapshotId());
    this.files = Collections.unmodifiableList(files);
    this.deletes = deletes;
    this.deleteFiles = deletes.all(files);
    this.countedByMetadata =
        scan.projected().isEmpty()
            && deleteFiles.isEmpty()
            && files.stream()
                .anyMatch(
                    file ->
                        file.format() != FileFormat.PARQUET
                            || LocalFiles.isRemote(file.location()));
    this.size =
        new Size(
            files.size(),
            deleteFiles.size(),
            files.stream().mapToLong(PlannedFile::rows).sum(),
            bytes,
            countedByMetadata ? 0 : uncachedBytes());
  }

  /** Why the plans' remote files can never be in the file cache together; empty if they can. */
  public static Optional<String> cacheOverflow(List<? extends ScanPlan> plans) {
    Map<String, Long> wanted = new HashMap<>();
    long capacity = Long.MAX_VALUE;
    for (ScanPlan plan : plans) {
      if (plan instanceof FileScan scan
          && !scan.countedByMetadata
          && scan.table.io() instanceof TableStorage storage) {
        capacity = storage.cache().capacity();
        scan.files.stream()
            .filter(file -> LocalFiles.isRemote(file.location()))
            .forEach(file -> wanted.put(file.location(), file.bytes()));
      }
    }
    long needed = wanted.values().stream().mapToLong(Long::longValue).sum();
    return needed > capacity ? Optional.of(FileCache.overflow(needed, capacity)) : Optional.empty();
  }

  /** Files are fetched whole, whichever columns are wanted. */
  private long uncachedBytes() {
    return files.stream().mapToLong(this::uncached).sum()
        + deleteFiles.stream()
            .filter(file -> file.content() == FileContent.EQUALITY_DELETES)
            .mapToLong(file -> uncached(deletes.planned(file)))
            .sum();
  }

  private long uncached(PlannedFile file) {
    return LocalFiles.isRemote(file.location())
            && table.io() instanceof TableStorage storage
            && !storage.cache().holds(file.cacheKey(storage))
        ? file.bytes()
        : 0;
  }

  /** The same scan of some of its files. */
  public FileScan only(List<PlannedFile> some) {
    return new FileScan(scan, table, some, deletes, size.bytes());
  }

  public DeleteIndex deletes() {
    return deletes;
  }

  /** The delete files and deletion vectors that apply to the planned files. */
  public List<DeleteFile> deleteFiles() {
    return deleteFiles;
  }

  /** Whether only the number of rows is wanted, of files that are not worth fetching for that. */
  public boolean isCountedByMetadata() {
    return countedByMetadata;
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
        scan.projected().stream()
            .filter(column -> !RowLocation.COLUMNS.contains(column))
            .map(TableColumn::id)
            .collect(Collectors.toUnmodifiableSet());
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
