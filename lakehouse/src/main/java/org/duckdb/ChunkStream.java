package org.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A query's result, as DuckDB computes it. For one thread at a time. */
final class ChunkStream implements AutoCloseable {
  private static final Field RESULT;

  static {
    try {
      RESULT = DuckDBChunkedResult.class.getDeclaredField("resultRef");
      RESULT.setAccessible(true);
    } catch (NoSuchFieldException e) {
      throw new LinkageError("This DuckDB driver hides its results", e);
    }
  }

  private final DuckDBPreparedStatement statement;
  private final ByteBuffer result;

  ChunkStream(DuckDBConnection connection, String sql) throws SQLException {
    statement = connection.prepare(sql);
    try {
      result = (ByteBuffer) RESULT.get(statement.query());
    } catch (IllegalAccessException e) {
      throw new LinkageError(RESULT.toString(), e);
    }
  }

  /**
   * The next chunk, flat, for the caller to destroy; null at the end. The driver's own method takes
   * an error for the end.
   */
  @Nullable ByteBuffer next() throws SQLException {
    ByteBuffer chunk = DuckDBBindings.duckdb_fetch_chunk(result);
    byte[] error = chunk == null ? DuckDBBindings.duckdb_result_error(result) : null;
    if (error != null) {
      throw new SQLException(new String(error, UTF_8));
    }
    return chunk;
  }

  @Override
  public void close() throws SQLException {
    statement.close();
  }
}
