package io.lakegate.pipeline.statement;

import io.lakegate.api.session.Outcome;
import io.lakegate.engine.Engine;
import io.lakegate.pipeline.route.Renderings;
import io.lakegate.sql.Statement;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;

/** A change that an engine commits itself. */
record ModifyHandler(Statement.Modify modify) implements StatementHandler {
  @Override
  public Renderings renderings() {
    return Renderings.of(modify);
  }

  @Override
  public Outcome run(Execution execution) {
    boolean counts = List.of("UPDATE", "DELETE", "MERGE").contains(modify.command());
    ToLongFunction<Engine> change =
        engine ->
            engine.modify(execution.queryFor(engine), modify.table(), execution.cancellation());
    long rows =
        LakeWrites.commit(
            execution, () -> execution.engines().write(change), count -> count > 0 || !counts);
    return new Outcome.Done(
        modify.command(), counts ? OptionalLong.of(rows) : OptionalLong.empty(), List.of());
  }
}
