package io.lakegate.pipeline.statement;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.Uploader;
import io.lakegate.api.table.TableRef;
import io.lakegate.engine.Engine;
import io.lakegate.engine.UploadedRows;
import io.lakegate.pipeline.load.RowBatcher;
import io.lakegate.pipeline.route.Renderings;
import io.lakegate.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/** A bulk load: fetches the client's rows, and then runs the insert that reads them. */
record LoadHandler(Statement.Load load, StatementHandler insert, BufferAllocator allocator)
    implements StatementHandler {
  @Override
  public Renderings renderings() {
    return insert.renderings();
  }

  /** The client sends its rows once. */
  @Override
  public boolean canRunAgain() {
    return false;
  }

  @Override
  public Outcome run(Execution execution) {
    Uploader uploader = execution.client().uploader().orElseThrow(LoadHandler::noUploader);
    Engine engine =
        execution.route().next().orElseThrow(execution.route()::refusal).engine().engine();
    List<ScanPlan> plans = new ArrayList<>(execution.plans());
    int index = plans.stream().map(plan -> plan.scan().table()).toList().indexOf(TableRef.UPLOAD);
    try (UploadedRows rows =
        new UploadedRows(
            plans.get(index).scan(),
            load.fields(),
            engine.uploadSpace(),
            line -> uploader.place(load.table().name(), line))) {
      try (RowBatcher batcher = new RowBatcher(load, rows, allocator, execution.cancellation())) {
        uploader.upload(load.format(), batcher, execution.cancellation());
        batcher.finish();
      }
      plans.set(index, rows);
      Outcome.Done done = (Outcome.Done) insert.run(execution.reading(plans));
      return new Outcome.Done("COPY", done.rows(), done.notices(), done.counts());
    }
  }

  private static GatewayException noUploader() {
    return new GatewayException(
            ErrorCode.FEATURE_NOT_SUPPORTED, "this protocol cannot send rows to COPY FROM STDIN")
        .withHint("Use INSERT, or Flight SQL's bulk ingest.");
  }
}
