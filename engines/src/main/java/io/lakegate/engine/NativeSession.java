package io.lakegate.engine;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.type.Column;
import java.util.List;

/** Passes one client's SQL to an engine unchanged, in a session of that client's own. */
public interface NativeSession extends AutoCloseable {
  /** Asks the engine for a query's columns, and runs nothing. */
  List<Column> describe(String sql, Cancellation cancellation);

  /** Runs a statement for its rows. */
  ResultStream query(String sql, EngineQuery tags, Cancellation cancellation);

  /**
   * Runs a statement for its effect, and returns the engine's count of rows. If the engine is lost
   * on the way, the error is {@link ErrorCode#COMMIT_STATE_UNKNOWN}.
   */
  long update(String sql, EngineQuery tags, Cancellation cancellation);

  @Override
  void close();
}
