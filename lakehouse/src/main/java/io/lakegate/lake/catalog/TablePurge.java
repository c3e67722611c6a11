package io.lakegate.lake.catalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Snapshot;

/**
 * Deletes the files that a dropped table's metadata names, as far as they lie in its own folder.
 */
final class TablePurge {
  private TablePurge() {}

  static void run(BaseTable table, Path folder) {
    Set<Path> folders = new TreeSet<>(Comparator.<Path>reverseOrder());
    for (String location : locations(table)) {
      LocalFiles.localPath(location)
          .filter(file -> file.startsWith(folder))
          .ifPresent(
              file -> {
                LocalFiles.deleteQuietly(file);
                for (Path parent = file.getParent();
                    parent != null && parent.startsWith(folder);
                    parent = parent.getParent()) {
                  folders.add(parent);
                }
              });
    }
    folders.add(folder.resolve("data"));
    folders.forEach(TablePurge::deleteIfEmpty);
  }

  private static Set<String> locations(BaseTable table) {
    Set<String> locations = new HashSet<>(ReachableFileUtil.metadataFileLocations(table, true));
    locations.addAll(ReachableFileUtil.manifestListLocations(table));
    locations.addAll(ReachableFileUtil.statisticsFilesLocations(table));
    for (Snapshot snapshot : table.snapshots()) {
      for (ManifestFile manifest : snapshot.allManifests(table.io())) {
        if (locations.add(manifest.path())) {
          try (ManifestReader<? extends ContentFile<?>> files =
              manifest.content() == ManifestContent.DATA
                  ? ManifestFiles.read(manifest, table.io(), table.specs())
                  : ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
            files.forEach(file -> locations.add(file.location()));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      }
    }
    return locations;
  }

  private static void deleteIfEmpty(Path folder) {
    String[] entries = folder.toFile().list();
    if (entries != null && entries.length == 0) {
      LocalFiles.deleteQuietly(folder);
    }
  }
}
