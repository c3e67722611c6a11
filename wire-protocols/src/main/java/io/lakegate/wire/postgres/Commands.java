package io.lakegate.wire.postgres;

import io.lakegate.api.access.Lease;
import io.lakegate.api.access.Limits;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.TransactionState;
import io.lakegate.api.type.Column;
import io.lakegate.wire.result.CancelSwitch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The simple and extended query protocols, on one open session. */
final class Commands implements AutoCloseable {
  private final QuerySession session;
  private final Replies replies;
  private final CancelSwitch cancel;
  private final NameTable<Prepared> statements;
  private final NameTable<Portal> portals;
  private final Executor executor;
  private Map<String, String> reportedSettings = Map.of();

  Commands(QuerySession session, Replies replies, Limits limits) {
    this.session = session;
    this.replies = replies;
    this.cancel = new CancelSwitch(session);
    this.statements = NameTable.statements(limits.preparedStatements(), session);
    this.portals = NameTable.portals(limits.cursors(), session);
    this.executor = new Executor(session, statements, portals, replies, cancel);
    session.onNotice(replies::noticeNow);
  }

  CancelSwitch cancelSwitch() {
    return cancel;
  }

  /** Query: the text of any number of statements. */
  void query(Frame frame) {
    String sql = frame.string();
    frame.end();
    statements.remove("");
    portals.remove("");
    List<ParsedStatement> script = session.parse(sql);
    Lease kept = session.keep(script);
    try (kept) {
      run(script);
    }
  }

  private void run(List<ParsedStatement> script) {
    if (script.isEmpty()) {
      replies.emptyQueryResponse();
    }
    for (int i = 0; i < script.size(); i++) {
      ParsedStatement statement = script.get(i);
      cancel.check();
      if (i < script.size() - 1) {
        session.beginImplicitTransaction();
      }
      TransactionState before = session.transactionState();
      Execution execution = executor.start(statement, script.size() > 1);
      if (execution instanceof Execution.Rows rows) {
        try (Cursor cursor = rows.cursor()) {
          replies.rowDescription(cursor.rows().columns(), cursor.formats());
          cursor.send(0, session.timeZone(), replies, cancel);
        }
      } else {
        if (i == script.size() - 1) {
          // So that the client is not told of a success before the commit has failed.
          session.endImplicitTransaction();
        }
        complete(((Execution.Ended) execution).outcome(), before);
      }
    }
  }

  /** Parse: name, text, parameter OIDs. */
  void parse(Frame frame) {
    String name = frame.string();
    String sql = frame.string();
    List<Integer> oids = new ArrayList<>();
    for (int count = frame.uint16(); count > 0; count--) {
      oids.add(frame.int32());
    }
    frame.end();
    statements.define(name, () -> Prepared.of(session, sql, oids));
    replies.parseComplete();
  }

  /** Bind: portal, statement, parameter formats, parameters, result formats. */
  void bind(Frame frame) {
    String portalName = frame.string();
    String statementName = frame.string();
    Prepared statement = statements.get(statementName);
    List<@Nullable Object> parameters = statement.readParameters(frame, statementName);
    Formats formats = Formats.read(frame);
    frame.end();
    int columns = executor.columns(statement).size();
    if (columns > 0 && !formats.fits(columns)) {
      throw Frame.violation(
          "bind message has %d result formats but query has %d columns"
              .formatted(formats.binary().size(), columns));
    }
    portals.define(portalName, () -> new Portal(statement, parameters, formats));
    replies.bindComplete();
  }

  /** Describe: 'S' or 'P', name. Runs nothing. */
  void describe(Frame frame) {
    boolean isStatement = namesStatement(frame);
    String name = frame.string();
    frame.end();
    if (isStatement) {
      Prepared statement = statements.get(name);
      replies.parameterDescription(statement.parameterOids());
      describeRows(executor.columns(statement), Formats.TEXT);
    } else {
      Portal portal = portals.get(name);
      describeRows(portal.columns(executor), portal.formats());
    }
  }

  private void describeRows(List<Column> columns, Formats formats) {
    if (columns.isEmpty()) {
      replies.noData();
    } else {
      replies.rowDescription(columns, formats);
    }
  }

  /**
   * Execute: portal, row limit. All that precedes a Sync is one transaction.
   *
   * @param syncFollows whether this is the last statement before one
   */
  void execute(Frame frame, BooleanSupplier syncFollows) {
    String name = frame.string();
    int limit = frame.int32();
    frame.end();
    Portal portal = portals.get(name);
    if (portal.isEmpty()) {
      replies.emptyQueryResponse();
      return;
    }
    cancel.check();
    TransactionState before = session.transactionState();
    if (!portal.isStarted()) {
      if (before == TransactionState.IDLE && !syncFollows.getAsBoolean()) {
        session.beginImplicitTransaction();
      }
      if (portal.start(executor) instanceof Execution.Ended ended) {
        complete(ended.outcome(), before);
        return;
      }
    } else {
      executor.refuseIfFailed();
    }
    fetch(name, portal, limit);
  }

  private void fetch(String name, Portal portal, int limit) {
    Cursor cursor = portal.cursor(name);
    try {
      cursor.send(limit, session.timeZone(), replies, cancel);
    } catch (RuntimeException | Error e) {
      portal.close();
      throw e;
    }
  }

  /** Close: 'S' or 'P', name. Closing what does not exist is no error. */
  void closeNamed(Frame frame) {
    NameTable<?> table = namesStatement(frame) ? statements : portals;
    String name = frame.string();
    frame.end();
    table.remove(name);
    replies.closeComplete();
  }

  private static boolean namesStatement(Frame frame) {
    int kind = frame.int8();
    if (kind != 'S' && kind != 'P') {
      throw Frame.violation("invalid message subtype " + kind);
    }
    return kind == 'S';
  }

  /** Ends a statement that has no rows. */
  private void complete(Outcome outcome, TransactionState before) {
    if (before != TransactionState.IDLE && session.transactionState() == TransactionState.IDLE) {
      boolean committed = outcome instanceof Outcome.Done done && done.command().equals("COMMIT");
      portals.removeIf(portal -> portal.endsWithTransaction(committed));
    }
    if (outcome instanceof Outcome.Done done) {
      done.notices().forEach(replies::notice);
      replies.commandComplete(tag(done));
    } else if (outcome instanceof Outcome.Deallocate deallocate) {
      deallocate(deallocate.name());
      if (deallocate.command().equals("DISCARD ALL")) {
        portals.removeNamed();
      }
      replies.commandComplete(deallocate.command());
    }
  }

  private static String tag(Outcome.Done done) {
    if (done.rows().isEmpty()) {
      return done.command();
    }
    // INSERT's tag has a place for the OID of a new row, which is always 0.
    return done.command()
        + (done.command().equals("INSERT") ? " 0 " : " ")
        + done.rows().getAsLong();
  }

  private void deallocate(@Nullable String name) {
    if (name == null) {
      statements.removeNamed();
    } else {
      statements.get(name);
      statements.remove(name);
    }
  }

  void commitImplicitTransaction() {
    session.endImplicitTransaction();
  }

  /** An error is about to go to the client. */
  void failed() {
    cancel.markIdle();
    session.statementFailed();
  }

  /** Ends a cycle of commands. Outside a transaction, so end all portals but held cursors. */
  void ready() {
    cancel.markIdle();
    TransactionState state = session.transactionState();
    if (state == TransactionState.IDLE) {
      portals.removeIf(portal -> portal.endsWithTransaction(false));
    }
    reportSettings();
    replies.readyForQuery(state);
    replies.flush();
  }

  /** Sends the settings that have changed since the last report. */
  void reportSettings() {
    Map<String, String> current = session.reportedSettings();
    if (!current.equals(reportedSettings)) {
      current.forEach(
          (name, value) -> {
            if (!value.equals(reportedSettings.get(name))) {
              replies.parameterStatus(name, value);
            }
          });
      reportedSettings = current;
    }
  }

  @Override
  public void close() {
    cancel.markIdle();
    try {
      portals.clear();
    } finally {
      session.close();
    }
  }
}
