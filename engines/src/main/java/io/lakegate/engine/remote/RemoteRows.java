package io.lakegate.engine.remote;

import io.lakegate.api.type.Column;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of a running query as Java values, fetched in chunks of bounded size. */
final class RemoteRows implements AutoCloseable {
  private static final int CHUNK_ROWS = 4096;
  private static final long CHUNK_BYTES = 4 << 20;

  private final RemoteCall call;
  private final Connector connector;
  private final ResultSet rows;
  private final List<Column> columns;
  private boolean ended;

  RemoteRows(RemoteCall call, Connector connector, ResultSet rows, List<Column> columns) {
    this.call = call;
    this.connector = connector;
    this.rows = rows;
    this.columns = columns;
  }

  /** Empty at the end. */
  List<List<@Nullable Object>> next() {
    if (ended) {
      return List.of();
    }
    List<List<@Nullable Object>> chunk = new ArrayList<>();
    ended = call.run(statement -> fill(chunk));
    if (ended) {
      call.finish();
      call.close();
    }
    return chunk;
  }

  /** Returns whether the result has ended. */
  private boolean fill(List<List<@Nullable Object>> chunk) throws SQLException {
    long bytes = 0;
    while (chunk.size() < CHUNK_ROWS && bytes < CHUNK_BYTES) {
      if (!rows.next()) {
        return true;
      }
      List<@Nullable Object> row = new ArrayList<>(columns.size());
      for (int i = 0; i < columns.size(); i++) {
        row.add(connector.value(rows, i + 1, columns.get(i).type()));
      }
      bytes += size(row);
      chunk.add(row);
    }
    return false;
  }

  private static long size(@Nullable Object value) {
    long size = 16;
    if (value instanceof String text) {
      size += text.length();
    } else if (value instanceof ByteBuffer bytes) {
      size += bytes.remaining();
    } else if (value instanceof Map<?, ?> map) {
      size += size(map.keySet()) + size(map.values());
    } else if (value instanceof Collection<?> items) {
      for (Object item : items) {
        size += size(item);
      }
    }
    return size;
  }

  /** The rows that are left. Closing the stream ends the query. */
  Stream<List<@Nullable Object>> stream() {
    return Stream.generate(this::next)
        .takeWhile(chunk -> !chunk.isEmpty())
        .flatMap(List::stream)
        .onClose(this::close);
  }

  @Override
  public void close() {
    call.close();
  }
}
