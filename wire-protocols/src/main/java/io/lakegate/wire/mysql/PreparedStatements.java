package io.lakegate.wire.mysql;

import io.lakegate.api.access.Limits;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.MysqlSession;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.PreparedQuery;
import io.lakegate.wire.result.RowSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One session's prepared statements and cursors, and the commands that name them. */
final class PreparedStatements implements AutoCloseable {
  /** The protocol counts parameters and columns in two bytes. */
  private static final int MAX_COUNT = 0xFFFF;

  private static final int READ_ONLY_CURSOR = 1;

  private final MysqlSession session;
  private final Replies replies;
  private final Results results;
  private final Limits limits;
  private final Map<Integer, Prepared> statements = new HashMap<>();
  private int lastId;

  PreparedStatements(MysqlSession session, Replies replies, Results results, Limits limits) {
    this.session = session;
    this.replies = replies;
    this.results = results;
    this.limits = limits;
  }

  void prepare(ParsedStatement statement) {
    if (statements.size() >= limits.preparedStatements()) {
      throw new GatewayException(
              ErrorCode.LIMIT_EXCEEDED,
              "A session may have at most " + limits.preparedStatements() + " prepared statements")
          .withHint("Close those that are no longer needed.");
    }
    PreparedQuery query = session.prepare(statement, List.of());
    if (Math.max(query.parameterTypes().size(), query.columns().size()) > MAX_COUNT) {
      throw new GatewayException(
          ErrorCode.LIMIT_EXCEEDED,
          "A prepared statement may have at most " + MAX_COUNT + " parameters and as many columns");
    }
    Prepared made = new Prepared(query, session);
    do {
      lastId = lastId % Integer.MAX_VALUE + 1;
    } while (statements.putIfAbsent(lastId, made) != null);
    replies.prepared(lastId, query, results.status());
  }

  /** {@code int4 statement | cursor flags | int4 iterations, always 1 | parameters} */
  void execute(Packet in) {
    Prepared statement = named(in);
    boolean cursor = (in.int1() & READ_ONLY_CURSOR) != 0 && statement.returnsRows();
    in.int4();
    statement.closeCursor();
    List<Argument> arguments = statement.takeArguments(in);
    if (cursor) {
      requireRoomForCursor();
    }
    Outcome outcome = statement.execute(arguments);
    if (cursor && outcome instanceof Outcome.Rows rows) {
      results.announceCursor(statement.openCursor(rows.stream()));
    } else {
      results.send(outcome, RowEncoder.Format.BINARY, false);
    }
  }

  private void requireRoomForCursor() {
    if (statements.values().stream().filter(each -> each.cursor() != null).count()
        >= limits.cursors()) {
      throw new GatewayException(
              ErrorCode.LIMIT_EXCEEDED,
              "A session may have at most " + limits.cursors() + " open cursors")
          .withHint("Read them to their end, or close their statements.");
    }
  }

  void fetch(Packet in) {
    Prepared statement = named(in);
    long wanted = Integer.toUnsignedLong(in.int4());
    RowSource rows = statement.cursor();
    if (rows == null) {
      throw new GatewayException(ErrorCode.UNDEFINED_CURSOR, "The statement has no open cursor");
    }
    boolean more = false;
    try {
      more = results.fetch(rows, wanted);
    } finally {
      if (!more) {
        statement.closeCursor();
      }
    }
  }

  /** Has no reply. All values that wait in a session may together be as large as one message. */
  void sendLongData(Packet in) {
    Prepared statement = statements.get(in.int4());
    if (statement == null) {
      return;
    }
    GatewayException noRoom = in.whyCut();
    if (noRoom != null) {
      statement.refuseLongData(noRoom);
      return;
    }
    int parameter = in.int2();
    byte[] piece = in.restBytes();
    if (statements.values().stream().mapToLong(Prepared::longDataBytes).sum() + piece.length
        > limits.messageBytes()) {
      statement.refuseLongData(
          new GatewayException(
              ErrorCode.LIMIT_EXCEEDED,
              "The parameters are longer than 'max_allowed_packet' bytes ("
                  + limits.messageBytes()
                  + ")"));
    } else {
      statement.append(parameter, piece);
    }
  }

  /** Ends an execution of which only the head was received. */
  void abandon(Packet in) {
    named(in).abandon();
  }

  void reset(Packet in) {
    named(in).reset();
    replies.ok(0, results.status());
  }

  /** Has no reply. */
  void drop(Packet in) {
    Prepared statement = statements.remove(in.int4());
    if (statement != null) {
      statement.close();
    }
  }

  private Prepared named(Packet in) {
    int id = in.int4();
    Prepared statement = statements.get(id);
    if (statement == null) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_PREPARED_STATEMENT,
          "Unknown prepared statement handler (" + Integer.toUnsignedString(id) + ")");
    }
    return statement;
  }

  /** Drops them all. More may be prepared afterwards. */
  @Override
  public void close() {
    statements.values().forEach(Prepared::close);
    statements.clear();
  }
}
