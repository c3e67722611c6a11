package io.lakegate.pipeline.statement;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.Outcome;
import io.lakegate.pipeline.route.Renderings;
import io.lakegate.sql.Statement;
import java.util.List;
import java.util.OptionalLong;

/** {@code CREATE TABLE}, with or without {@code AS}. */
record CreateTableHandler(Statement.CreateTable create) implements StatementHandler {
  @Override
  public Renderings renderings() {
    return create.rows() == null ? Renderings.none() : Renderings.of(create.rows());
  }

  @Override
  public Outcome run(Execution execution) {
    String exists = LakeWrites.exists("relation", create.table().name().name());
    if (create.rows() == null) {
      boolean created = execution.changes().createTable(create.table(), create.ifNotExists());
      return LakeWrites.done("CREATE TABLE", created, exists);
    }
    try {
      long rows = execution.writeTo(execution.changes().newTable(create.table()));
      return new Outcome.Done("SELECT", OptionalLong.of(rows), List.of());
    } catch (GatewayException e) {
      if (!create.ifNotExists() || e.code() != ErrorCode.DUPLICATE_TABLE) {
        throw e;
      }
      return LakeWrites.done("CREATE TABLE AS", false, exists);
    }
  }
}
