package io.lakegate.pipeline;

import com.google.common.util.concurrent.Uninterruptibles;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.Outcome;
import io.lakegate.lake.LakeTransaction;
import io.lakegate.lake.LakeView;
import io.lakegate.pipeline.endpoint.ClientTransaction;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes one statement atomic, and commits it if it is a transaction of its own. Such a statement
 * runs again when it loses a race, where PostgreSQL would have made it wait for a lock.
 */
final class Attempts {
  private static final int MAX = 12;
  private static final Duration PAUSE = Duration.ofMillis(40);

  /** A longer statement does not make the table's other writers wait for its second run. */
  private static final Duration SHORT = Duration.ofSeconds(5);

  /** What a commit fails with if another has come between it and its statement. */
  private static final Set<ErrorCode> RACES =
      Set.of(
          ErrorCode.COMMIT_CONFLICT,
          ErrorCode.DUPLICATE_TABLE,
          ErrorCode.DUPLICATE_SCHEMA,
          ErrorCode.UNDEFINED_TABLE,
          ErrorCode.UNDEFINED_SCHEMA);

  /** One run of the statement, on a new view of the lake. */
  interface Run {
    /** Empty if it must be bound anew. */
    Optional<Outcome> run(Attempts attempts);
  }

  private final ClientTransaction transaction;
  private final LakeTransaction lake;
  private final Cancellation cancellation;
  private LakeTransaction.@Nullable Savepoint lost;
  private boolean repeatable = true;

  Attempts(ClientTransaction transaction, Cancellation cancellation) {
    this.transaction = transaction;
    this.lake = transaction.lake();
    this.cancellation = cancellation;
  }

  /** For a statement that is about to do what it cannot do twice. */
  void last() {
    repeatable = false;
  }

  Outcome run(Run statement) {
    LakeTransaction.Savepoint turn = null;
    for (int attempt = 1; ; attempt++) {
      long start = System.nanoTime();
      try {
        Optional<Outcome> outcome =
            turn == null ? once(statement) : lake.ahead(turn, () -> once(statement));
        if (outcome.isPresent()) {
          return outcome.get();
        }
      } catch (GatewayException e) {
        boolean raced = lost != null && RACES.contains(e.code());
        if (!repeatable || attempt >= MAX || !(raced || LakeView.metCommitInProgress(e))) {
          throw e;
        }
        if (!raced || turn != null) {
          Uninterruptibles.sleepUninterruptibly(PAUSE.multipliedBy(attempt));
        }
        turn = raced && System.nanoTime() - start < SHORT.toNanos() ? lost : null;
        cancellation.throwIfCancelled();
      }
    }
  }

  private Optional<Outcome> once(Run statement) {
    lost = null;
    LakeTransaction.Savepoint start = lake.savepoint();
    Optional<Outcome> outcome;
    try {
      outcome = statement.run(this);
    } catch (RuntimeException | Error e) {
      if (transaction.isOpen()) {
        lake.rollbackTo(start);
      } else {
        lake.rollback();
      }
      throw e;
    }
    if (outcome.isPresent() && !transaction.isOpen() && lake.hasWritten()) {
      commit(outcome.get());
    }
    return outcome;
  }

  private void commit(Outcome outcome) {
    try {
      if (lake.hasChanges()) {
        cancellation.throwIfCancelled();
      }
      lost = lake.savepoint();
      lake.commitStatement();
    } catch (RuntimeException e) {
      lake.rollback();
      if (outcome instanceof Outcome.Rows rows) {
        rows.stream().close();
      }
      throw e;
    }
  }
}
