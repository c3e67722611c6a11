package io.lakegate.compactor;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;

/**
 * A count and a checksum of rows, whatever their order. Row hashes are added up, since under XOR
 * two equal rows would cancel out.
 */
record RowDigest(long rows, long checksum) {
  /** Checks the count against Iceberg's, which owes nothing to the reader. */
  void requireRows(long recorded, String which) {
    if (rows != recorded) {
      throw mismatch(
          "the " + which + " files hold " + rows + " rows, but Iceberg counts " + recorded);
    }
  }

  void requireSameAs(RowDigest input) {
    if (rows != input.rows) {
      throw mismatch(input.rows + " rows were read, but " + rows + " were written");
    }
    if (checksum != input.checksum) {
      throw mismatch("the checksum of the rows written differs from that of the rows read");
    }
  }

  static GatewayException mismatch(String detail) {
    return new GatewayException(
        ErrorCode.INTERNAL_ERROR, "verification failed, so nothing was committed: " + detail);
  }
}
