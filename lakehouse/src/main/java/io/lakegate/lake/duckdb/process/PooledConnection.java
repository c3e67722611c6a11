package io.lakegate.lake.duckdb.process;

import io.lakegate.lake.duckdb.worker.Link;
import io.lakegate.lake.duckdb.worker.Link.Tag;
import io.lakegate.lake.duckdb.worker.Task;
import java.io.IOException;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A connection to a worker. It outlives its leases, with the constants that it keeps in variables.
 */
final class PooledConnection {
  private static final int VARIABLES = 64;
  private static final int MAX_LENGTH = 8000;

  private final Link link;
  private final @Nullable String[] seen = new String[VARIABLES];
  private final @Nullable String[] held = new String[VARIABLES];
  private volatile int id = -1;
  private boolean replyDue;

  PooledConnection(Link link) {
    this.link = link;
  }

  Link link() {
    return link;
  }

  /** The worker's name for it; negative until the first request. */
  int id() {
    return id;
  }

  /** Whether a reply has not been read to its end. */
  boolean isReplyDue() {
    return replyDue;
  }

  /** Waits until the worker has accepted the connection. */
  void greet() throws IOException {
    if (id < 0) {
      id = link.readInt();
    }
  }

  void send(Tag request, String user, String sql) throws IOException {
    begin(request, user);
    link.writeText(sql);
    link.flush();
  }

  @SuppressWarnings("unchecked") // The worker sends what the task returned.
  <T> T call(String user, Task<T> task) throws IOException, SQLException {
    begin(Tag.TASK, user);
    link.writeObject(task);
    link.flush();
    reply();
    T value = (T) link.readObject();
    replyDue = false;
    return value;
  }

  private void begin(Tag request, String user) throws IOException {
    if (replyDue) {
      throw new IllegalStateException("The connection has an open query");
    }
    greet();
    replyDue = true;
    link.writeTag(request);
    link.writeText(user);
  }

  /** The kind of the next message, whose content the caller reads. DuckDB's errors are thrown. */
  Tag reply() throws IOException, SQLException {
    Tag tag = link.readTag();
    if (tag == Tag.FAILED) {
      String text = link.readText();
      replyDue = false;
      throw new SQLException(text);
    }
    replyDue = tag != Tag.END;
    return tag;
  }

  /**
   * SQL for a constant's value, good until the next call. One that recurs goes into a variable,
   * which DuckDB need not parse again.
   */
  String abbreviate(String constant, Consumer<String> execute) {
    if (constant.length() > MAX_LENGTH) {
      return constant;
    }
    int slot = Math.floorMod(constant.hashCode(), VARIABLES);
    if (!constant.equals(held[slot])) {
      if (!constant.equals(seen[slot])) {
        seen[slot] = constant;
        return constant;
      }
      held[slot] = null;
      execute.accept("SET VARIABLE v" + slot + " = " + constant);
      held[slot] = constant;
    }
    return "getvariable('v" + slot + "')";
  }
}
