package io.lakegate.wire.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.RowSink;

/** The errors of {@code COPY … FROM}, and their context, in PostgreSQL's words. */
final class CopyErrors {
  private static final int SHOWN_BYTES = 100;

  private CopyErrors() {}

  static GatewayException malformed(String message) {
    return new GatewayException(ErrorCode.BAD_COPY_FORMAT, message);
  }

  static String place(String table, long line) {
    return "COPY " + table + ", line " + line;
  }

  /** A column below 0 stands for the whole row. */
  static String place(RowSink rows, long line, int column) {
    return place(rows.table(), line)
        + (column < 0 ? "" : ", column " + rows.columns().get(column).name());
  }

  static String quoted(byte[] bytes, int from, int to) {
    int length = Math.min(to - from, SHOWN_BYTES);
    return ": \"" + new String(bytes, from, length, UTF_8) + (length < to - from ? "...\"" : "\"");
  }
}
