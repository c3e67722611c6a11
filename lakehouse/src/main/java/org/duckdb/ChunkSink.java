package org.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scalar function that takes any values of primitive types, and shows Java their vectors as they
 * lie in memory. Each of DuckDB's threads calls it, so the rows come in no order.
 */
public final class ChunkSink extends DuckDBScalarFunctionWrapper {
  /** The C API's id of the type that stands for all. */
  private static final int ANY = 34;

  /**
   * One argument's values, valid during the call.
   *
   * @param width the bytes of each
   * @param validity a bit for each, set unless it is null; missing if none is
   */
  public record Vector(int width, ByteBuffer data, @Nullable ByteBuffer validity) {}

  /** What is done with the rows. Of a failure, the statement's error has the message. */
  public interface Taker {
    void take(List<Vector> vectors, int rows) throws IOException;
  }

  private final Taker taker;

  @SuppressWarnings("NullAway") // The one method that would use the missing function is overridden.
  private ChunkSink(Taker taker) {
    super(null);
    this.taker = taker;
  }

  /** Defines {@code name(value, ...)}, which is false for every row. */
  public static void register(DuckDBConnection connection, String name, Taker taker)
      throws SQLException {
    ByteBuffer function = DuckDBBindings.duckdb_create_scalar_function();
    ByteBuffer any = DuckDBBindings.duckdb_create_logical_type(ANY);
    try (DuckDBLogicalType result = DuckDBLogicalType.of(DuckDBColumnType.BOOLEAN)) {
      DuckDBBindings.duckdb_scalar_function_set_name(function, name.getBytes(UTF_8));
      DuckDBBindings.duckdb_scalar_function_set_varargs(function, any);
      DuckDBBindings.duckdb_scalar_function_set_return_type(function, result.logicalTypeRef());
      DuckDBBindings.duckdb_scalar_function_set_volatile(function);
      DuckDBBindings.duckdb_scalar_function_set_special_handling(function);
      DuckDBBindings.duckdb_scalar_function_set_extra_info(function, new ChunkSink(taker));
      DuckDBBindings.duckdb_scalar_function_set_function(function);
      if (DuckDBBindings.duckdb_register_scalar_function(connection.connRef, function) != 0) {
        throw new SQLException("DuckDB refused the function " + name);
      }
    } finally {
      DuckDBBindings.duckdb_destroy_logical_type(any);
      DuckDBBindings.duckdb_destroy_scalar_function(function);
    }
  }

  @Override
  public void execute(ByteBuffer info, ByteBuffer chunk, ByteBuffer result) {
    try {
      long rows = DuckDBBindings.duckdb_data_chunk_get_size(chunk);
      if (rows > 0) {
        taker.take(vectors(chunk, rows), (int) rows);
        DuckDBBindings.duckdb_vector_get_data_zeroed(result, rows);
      }
    } catch (IOException | SQLException | RuntimeException | Error e) {
      DuckDBBindings.duckdb_scalar_function_set_error(info, e.toString().getBytes(UTF_8));
    }
  }

  private static List<Vector> vectors(ByteBuffer chunk, long rows) throws SQLException {
    // A mask is made of whole words.
    long bits = (rows + Long.SIZE - 1) / Long.SIZE * Long.SIZE;
    long count = DuckDBBindings.duckdb_data_chunk_get_column_count(chunk);
    List<Vector> vectors = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      ByteBuffer vector = DuckDBBindings.duckdb_data_chunk_get_vector(chunk, i);
      int width = VectorLayout.of(vector).width();
      vectors.add(
          new Vector(
              width,
              DuckDBBindings.duckdb_vector_get_data(vector, rows * width),
              DuckDBBindings.duckdb_vector_get_validity(vector, bits)));
    }
    return vectors;
  }
}
