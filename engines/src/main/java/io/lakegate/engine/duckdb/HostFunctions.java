package io.lakegate.engine.duckdb;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.engine.HostFunction;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbSession;
import java.sql.SQLException;
import java.util.Arrays;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.jspecify.annotations.Nullable;

/** Lets a DuckDB instance call back into Java. */
final class HostFunctions {
  private HostFunctions() {}

  static void register(DuckDb database, HostFunction host) {
    try (DuckDbSession session = database.session(new Cancellation());
        DuckDBLogicalType text = DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
        var function = DuckDBFunctions.scalarFunction()) {
      function
          .withName(HostFunction.SQL_NAME)
          .withParameter(String.class)
          .withVarArgs(text)
          .withReturnType(String.class)
          .withVectorizedFunction(BatchLimit.counting(arguments -> call(host, arguments)))
          .register(session.connection());
      BatchLimit.register(session.connection());
    } catch (SQLException e) {
      throw new GatewayException(ErrorCode.ENGINE_UNAVAILABLE, "cannot start DuckDB: " + e, e);
    }
  }

  /**
   * Only an exception's text makes it through DuckDB, so the code travels in that, and a second
   * marker ends the message before the stack trace.
   */
  private static @Nullable String call(HostFunction host, Object[] arguments) {
    try {
      return host.call(
          (String) arguments[0], Arrays.stream(arguments).skip(1).map(String.class::cast).toList());
    } catch (GatewayException e) {
      throw new IllegalArgumentException(
          EngineSql.RAISED + e.code().sqlState() + ":" + e.getMessage() + EngineSql.RAISED, e);
    }
  }
}
