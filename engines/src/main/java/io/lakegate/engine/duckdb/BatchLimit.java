package io.lakegate.engine.duckdb;

import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.engine.HostFunction;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.lake.duckdb.worker.SwallowedRefusals;
import java.sql.Connection;
import java.sql.SQLException;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;

/**
 * Counts what one call computes for one batch of rows, which DuckDB holds outside its memory limit.
 */
final class BatchLimit {
  private static final int VALUE_MEGABYTES = 64;
  private static final int BATCH_MEGABYTES = 256;

  private final String function;
  private double total;

  BatchLimit(String function) {
    this.function = function;
  }

  /** Offers {@link HostFunction#FITS}. */
  static void register(Connection connection) throws SQLException {
    try (var function = DuckDBFunctions.scalarFunction()) {
      function
          .withName(HostFunction.FITS)
          .withParameter(Double.class)
          .withReturnType(Boolean.class)
          .withVectorizedFunction(BatchLimit::fits)
          .register(connection);
    }
  }

  private static void fits(DuckDBDataChunkReader input, DuckDBWritableVector output) {
    BatchLimit limit = new BatchLimit(HostFunction.FITS);
    DuckDBReadableVector sizes = input.vector(0);
    for (long row = 0; row < input.rowCount(); row++) {
      limit.add(sizes.getDouble(row, 0));
      output.setBoolean(row, true);
    }
  }

  void add(double bytes) {
    total += Math.max(0, bytes);
    if (bytes > VALUE_MEGABYTES << 20) {
      throw refusal("a computed text, array or series is larger than " + VALUE_MEGABYTES + " MB");
    } else if (total > BATCH_MEGABYTES << 20) {
      throw refusal(
          "the texts, arrays or series computed for 2,048 rows are larger than "
              + BATCH_MEGABYTES
              + " MB");
    }
  }

  private IllegalArgumentException refusal(String message) {
    SwallowedRefusals.note(function);
    return new IllegalArgumentException(
        EngineSql.RAISED + ErrorCode.LIMIT_EXCEEDED.sqlState() + ":" + message + EngineSql.RAISED);
  }
}
