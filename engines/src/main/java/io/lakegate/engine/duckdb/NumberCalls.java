package io.lakegate.engine.duckdb;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Counters;
import io.lakegate.lake.duckdb.worker.Callback;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Serves one statement's calls of {@link Counters#SQL_NAME}, a batch of rows at a time. A handle is
 * the statement's name, the separator, and the number of a counter.
 */
public final class NumberCalls implements AutoCloseable {
  public static final char SEPARATOR = '/';

  private final Callback<Call, List<@Nullable Long>> callback;

  public record Call(int counter, Counters.Use use, List<@Nullable Long> values)
      implements Serializable {}

  /** The function gives a result for each of a call's values. */
  public NumberCalls(String statement, Function<Call, List<@Nullable Long>> function) {
    callback = new Callback<>(statement);
    callback.offer(function);
  }

  /** In DuckDB's process. */
  static void register(Connection connection) throws SQLException {
    try (var function = DuckDBFunctions.scalarFunction()) {
      function
          .withName(Counters.SQL_NAME)
          .withParameter(String.class)
          .withParameter(String.class)
          .withParameter(Long.class)
          .withReturnType(Long.class)
          .withVolatile()
          .withVectorizedFunction(NumberCalls::apply)
          .register(connection);
    }
  }

  private static void apply(DuckDBDataChunkReader input, DuckDBWritableVector output) {
    List<@Nullable Long> values = new ArrayList<>();
    for (int row = 0; row < input.rowCount(); row++) {
      values.add(input.vector(2).isNull(row) ? null : input.vector(2).getLong(row));
    }
    if (values.isEmpty()) {
      return;
    }
    String handle = input.vector(0).getString(0);
    int split = handle.lastIndexOf(SEPARATOR);
    Call call =
        new Call(
            Integer.parseInt(handle.substring(split + 1)),
            Counters.Use.valueOf(input.vector(1).getString(0)),
            values);
    try {
      List<@Nullable Long> results =
          new Callback<Call, List<@Nullable Long>>(handle.substring(0, split)).call(call);
      for (int row = 0; row < results.size(); row++) {
        Long result = results.get(row);
        if (result == null) {
          output.setNull(row);
        } else {
          output.setLong(row, result);
        }
      }
    } catch (GatewayException e) {
      throw HostFunctions.raised(e);
    }
  }

  @Override
  public void close() {
    callback.withdraw();
  }
}
