package io.lakegate.lake.scan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.MetadataColumns;

/**
 * Keeps delete manifests, and the index of each set of them, so that a commit costs only its own.
 */
final class DeleteIndexes {
  private static final int BYTES_PER_FILE = 1200;
  private static final int SHARE_OF_HEAP = 20;

  /** The bounds of the path tell whether a position delete file concerns one data file. */
  private static final Set<Integer> PATH = Set.of(MetadataColumns.DELETE_FILE_PATH.fieldId());

  private final Cache<ManifestKey, List<DeleteFile>> manifests =
      ManifestKey.cache()
          .maximumWeight(Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP / BYTES_PER_FILE)
          .weigher((ManifestKey key, List<DeleteFile> files) -> 1 + files.size())
          .build();
  private final Cache<List<ManifestKey>, DeleteIndex> indexes =
      Caffeine.newBuilder()
          .maximumWeight(Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP / BYTES_PER_FILE)
          .weigher((List<ManifestKey> keys, DeleteIndex index) -> keys.size() + index.size())
          .build();

  DeleteIndex of(TableState table, List<ManifestFile> deleteManifests) {
    if (deleteManifests.isEmpty()) {
      return DeleteIndex.EMPTY;
    }
    return indexes.get(
        deleteManifests.stream().map(manifest -> ManifestKey.of(manifest, table)).toList(),
        keys ->
            new DeleteIndex(
                table.id(),
                table.metadata().specsById(),
                ManifestKey.loadAll(
                        manifests, table, deleteManifests, manifest -> read(manifest, table))
                    .stream()
                    .flatMap(List::stream)
                    .toList()));
  }

  private static List<DeleteFile> read(ManifestFile manifest, TableState table) {
    List<DeleteFile> files = new ArrayList<>();
    Tables.forEach(
        ManifestFiles.readDeleteManifest(manifest, table.io(), table.metadata().specsById()),
        file -> files.add(file.copyWithStats(PATH)));
    return files;
  }
}
