package io.lakegate.guard;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import org.jspecify.annotations.Nullable;

/** Whether a statement may run. */
public sealed interface Verdict {
  Verdict ALLOW = new Allow();

  record Allow() implements Verdict {}

  /**
   * A refusal, in words for the client.
   *
   * @param remedy what the client can do instead
   */
  record Deny(ErrorCode code, String reason, @Nullable String remedy) implements Verdict {
    public GatewayException toException() {
      GatewayException error = new GatewayException(code, reason);
      return remedy == null ? error : error.withHint(remedy);
    }
  }
}
