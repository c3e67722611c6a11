package io.lakegate.guard;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;

/** Whether a statement may run. */
public sealed interface Verdict {
  Verdict ALLOW = new Allow();

  record Allow() implements Verdict {}

  /**
   * A refusal, in words for the client.
   *
   * @param remedy what the client can do instead
   */
  record Deny(ErrorCode code, String reason, String remedy) implements Verdict {
    public GatewayException toException() {
      return new GatewayException(code, reason).withHint(remedy);
    }
  }
}
