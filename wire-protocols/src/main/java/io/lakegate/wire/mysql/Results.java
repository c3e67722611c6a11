package io.lakegate.wire.mysql;

import io.lakegate.api.session.MysqlSession;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.TransactionState;
import io.lakegate.wire.result.CancelSwitch;
import io.lakegate.wire.result.RowSource;

/** Sends what statements give, pulling rows only as fast as the socket takes them. */
final class Results {
  private final MysqlSession session;
  private final Replies replies;
  private final CancelSwitch cancel;

  Results(MysqlSession session, Replies replies, CancelSwitch cancel) {
    this.session = session;
    this.replies = replies;
    this.cancel = cancel;
  }

  Replies.Status status() {
    MysqlSession.Status state = session.status();
    int flags =
        (state.autocommit() ? Replies.AUTOCOMMIT : 0)
            | (state.backslashEscapes() ? 0 : Replies.NO_BACKSLASH_ESCAPES)
            | (session.transactionState() == TransactionState.IDLE ? 0 : Replies.IN_TRANSACTION);
    return new Replies.Status(flags, state.warnings());
  }

  /** With {@code more}, another statement's result follows. */
  void send(Outcome outcome, RowEncoder.Format format, boolean more) {
    int flag = more ? Replies.MORE_RESULTS : 0;
    if (outcome instanceof Outcome.Rows result) {
      try (RowSource rows = new RowSource(result.stream())) {
        replies.resultColumns(rows.columns(), status().with(flag));
        sendRows(rows, Long.MAX_VALUE, format);
      }
      replies.eof(status().with(flag));
    } else if (outcome instanceof Outcome.Done done && done.counts() != null) {
      replies.changed(done.command(), done.counts(), done.insertId(), status().with(flag));
    } else if (outcome instanceof Outcome.Done done) {
      replies.ok(done.rows().orElse(0), done.insertId(), status().with(flag));
    } else {
      replies.ok(0, status().with(flag));
    }
  }

  void announceCursor(RowSource rows) {
    replies.resultColumns(rows.columns(), status().with(Replies.CURSOR_EXISTS));
  }

  /** False if the cursor has no more rows. */
  boolean fetch(RowSource rows, long wanted) {
    boolean more = sendRows(rows, wanted, RowEncoder.Format.BINARY) == wanted;
    replies.eof(status().with(more ? Replies.CURSOR_EXISTS : Replies.LAST_ROW_SENT));
    return more;
  }

  private long sendRows(RowSource rows, long wanted, RowEncoder.Format format) {
    return rows.read(
        wanted,
        cancel,
        batch -> {
          RowEncoder encoder = new RowEncoder(rows.columns(), batch, format, session.timeZone());
          return row -> replies.row(encoder, row);
        });
  }
}
