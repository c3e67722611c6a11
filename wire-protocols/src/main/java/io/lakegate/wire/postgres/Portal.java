package io.lakegate.wire.postgres;

import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.PreparedQuery;
import io.lakegate.api.session.QuerySession;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A statement with its parameters and, once it has started, its place in the result. */
final class Portal implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Portal.class);

  private final Prepared statement;
  private final List<@Nullable Object> parameters;
  private final Formats formats;
  private boolean started;
  private @Nullable Cursor cursor;

  Portal(Prepared statement, List<@Nullable Object> parameters, Formats formats) {
    this.statement = statement;
    this.parameters = parameters;
    this.formats = formats;
  }

  Prepared statement() {
    return statement;
  }

  Formats formats() {
    return formats;
  }

  boolean isStarted() {
    return started;
  }

  /** The rows, if the statement has started and has any. */
  @Nullable Cursor cursor() {
    return cursor;
  }

  Outcome start(QuerySession session, PreparedQuery query) {
    started = true;
    Outcome outcome = session.execute(query, parameters);
    if (outcome instanceof Outcome.Rows rows) {
      cursor = new Cursor(rows, formats);
    }
    return outcome;
  }

  /** A closed portal cannot run again, so a failed result can never pass for a short one. */
  @Override
  public void close() {
    Cursor open = cursor;
    started = true;
    cursor = null;
    if (open != null) {
      try {
        open.close();
      } catch (RuntimeException e) {
        // Nobody wants the rows any more, and the session's other portals must still be closed.
        LOG.warn("A result did not close cleanly", e);
      }
    }
  }
}
