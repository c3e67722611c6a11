package io.lakegate.lake.scan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Longs;
import io.lakegate.lake.catalog.Parallel;
import io.lakegate.lake.catalog.TableState;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Names what reading a manifest gives, even if its path is used again. Its files inherit sequence
 * numbers and row ids from the manifest list, and their partition values are read in the types of
 * the day.
 */
record ManifestKey(
    String catalog,
    String tableId,
    @Nullable Long snapshotId,
    String path,
    long sequence,
    @Nullable Long firstRowId,
    Types.StructType partitionType) {
  private static final int MOST_READERS = 64;
  private static final int FEWEST_READERS = 8;
  private static final long BYTES_AT_ONCE = 8 << 20;

  /** A cache of contents. A read holds up the keys that share its slot, so there are many slots. */
  static Caffeine<Object, Object> cache() {
    return Caffeine.newBuilder().initialCapacity(4 * MOST_READERS * MOST_READERS);
  }

  static ManifestKey of(ManifestFile manifest, TableState table) {
    return new ManifestKey(
        table.name().catalog(),
        table.id(),
        manifest.snapshotId(),
        manifest.path(),
        manifest.sequenceNumber(),
        manifest.firstRowId(),
        table.metadata().spec(manifest.partitionSpecId()).partitionType());
  }

  /** The manifests' contents in order. Those that the cache lacks are read side by side. */
  static <T> List<T> loadAll(
      Cache<ManifestKey, T> cache,
      TableState table,
      List<ManifestFile> manifests,
      Function<ManifestFile, T> reader) {
    List<@Nullable T> known = new ArrayList<>(manifests.size());
    List<ManifestFile> missing = new ArrayList<>();
    for (ManifestFile manifest : manifests) {
      T content = cache.getIfPresent(of(manifest, table));
      known.add(content);
      if (content == null) {
        missing.add(manifest);
      }
    }
    Iterator<T> read =
        Parallel.map(
                missing,
                readers(missing),
                () -> {},
                manifest -> cache.get(of(manifest, table), key -> reader.apply(manifest)))
            .iterator();
    return known.stream().map(content -> content == null ? read.next() : content).toList();
  }

  /**
   * Small manifests are all waiting. Large ones take many times their size while they are parsed.
   */
  private static int readers(List<ManifestFile> manifests) {
    long largest = manifests.stream().mapToLong(ManifestFile::length).max().orElse(0);
    return (int)
        Longs.constrainToRange(BYTES_AT_ONCE / Math.max(1, largest), FEWEST_READERS, MOST_READERS);
  }
}
