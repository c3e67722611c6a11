package io.lakegate.pipeline.session;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.TransactionState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A session's transaction block. It scopes settings, read-only mode and {@code now()}, but not
 * writes: each of those commits its own Iceberg snapshot at once. So whatever would undo a write
 * fails instead of claiming to have done so.
 */
final class Transaction {
  private static final int MAX_SAVEPOINTS = 100_000;

  private final Settings settings;

  /** The start of the block, then each savepoint. Empty outside a block. */
  private final List<Mark> marks = new ArrayList<>();

  private Instant startedAt = Instant.EPOCH;
  private boolean failed;
  private int writes;

  private record Mark(@Nullable String name, Settings.State settings, int writes) {}

  Transaction(Settings settings) {
    this.settings = settings;
  }

  TransactionState state() {
    if (!isOpen()) {
      return TransactionState.IDLE;
    }
    return failed ? TransactionState.FAILED : TransactionState.ACTIVE;
  }

  boolean isOpen() {
    return !marks.isEmpty();
  }

  /** The value of {@code now()} for a statement that starts at the given time. */
  Instant now(Instant statementStart) {
    return isOpen() ? startedAt : statementStart;
  }

  void begin(Instant now) {
    startedAt = now;
    marks.add(new Mark(null, settings.state(), 0));
    // Pinned, so that a later change of the session's defaults does not reach this block.
    for (String mode : List.of(SettingCatalog.ISOLATION, SettingCatalog.READ_ONLY)) {
      settings.setLocal(mode, settings.get(mode));
    }
  }

  /** Notes a write that has, or may have, committed. */
  void wrote() {
    if (isOpen()) {
      writes++;
    }
  }

  boolean hasWritten() {
    return writes > 0;
  }

  void fail() {
    failed = isOpen();
  }

  /** Ends the block, and names what happened: a failed block is rolled back. */
  String commit() {
    if (failed) {
      rollback();
      return "ROLLBACK";
    }
    end();
    return "COMMIT";
  }

  void rollback() {
    int committed = writes;
    settings.restore(marks.get(0).settings());
    end();
    if (committed > 0) {
      throw cannotUndo("the transaction has ended, but was not rolled back", committed);
    }
  }

  void savepoint(String name) {
    requireOpen("SAVEPOINT");
    if (marks.size() > MAX_SAVEPOINTS) {
      throw new GatewayException(
          ErrorCode.LIMIT_EXCEEDED,
          "a transaction may hold at most " + MAX_SAVEPOINTS + " savepoints");
    }
    marks.add(new Mark(name, settings.state(), writes));
  }

  void release(String name) {
    requireOpen("RELEASE SAVEPOINT");
    marks.subList(indexOf(name), marks.size()).clear();
  }

  void rollbackTo(String name) {
    requireOpen("ROLLBACK TO SAVEPOINT");
    int index = indexOf(name);
    Mark mark = marks.get(index);
    if (writes > mark.writes()) {
      throw cannotUndo("cannot roll back to savepoint \"" + name + "\"", writes - mark.writes());
    }
    marks.subList(index + 1, marks.size()).clear();
    settings.restore(mark.settings());
    failed = false;
  }

  private void end() {
    marks.clear();
    settings.dropLocal();
    failed = false;
    writes = 0;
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

  private void requireOpen(String command) {
    if (!isOpen()) {
      throw new GatewayException(
          ErrorCode.NO_ACTIVE_TRANSACTION, command + " can only be used in transaction blocks");
    }
  }

  private static GatewayException cannotUndo(String what, int count) {
    String writes = count == 1 ? "1 write has" : count + " writes have";
    return new GatewayException(
            ErrorCode.INVALID_TRANSACTION_TERMINATION, what + ": " + writes + " already committed")
        .withHint("Each write commits its own Iceberg snapshot at once, and stays in effect.");
  }
}
