package io.lakegate.wire.result;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.QuerySession;

/**
 * Lets other threads stop a session's work. A request counts only while the session is busy, so one
 * that comes late harms neither the next statement nor a suspended portal.
 */
public final class CancelSwitch {
  private final QuerySession session;
  private boolean busy;
  private volatile boolean requested;

  public CancelSwitch(QuerySession session) {
    this.session = session;
  }

  public synchronized void markBusy() {
    busy = true;
  }

  public synchronized void markIdle() {
    busy = false;
    requested = false;
  }

  public synchronized void request() {
    if (busy) {
      requested = true;
      session.cancel();
    }
  }

  /** Notices a request that came while the session itself had nothing to stop. */
  public void check() {
    if (requested) {
      throw new GatewayException(
          ErrorCode.QUERY_CANCELED, "canceling statement due to user request");
    }
  }
}
