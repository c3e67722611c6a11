package io.lakegate.lake.sort;

import java.io.Serializable;
import java.util.List;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * What a sort writes, and what it may use.
 *
 * @param schema of the files, as DuckDB's writer declares it: a root, and optional columns
 * @param level of Zstandard; null to choose one for each column
 * @param mostRowGroupBytes before compression
 * @param memoryBytes shared with the other sorts of the process, as {@code spillBytes} is
 */
public record SortJob(
    List<SchemaElement> schema,
    @Nullable Integer level,
    long fileBytes,
    int rowGroupRows,
    long mostRowGroupBytes,
    int threads,
    long memoryBytes,
    long spillBytes,
    String spillFile)
    implements Serializable {
  private static final long LEAST_THREAD_BYTES = 8 << 20;
  private static final long MOST_THREAD_BYTES = 64 << 20;

  List<SchemaElement> columns() {
    return schema.subList(1, schema.size());
  }

  /** For sorted runs. The rest is for DuckDB to read with, and for the threads' buffers. */
  long heldBytes() {
    return memoryBytes / 2;
  }

  /** The size of each of a thread's buffers. One thread alone gets no more than one of two. */
  long threadBytes() {
    long share = memoryBytes / 32 / Math.max(2, threads);
    return Math.min(MOST_THREAD_BYTES, Math.max(LEAST_THREAD_BYTES, share));
  }

  long rowGroupBytes() {
    return Math.min(mostRowGroupBytes, threadBytes());
  }
}
