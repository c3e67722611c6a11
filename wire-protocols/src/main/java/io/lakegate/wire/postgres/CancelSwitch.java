package io.lakegate.wire.postgres;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.QuerySession;

/**
 * Lets other threads stop a session's work. A request counts only while the session is busy, so one
 * that comes late harms neither the next statement nor a suspended portal.
 */
final class CancelSwitch {
  private final QuerySession session;
  private boolean busy;
  private volatile boolean requested;

  CancelSwitch(QuerySession session) {
    this.session = session;
  }

  synchronized void markBusy() {
    busy = true;
  }

  synchronized void markIdle() {
    busy = false;
    requested = false;
  }

  synchronized void request() {
    if (busy) {
      requested = true;
      session.cancel();
    }
  }

  /** Notices a request that came while the session itself had nothing to stop. */
  void check() {
    if (requested) {
      throw new GatewayException(
          ErrorCode.QUERY_CANCELED, "canceling statement due to user request");
    }
  }
}
