package io.lakegate.lake.duckdb;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.cache.Parallel;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.scan.DeleteIndex;
import io.lakegate.lake.scan.PlannedFile;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Applies position deletes and deletion vectors. They stay bitmaps in the heap, which a function
 * looks up for each row, so rows keep their order and no join is built.
 */
final class PositionDeletes {
  private static final String IS_LIVE = "iceberg_is_live";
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
  private final Map<Long, @Nullable PositionDeleteIndex[]> scans = new ConcurrentHashMap<>();
  private final AtomicLong lastScan = new AtomicLong();

  void register(Connection connection) throws SQLException {
    try (var function = DuckDBFunctions.scalarFunction()) {
      function
          .withName(IS_LIVE)
          .withParameters(Long.class, Long.class, Long.class)
          .withReturnType(Boolean.class)
          .withVolatile()
          .withVectorizedFunction(this::test)
          .register(connection);
    }
  }

  private void test(DuckDBDataChunkReader input, DuckDBWritableVector live) {
    long rows = input.rowCount();
    if (rows == 0) {
      return;
    }
    @Nullable PositionDeleteIndex[] indexes =
        requireNonNull(scans.get(input.vector(0).getLong(0)), "The scan has ended");
    DuckDBReadableVector files = input.vector(1);
    DuckDBReadableVector positions = input.vector(2);
    for (long row = 0; row < rows; row++) {
      PositionDeleteIndex index = indexes[(int) files.getLong(row)];
      live.setBoolean(row, index == null || !index.isDeleted(positions.getLong(row)));
    }
  }

  /** The condition that a row is not deleted by position; empty if none of these files' rows is. */
  Optional<String> condition(
      DuckDbSession session, FileIO io, List<PlannedFile> files, DeleteIndex deletes) {
    List<List<DeleteFile>> applying = files.stream().map(deletes::positionDeletes).toList();
    List<Integer> affected =
        IntStream.range(0, files.size()).filter(i -> !applying.get(i).isEmpty()).boxed().toList();
    if (affected.isEmpty()) {
      return Optional.empty();
    }
    @Nullable PositionDeleteIndex[] indexes = new PositionDeleteIndex[files.size()];
    Loader loader = new Loader(io);
    Parallel.forEach(
        affected,
        session::throwIfStopped,
        i -> indexes[i] = loader.load(applying.get(i), files.get(i).location()));
    long scan = lastScan.incrementAndGet();
    scans.put(scan, indexes);
    session.onRelease(() -> scans.remove(scan));
    return Optional.of(
        IS_LIVE + "(" + scan + ", " + ParquetRelation.FILE + ", " + ParquetRelation.POSITION + ")");
  }

  /** Reads each delete file once, however many data files and statements it concerns. */
  private final class Loader extends BaseDeleteLoader {
    private final UnaryOperator<String> keys;

    Loader(FileIO io) {
      super(file -> io.newInputFile(file.location(), file.fileSizeInBytes()));
      keys = name -> io instanceof TableStorage storage ? storage.cacheKey(name, 0) : name;
    }

    PositionDeleteIndex load(List<DeleteFile> files, String dataFile) {
      DeleteFile first = files.get(0);
      if (files.stream().anyMatch(file -> file.keyMetadata() != null)) {
        throw new GatewayException(
            ErrorCode.FEATURE_NOT_SUPPORTED,
            "the table has encrypted delete files, which is not supported");
      }
      return ContentFileUtil.isDV(first)
          ? getOrLoad(
              first.location() + "\n" + first.contentOffset(),
              () -> loadPositionDeletes(files, dataFile),
              first.contentSizeInBytes())
          : loadPositionDeletes(files, dataFile);
    }

    @Override
    protected boolean canCache(long size) {
      return true;
    }

    @Override
    @SuppressWarnings("unchecked") // A key names one file, which always loads as the same class.
    protected <V> V getOrLoad(String key, Supplier<V> load, long bytes) {
      return (V) loaded.get(keys.apply(key), absent -> new Loaded(load.get(), bytes)).value();
    }
  }
}
