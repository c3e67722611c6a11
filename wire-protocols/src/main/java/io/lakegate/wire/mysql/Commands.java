package io.lakegate.wire.mysql;

import io.lakegate.api.access.Lease;
import io.lakegate.api.access.Limits;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.MysqlSession;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.table.Quoting;
import io.lakegate.wire.result.CancelSwitch;
import java.util.List;

/** Runs a session's commands. After one that fails, the session goes on. */
final class Commands implements AutoCloseable {
  private static final int INIT_DB = 0x02;
  private static final int QUERY = 0x03;
  private static final int FIELD_LIST = 0x04;
  private static final int PROCESS_KILL = 0x0C;
  private static final int PING = 0x0E;
  private static final int STMT_PREPARE = 0x16;
  private static final int STMT_EXECUTE = 0x17;
  private static final int STMT_SEND_LONG_DATA = 0x18;
  private static final int STMT_CLOSE = 0x19;
  private static final int STMT_RESET = 0x1A;
  private static final int SET_OPTION = 0x1B;
  private static final int STMT_FETCH = 0x1C;
  private static final int RESET_CONNECTION = 0x1F;

  private final MysqlSession session;
  private final Replies replies;
  private final CancelSwitch cancel;
  private final Results results;
  private final PreparedStatements prepared;
  private boolean multiStatements;

  Commands(MysqlSession session, Replies replies, Capabilities capabilities, Limits limits) {
    this.session = session;
    this.replies = replies;
    this.cancel = new CancelSwitch(session);
    this.results = new Results(session, replies, cancel);
    this.prepared = new PreparedStatements(session, replies, results, limits);
    this.multiStatements = capabilities.has(Capabilities.MULTI_STATEMENTS);
  }

  /** Throws what ends the connection: a revoked login, or a fault in a command with no reply. */
  void run(int command, Packet in) {
    switch (command) {
      case STMT_SEND_LONG_DATA -> prepared.sendLongData(in);
      case STMT_CLOSE -> prepared.drop(in);
      default -> answer(command, in);
    }
  }

  private void answer(int command, Packet in) {
    cancel.markBusy();
    try {
      GatewayException noRoom = in.whyCut();
      if (noRoom != null) {
        if (command == STMT_EXECUTE) {
          prepared.abandon(in);
        }
        throw noRoom;
      }
      switch (command) {
        case QUERY -> query(in.sql());
        case STMT_PREPARE -> prepared.prepare(single(in.sql()));
        case STMT_EXECUTE -> prepared.execute(in);
        case STMT_FETCH -> prepared.fetch(in);
        case STMT_RESET -> prepared.reset(in);
        case INIT_DB -> use(Packet.text(in.rest()));
        case FIELD_LIST -> listFields(in.terminated(), Packet.text(in.rest()));
        case PROCESS_KILL -> query("KILL " + Integer.toUnsignedString(in.int4()));
        case SET_OPTION -> setOption(in.int2());
        case RESET_CONNECTION -> reset();
        case PING -> ok();
        default -> replies.error(new MysqlError(1047, "08S01", "Unknown command " + command));
      }
    } catch (RuntimeException | Error e) {
      if (e instanceof GatewayException known && known.code() == ErrorCode.SESSION_REVOKED) {
        throw known;
      }
      MysqlError error = MysqlError.of(e);
      session.failed(error.number(), error.message());
      replies.error(error);
    } finally {
      cancel.markIdle();
      session.answered();
    }
  }

  private void query(String sql) {
    if (sql.isBlank()) {
      replies.error(new MysqlError(1065, "42000", "Query was empty"));
      return;
    }
    List<ParsedStatement> statements = session.parse(sql);
    if (statements.isEmpty()) {
      ok();
    } else if (statements.size() > 1 && !multiStatements) {
      throw new GatewayException(ErrorCode.SYNTAX_ERROR, "The text holds more than one statement")
          .withHint("Send them one by one, or switch on the driver's multi-statement option.");
    }
    Lease kept = session.keep(statements);
    try (kept) {
      send(statements);
    }
  }

  private void send(List<ParsedStatement> statements) {
    for (int i = 0; i < statements.size(); i++) {
      cancel.check();
      results.send(
          session.execute(statements.get(i)), RowEncoder.Format.TEXT, i + 1 < statements.size());
    }
  }

  private ParsedStatement single(String sql) {
    List<ParsedStatement> statements = session.parse(sql);
    if (statements.size() != 1) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, "Exactly one statement can be prepared at a time");
    }
    return statements.get(0);
  }

  private void use(String database) {
    session.use(database);
    ok();
  }

  private void listFields(String table, String pattern) {
    if (!pattern.isEmpty() && !pattern.equals("%") && !pattern.equals("\0")) {
      throw new GatewayException(ErrorCode.FEATURE_NOT_SUPPORTED, "COM_FIELD_LIST takes no pattern")
          .withHint("Use SHOW COLUMNS with LIKE.");
    }
    ParsedStatement everything = single("SELECT * FROM " + Quoting.mysqlIdentifier(table));
    replies.fieldList(table, session.prepare(everything, List.of()).columns(), results.status());
  }

  private void setOption(int option) {
    if (option > 1) {
      throw Packet.malformed("there is no option " + option);
    }
    multiStatements = option == 0;
    replies.eof(results.status());
  }

  private void reset() {
    prepared.close();
    session.reset();
    ok();
  }

  void ok() {
    replies.ok(0, results.status());
  }

  /** Stops the running command, if there is one. Called from any thread. */
  void cancel() {
    cancel.request();
  }

  @Override
  public void close() {
    try (session) {
      prepared.close();
    }
  }
}
