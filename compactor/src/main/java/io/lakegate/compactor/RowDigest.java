package io.lakegate.compactor;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.TableScan;
import io.lakegate.lake.duckdb.DuckDbSession;
import java.math.BigInteger;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;

/**
 * A count and a checksum of rows, whatever their order. Row hashes are added up, since under XOR
 * two equal rows would cancel out.
 */
record RowDigest(long rows, BigInteger checksum) {
  static RowDigest of(DuckDbSession session, Schema schema, String relation) {
    String columns =
        schema.columns().stream()
            .map(column -> TableScan.columnAlias(column.fieldId()))
            .collect(Collectors.joining(", "));
    // The outer hash mixes in the last column, which the inner one only XORs.
    return session
        .query(
            "SELECT count(*), coalesce(sum(hash(hash(" + columns + "))), 0) FROM " + relation,
            row -> new RowDigest(row.getLong(1), new BigInteger(row.getString(2))))
        .get(0);
  }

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
    if (!checksum.equals(input.checksum)) {
      throw mismatch("the checksum of the rows written differs from that of the rows read");
    }
  }

  static GatewayException mismatch(String detail) {
    return new GatewayException(
        ErrorCode.INTERNAL_ERROR, "verification failed, so nothing was committed: " + detail);
  }
}
