package io.lakegate.server.admin;

import io.lakegate.lake.catalog.TableState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/** Walks a snapshot's live data files, one manifest at a time, and keeps none. */
final class DataFiles {
  private DataFiles() {}

  static void forEach(TableState table, @Nullable Snapshot snapshot, Consumer<DataFile> visitor) {
    if (snapshot == null) {
      return;
    }
    for (ManifestFile manifest : snapshot.dataManifests(table.io())) {
      try (ManifestReader<DataFile> files =
          ManifestFiles.read(manifest, table.io(), table.metadata().specsById())) {
        files.forEach(visitor);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
