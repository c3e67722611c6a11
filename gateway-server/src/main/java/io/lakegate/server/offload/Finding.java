package io.lakegate.server.offload;

import io.lakegate.server.state.StoredOffloads.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * What a check has shown.
 *
 * @param reason quotes no value
 * @param unsettling whether the answers were unlike in a way that may or may not be a fault
 */
record Finding(Verdict verdict, @Nullable String reason, boolean unsettling) {
  static final Finding SAME = new Finding(Verdict.SAME, null, false);

  static Finding different(String reason) {
    return new Finding(Verdict.DIFFERENT, reason, false);
  }

  static Finding notComparable(String reason) {
    return new Finding(Verdict.NOT_COMPARABLE, reason, false);
  }

  static Finding unsettled(String reason) {
    return new Finding(Verdict.NOT_COMPARABLE, reason, true);
  }
}
