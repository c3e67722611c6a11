package io.lakegate.pipeline.statement;

import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.session.Outcome;
import io.lakegate.lake.LakeChanges;
import io.lakegate.lake.change.RowChanger;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.sql.Statement;
import java.util.List;
import java.util.OptionalLong;

/** {@code TRUNCATE}, which only changes metadata. */
record TruncateHandler(Statement.Truncate truncate) implements StatementHandler {
  @Override
  public Outcome run(Execution execution) {
    LakeChanges changes = execution.tables().lake().changes();
    for (ScanPlan plan : execution.plans()) {
      changes.changeRows(plan.scan().table().name(), RowChanger.truncation((FileScan) plan));
      if (truncate.restartIdentity()) {
        TableAlterations.restartCounters(execution, plan.scan().table().name());
      }
    }
    return new Outcome.Done(
        "TRUNCATE TABLE",
        OptionalLong.empty(),
        truncate.cascade()
            ? List.of("foreign keys are not enforced, so only the named tables were truncated")
            : List.of());
  }
}
