package io.lakegate.loadtest;

import io.lakegate.lake.catalog.EmbeddedCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;

/** A gateway's data directory, read without the gateway. */
record LakeOnDisk(Path dataDir) {
  Path warehouse() {
    return dataDir.resolve("catalogs/lake/warehouse");
  }

  void check(Ledger ledger) throws IOException {
    try (EmbeddedCatalog catalog = open()) {
      ledger.check(catalog.tables().loadTable(Ledger.TABLE));
    }
  }

  /** The Parquet files in its folder that no snapshot of the ledger has. */
  List<Path> strayDataFiles() throws IOException {
    Set<Path> names = new HashSet<>();
    try (EmbeddedCatalog catalog = open()) {
      Table table = catalog.tables().loadTable(Ledger.TABLE);
      for (Snapshot snapshot : table.snapshots()) {
        try (CloseableIterable<FileScanTask> tasks =
            table.newScan().useSnapshot(snapshot.snapshotId()).planFiles()) {
          for (FileScanTask task : tasks) {
            names.add(name(task.file()));
            task.deletes().forEach(deletes -> names.add(name(deletes)));
          }
        }
      }
    }
    return ledgerFiles().stream().filter(file -> !names.contains(file.getFileName())).toList();
  }

  List<Path> ledgerFiles() throws IOException {
    return filesUnder(warehouse()).stream()
        .filter(file -> file.toString().matches(".*/ledger-[^/]*/.*\\.parquet"))
        .toList();
  }

  private static Path name(ContentFile<?> file) {
    return Path.of(file.location().substring(file.location().lastIndexOf('/') + 1));
  }

  private EmbeddedCatalog open() throws IOException {
    return new EmbeddedCatalog("lake", dataDir.resolve("catalogs/lake/catalog.db"), warehouse());
  }

  static List<Path> filesUnder(Path folder) throws IOException {
    try (Stream<Path> entries = Files.walk(folder)) {
      return entries.filter(Files::isRegularFile).toList();
    }
  }
}
