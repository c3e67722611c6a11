package io.lakegate.lake.sort;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.duckdb.worker.Task;
import io.lakegate.lake.duckdb.worker.WorkerConnection;
import io.lakegate.lake.sort.RowGroupEncoder.Encoded;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.duckdb.ChunkSink;
import org.jspecify.annotations.Nullable;

/**
 * One sort in a worker, known by the name of its SQL function. After {@link #begin}, a statement
 * calls that function with each row's key and values. Then each {@link #write} makes the next file.
 */
public final class ExternalSort {
  /** Readers trust statistics only if they can parse this. The version is that of the encoder. */
  private static final String CREATED_BY = "lakegate version 1.0.0 (build sort)";

  private static final int BUFFER_BYTES = 1 << 18;

  /** Rather than leave less than this part of a file over, one grows beyond the target. */
  private static final double LEAST_PART = 16;

  private static final Map<String, ExternalSort> RUNNING = new ConcurrentHashMap<>();

  private final SortJob job;
  private final BlockStore store;
  private final Runs runs;
  private @Nullable SortedGroups groups;
  private long rowsWritten;
  private long bytesWritten;

  private ExternalSort(SortJob job) {
    this.job = job;
    this.store = new BlockStore(job.heldBytes(), job.spillBytes(), Path.of(job.spillFile()));
    this.runs =
        new Runs(job.columns().stream().map(ColumnKind::of).toList(), store, job.threadBytes());
  }

  /** The function's first argument is a {@code BLOB} that {@code create_sort_key} has made. */
  public static Task<Boolean> begin(String name, SortJob job) {
    return worker -> {
      RUNNING.put(name, new ExternalSort(job));
      worker.onClose(() -> close(name));
      ChunkSink.register(
          worker.jdbc(),
          name,
          (vectors, rows) -> {
            try {
              running(name).runs.take(vectors, rows);
            } catch (IOException e) {
              throw failure(e);
            }
          });
      return true;
    };
  }

  /** The task's value says whether rows are left. */
  public static Task<Boolean> write(String name, String file) {
    return worker -> {
      try {
        return running(name).write(Path.of(file), worker);
      } catch (IOException e) {
        throw new SQLException("Invalid Input Error: " + failure(e), e);
      }
    };
  }

  /** Frees the memory. Closing the connection does it too. */
  public static Task<Boolean> end(String name) {
    return worker -> close(name);
  }

  private static ExternalSort running(String name) {
    return requireNonNull(RUNNING.get(name), "The sort has ended");
  }

  private static boolean close(String name) {
    ExternalSort sort = RUNNING.remove(name);
    if (sort != null) {
      if (sort.groups != null) {
        sort.groups.close();
      }
      try {
        sort.store.close();
      } catch (IOException e) {
        throw failure(e);
      }
    }
    return true;
  }

  /** An error that keeps its code on the way through DuckDB. */
  static IllegalStateException failure(ErrorCode code, String message) {
    return new IllegalStateException(EngineSql.RAISED + code.sqlState() + ":" + message);
  }

  private static IllegalStateException failure(IOException cause) {
    return String.valueOf(cause.getMessage()).contains("No space left")
        ? failure(ErrorCode.DISK_FULL, "the disk is full")
        : failure(ErrorCode.IO_ERROR, "a sort could not use the disk: " + cause.getMessage());
  }

  private boolean write(Path file, WorkerConnection worker) throws IOException, SQLException {
    groups = groups == null ? new SortedGroups(runs.merge(), job) : groups;
    List<RowGroup> written = new ArrayList<>();
    long start = bytesWritten;
    long firstRow = rowsWritten;
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), BUFFER_BYTES)) {
      out.write(ParquetFooter.MAGIC.getBytes(US_ASCII));
      while (groups.rowsLeft() > 0 && (written.isEmpty() || fits(groups, bytesWritten - start))) {
        worker.throwIfInterrupted();
        Encoded next = groups.take();
        written.add(placed(next.group(), ParquetFooter.MAGIC.length() + bytesWritten - start));
        for (ByteArrayOutputStream chunk : next.chunks()) {
          chunk.writeTo(out);
        }
        bytesWritten += next.group().getTotal_compressed_size();
        rowsWritten += next.group().getNum_rows();
      }
      ParquetFooter.write(footer(written, rowsWritten - firstRow), out);
    }
    return groups.rowsLeft() > 0;
  }

  /** Aims at even shares of what is left, so that no small file is left over at the end. */
  private boolean fits(SortedGroups source, long size) throws IOException {
    long next = source.peek().group().getTotal_compressed_size();
    double left = size + (double) bytesWritten / rowsWritten * source.rowsLeft();
    double share = left / Math.ceil(left / job.fileBytes());
    return size + next / 2.0 < share || left - size < job.fileBytes() / LEAST_PART;
  }

  private static RowGroup placed(RowGroup group, long position) {
    for (ColumnChunk chunk : group.getColumns()) {
      ColumnMetaData column = chunk.getMeta_data();
      column.setData_page_offset(position + column.getData_page_offset());
      if (column.isSetDictionary_page_offset()) {
        column.setDictionary_page_offset(position + column.getDictionary_page_offset());
      }
    }
    return group.setFile_offset(position);
  }

  private FileMetaData footer(List<RowGroup> written, long rows) {
    ColumnOrder natural = ColumnOrder.TYPE_ORDER(new TypeDefinedOrder());
    return new FileMetaData(1, job.schema(), rows, written)
        .setCreated_by(CREATED_BY)
        .setColumn_orders(Collections.nCopies(job.columns().size(), natural));
  }
}
