package io.lakegate.lake.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.Parallel;
import io.lakegate.lake.catalog.PromptPool;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.scan.DeleteIndex;
import io.lakegate.lake.scan.PlannedFile;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Reads position deletes and deletion vectors into the bitmaps of a {@link LiveRowTest}. */
final class PositionDeletes {

  private static final int SHARE_OF_HEAP = 20;
  private static final int OVERHEAD_BYTES = 1000;

  private record Loaded(Object value, long bytes) {}

  private final Cache<String, Loaded> loaded =
      Caffeine.newBuilder()
          .maximumWeight(Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP)
          .weigher(
              (String key, Loaded file) ->
                  (int) Math.min(Integer.MAX_VALUE, file.bytes() + OVERHEAD_BYTES))
          .build();

  /** The condition that a row is not deleted by position; empty if none of these files' rows is. */
  Optional<String> condition(
      DuckDbSession session, FileIO io, List<PlannedFile> files, DeleteIndex deletes) {
    List<List<DeleteFile>> applying = files.stream().map(deletes::positionDeletes).toList();
    List<Integer> affected =
        IntStream.range(0, files.size()).filter(i -> !applying.get(i).isEmpty()).boxed().toList();
    if (affected.isEmpty()) {
      return Optional.empty();
    }
    @Nullable Roaring64NavigableMap[] deleted = new Roaring64NavigableMap[files.size()];
    Loader loader = new Loader(io, applying, deletes);
    Parallel.forEach(
        affected,
        session::throwIfStopped,
        i -> deleted[i] = loader.load(applying.get(i), files.get(i).location()));
    return Optional.of(
        LiveRowTest.sql(
            session.attach(new LiveRowTest(Arrays.asList(deleted))),
            ParquetRelation.FILE,
            ParquetRelation.POSITION));
  }

  /** Reads each delete file once, however many data files and statements it concerns. */
  private final class Loader extends BaseDeleteLoader {
    /** By location. A path may have held other bytes before. */
    private final Map<String, String> keys = new HashMap<>();

    Loader(FileIO io, List<List<DeleteFile>> applying, DeleteIndex deletes) {
      super(file -> io.newInputFile(file.location(), file.fileSizeInBytes()), PromptPool.INSTANCE);
      for (List<DeleteFile> files : applying) {
        files.forEach(
            file -> keys.computeIfAbsent(file.location(), name -> key(io, deletes, file)));
      }
    }

    private static String key(FileIO io, DeleteIndex deletes, DeleteFile file) {
      String name = deletes.origin(file) + "\n" + file.location();
      return io instanceof TableStorage storage
          ? storage.cacheKey(name, file.fileSizeInBytes())
          : name;
    }

    Roaring64NavigableMap load(List<DeleteFile> files, String dataFile) {
      if (files.stream().anyMatch(file -> file.keyMetadata() != null)) {
        throw new GatewayException(
            ErrorCode.FEATURE_NOT_SUPPORTED,
            "the table has encrypted delete files, which is not supported");
      }
      String key =
          files.stream()
              .map(file -> keys.get(file.location()) + "\n" + file.contentOffset())
              .collect(joining("\n", "", "\n" + dataFile));
      // Not loaded within the cache, since that loads the delete files into it.
      Loaded bitmap = loaded.getIfPresent(key);
      if (bitmap == null) {
        Roaring64NavigableMap positions = new Roaring64NavigableMap();
        loadPositionDeletes(files, dataFile).forEach(positions::addLong);
        positions.runOptimize();
        bitmap = new Loaded(positions, positions.getLongSizeInBytes());
        loaded.put(key, bitmap);
      }
      return (Roaring64NavigableMap) bitmap.value();
    }

    @Override
    protected boolean canCache(long size) {
      return true;
    }

    @Override
    @SuppressWarnings("unchecked") // A key names one file, which always loads as the same class.
    protected <V> V getOrLoad(String key, Supplier<V> load, long bytes) {
      return (V)
          loaded
              .get(requireNonNull(keys.get(key)), absent -> new Loaded(load.get(), bytes))
              .value();
    }
  }
}
