package io.lakegate.pipeline.statement;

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
    ToLongFunction<Engine> change =
        engine ->
            engine.modify(execution.queryFor(engine), modify.table(), execution.cancellation());
    LakeWrites.commit(execution, () -> execution.engines().write(change), count -> true);
    return Outcome.Done.of(modify.command());
  }
}
