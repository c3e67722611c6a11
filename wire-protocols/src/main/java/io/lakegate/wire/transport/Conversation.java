package io.lakegate.wire.transport;

import io.lakegate.api.error.GatewayException;

/**
 * One protocol's side of one connection. All calls but {@link #abandon} come from a worker, one at
 * a time, and may block.
 *
 * @param <M> a whole message from the client
 */
public interface Conversation<M> {
  void handle(M message);

  /** Every message so far is handled; what has been written is about to be flushed. */
  void idle();

  /**
   * Nobody waits for the running command any more. Called from any thread, and again and again
   * until the command ends. Must not block.
   */
  void abandon();

  /** The server is about to end the connection: the last chance to tell the client why. */
  void farewell(GatewayException reason);

  /** Releases everything. The last call on a worker, made exactly once. */
  void close();
}
