package io.lakegate.pipeline.session;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * MySQL's rules around a {@link Transaction}: with autocommit off a write opens one, {@code BEGIN}
 * and DDL commit the one before, an error does not fail it, and a rollback leaves variables alone.
 */
final class MysqlTransaction {
  private static final Statement.TransactionModes NO_MODES =
      new Statement.TransactionModes(null, null);

  private final Transaction transaction;
  private final Settings settings;
  private final SessionCommands commands;
  private final MysqlVariables variables;

  /** What {@code SET TRANSACTION} has asked of the next transaction alone. */
  private @Nullable Boolean nextIsReadOnly;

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

  private void begin(Statement.TransactionModes modes) {
    Boolean readOnly = modes.readOnly() == null ? nextIsReadOnly : modes.readOnly();
    commit();
    commands.run(new Statement.Begin("BEGIN", new Statement.TransactionModes(null, readOnly)));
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
    // The two levels that pass the check behave alike, so there is nothing to keep.
    if (isolation != null) {
      SettingChecks.isolation(MysqlVariableCatalog.ISOLATION, isolation);
    }
    if (readOnly != null) {
      nextIsReadOnly = readOnly;
    }
  }

  private void undoOrRelease(Statement.SessionCommand command) {
    if (command instanceof Statement.Rollback) {
      nextIsReadOnly = null;
    }
    Map<String, String> kept = settings.state().session();
    try {
      commands.run(command);
    } finally {
      settings.restore(new Settings.State(kept, settings.state().local()));
    }
  }

  void commit() {
    nextIsReadOnly = null;
    if (transaction.isOpen()) {
      transaction.commit();
    }
  }

  void beginUnlessAutocommit() {
    if (!transaction.isOpen() && !variables.autocommit()) {
      begin(NO_MODES);
    }
  }

  boolean hasNextModes() {
    return nextIsReadOnly != null;
  }

  /** With autocommit on, each query outside a block is a transaction of its own. */
  void queryEnded() {
    if (variables.autocommit()) {
      nextIsReadOnly = null;
    }
  }

  boolean isReadOnly() {
    return nextIsReadOnly == null ? settings.readOnly() : nextIsReadOnly;
  }
}
