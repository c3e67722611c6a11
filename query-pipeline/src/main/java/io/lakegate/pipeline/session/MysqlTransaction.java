package io.lakegate.pipeline.session;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.LakeTransaction;
import io.lakegate.lake.LakeView;
import io.lakegate.pipeline.endpoint.ClientTransaction;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * MySQL's rules around a {@link Transaction}: with autocommit off any use of a table opens one,
 * {@code BEGIN} and DDL commit the one before, an error undoes only its statement unless it is a
 * conflict, and a rollback leaves variables alone.
 */
final class MysqlTransaction implements ClientTransaction {
  private static final Statement.TransactionModes NO_MODES =
      new Statement.TransactionModes(null, null);

  private final Transaction transaction;
  private final Settings settings;
  private final SessionCommands commands;
  private final MysqlVariables variables;

  /** What {@code SET TRANSACTION} has asked of the next transaction alone. */
  private Statement.TransactionModes next = NO_MODES;

  /** Whether the open transaction stands for {@code LOCK TABLES}, which outlasts a commit. */
  private boolean locked;

  MysqlTransaction(
      Transaction transaction,
      Settings settings,
      SessionCommands commands,
      MysqlVariables variables) {
    this.transaction = transaction;
    this.settings = settings;
    this.commands = commands;
    this.variables = variables;
  }

  void run(Statement.SessionCommand command) {
    if (command instanceof Statement.Begin begin) {
      begin(begin.modes());
      if (begin.snapshotNow()) {
        transaction.reads(lake().view());
      }
    } else if (command instanceof Statement.SetTransaction set) {
      setModes(set);
    } else if (command instanceof Statement.Commit) {
      commit();
    } else if (command instanceof Statement.Savepoint) {
      beginUnlessAutocommit();
      if (transaction.isOpen()) {
        commands.run(command);
      }
    } else {
      undoOrRelease(command);
    }
  }

  /** No writer waits, but the session reads the lake of this moment until it unlocks. */
  void lock() {
    begin(new Statement.TransactionModes(SettingChecks.REPEATABLE_READ, true));
    transaction.reads(lake().view());
    locked = true;
  }

  void unlock() {
    if (locked) {
      locked = false;
      commit();
    }
  }

  private void begin(Statement.TransactionModes modes) {
    Statement.TransactionModes all = over(next, modes);
    locked = false;
    commit();
    commands.run(new Statement.Begin("BEGIN", all));
  }

  private static Statement.TransactionModes over(
      Statement.TransactionModes earlier, Statement.TransactionModes later) {
    return new Statement.TransactionModes(
        later.isolation() == null ? earlier.isolation() : later.isolation(),
        later.readOnly() == null ? earlier.readOnly() : later.readOnly());
  }

  private void setModes(Statement.SetTransaction set) {
    String isolation = set.modes().isolation();
    Boolean readOnly = set.modes().readOnly();
    if (set.session()) {
      List<Statement.Variable> changes = new ArrayList<>();
      if (isolation != null) {
        changes.add(
            new Statement.Variable(false, MysqlVariableCatalog.ISOLATION, isolation, false));
      }
      if (readOnly != null) {
        changes.add(
            new Statement.Variable(
                false, MysqlVariableCatalog.READ_ONLY, readOnly.toString(), false));
      }
      variables.set(changes, warning -> {});
      return;
    }
    if (transaction.isOpen()) {
      throw new GatewayException(
          ErrorCode.ACTIVE_TRANSACTION,
          "Transaction characteristics can't be changed while a transaction is in progress");
    }
    if (isolation != null) {
      SettingChecks.isolation(MysqlVariableCatalog.ISOLATION, isolation);
    }
    next = over(next, set.modes());
  }

  private void undoOrRelease(Statement.SessionCommand command) {
    if (command instanceof Statement.Rollback) {
      next = NO_MODES;
      if (locked) {
        return;
      }
    }
    keepingVariables(() -> commands.run(command));
  }

  private void keepingVariables(Runnable undoing) {
    Map<String, String> kept = settings.state().session();
    try {
      undoing.run();
    } finally {
      settings.restore(new Settings.State(kept, settings.state().local()));
    }
  }

  @Override
  public LakeTransaction lake() {
    return transaction.lake();
  }

  @Override
  public boolean isOpen() {
    return transaction.isOpen();
  }

  @Override
  public boolean admit(Analysis analysis, LakeView view) {
    QueryFacts facts = analysis.facts();
    if (commitsImplicitly(analysis)) {
      boolean wasOpen = isOpen();
      commit();
      return !wasOpen;
    } else if (facts.kind().writes()
        || facts.scans().stream()
            .anyMatch(scan -> !Introspection.isCatalogSchema(scan.table().name().schema()))) {
      beginUnlessAutocommit();
      transaction.reads(view);
    }
    return true;
  }

  private static boolean commitsImplicitly(Analysis analysis) {
    Statement statement = analysis.statement();
    if (statement instanceof Statement.CreateTable || statement instanceof Statement.DropTables) {
      return !analysis.facts().written().stream()
          .allMatch(table -> table.schema().equals(TableName.TEMP_SCHEMA));
    }
    return statement instanceof Statement.Truncate
        || (analysis.facts().kind() == StatementKind.DDL
            && !(statement instanceof Statement.ExplainRoute));
  }

  /** Clients take error 1213 to mean that the whole transaction has been rolled back. */
  void failed(GatewayException error) {
    if (error.code() == ErrorCode.COMMIT_CONFLICT) {
      keepingVariables(transaction::abort);
    }
  }

  void reset() {
    next = NO_MODES;
    locked = false;
    transaction.abort();
    lake().discardTemporaryTables();
  }

  void commit() {
    next = NO_MODES;
    if (transaction.isOpen() && !locked) {
      keepingVariables(transaction::commit);
    }
  }

  void beginUnlessAutocommit() {
    if (!transaction.isOpen() && !variables.autocommit()) {
      begin(NO_MODES);
    }
  }

  boolean hasNextModes() {
    return !next.equals(NO_MODES);
  }

  /** With autocommit on, each query outside a block is a transaction of its own. */
  void queryEnded() {
    if (variables.autocommit()) {
      next = NO_MODES;
    }
  }

  boolean isReadOnly() {
    return Objects.requireNonNullElse(next.readOnly(), settings.readOnly());
  }
}
