package io.lakegate.wire.transport;

/** Sets up what one new connection needs to speak a protocol. Must not block. */
public interface Protocol {
  /** Calls {@link Connection#serve} with a new decoder and conversation. */
  void accept(Connection connection);
}
