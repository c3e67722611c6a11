package io.lakegate.engine.duckdb;

import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.engine.HostFunction;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Introspection;
import io.lakegate.lake.duckdb.worker.SwallowedRefusals;
import io.lakegate.lake.duckdb.worker.Task;
import io.lakegate.lake.duckdb.worker.WorkerConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** Lets DuckDB call the host function, which runs in DuckDB's process, and {@link GatewayCalls}. */
record HostFunctions(HostFunction host) implements Task<Boolean> {
  @Override
  public Boolean run(WorkerConnection worker) throws SQLException {
    try (DuckDBLogicalType text = DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
        var function = DuckDBFunctions.scalarFunction()) {
      function
          .withName(HostFunction.SQL_NAME)
          .withParameter(String.class)
          .withVarArgs(text)
          .withReturnType(String.class)
          .withVectorizedFunction(this::apply)
          .register(worker.jdbc());
    }
    BatchLimit.register(worker.jdbc());
    NumberCalls.register(worker.jdbc());
    return true;
  }

  private void apply(DuckDBDataChunkReader input, DuckDBWritableVector output) {
    int rows = (int) input.rowCount();
    if (rows == 0) {
      return;
    }
    String key = input.vector(0).getString(0);
    try {
      IntFunction<@Nullable String> results =
          key.equals(Introspection.HOST_KEY)
              ? GatewayCalls.call(
                      IntStream.range(0, rows).mapToObj(row -> arguments(input, row)).toList())
                  ::get
              : row -> host.call(key, arguments(input, row));
      BatchLimit limit = new BatchLimit(key);
      for (int row = 0; row < rows; row++) {
        String result = results.apply(row);
        limit.add(result == null ? 0 : result.length());
        output.setString(row, result);
      }
    } catch (GatewayException e) {
      if (e.code() == ErrorCode.FEATURE_NOT_SUPPORTED || e.code() == ErrorCode.LIMIT_EXCEEDED) {
        SwallowedRefusals.note(key);
      }
      throw raised(e);
    }
  }

  /**
   * Only an exception's text makes it through DuckDB, so the code travels in that, and a second
   * marker ends the message before the stack trace.
   */
  static RuntimeException raised(GatewayException e) {
    return new IllegalArgumentException(
        EngineSql.RAISED + e.code().sqlState() + ":" + e.getMessage() + EngineSql.RAISED, e);
  }

  private static List<@Nullable String> arguments(DuckDBDataChunkReader input, int row) {
    List<@Nullable String> arguments = new ArrayList<>();
    for (int i = 1; i < input.columnCount(); i++) {
      arguments.add(input.vector(i).getString(row));
    }
    return arguments;
  }
}
