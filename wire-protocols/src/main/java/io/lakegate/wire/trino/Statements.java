package io.lakegate.wire.trino;

/** Where the server gets its pages. Thread-safe. */
public interface Statements {
  /** A {@link io.lakegate.api.error.GatewayException} becomes the statement's error. */
  Answer start(StatementRequest request);
}
