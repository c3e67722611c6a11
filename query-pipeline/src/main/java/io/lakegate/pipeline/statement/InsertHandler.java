package io.lakegate.pipeline.statement;

import io.lakegate.api.session.Outcome;
import io.lakegate.pipeline.route.Renderings;
import io.lakegate.sql.Statement;
import java.util.List;
import java.util.OptionalLong;

/** {@code INSERT}. */
record InsertHandler(Statement.Insert insert) implements StatementHandler {
  @Override
  public Renderings renderings() {
    return Renderings.of(insert.rows());
  }

  @Override
  public Outcome run(Execution execution) {
    long rows = execution.writeTo(execution.changes().appendTo(insert.table()));
    return new Outcome.Done("INSERT", OptionalLong.of(rows), List.of());
  }
}
