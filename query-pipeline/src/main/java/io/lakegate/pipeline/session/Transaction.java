package io.lakegate.pipeline.session;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.TransactionState;
import io.lakegate.lake.LakeTransaction;
import io.lakegate.lake.LakeView;
import io.lakegate.pipeline.endpoint.ClientTransaction;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A session's transaction block. It scopes the changes to the lake, settings, read-only mode and
 * {@code now()}. Procedures and native SQL commit on their own, so a rollback that passes one of
 * those says so instead of claiming to have undone it.
 */
final class Transaction implements ClientTransaction {
  private static final int MAX_SAVEPOINTS = 100_000;

  private final Settings settings;
  private final LakeTransaction lake;
  private final Runnable beforeCommit;

  /** The start of the block, then each savepoint. Empty outside a block. */
  private final List<Mark> marks = new ArrayList<>();

  private Instant startedAt = Instant.EPOCH;

  /** Begun by the protocol, for statements that came together, and not by {@code BEGIN}. */
  private boolean implicit;

  private boolean failed;
  private boolean queried;
  private int finalWrites;

  private record Mark(
      @Nullable String name,
      Settings.State settings,
      LakeTransaction.Savepoint lake,
      int finalWrites) {}

  /** {@code beforeCommit} runs if a block is about to change the lake. */
  Transaction(Settings settings, LakeTransaction lake, Runnable beforeCommit) {
    this.settings = settings;
    this.lake = lake;
    this.beforeCommit = beforeCommit;
  }

  TransactionState state() {
    if (!isExplicit()) {
      return TransactionState.IDLE;
    }
    return failed ? TransactionState.FAILED : TransactionState.ACTIVE;
  }

  @Override
  public LakeTransaction lake() {
    return lake;
  }

  @Override
  public boolean isOpen() {
    return !marks.isEmpty();
  }

  boolean isExplicit() {
    return isOpen() && !implicit;
  }

  boolean isImplicit() {
    return isOpen() && implicit;
  }

  /** The value of {@code now()} for a statement that starts at the given time. */
  Instant now(Instant statementStart) {
    return isOpen() ? startedAt : statementStart;
  }

  /** An implicit block becomes an explicit one, with what it has done so far. */
  void begin(Instant now) {
    beginImplicit(now);
    implicit = false;
  }

  void beginImplicit(Instant now) {
    if (isOpen()) {
      return;
    }
    implicit = true;
    startedAt = now;
    marks.add(new Mark(null, settings.state(), lake.savepoint(), 0));
    // Pinned, so that a later change of the session's defaults does not reach this block.
    for (String mode : List.of(SettingCatalog.ISOLATION, SettingCatalog.READ_ONLY)) {
      settings.setLocal(mode, settings.get(mode));
    }
  }

  @Override
  public boolean admit(Analysis analysis, LakeView view) {
    if (!(analysis.statement() instanceof Statement.SessionCommand)
        || analysis.statement() instanceof Statement.HoldTables) {
      reads(view);
    }
    return true;
  }

  /** The first view of a block is the one that {@code REPEATABLE READ} keeps. */
  void reads(LakeView view) {
    if (isOpen()) {
      queried = true;
      if (settings.get(SettingCatalog.ISOLATION).equals(SettingChecks.REPEATABLE_READ)) {
        lake.repeatReadsOf(view);
      }
    }
  }

  /** A held snapshot gives what a reader's lock promises: that its tables stay as they are. */
  void requireHeldSnapshot() {
    requireExplicit("LOCK TABLE");
    if (!settings.get(SettingCatalog.ISOLATION).equals(SettingChecks.REPEATABLE_READ)) {
      throw new GatewayException(
              ErrorCode.FEATURE_NOT_SUPPORTED, "LOCK TABLE needs a REPEATABLE READ transaction")
          .withHint("There are no locks. That level keeps the tables as they were instead.");
    }
  }

  /** Null stands for the default. */
  void checkIsolation(@Nullable String level) {
    if (queried && !settings.get(SettingCatalog.ISOLATION).equalsIgnoreCase(level)) {
      throw new GatewayException(
          ErrorCode.ACTIVE_TRANSACTION,
          "SET TRANSACTION ISOLATION LEVEL must be called before any query");
    }
  }

  /** Notes a write that has, or may have, committed on its own. */
  void wroteForGood() {
    if (isExplicit()) {
      finalWrites++;
    }
  }

  boolean hasWrittenForGood() {
    return finalWrites > 0;
  }

  /** Whether the client would lose anything if it could not commit. */
  boolean hasWritten() {
    return finalWrites > 0 || lake.hasChanges();
  }

  void fail() {
    if (isImplicit()) {
      abort();
    }
    failed = isOpen();
  }

  /** Ends the block, whatever happens, and names what did: a failed block is rolled back. */
  String commit() {
    if (failed) {
      rollback();
      return "ROLLBACK";
    }
    try {
      if (lake.hasChanges()) {
        beforeCommit.run();
      }
      lake.commit();
    } catch (RuntimeException | Error e) {
      abort();
      throw e;
    }
    end();
    return "COMMIT";
  }

  void rollback() {
    int committed = finalWrites;
    abort();
    if (committed > 0) {
      throw cannotUndo("the transaction was rolled back, but not all of it", committed);
    }
  }

  /** Rolls back what can be, and never fails. */
  void abort() {
    if (isOpen()) {
      settings.restore(marks.get(0).settings());
      lake.rollback();
      end();
    }
  }

  void savepoint(String name) {
    requireExplicit("SAVEPOINT");
    if (marks.size() > MAX_SAVEPOINTS) {
      throw new GatewayException(
          ErrorCode.LIMIT_EXCEEDED,
          "a transaction may hold at most " + MAX_SAVEPOINTS + " savepoints");
    }
    marks.add(new Mark(name, settings.state(), lake.savepoint(), finalWrites));
  }

  void release(String name) {
    requireExplicit("RELEASE SAVEPOINT");
    marks.subList(indexOf(name), marks.size()).clear();
  }

  void rollbackTo(String name) {
    requireExplicit("ROLLBACK TO SAVEPOINT");
    int index = indexOf(name);
    Mark mark = marks.get(index);
    if (finalWrites > mark.finalWrites()) {
      throw cannotUndo(
          "cannot roll back to savepoint \"" + name + "\"", finalWrites - mark.finalWrites());
    }
    marks.subList(index + 1, marks.size()).clear();
    settings.restore(mark.settings());
    lake.rollbackTo(mark.lake());
    failed = false;
  }

  private void end() {
    marks.clear();
    settings.dropLocal();
    failed = false;
    queried = false;
    finalWrites = 0;
  }

  private int indexOf(String name) {
    for (int index = marks.size() - 1; index > 0; index--) {
      if (name.equals(marks.get(index).name())) {
        return index;
      }
    }
    throw new GatewayException(
        ErrorCode.UNDEFINED_SAVEPOINT, "savepoint \"" + name + "\" does not exist");
  }

  private void requireExplicit(String command) {
    if (!isExplicit()) {
      throw new GatewayException(
          ErrorCode.NO_ACTIVE_TRANSACTION, command + " can only be used in transaction blocks");
    }
  }

  private static GatewayException cannotUndo(String what, int count) {
    String writes = count == 1 ? "1 write has" : count + " writes have";
    return new GatewayException(
            ErrorCode.INVALID_TRANSACTION_TERMINATION, what + ": " + writes + " already committed")
        .withHint(
            "A procedure, or a statement in native SQL, commits at once and stays in effect.");
  }
}
