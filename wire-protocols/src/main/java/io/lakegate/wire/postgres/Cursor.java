package io.lakegate.wire.postgres;

import io.lakegate.api.session.Outcome;
import io.lakegate.wire.postgres.type.RowWriter;
import io.lakegate.wire.result.CancelSwitch;
import io.lakegate.wire.result.RowSource;
import java.time.ZoneId;

/** Sends one statement's rows, all at once or some at a time. */
final class Cursor implements AutoCloseable {
  private static final String FETCH = "FETCH";

  private final String command;
  private final RowSource rows;
  private final Formats formats;
  private long remaining;

  Cursor(Outcome.Rows rows, Formats formats) {
    this(rows.command(), new RowSource(rows.stream()), formats, Long.MAX_VALUE);
  }

  private Cursor(String command, RowSource rows, Formats formats, long count) {
    this.command = command;
    this.rows = rows;
    this.formats = formats;
    this.remaining = count;
  }

  /** This cursor's next rows, as the result of a {@code FETCH}. Closing that leaves this open. */
  Cursor fetch(long count, Formats fetchFormats) {
    return new Cursor(FETCH, rows, fetchFormats, count);
  }

  RowSource rows() {
    return rows;
  }

  Formats formats() {
    return formats;
  }

  /**
   * Sends rows, then either PortalSuspended or CommandComplete.
   *
   * @param limit the most rows to send; 0 or less for all
   */
  void send(int limit, ZoneId zone, Replies replies, CancelSwitch cancel) {
    long sent =
        rows.read(
            limit > 0 ? Math.min(limit, remaining) : remaining,
            cancel,
            batch -> {
              RowWriter writer = new RowWriter(rows.columns(), batch, formats::isBinary, zone);
              return row -> replies.dataRow(writer, row);
            });
    remaining -= sent;
    if (limit > 0 && sent == limit) {
      replies.portalSuspended();
    } else {
      replies.commandComplete(
          command.equals("SELECT") || command.equals(FETCH) ? command + " " + sent : command);
    }
  }

  @Override
  public void close() {
    if (!command.equals(FETCH)) {
      rows.close();
    }
  }
}
