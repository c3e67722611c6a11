package io.lakegate.lake.duckdb.worker;

import java.io.IOException;
import java.io.Serializable;
import java.sql.SQLException;

/**
 * Work that is sent to a worker process and runs there. Its value must be serializable too. A Java
 * function that DuckDB calls for each row has to be registered in this way.
 */
public interface Task<T> extends Serializable {
  T run(WorkerConnection connection) throws SQLException, IOException;
}
