package io.lakegate.wire.postgres;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.Directive;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.PreparedQuery;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.TransactionState;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.wire.result.CancelSwitch;
import io.lakegate.wire.result.RowSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * Starts statements. Those that are {@link Directive}s it carries out itself: as in PostgreSQL, a
 * cursor is a portal, and {@code PREPARE} shares its names with Parse.
 */
record Executor(
    QuerySession session,
    NameTable<Prepared> statements,
    NameTable<Portal> portals,
    Replies replies,
    CancelSwitch cancel) {

  /** The columns of a statement's result; none if it has no rows. */
  List<Column> columns(Prepared statement) {
    if (statement.directive() instanceof Directive.Fetch fetch && !fetch.move()) {
      return cursor(fetch.cursor()).rows().columns();
    }
    return statement.directive() instanceof Directive.Execute execute
        ? statements.get(execute.name()).columns()
        : statement.columns();
  }

  /**
   * Starts one statement of a Query message.
   *
   * @param inScript whether it is one of several, which count as a transaction block
   */
  Execution start(ParsedStatement statement, boolean inScript) {
    Directive directive = statement.directive().orElse(null);
    if (directive == null) {
      return Execution.of(session.execute(statement), Formats.TEXT);
    }
    ParsedStatement inner = directive.query();
    return run(directive, () -> session.execute(requireNonNull(inner)), null, inScript);
  }

  /** Starts a bound statement that is not empty. */
  Execution start(Prepared statement, List<@Nullable Object> parameters, Formats formats) {
    Supplier<Outcome> query = () -> session.execute(requireNonNull(statement.query()), parameters);
    return statement.directive() == null
        ? Execution.of(query.get(), formats)
        : run(statement.directive(), query, formats, false);
  }

  void refuseIfFailed() {
    if (session.transactionState() == TransactionState.FAILED) {
      throw new GatewayException(
          ErrorCode.IN_FAILED_TRANSACTION,
          "current transaction is aborted, commands ignored until end of transaction block");
    }
  }

  /** The formats are null unless a Bind message has chosen them. */
  private Execution run(
      Directive directive, Supplier<Outcome> query, @Nullable Formats formats, boolean inScript) {
    refuseIfFailed();
    if (directive instanceof Directive.Declare declare) {
      return declare(declare, query, inScript);
    } else if (directive instanceof Directive.Fetch fetch) {
      return fetch(fetch, formats);
    } else if (directive instanceof Directive.Close close) {
      return close(close.cursor());
    } else if (directive instanceof Directive.Prepare prepare) {
      return prepare(prepare);
    } else if (directive instanceof Directive.Execute execute) {
      return execute(execute, query, formats == null ? Formats.TEXT : formats);
    }
    try (RowSource rows = new RowSource(((Outcome.Rows) query.get()).stream())) {
      CopyWriter writer =
          new CopyWriter(((Directive.CopyOut) directive).options(), rows.columns(), replies);
      return done("COPY " + writer.send(rows, session.timeZone(), cancel));
    }
  }

  private Execution declare(Directive.Declare declare, Supplier<Outcome> query, boolean inScript) {
    boolean inBlock = session.transactionState() != TransactionState.IDLE;
    if (!inBlock && !inScript && !declare.hold()) {
      throw new GatewayException(
              ErrorCode.NO_ACTIVE_TRANSACTION,
              "DECLARE CURSOR can only be used in transaction blocks")
          .withHint("Send BEGIN first, or declare the cursor WITH HOLD.");
    }
    Portal.Life life =
        !declare.hold()
            ? Portal.Life.TRANSACTION
            : inBlock ? Portal.Life.SESSION_IF_COMMITTED : Portal.Life.SESSION;
    Formats formats = new Formats(List.of(declare.binary()));
    portals.define(
        declare.cursor(),
        () -> Portal.declared(new Cursor((Outcome.Rows) query.get(), formats), life));
    return done("DECLARE CURSOR");
  }

  private Execution fetch(Directive.Fetch fetch, @Nullable Formats formats) {
    Cursor cursor = cursor(fetch.cursor());
    RowSource rows = cursor.rows();
    long ahead =
        fetch.step() == Directive.Step.ABSOLUTE && fetch.count() >= 0
            ? fetch.count() - rows.position()
            : fetch.count();
    // A count of zero asks for the current row again, which only a move can do without going back.
    if (ahead < 0 || (ahead == 0 && rows.position() > 0 && !fetch.move())) {
      throw new GatewayException(
          ErrorCode.NOT_IN_PREREQUISITE_STATE, "cursor can only scan forward");
    }
    long count = fetch.step() == Directive.Step.FORWARD ? ahead : Math.min(ahead, 1);
    rows.skip(ahead - count, cancel);
    return fetch.move()
        ? done("MOVE " + rows.skip(count, cancel))
        : new Execution.Rows(cursor.fetch(count, formats == null ? cursor.formats() : formats));
  }

  private Cursor cursor(String name) {
    return named(name).cursor(name);
  }

  private Portal named(String cursor) {
    return portals
        .find(cursor)
        .orElseThrow(
            () ->
                new GatewayException(
                    ErrorCode.UNDEFINED_CURSOR, "cursor \"" + cursor + "\" does not exist"));
  }

  private Execution close(@Nullable String name) {
    if (name == null) {
      portals.removeNamed();
      return done("CLOSE CURSOR ALL");
    }
    named(name);
    portals.remove(name);
    return done("CLOSE CURSOR");
  }

  private Execution prepare(Directive.Prepare prepare) {
    List<DataType> types =
        prepare.types() == null
            ? List.of()
            : session.prepare(prepare.types(), List.of()).parameterTypes();
    statements.define(
        prepare.name(),
        () -> Prepared.of(session.prepare(prepare.statement(), types), null, List.of()));
    return done("PREPARE");
  }

  private Execution execute(
      Directive.Execute execute, Supplier<Outcome> arguments, Formats formats) {
    Prepared target = statements.get(execute.name());
    PreparedQuery query = target.query();
    if (query == null || target.directive() != null) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED,
          "EXECUTE cannot run the statement \"" + execute.name() + "\"");
    }
    List<@Nullable Object> values = new ArrayList<>();
    if (execute.query() != null) {
      try (RowSource rows = new RowSource(((Outcome.Rows) arguments.get()).stream())) {
        rows.read(
            2,
            cancel,
            batch ->
                row -> batch.getFieldVectors().forEach(vector -> values.add(text(vector, row))));
      }
    }
    if (values.size() != query.parameterTypes().size()) {
      throw new GatewayException(
              ErrorCode.SYNTAX_ERROR,
              "wrong number of parameters for prepared statement \"" + execute.name() + "\"")
          .withHint("It takes " + query.parameterTypes().size() + ".");
    }
    return Execution.of(session.execute(query, values), formats);
  }

  private static @Nullable String text(FieldVector vector, int row) {
    return vector.isNull(row) ? null : vector.getObject(row).toString();
  }

  private static Execution done(String tag) {
    return new Execution.Ended(Outcome.Done.of(tag));
  }
}
