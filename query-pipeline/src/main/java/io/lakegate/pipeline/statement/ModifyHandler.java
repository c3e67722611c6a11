package io.lakegate.pipeline.statement;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.Outcome;
import io.lakegate.engine.Engine;
import io.lakegate.pipeline.route.Renderings;
import io.lakegate.sql.Statement;
import java.util.function.ToLongFunction;

/** A change that an engine commits itself. */
record ModifyHandler(Statement.Modify modify) implements StatementHandler {
  @Override
  public Renderings renderings() {
    return Renderings.of(modify);
  }

  @Override
  public Outcome run(Execution execution) {
    if (execution.client().transaction().isOpen()) {
      throw new GatewayException(
              ErrorCode.ACTIVE_TRANSACTION,
              "this " + modify.command() + " cannot run inside a transaction block")
          .withHint("A remote engine commits it at once. Send it on its own, with autocommit on.");
    }
    ToLongFunction<Engine> change =
        engine ->
            engine.modify(execution.queryFor(engine), modify.table(), execution.cancellation());
    execution.engines().write(change);
    return Outcome.Done.of(modify.command());
  }
}
