package io.lakegate.pipeline.session;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.pipeline.statement.LiteralRows;
import io.lakegate.sql.Statement;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** Runs the statements that concern only the session: settings and transaction control. */
final class SessionCommands {
  private static final String NO_TRANSACTION = "there is no transaction in progress";

  private final Settings settings;
  private final Transaction transaction;
  private final BufferAllocator allocator;
  private final Clock clock;

  SessionCommands(
      Settings settings, Transaction transaction, BufferAllocator allocator, Clock clock) {
    this.settings = settings;
    this.transaction = transaction;
    this.allocator = allocator;
    this.clock = clock;
  }

  /** Whether a failed transaction still accepts the statement. */
  static boolean endsFailure(Statement statement) {
    return statement instanceof Statement.Commit
        || statement instanceof Statement.Rollback
        || statement instanceof Statement.RollbackToSavepoint;
  }

  List<Column> columns(Statement.Show show) {
    Stream<String> names =
        show.name() == null
            ? Stream.of("name", "setting", "description")
            : Stream.of(settings.catalog().named(show.name()).name());
    return names.map(name -> new Column(name, DataType.TEXT)).toList();
  }

  Outcome run(Statement.SessionCommand command) {
    if (command instanceof Statement.SetSetting set) {
      return set(set.name(), valueOf(set), set.local(), "SET");
    }
    if (command instanceof Statement.SetConfig set) {
      return set(set.name().toLowerCase(Locale.ROOT), set.value(), set.local(), "SET");
    }
    if (command instanceof Statement.NothingToDrop drop) {
      return Outcome.Done.of(drop.command());
    }
    if (command instanceof Statement.Reset reset) {
      return reset(reset.name());
    }
    if (command instanceof Statement.Show show) {
      return new Outcome.Rows("SHOW", new LiteralRows(allocator, columns(show), rows(show)));
    }
    if (command instanceof Statement.Deallocate drop) {
      return new Outcome.Deallocate(
          drop.name() == null ? "DEALLOCATE ALL" : "DEALLOCATE", drop.name());
    }
    if (command instanceof Statement.DiscardAll) {
      return discardAll();
    }
    return controlTransaction(command);
  }

  private Outcome controlTransaction(Statement.SessionCommand command) {
    if (command instanceof Statement.Begin begin) {
      return begin(begin);
    }
    if (command instanceof Statement.SetTransaction set) {
      return setTransaction(set);
    }
    if (command instanceof Statement.Commit || command instanceof Statement.Rollback) {
      return end(command instanceof Statement.Commit);
    }
    if (command instanceof Statement.HoldTables) {
      transaction.requireHeldSnapshot();
      return Outcome.Done.of("LOCK TABLE");
    }
    if (command instanceof Statement.Savepoint savepoint) {
      transaction.savepoint(savepoint.name());
      return Outcome.Done.of("SAVEPOINT");
    }
    if (command instanceof Statement.ReleaseSavepoint release) {
      transaction.release(release.name());
      return Outcome.Done.of("RELEASE");
    }
    if (command instanceof Statement.RollbackToSavepoint rollback) {
      transaction.rollbackTo(rollback.name());
      return Outcome.Done.of("ROLLBACK");
    }
    throw new IllegalStateException("Unhandled session command " + command);
  }

  /** Also ends an implicit block, with the same warning as where there is none. */
  private Outcome end(boolean commit) {
    boolean explicit = transaction.isExplicit();
    String tag = commit ? "COMMIT" : "ROLLBACK";
    if (transaction.isOpen() && commit) {
      tag = transaction.commit();
    } else {
      transaction.rollback();
    }
    return explicit ? Outcome.Done.of(tag) : done(tag, NO_TRANSACTION);
  }

  private static @Nullable String valueOf(Statement.SetSetting set) {
    if (set.values().isEmpty()) {
      return null;
    }
    if (set.name().equals(SettingCatalog.SEARCH_PATH)) {
      return SearchPath.format(set.values());
    }
    if (set.values().size() > 1 && !set.name().equals("datestyle")) {
      throw new GatewayException(
          ErrorCode.INVALID_PARAMETER_VALUE, "SET " + set.name() + " takes only one argument");
    }
    return String.join(", ", set.values());
  }

  private Outcome set(String name, @Nullable String value, boolean local, String command) {
    if (!local
        && !name.equals(SettingCatalog.ISOLATION)
        && !name.equals(SettingCatalog.READ_ONLY)) {
      settings.set(name, value);
      return Outcome.Done.of(command);
    }
    if (name.equals(SettingCatalog.ISOLATION)) {
      transaction.checkIsolation(value);
    }
    settings.setLocal(name, value);
    return afterLocalChange(command);
  }

  private Outcome afterLocalChange(String command) {
    if (transaction.isOpen()) {
      return Outcome.Done.of(command);
    }
    settings.dropLocal();
    return done(command, "this setting has no effect outside a transaction block");
  }

  private Outcome reset(@Nullable String name) {
    if (name != null) {
      return set(name, null, false, "RESET");
    }
    settings.resetAll();
    return Outcome.Done.of("RESET");
  }

  private List<List<@Nullable Object>> rows(Statement.Show show) {
    if (show.name() != null) {
      return List.of(List.of(settings.get(show.name())));
    }
    return settings.catalog().all().stream()
        .map(s -> List.<@Nullable Object>of(s.name(), settings.get(s.name()), s.description()))
        .toList();
  }

  private Outcome discardAll() {
    if (transaction.isExplicit() || transaction.hasWritten()) {
      throw new GatewayException(
          ErrorCode.ACTIVE_TRANSACTION, "DISCARD ALL cannot run inside a transaction block");
    }
    transaction.abort();
    transaction.lake().discardTemporaryTables();
    settings.resetAll();
    return new Outcome.Deallocate("DISCARD ALL", null);
  }

  private Outcome begin(Statement.Begin begin) {
    if (transaction.isExplicit()) {
      setModes(begin.modes());
      return done(begin.command(), "there is already a transaction in progress");
    }
    // Checked first, so that a refused BEGIN leaves no block open.
    if (begin.modes().isolation() != null) {
      SettingChecks.isolation(SettingCatalog.ISOLATION, begin.modes().isolation());
      transaction.checkIsolation(begin.modes().isolation());
    }
    transaction.begin(clock.instant());
    setModes(begin.modes());
    return Outcome.Done.of(begin.command());
  }

  private Outcome setTransaction(Statement.SetTransaction set) {
    if (!set.session()) {
      setModes(set.modes());
      return afterLocalChange("SET");
    }
    if (set.modes().isolation() != null) {
      settings.set(SettingCatalog.DEFAULT_ISOLATION, set.modes().isolation());
    }
    if (set.modes().readOnly() != null) {
      settings.set(SettingCatalog.DEFAULT_READ_ONLY, set.modes().readOnly().toString());
    }
    return Outcome.Done.of("SET");
  }

  private void setModes(Statement.TransactionModes modes) {
    if (modes.isolation() != null) {
      transaction.checkIsolation(modes.isolation());
      settings.setLocal(SettingCatalog.ISOLATION, modes.isolation());
    }
    if (modes.readOnly() != null) {
      settings.setLocal(SettingCatalog.READ_ONLY, modes.readOnly().toString());
    }
  }

  private static Outcome done(String command, String notice) {
    return new Outcome.Done(command, OptionalLong.empty(), List.of(notice));
  }
}
