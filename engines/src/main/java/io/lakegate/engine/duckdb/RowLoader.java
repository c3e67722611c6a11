package io.lakegate.engine.duckdb;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.result.ArrowTypes;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.type.Column;
import io.lakegate.engine.ArrowValues;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.DuckDbSql;
import io.lakegate.lake.duckdb.worker.Task;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.jspecify.annotations.Nullable;

/** Loads rows that the gateway made into a temporary table, as Arrow data and never as SQL text. */
final class RowLoader {
  private static final int BATCH_ROWS = 8192;
  private static final int BATCH_BYTES = 4 << 20;

  /** A batch's size is looked at after each so many rows. */
  private static final int WEIGHED_ROWS = 16;

  private static final String BATCH_VIEW = "lakegate_batch";

  private final DuckDbSession session;
  private final String table;
  private final List<Column> columns;
  private final VectorSchemaRoot pending;
  private int count;

  private RowLoader(
      DuckDbSession session, String table, List<Column> columns, VectorSchemaRoot pending) {
    this.session = session;
    this.table = table;
    this.columns = columns;
    this.pending = pending;
  }

  /** Returns the relation for the scan. The table lasts as long as the session's connection. */
  static String load(DuckDbSession session, String table, RowScan scan, BufferAllocator allocator) {
    List<Column> columns =
        scan.scan().projected().stream()
            .map(column -> new Column(TableScan.columnAlias(column.id()), column.type()))
            .toList();
    try (Stream<List<@Nullable Object>> rows = scan.rows().get()) {
      if (columns.isEmpty()) {
        return "(SELECT 1 AS one FROM range(" + rows.count() + "))";
      }
      session.execute(
          columns.stream()
              .map(column -> column.name() + " " + DuckDbSql.type(column.type()))
              .collect(joining(", ", "CREATE TEMP TABLE " + table + " (", ")")));
      try (VectorSchemaRoot pending =
          VectorSchemaRoot.create(ArrowTypes.schema(columns), allocator)) {
        RowLoader loader = new RowLoader(session, table, columns, pending);
        rows.forEachOrdered(loader::add);
        loader.flush();
      }
    } catch (RuntimeException e) {
      throw StorageErrors.translate(e);
    }
    return "(SELECT * FROM temp." + table + ")";
  }

  private void add(List<@Nullable Object> row) {
    for (int column = 0; column < columns.size(); column++) {
      ArrowValues.set(
          pending.getVector(column), columns.get(column).type(), count, row.get(column));
    }
    count++;
    if (count == BATCH_ROWS || (count % WEIGHED_ROWS == 0 && weight() > BATCH_BYTES)) {
      flush();
    }
  }

  private long weight() {
    pending.setRowCount(count);
    return ResultStream.bytes(pending);
  }

  private void flush() {
    if (count == 0) {
      return;
    }
    pending.setRowCount(count);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ArrowStreamWriter writer = new ArrowStreamWriter(pending, null, bytes)) {
      writer.writeBatch();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    session.call(insert(table, bytes.toByteArray()));
    pending.allocateNew();
    count = 0;
  }

  private static Task<Boolean> insert(String table, byte[] rows) {
    return worker -> {
      BufferAllocator allocator = worker.allocator();
      try (ArrowReader reader = new ArrowStreamReader(new ByteArrayInputStream(rows), allocator);
          ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator);
          Statement statement = worker.jdbc().createStatement()) {
        Data.exportArrayStream(allocator, reader, stream);
        try {
          worker.jdbc().registerArrowStream(BATCH_VIEW, stream);
          return statement.execute("INSERT INTO temp." + table + " SELECT * FROM " + BATCH_VIEW);
        } finally {
          // DuckDB releases the stream once it has begun to read it.
          if (stream.snapshot().release != 0) {
            stream.release();
          }
        }
      }
    };
  }
}
