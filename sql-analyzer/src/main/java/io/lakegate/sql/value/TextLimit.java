package io.lakegate.sql.value;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;

/** How much text the gateway itself computes. The heap is shared by every session. */
public final class TextLimit {
  /** Characters in one value. */
  public static final long VALUE = Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 64);

  /** Characters in all the constants that are computed for one statement. */
  public static final long STATEMENT = 4 * VALUE;

  /** Members of one JSON object or array, each of which takes about a hundred bytes. */
  public static final long MEMBERS = Runtime.getRuntime().maxMemory() / 512;

  private TextLimit() {}

  /** For an argument, or before building a value that may be much longer than its ingredients. */
  public static void check(long length) {
    if (length > VALUE) {
      throw new GatewayException(
          ErrorCode.LIMIT_EXCEEDED,
          "this function handles texts of at most " + VALUE + " characters");
    }
  }
}
