package io.lakegate.wire.postgres;

import io.lakegate.api.access.Limits;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.wire.transport.SessionLimit;
import java.security.SecureRandom;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The server's open sessions, by the key with which a client may cancel their work. */
final class SessionRegistry {
  /** The process id is positive: drivers take 0 to mean that cancelling is not possible. */
  record Key(int processId, int secret) {}

  private final SecureRandom random = new SecureRandom();
  private final Map<Key, Runnable> cancelActions = new ConcurrentHashMap<>();
  private final int capacity;
  private final SessionLimit seats;
  private int lastProcessId;

  SessionRegistry(Limits limits) {
    this.capacity = limits.connections();
    this.seats = new SessionLimit(limits);
  }

  synchronized Key register(String user, Runnable cancel) {
    if (!seats.take(user)) {
      throw new GatewayException(ErrorCode.TOO_MANY_CONNECTIONS, "sorry, too many clients already")
          .withHint("The server takes " + capacity + " connections. Close some, or share a pool.");
    }
    lastProcessId = lastProcessId % Integer.MAX_VALUE + 1;
    Key key = new Key(lastProcessId, random.nextInt());
    cancelActions.put(key, cancel);
    return key;
  }

  void remove(String user, Key key) {
    cancelActions.remove(key);
    seats.leave(user);
  }

  /** A wrong key does nothing, and the sender is not told. */
  void cancel(Key key) {
    Runnable action = cancelActions.get(key);
    if (action != null) {
      action.run();
    }
  }
}
