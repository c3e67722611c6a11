package io.lakegate.compactor;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.MoreExecutors;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.commit.Commit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * The data files of a table at one moment, by partition.
 *
 * @param table fixed at that moment, and read-only
 * @param deletes the delete files that apply to a data file, by its location; only where there are
 *     any
 * @param costly the locations of the data files that {@link #hasCostlyDeletes}
 */
public record TableFiles(
    Table table,
    List<PartitionFiles> partitions,
    Map<String, List<DeleteFile>> deletes,
    Set<String> costly) {
  private static final int LAST_KNOWN_VERSION = 3;
  private static final int FEW_MANIFESTS = 16;
  private static final double COSTLY_SHARE = 0.01;
  private static final int COSTLY_DELETE_FILES = 10;

  private static final Comparator<DataFile> ARRIVAL =
      Comparator.comparing(
              DataFile::dataSequenceNumber, Comparator.nullsFirst(Comparator.naturalOrder()))
          .thenComparing(DataFile::pos, Comparator.nullsFirst(Comparator.naturalOrder()))
          .thenComparing(DataFile::location);

  public TableFiles(
      Table table, List<PartitionFiles> partitions, Map<String, List<DeleteFile>> deletes) {
    this(table, partitions, deletes, costly(partitions, deletes));
  }

  /** Reads the manifests of the snapshot that the table has now. */
  public static TableFiles read(Table live) {
    return read(live, table -> scan(table).includeColumnStats().planFiles());
  }

  /** As {@link #read}, but without the files' bounds, which take most of the time and memory. */
  public static TableFiles outline(Table live) {
    return read(live, table -> scan(table).planFiles());
  }

  /** Iceberg polls its workers every 10 ms, which is longer than a few manifests take to read. */
  private static TableScan scan(Table table) {
    Snapshot current = table.currentSnapshot();
    boolean few = current == null || current.allManifests(table.io()).size() <= FEW_MANIFESTS;
    return few
        ? table.newScan().planWith(MoreExecutors.newDirectExecutorService())
        : table.newScan();
  }

  private static TableFiles read(
      Table live, Function<Table, CloseableIterable<FileScanTask>> scan) {
    TableMetadata metadata = Tables.metadata(live);
    Table table =
        Tables.over(
            new StaticTableOperations(metadata, live.io(), live.locationProvider()), live.name());
    List<DataFile> files = new ArrayList<>();
    Map<String, List<DeleteFile>> deletes = new HashMap<>();
    Tables.forEach(
        scan.apply(table),
        task -> {
          files.add(task.file());
          if (!task.deletes().isEmpty()) {
            deletes.put(task.file().location(), task.deletes());
          }
        });
    files.sort(ARRIVAL);
    List<PartitionFiles> partitions = new ArrayList<>(PartitionFiles.of(table, files));
    partitions.sort(Comparator.comparing(partition -> partition.files().get(0), ARRIVAL));
    return new TableFiles(table, List.copyOf(partitions), deletes);
  }

  /** A delete file's entries are taken to fall evenly on the rows that it applies to. */
  private static Set<String> costly(
      List<PartitionFiles> partitions, Map<String, List<DeleteFile>> deletes) {
    List<DataFile> affected =
        partitions.stream()
            .flatMap(partition -> partition.files().stream())
            .filter(file -> deletes.containsKey(file.location()))
            .toList();
    Map<List<Object>, Long> reach = new HashMap<>();
    for (DataFile file : affected) {
      requireNonNull(deletes.get(file.location()))
          .forEach(delete -> reach.merge(identity(delete), file.recordCount(), Long::sum));
    }
    Set<String> costly = new HashSet<>();
    for (DataFile file : affected) {
      List<DeleteFile> own = requireNonNull(deletes.get(file.location()));
      double share =
          own.stream()
              .mapToDouble(
                  delete ->
                      delete.recordCount() / (double) reach.getOrDefault(identity(delete), 1L))
              .sum();
      if (own.size() >= COSTLY_DELETE_FILES
          || (share >= COSTLY_SHARE && (own.size() > 1 || own.get(0).recordCount() > 1))) {
        costly.add(file.location());
      }
    }
    return costly;
  }

  private static List<Object> identity(DeleteFile file) {
    return List.of(file.location(), Objects.requireNonNullElse(file.contentOffset(), 0L));
  }

  public TableMetadata metadata() {
    return Tables.metadata(table);
  }

  public List<DataFile> files() {
    return partitions.stream().flatMap(partition -> partition.files().stream()).toList();
  }

  public List<DeleteFile> deletesOf(DataFile file) {
    return deletes.getOrDefault(file.location(), List.of());
  }

  /** The delete files that apply to any of some data files. */
  public Set<DeleteFile> deletesOf(Collection<DataFile> files) {
    DeleteFileSet all = DeleteFileSet.create();
    files.forEach(file -> all.addAll(deletesOf(file)));
    return all;
  }

  /**
   * Whether a file's deletes slow its readers: they are in many files, or take a real share of its
   * rows. Applying a few would rewrite all other rows, and gain nothing.
   */
  public boolean hasCostlyDeletes(DataFile file) {
    return costly.contains(file.location());
  }

  /** The delete files of those of some data files that {@link #hasCostlyDeletes}. */
  public int costlyDeleteFiles(List<DataFile> files) {
    return deletesOf(files.stream().filter(this::hasCostlyDeletes).toList()).size();
  }

  /** The delete files that apply to some data files and to no others. */
  Set<DeleteFile> deletesOnlyOf(Collection<DataFile> files) {
    Set<String> locations = Tables.locations(files);
    Set<DeleteFile> only = deletesOf(files);
    deletes.forEach(
        (location, applied) -> {
          if (!locations.contains(location)) {
            applied.forEach(only::remove);
          }
        });
    return only;
  }

  /** Refuses a commit of these files to a state that has not grown from this one. */
  void requireAncestorOf(TableMetadata base) {
    long start = table.currentSnapshot().snapshotId();
    Commit.requireUnchanged("the table's id", metadata().uuid(), base.uuid());
    Commit.requireUnchanged("the format version", metadata().formatVersion(), base.formatVersion());
    ValidationException.check(
        base.currentSnapshot() != null
            && SnapshotUtil.isAncestorOf(
                base.currentSnapshot().snapshotId(), start, base::snapshot),
        "snapshot %s has been rolled back or expired",
        start);
  }

  /** Throws {@link ErrorCode#FEATURE_NOT_SUPPORTED} if no rewrite of the table would be safe. */
  public void requireRewritable() {
    if (metadata().formatVersion() > LAST_KNOWN_VERSION) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED,
          "tables of format version " + metadata().formatVersion() + " cannot be rewritten");
    }
    if (files().stream().anyMatch(file -> file.keyMetadata() != null)) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED, "the table's files are encrypted");
    }
  }
}
