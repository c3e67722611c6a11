package io.lakegate.routing;

import io.lakegate.api.error.ErrorCode;

/** How a run on an engine ended, and so what it says about the engine. */
public enum Ending {
  FINISHED,
  /** Cancelled, timed out or closed early: it would have taken at least this long. */
  STOPPED,
  /** The statement or its data is at fault, and would fail on any engine. */
  INVALID,
  /** Out of memory, or of room to spill. */
  EXHAUSTED,
  /** The engine cannot run this statement, though it can run others. */
  REFUSED,
  /** The engine is down, full or broken. */
  UNAVAILABLE;

  public static Ending of(ErrorCode error) {
    return switch (error) {
      case QUERY_CANCELED, SHUTTING_DOWN -> STOPPED;
      case OUT_OF_MEMORY, DISK_FULL -> EXHAUSTED;
      case FEATURE_NOT_SUPPORTED, STATEMENT_TOO_COMPLEX, INTERNAL_ERROR, IO_ERROR -> REFUSED;
      case ENGINE_UNAVAILABLE, TOO_MANY_CONNECTIONS -> UNAVAILABLE;
      default -> INVALID;
    };
  }

  public boolean anotherEngineMayDo() {
    return this == EXHAUSTED || this == REFUSED || this == UNAVAILABLE;
  }
}
