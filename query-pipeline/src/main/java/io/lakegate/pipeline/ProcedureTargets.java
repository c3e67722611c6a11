package io.lakegate.pipeline;

import io.lakegate.agent.procedure.Procedures;
import io.lakegate.api.table.TableName;
import io.lakegate.guard.privacy.CallTargets;
import io.lakegate.lake.Lakehouse;
import io.lakegate.sql.Statement;
import java.util.List;

/** Tells the guards what the agent's procedures would act on. */
public record ProcedureTargets(Lakehouse lakehouse) implements CallTargets {
  @Override
  public List<TableName> tables(Statement.Call call) {
    return Procedures.tables(lakehouse, call.catalog(), call.positional(), call.named());
  }

  @Override
  public boolean restores(Statement.Call call) {
    return call.procedure().equalsIgnoreCase(Procedures.RESTORE);
  }

  @Override
  public TableName renamed(TableName table, String argument) {
    return Procedures.renamed(lakehouse, table, argument);
  }
}
