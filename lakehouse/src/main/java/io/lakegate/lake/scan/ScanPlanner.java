package io.lakegate.lake.scan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.type.TypeKind;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.type.SqlTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;

/** Picks the files for a scan. Manifests never change, so each is read once and then kept. */
public final class ScanPlanner {
  /** Partition values are read in the types of the day, so widening a column reads them again. */
  private record Key(String path, Types.StructType partitionType) {}

  private final Cache<Key, ManifestIndex> manifests =
      Caffeine.newBuilder()
          .maximumWeight(Runtime.getRuntime().maxMemory() / 4)
          .weigher((Key key, ManifestIndex manifest) -> manifest.estimatedBytes())
          .build();

  public FileScan plan(TableState table, TableScan scan) {
    Schema schema = table.schema(scan.table().version());
    for (TableColumn column : scan.projected()) {
      if (column.type().is(TypeKind.UNKNOWN)) {
        throw SqlTypes.unsupported(schema.findField(column.id()));
      }
    }
    BoundsFilter bounds = BoundsFilter.of(scan.filter(), schema);
    Map<Integer, PartitionFilter> partitionFilters = new HashMap<>();
    List<PlannedFile> files = new ArrayList<>();
    long bytes = 0;
    List<ManifestFile> newestFirst = dataManifests(table, scan.table().version());
    for (int i = newestFirst.size() - 1; i >= 0; i--) {
      ManifestFile manifest = newestFirst.get(i);
      PartitionSpec spec = table.metadata().spec(manifest.partitionSpecId());
      PartitionFilter partitions =
          partitionFilters.computeIfAbsent(
              spec.specId(), id -> new PartitionFilter(scan.filter(), spec));
      if (hasLiveFiles(manifest) && partitions.mayMatch(manifest)) {
        ManifestIndex index =
            manifests.get(
                new Key(manifest.path(), spec.partitionType()),
                key -> ManifestIndex.read(manifest, table));
        bytes += index.select(partitions::mayMatch, bounds, scan.projected(), files);
      }
    }
    return new FileScan(scan, table, files, bytes);
  }

  private static List<ManifestFile> dataManifests(TableState table, TableVersion version) {
    Snapshot snapshot = table.snapshot(version);
    if (snapshot == null) {
      return List.of();
    } else if (table.metadata().properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw refusal(table, "is encrypted");
    }
    // A snapshot reads and keeps its manifest list on first use, without any locking of its own.
    synchronized (table) {
      if (snapshot.deleteManifests(table.io()).stream().anyMatch(ScanPlanner::hasLiveFiles)) {
        throw refusal(table, "has delete files")
            .withHint("Rewrite it with the engine that deleted the rows.");
      }
      return snapshot.dataManifests(table.io());
    }
  }

  private static boolean hasLiveFiles(ManifestFile manifest) {
    return manifest.hasAddedFiles() || manifest.hasExistingFiles();
  }

  private static GatewayException refusal(TableState table, String reason) {
    return new GatewayException(
        ErrorCode.FEATURE_NOT_SUPPORTED,
        "table \"" + table.name() + "\" " + reason + ", and cannot be read yet");
  }
}
