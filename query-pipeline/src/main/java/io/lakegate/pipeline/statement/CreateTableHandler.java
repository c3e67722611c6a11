package io.lakegate.pipeline.statement;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.table.Declarations;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.lake.LakeChanges;
import io.lakegate.pipeline.route.Renderings;
import io.lakegate.sql.Statement;
import java.util.OptionalLong;

/** {@code CREATE TABLE}, with or without {@code AS}. */
record CreateTableHandler(Statement.CreateTable create) implements StatementHandler {
  @Override
  public Renderings renderings() {
    return create.rows() == null ? Renderings.none() : Renderings.of(create.rows());
  }

  @Override
  public Outcome run(Execution execution) {
    TableDefinition table = create.table();
    String exists = LakeWrites.exists("relation", table.name().name());
    LakeChanges changes = execution.changes();
    OptionalLong rows = OptionalLong.empty();
    try {
      if (create.rows() != null) {
        rows = OptionalLong.of(execution.writeTo(changes.newTable(table)));
      } else if (!changes.createTable(table, create.ifNotExists())) {
        return LakeWrites.done("CREATE TABLE", false, exists);
      }
    } catch (GatewayException e) {
      if (!create.ifNotExists() || e.code() != ErrorCode.DUPLICATE_TABLE) {
        throw e;
      }
      return LakeWrites.done("CREATE TABLE AS", false, exists);
    }
    execution.tables().numbering().begin(Declarations.NONE, table.schema().declared());
    if (create.onCommit() != null) {
      changes.onCommit(table.name(), LakeChanges.OnCommit.valueOf(create.onCommit().name()));
    }
    return new Outcome.Done(rows.isEmpty() ? "CREATE TABLE" : "SELECT", rows, create.notices());
  }
}
