package io.lakegate.sql.jsonpath;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;

/** The document is not as the path expects. A condition takes that for unknown. */
final class Mismatch extends RuntimeException {
  private final ErrorCode code;
  private final String what;

  Mismatch(ErrorCode code, String what) {
    super(what, null, false, false);
    this.code = code;
    this.what = what;
  }

  void raiseUnless(boolean silent) {
    if (!silent) {
      throw new GatewayException(code, what);
    }
  }
}
