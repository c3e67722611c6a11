package io.lakegate.lake.duckdb;

import io.lakegate.lake.duckdb.worker.Attachment;
import io.lakegate.lake.duckdb.worker.Task;
import java.io.Serializable;
import java.util.List;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Applies position deletes and deletion vectors in DuckDB's process. They stay bitmaps, which a
 * function looks up for each row, so rows keep their order and no join is built.
 *
 * @param deleted for each file of a scan, its deleted positions
 */
record LiveRowTest(List<@Nullable Roaring64NavigableMap> deleted) implements Serializable {
  private static final String FUNCTION = "iceberg_is_live";

  static final Task<Boolean> REGISTER =
      worker -> {
        try (var function = DuckDBFunctions.scalarFunction()) {
          function
              .withName(FUNCTION)
              .withParameters(Long.class, Long.class, Long.class)
              .withReturnType(Boolean.class)
              .withVolatile()
              .withVectorizedFunction(LiveRowTest::test)
              .register(worker.jdbc());
        }
        return true;
      };

  /** The condition that a row is live, given SQL for the index of its file and for its position. */
  static String sql(Attachment<LiveRowTest> test, String file, String position) {
    return FUNCTION + "(" + test.id() + ", " + file + ", " + position + ")";
  }

  private static void test(DuckDBDataChunkReader input, DuckDBWritableVector live) {
    long rows = input.rowCount();
    if (rows == 0) {
      return;
    }
    LiveRowTest scan = new Attachment<LiveRowTest>(input.vector(0).getLong(0)).get();
    DuckDBReadableVector files = input.vector(1);
    DuckDBReadableVector positions = input.vector(2);
    for (long row = 0; row < rows; row++) {
      Roaring64NavigableMap gone = scan.deleted.get((int) files.getLong(row));
      live.setBoolean(row, gone == null || !gone.contains(positions.getLong(row)));
    }
  }
}
