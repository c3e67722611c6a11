package io.lakegate.engine.duckdb;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.result.ArrowTypes;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.type.Column;
import io.lakegate.engine.ArrowValues;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.DuckDbSql;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** Loads rows that the gateway made into a temporary table, as Arrow data and never as SQL text. */
final class RowLoader {
  private static final int BATCH_ROWS = 8192;
  private static final String BATCH_VIEW = "lakegate_batch";

  private final DuckDbSession session;
  private final String table;
  private final List<Column> columns;
  private final BufferAllocator allocator;
  private final List<List<@Nullable Object>> pending = new ArrayList<>();

  private RowLoader(
      DuckDbSession session, String table, List<Column> columns, BufferAllocator allocator) {
    this.session = session;
    this.table = table;
    this.columns = columns;
    this.allocator = allocator;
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
      RowLoader loader = new RowLoader(session, table, columns, allocator);
      rows.forEachOrdered(loader::add);
      loader.flush();
    } catch (RuntimeException e) {
      throw StorageErrors.translate(e);
    }
    return "(SELECT * FROM temp." + table + ")";
  }

  private void add(List<@Nullable Object> row) {
    pending.add(row);
    if (pending.size() == BATCH_ROWS) {
      flush();
    }
  }

  private void flush() {
    if (pending.isEmpty()) {
      return;
    }
    try (Batch batch = new Batch();
        ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
      batch.fill();
      Data.exportArrayStream(allocator, batch, stream);
      try {
        session.connection().registerArrowStream(BATCH_VIEW, stream);
        session.execute("INSERT INTO temp." + table + " SELECT * FROM " + BATCH_VIEW);
      } finally {
        // DuckDB releases the stream once it has begun to read it.
        if (stream.snapshot().release != 0) {
          stream.release();
        }
      }
    } catch (IOException e) {
      throw session.failure(e);
    }
    pending.clear();
  }

  /** The pending rows as a stream of one batch, filled before DuckDB's threads ask for it. */
  private final class Batch extends ArrowReader {
    private boolean delivered;

    Batch() {
      super(RowLoader.this.allocator);
    }

    void fill() throws IOException {
      VectorSchemaRoot root = getVectorSchemaRoot();
      root.allocateNew();
      for (int column = 0; column < columns.size(); column++) {
        for (int row = 0; row < pending.size(); row++) {
          ArrowValues.set(
              root.getVector(column),
              columns.get(column).type(),
              row,
              pending.get(row).get(column));
        }
      }
      root.setRowCount(pending.size());
    }

    @Override
    public boolean loadNextBatch() {
      boolean first = !delivered;
      delivered = true;
      return first;
    }

    @Override
    public long bytesRead() {
      return 0;
    }

    @Override
    protected void closeReadSource() {}

    @Override
    protected org.apache.arrow.vector.types.pojo.Schema readSchema() {
      return ArrowTypes.schema(columns);
    }
  }
}
