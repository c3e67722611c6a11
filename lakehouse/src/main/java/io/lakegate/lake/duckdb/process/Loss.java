package io.lakegate.lake.duckdb.process;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import org.jspecify.annotations.Nullable;

/** Why a worker is gone, and what that means for the statements that it held. */
enum Loss {
  OUT_OF_MEMORY(
      ErrorCode.OUT_OF_MEMORY,
      "out of memory: the query, with those beside it, needs more than the engine may use",
      "Read fewer rows or columns, close open cursors, or give the engine more memory."),
  /** A cancelled statement went on. */
  UNRESPONSIVE(
      ErrorCode.ENGINE_UNAVAILABLE,
      "the engine's process was ended, to stop another statement",
      "Run the query again."),
  CRASHED(
      ErrorCode.ENGINE_UNAVAILABLE,
      "the engine's process failed, and is being replaced",
      "The server's log has the cause."),
  NOT_STARTED(
      ErrorCode.ENGINE_UNAVAILABLE, "DuckDB cannot be started", "The server's log has the cause."),
  RETIRED(ErrorCode.SHUTTING_DOWN, "the engine is shutting down", "Run the query again.");

  private final ErrorCode code;
  private final String message;
  private final String hint;

  Loss(ErrorCode code, String message, String hint) {
    this.code = code;
    this.message = message;
    this.hint = hint;
  }

  GatewayException error(@Nullable Throwable cause) {
    return new GatewayException(code, message, cause).withHint(hint);
  }
}
