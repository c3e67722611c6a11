package io.lakegate.lake.scan;

import com.github.benmanes.caffeine.cache.Cache;
import io.lakegate.lake.catalog.Parallel;
import io.lakegate.lake.catalog.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;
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
    AtomicReferenceArray<T> contents = new AtomicReferenceArray<>(manifests.size());
    List<Integer> missing = new ArrayList<>();
    for (int i = 0; i < manifests.size(); i++) {
      T known = cache.getIfPresent(of(manifests.get(i), table));
      if (known == null) {
        missing.add(i);
      } else {
        contents.set(i, known);
      }
    }
    Parallel.forEach(
        missing,
        () -> {},
        i ->
            contents.set(
                i, cache.get(of(manifests.get(i), table), key -> reader.apply(manifests.get(i)))));
    return IntStream.range(0, manifests.size()).mapToObj(contents::get).toList();
  }
}
