package io.lakegate.wire.postgres;

import io.lakegate.api.result.ResultStream;
import io.lakegate.api.session.Outcome;
import io.lakegate.wire.postgres.type.RowWriter;
import java.time.ZoneId;

/**
 * Sends a result's rows, all at once or some at a time. It pulls a batch only when it needs one.
 */
final class Cursor implements AutoCloseable {
  private final String command;
  private final ResultStream stream;
  private final Formats formats;
  private int nextRow;
  private int rowsInBatch;
  private boolean closed;

  Cursor(Outcome.Rows rows, Formats formats) {
    this.command = rows.command();
    this.stream = rows.stream();
    this.formats = formats;
  }

  /**
   * Sends rows, then either PortalSuspended or CommandComplete.
   *
   * @param limit the most rows to send; 0 or less for all
   */
  void send(int limit, ZoneId zone, Replies replies, CancelSwitch cancel) {
    long wanted = limit > 0 ? limit : Long.MAX_VALUE;
    long sent = 0;
    while (sent < wanted && loadRows(cancel)) {
      RowWriter writer = new RowWriter(stream.columns(), stream.batch(), formats::isBinary, zone);
      for (; nextRow < rowsInBatch && sent < wanted; nextRow++, sent++) {
        cancel.check();
        replies.dataRow(writer, nextRow);
      }
    }
    if (sent == wanted) {
      replies.portalSuspended();
    } else {
      close();
      replies.commandComplete(command.equals("SELECT") ? "SELECT " + sent : command);
    }
  }

  private boolean loadRows(CancelSwitch cancel) {
    while (nextRow == rowsInBatch) {
      cancel.check();
      if (closed || !stream.next()) {
        return false;
      }
      nextRow = 0;
      rowsInBatch = stream.batch().getRowCount();
    }
    return true;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      stream.close();
    }
  }
}
