package io.lakegate.wire.transport;

import io.lakegate.api.access.Lease;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.QuerySession;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Counts one client's large messages against its user's share of the heap, from when their length
 * is known until they have been handled, which is in the order of their arrival. Thread-safe.
 */
public final class Backlog implements AutoCloseable {
  /** Messages up to this size are not counted, so they are never turned away. */
  public static final int SMALL_BYTES = 64 << 10;

  private final Queue<Lease> received = new ArrayDeque<>();
  private Lease arriving = Lease.NONE;
  private @Nullable QuerySession session;
  private boolean closed;

  /** Until this is called, the limit on messages before a login is the only one. */
  public synchronized void chargeTo(QuerySession user) {
    session = user;
  }

  /**
   * Makes room for the message that is arriving, which is now known to have at least this size.
   *
   * @return why there is none, in which case the message must be dropped
   */
  public synchronized @Nullable GatewayException expect(long bytes) {
    forget();
    try {
      if (bytes > SMALL_BYTES && session != null && !closed) {
        arriving = session.receive(bytes);
      }
      return null;
    } catch (GatewayException noRoom) {
      return noRoom;
    }
  }

  /** The message that was arriving is whole, or has been dropped for a stand-in. */
  synchronized void arrived(int bytes) {
    if (bytes > SMALL_BYTES) {
      received.add(arriving);
      arriving = Lease.NONE;
    }
    forget();
  }

  synchronized void handled(int bytes) {
    Lease oldest = bytes > SMALL_BYTES ? received.poll() : null;
    if (oldest != null) {
      oldest.close();
    }
  }

  private void forget() {
    arriving.close();
    arriving = Lease.NONE;
  }

  @Override
  public synchronized void close() {
    closed = true;
    forget();
    received.forEach(Lease::close);
    received.clear();
  }
}
