package io.lakegate.wire.postgres;

import io.lakegate.api.session.Outcome;

/** What starting a statement gave: rows to send, or else how it ended. */
sealed interface Execution {
  record Rows(Cursor cursor) implements Execution {}

  record Ended(Outcome outcome) implements Execution {}

  static Execution of(Outcome outcome, Formats formats) {
    return outcome instanceof Outcome.Rows rows
        ? new Rows(new Cursor(rows, formats))
        : new Ended(outcome);
  }
}
