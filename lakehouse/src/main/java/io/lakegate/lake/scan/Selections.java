package io.lakegate.lake.scan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakegate.api.scan.TableScan;
import io.lakegate.lake.catalog.TableState;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;

/** The files that recent scans chose from large snapshots, so that a repeat prunes nothing. */
final class Selections {
  /** Fewer are pruned in about the time that it takes to keep the answer. */
  private static final int MIN_CANDIDATES = 1000;

  private static final int BYTES_PER_ENTRY = 2000;
  private static final int BYTES_PER_FILE = 500;
  private static final int SHARE_OF_HEAP = 50;

  /** Files, and the stored size of the projected columns in them. */
  record Selection(List<PlannedFile> files, long bytes) {}

  /** Bounds and partition values are read in the types of the table's current schema. */
  private record Key(
      String tableId,
      long snapshotId,
      String manifestList,
      int currentSchema,
      int readSchema,
      TableScan scan) {}

  private final Cache<Key, Selection> kept =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP)
          .weigher(Selections::estimatedBytes)
          .build();

  /** The candidates are the files that {@code select} has to look at. */
  Selection of(TableState table, TableScan scan, long candidates, Supplier<Selection> select) {
    Snapshot snapshot = table.snapshot(scan.table().version());
    if (candidates < MIN_CANDIDATES
        || snapshot == null
        || snapshot.manifestListLocation() == null) {
      return select.get();
    }
    Key key =
        new Key(
            table.id(),
            snapshot.snapshotId(),
            snapshot.manifestListLocation(),
            table.metadata().currentSchemaId(),
            table.schema(scan.table().version()).schemaId(),
            scan);
    Selection selection = kept.getIfPresent(key);
    if (selection == null) {
      selection = select.get();
      kept.put(key, selection);
    }
    return selection;
  }

  private static int estimatedBytes(Key key, Selection selection) {
    long bytes =
        BYTES_PER_ENTRY
            + (long) BYTES_PER_FILE * selection.files().size()
            + 4L * key.scan().filter().toString().length();
    return (int) Math.min(Integer.MAX_VALUE, bytes);
  }
}
