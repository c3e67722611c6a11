package io.lakegate.server.admin;

import io.lakegate.lake.catalog.TableState;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The data files of at least {@code fromBytes} and under {@code toBytes}, which may be open. */
record SizeBucket(long fromBytes, @Nullable Long toBytes, long files, long bytes) {
  private static final long MB = 1 << 20;
  private static final long[] EDGES = {
    0, MB / 16, MB / 4, MB, 4 * MB, 16 * MB, 64 * MB, 128 * MB, 256 * MB, 512 * MB, 1024 * MB
  };

  static List<SizeBucket> histogram(TableState table) {
    long[] files = new long[EDGES.length];
    long[] bytes = new long[EDGES.length];
    DataFiles.forEach(
        table,
        table.metadata().currentSnapshot(),
        file -> {
          int bucket = EDGES.length - 1;
          while (bucket > 0 && file.fileSizeInBytes() < EDGES[bucket]) {
            bucket--;
          }
          files[bucket]++;
          bytes[bucket] += file.fileSizeInBytes();
        });
    return IntStream.range(0, EDGES.length)
        .mapToObj(
            i ->
                new SizeBucket(
                    EDGES[i], i + 1 < EDGES.length ? EDGES[i + 1] : null, files[i], bytes[i]))
        .toList();
  }
}
