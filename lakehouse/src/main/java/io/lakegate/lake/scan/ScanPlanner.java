package io.lakegate.lake.scan;

import com.github.benmanes.caffeine.cache.Cache;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.type.TypeKind;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.scan.Selections.Selection;
import io.lakegate.lake.type.SqlTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;

/** Picks the files for a scan. Manifests never change, so each is read once and then kept. */
public final class ScanPlanner {
  /** Bounds what a scan holds beyond the cache. */
  private static final int BYTES_AT_ONCE = 32 << 20;

  private final Cache<ManifestKey, ManifestIndex> manifests =
      ManifestKey.cache()
          .maximumWeight(Runtime.getRuntime().maxMemory() / 4)
          .weigher((ManifestKey key, ManifestIndex manifest) -> manifest.estimatedBytes())
          .build();
  private final DeleteIndexes deletes = new DeleteIndexes();
  private final Selections selections = new Selections();

  public FileScan plan(TableState table, TableScan scan) {
    Schema schema = table.schema(scan.table().version());
    for (TableColumn column : scan.projected()) {
      if (column.type().is(TypeKind.UNKNOWN)) {
        throw SqlTypes.unsupported(schema.findField(column.id()));
      }
    }
    Map<Integer, PartitionFilter> filters = new HashMap<>();
    Function<ManifestFile, PartitionFilter> partitions =
        manifest ->
            filters.computeIfAbsent(
                manifest.partitionSpecId(),
                id -> new PartitionFilter(scan.filter(), table.metadata().spec(id)));
    List<ManifestFile> matching = new ArrayList<>();
    List<ManifestFile> deleteManifests = new ArrayList<>();
    for (ManifestFile manifest : liveManifests(table, scan.table().version())) {
      if (partitions.apply(manifest).mayMatch(manifest)) {
        (manifest.content() == ManifestContent.DELETES ? deleteManifests : matching).add(manifest);
      }
    }
    Collections.reverse(matching);
    List<ManifestFile> data =
        deleteManifests.isEmpty() ? firstWith(scan.enoughRows(), matching) : matching;

    Selection all =
        selections.of(
            table,
            scan,
            data.stream().mapToLong(ScanPlanner::liveFiles).sum(),
            () -> select(table, scan, data, partitions));
    DeleteIndex index = deletes.of(table, deleteManifests);
    List<PlannedFile> needed = enough(all.files(), index, scan.enoughRows());
    return new FileScan(
        scan,
        table,
        needed,
        index,
        needed.size() == all.files().size()
            ? all.bytes()
            : Math.round((double) all.bytes() * size(needed) / size(all.files())));
  }

  private Selection select(
      TableState table,
      TableScan scan,
      List<ManifestFile> data,
      Function<ManifestFile, PartitionFilter> partitions) {
    BoundsFilter bounds = BoundsFilter.of(scan.filter(), table.schema(scan.table().version()));
    List<PlannedFile> files = new ArrayList<>();
    long bytes = 0;
    for (List<ManifestFile> some : batches(data)) {
      List<ManifestIndex> indexes =
          ManifestKey.loadAll(
              manifests, table, some, manifest -> ManifestIndex.read(manifest, table));
      for (int i = 0; i < some.size(); i++) {
        bytes +=
            indexes
                .get(i)
                .select(partitions.apply(some.get(i))::mayMatch, bounds, scan.projected(), files);
      }
    }
    return new Selection(files, bytes);
  }

  private static List<List<ManifestFile>> batches(List<ManifestFile> all) {
    List<List<ManifestFile>> batches = new ArrayList<>();
    for (int start = 0, end = 0; start < all.size(); start = end) {
      for (long bytes = 0; end < all.size() && bytes < BYTES_AT_ONCE; end++) {
        bytes += all.get(end).length();
      }
      batches.add(all.subList(start, end));
    }
    return batches;
  }

  /** The first manifests that list so many rows, so that a preview reads no more of them. */
  private static List<ManifestFile> firstWith(long rows, List<ManifestFile> data) {
    int count = 0;
    for (long found = 0; found < rows && count < data.size(); count++) {
      found +=
          Objects.requireNonNullElse(data.get(count).addedRowsCount(), 0L)
              + Objects.requireNonNullElse(data.get(count).existingRowsCount(), 0L);
    }
    return data.subList(0, count);
  }

  /** Old manifest lists do not say. */
  private static long liveFiles(ManifestFile manifest) {
    return (long) Objects.requireNonNullElse(manifest.addedFilesCount(), 0)
        + Objects.requireNonNullElse(manifest.existingFilesCount(), 0);
  }

  /** The first files that surely hold so many rows, so that a preview fetches no more. */
  private static List<PlannedFile> enough(List<PlannedFile> files, DeleteIndex deletes, long rows) {
    if (rows == TableScan.ALL_ROWS) {
      return files;
    }
    int count = 0;
    for (long found = 0; found < rows && count < files.size(); count++) {
      found += deletes.fewestLiveRows(files.get(count));
    }
    return List.copyOf(files.subList(0, count));
  }

  private static long size(List<PlannedFile> files) {
    return files.stream().mapToLong(PlannedFile::bytes).sum();
  }

  /** Newest first. */
  private static List<ManifestFile> liveManifests(TableState table, TableVersion version) {
    Snapshot snapshot = table.snapshot(version);
    if (snapshot == null) {
      return List.of();
    } else if (table.metadata().properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED,
          "table \"" + table.name() + "\" is encrypted, which is not supported");
    }
    return table.manifests(snapshot).stream()
        .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
        .toList();
  }
}
