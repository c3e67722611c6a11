package io.lakegate.lake.scan;

import com.google.common.base.Suppliers;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.RowLocation;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableVersion;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.fetch.Transfer;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMappingParser;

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
  private final long listedBytes;
  private final Transfer.Count fetched;
  private final Joined joined;
  private final Supplier<ReadEstimate> estimate = Suppliers.memoize(this::estimate);
  private final Supplier<Size> size = Suppliers.memoize(this::measure);

  /**
   * What the keys of joins have shown, as the statement ran.
   *
   * @param own the filter without them
   * @param recorded the whole filter, for the history
   * @param forDuckDb a condition by which DuckDB can skip row groups, and which the SQL lacks
   */
  record Joined(ScanFilter own, ScanFilter recorded, ScanFilter forDuckDb) {}

  FileScan(
      TableScan scan, TableState table, List<PlannedFile> files, DeleteIndex deletes, long bytes) {
    this(
        scan,
        table,
        files,
        deletes,
        bytes,
        new Transfer.Count(),
        new Joined(scan.filter(), scan.filter(), ScanFilter.ALL));
  }

  private FileScan(
      TableScan scan,
      TableState table,
      List<PlannedFile> files,
      DeleteIndex deletes,
      long bytes,
      Transfer.Count fetched,
      Joined joined) {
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
    this.listedBytes = bytes;
    this.fetched = fetched;
    this.joined = joined;
  }

  private Size measure() {
    return new Size(
        files.size(),
        deleteFiles.size(),
        files.stream().mapToLong(PlannedFile::rows).sum(),
        estimate.get().bytes(),
        toFetch().bytes());
  }

  private ReadEstimate estimate() {
    if (countedByMetadata
        || files.stream().noneMatch(file -> LocalFiles.isRemote(file.location()))
        || !(table.io() instanceof TableStorage storage)) {
      return new ReadEstimate(listedBytes, Transfer.NONE);
    }
    ReadEstimate data = ReadEstimate.of(storage, planner(storage), schema, files, listedBytes);
    return new ReadEstimate(
        data.bytes(),
        deleteFiles.stream()
            .filter(file -> file.content() == FileContent.EQUALITY_DELETES)
            .map(file -> ReadEstimate.whole(storage, deletes.planned(file)))
            .reduce(data.toFetch(), Transfer::plus));
  }

  ReadPlanner planner(TableStorage storage) {
    String mapping = table.metadata().properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    return new ReadPlanner(
        storage,
        schema,
        mapping == null ? null : NameMappingParser.fromJson(mapping),
        scan.projected().stream().map(TableColumn::id).collect(Collectors.toSet()),
        demand());
  }

  /**
   * What DuckDB would fetch from a store, given what was cached when this was first asked. Asking
   * may fetch a few footers. A query that ends early fetches less.
   */
  public Transfer toFetch() {
    return estimate.get().toFetch();
  }

  /** What has been fetched for this plan so far, but for position deletes. */
  public Transfer fetched() {
    return fetched.total();
  }

  /** What the scan needs of its files. */
  public Demand demand() {
    long enough = scan.enoughRows();
    return new Demand(
        scan.filter(),
        file ->
            enough >= file.rows()
                ? TableScan.ALL_ROWS
                : enough + file.rows() - deletes.fewestLiveRows(file),
        listedBytes,
        fetched);
  }

  /** The same scan of some of its files. */
  public FileScan only(List<PlannedFile> some) {
    return new FileScan(scan, table, some, deletes, listedBytes, fetched, joined);
  }

  /** A plan that takes this one's place, and goes on counting its fetches. */
  FileScan replacedBy(FileScan other, Joined more) {
    return new FileScan(
        other.scan, table, other.files, other.deletes, other.listedBytes, fetched, more);
  }

  Joined joined() {
    return joined;
  }

  /**
   * A condition that the needed rows meet, and that is worth DuckDB's time beside the SQL's own.
   */
  public ScanFilter keyFilter() {
    return joined.forDuckDb();
  }

  /** The scan's filter without the keys that joins have found. */
  public ScanFilter ownFilter() {
    return joined.own();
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
    return size.get();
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
            joined.recorded(),
            projected,
            scan.filterColumns(),
            scan.joinColumns(),
            scan.groupColumns(),
            size().files(),
            size().bytes()));
  }
}
