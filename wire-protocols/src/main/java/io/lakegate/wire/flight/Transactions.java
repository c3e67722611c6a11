package io.lakegate.wire.flight;

import com.google.protobuf.ByteString;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.TransactionState;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A session's transaction, by Flight SQL's handle. Used during the session's turn. */
final class Transactions {
  private @Nullable ByteString open;

  ByteString begin(QuerySession session) {
    if (session.transactionState() != TransactionState.IDLE) {
      throw new GatewayException(
              ErrorCode.ACTIVE_TRANSACTION, "there is already a transaction in progress")
          .withHint("A session has one at a time. Open another connection for a second.");
    }
    run(session, "BEGIN");
    open = ByteString.copyFromUtf8(UUID.randomUUID().toString());
    return open;
  }

  /** Checks the transaction that a statement names. The id is empty if it names none. */
  void require(QuerySession session, ByteString id) {
    if (session.transactionState() == TransactionState.IDLE) {
      open = null;
    }
    if (id.isEmpty() && open != null) {
      throw new GatewayException(
              ErrorCode.ACTIVE_TRANSACTION,
              "the statement names no transaction, but its session has one open")
          .withHint("Pass the transaction's id, or use another connection.");
    } else if (!id.isEmpty() && !id.equals(open)) {
      throw new GatewayException(
          ErrorCode.NO_ACTIVE_TRANSACTION, "the transaction has ended, or is another session's");
    }
  }

  void end(QuerySession session, ByteString id, boolean commit) {
    requireNamed(session, id);
    boolean failed = session.transactionState() == TransactionState.FAILED;
    open = null;
    run(session, commit ? "COMMIT" : "ROLLBACK");
    if (commit && failed) {
      throw new GatewayException(
          ErrorCode.IN_FAILED_TRANSACTION,
          "the transaction has been rolled back, since one of its statements had failed");
    }
  }

  private void requireNamed(QuerySession session, ByteString id) {
    if (id.isEmpty()) {
      throw new GatewayException(ErrorCode.NO_ACTIVE_TRANSACTION, "the call names no transaction");
    }
    require(session, id);
  }

  private static void run(QuerySession session, String sql) {
    session.execute(session.parse(sql).get(0));
  }
}
