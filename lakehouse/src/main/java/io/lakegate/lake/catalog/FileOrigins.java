package io.lakegate.lake.catalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Tells apart the files that have had one path. A file's origin is its table and the snapshot that
 * added it. Manifests carry that along however often they are rewritten, and other bytes at the
 * same path need a commit of their own. A sequence number would not do: format 1 has none, and a
 * table that is registered from older metadata gives them out again.
 */
public final class FileOrigins {
  /** The origin of a file that this process has written, under a random name. */
  public static final String UNCOMMITTED = "uncommitted";

  /** Iceberg's public reader gives the files without their entries. */
  private static final Method LIVE_ENTRIES = hidden("ManifestReader", "liveEntries");

  private static final Method FILE = hidden("ManifestEntry", "file");
  private static final Method SNAPSHOT_ID = hidden("ManifestEntry", "snapshotId");

  private final Map<String, Map<Long, String>> byManifest = new ConcurrentHashMap<>();

  FileOrigins() {}

  private static Method hidden(String type, String name) {
    try {
      Method method = Class.forName("org.apache.iceberg." + type).getDeclaredMethod(name);
      method.setAccessible(true);
      return method;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This version of Iceberg lacks " + type + "." + name, e);
    }
  }

  public static String of(TableMetadata table, long snapshotId) {
    return TableState.idOf(table) + " snapshot " + snapshotId;
  }

  /** Passes on each live file of a data manifest, with its origin. */
  public static void read(
      ManifestFile manifest, TableMetadata table, FileIO io, BiConsumer<DataFile, String> found) {
    Map<@Nullable Long, String> shared = new HashMap<>();
    try (ManifestReader<DataFile> reader = ManifestFiles.read(manifest, io, table.specsById());
        CloseableIterable<?> entries = (CloseableIterable<?>) LIVE_ENTRIES.invoke(reader)) {
      for (Object entry : entries) {
        found.accept(
            ((DataFile) FILE.invoke(entry)).copy(),
            shared.computeIfAbsent(
                (Long) SNAPSHOT_ID.invoke(entry),
                id -> id == null ? manifest.path() : of(table, id)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  /**
   * The origin of a file from one of Iceberg's own scans, which takes reading its manifest again.
   * If the table's current snapshot lacks that manifest, the manifest stands for the origin.
   */
  public String of(Table table, DataFile file) {
    String manifest = file.manifestLocation();
    return manifest == null
        ? UNCOMMITTED
        : byManifest
            .computeIfAbsent(manifest, path -> byPosition(table, path))
            .getOrDefault(file.pos(), manifest);
  }

  private static Map<Long, String> byPosition(Table table, String path) {
    TableMetadata metadata = Tables.metadata(table);
    Snapshot current = metadata.currentSnapshot();
    Map<Long, String> origins = new HashMap<>();
    if (current != null) {
      for (ManifestFile manifest : current.dataManifests(table.io())) {
        if (manifest.path().equals(path)) {
          read(manifest, metadata, table.io(), (file, origin) -> origins.put(file.pos(), origin));
        }
      }
    }
    return origins;
  }
}
