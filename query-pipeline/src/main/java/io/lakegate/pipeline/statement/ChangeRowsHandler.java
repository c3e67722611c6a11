package io.lakegate.pipeline.statement;

import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.engine.ChangeSteps.Verb;
import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.RowCounts;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.session.Outcome;
import io.lakegate.engine.Changed;
import io.lakegate.engine.Engine;
import io.lakegate.pipeline.route.Renderings;
import io.lakegate.sql.RenderableSql;
import io.lakegate.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * {@code UPDATE}, {@code DELETE}, {@code MERGE}, and an {@code INSERT} that does more than append.
 */
record ChangeRowsHandler(Statement.ChangeRows change) implements StatementHandler {
  @Override
  public Renderings renderings() {
    return Renderings.of(change);
  }

  @Override
  public Outcome run(Execution execution) {
    List<Changed> result = new ArrayList<>(1);
    execution
        .engines()
        .write(
            engine -> {
              result.add(runOn(engine, execution));
              return result.get(0).counts().total();
            });
    String command = change.steps().verb().name();
    RowCounts counts = result.get(0).counts();
    ResultStream returned = result.get(0).returned();
    return returned == null
        ? new Outcome.Done(command, OptionalLong.of(counts.total()), List.of(), counts)
        : new Outcome.Rows(
            command + (command.equals("INSERT") ? " 0 " : " ") + counts.total(), returned);
  }

  private Changed runOn(Engine engine, Execution execution) {
    ChangeSteps<RenderableSql> steps = change.steps();
    if (engine.isRemote() && steps.verb() != Verb.INSERT) {
      // It does not say which rows it updated and which it deleted.
      long rows =
          engine.modify(execution.queryFor(engine), change.table(), execution.cancellation());
      return new Changed(new RowCounts(0, rows, 0, 0), null);
    }
    EngineQuery rows = execution.queryFor(engine);
    return engine.change(
        steps.map(
            first -> rows,
            step ->
                new EngineQuery(
                    rows.id(),
                    rows.caller(),
                    step.render(EngineDialect.DUCKDB),
                    rows.plans(),
                    step.columns())),
        execution.tables().lake(),
        change.table(),
        execution.cancellation());
  }
}
