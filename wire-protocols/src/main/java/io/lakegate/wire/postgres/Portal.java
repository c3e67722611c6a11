package io.lakegate.wire.postgres;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.Weights;
import io.lakegate.api.type.Column;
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
  private Life life = Life.TRANSACTION;
  private boolean started;
  private @Nullable Cursor cursor;

  /** How long a portal lasts. */
  enum Life {
    TRANSACTION,
    SESSION_IF_COMMITTED,
    SESSION
  }

  Portal(Prepared statement, List<@Nullable Object> parameters, Formats formats) {
    this.statement = statement;
    this.parameters = parameters;
    this.formats = formats;
  }

  /** What {@code DECLARE} makes. */
  static Portal declared(Cursor cursor, Life life) {
    Portal portal = new Portal(Prepared.EMPTY, List.of(), cursor.formats());
    portal.started = true;
    portal.cursor = cursor;
    portal.life = life;
    return portal;
  }

  /** A portal with a name can outlast the statement that it was made from. */
  long weight(String name) {
    return Weights.ofValues(parameters) + (name.isEmpty() ? 0 : statement.weight());
  }

  boolean isEmpty() {
    return !started && statement.isEmpty();
  }

  List<Column> columns(Executor executor) {
    return cursor == null ? executor.columns(statement) : cursor.rows().columns();
  }

  Formats formats() {
    return formats;
  }

  boolean isStarted() {
    return started;
  }

  /** The rows of a statement that has started. */
  Cursor cursor(String name) {
    if (cursor == null) {
      throw new GatewayException(
          ErrorCode.NOT_IN_PREREQUISITE_STATE, "portal \"" + name + "\" cannot be run");
    }
    return cursor;
  }

  Execution start(Executor executor) {
    started = true;
    Execution execution = executor.start(statement, parameters, formats);
    if (execution instanceof Execution.Rows rows) {
      cursor = rows.cursor();
    }
    return execution;
  }

  /** Tells the portal that its transaction has ended. True if it ends too. */
  boolean endsWithTransaction(boolean committed) {
    if (committed && life == Life.SESSION_IF_COMMITTED) {
      life = Life.SESSION;
    }
    return life != Life.SESSION;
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
