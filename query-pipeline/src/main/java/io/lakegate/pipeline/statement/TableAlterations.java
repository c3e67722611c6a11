package io.lakegate.pipeline.statement;

import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.table.ColumnDeclaration;
import io.lakegate.api.table.Counter;
import io.lakegate.api.table.Declarations;
import io.lakegate.api.table.TableChange;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.guard.privacy.AlterGuard;
import io.lakegate.lake.LakeChanges;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.RowChange;
import io.lakegate.lake.StoredFiles;
import io.lakegate.lake.TableAlteration;
import io.lakegate.pipeline.route.Renderings;
import io.lakegate.sql.Statement;
import java.util.List;
import java.util.OptionalLong;

/** {@code ALTER TABLE}, {@code COMMENT}, and the statements on indexes and sequences. */
record TableAlterations(Statement.AlterTables alter) implements StatementHandler {
  @Override
  public Renderings renderings() {
    return alter.rows() == null ? Renderings.none() : Renderings.of(alter.rows());
  }

  @Override
  public Outcome run(Execution execution) {
    LakeView lake = execution.tables().lake();
    LakeChanges changes = lake.changes();
    AlterGuard guard = new AlterGuard(execution.tables().guarded());
    alter.changes().forEach(guard::requireGuardsKept);
    alter.renames().forEach(rename -> guard.rememberNames(rename.from()));
    boolean hasRows = ScanPlan.total(execution.plans()).files() > 0;
    boolean computes = alter.changes().stream().anyMatch(each -> !each.computedFrom().isEmpty());
    if (hasRows && !computes) {
      try (ResultStream tested =
          execution
              .engines()
              .read(engine -> engine.query(execution.queryFor(engine), execution.cancellation()))) {
        tested.next();
      }
    }
    alter.changes().forEach(change -> apply(execution, changes, change));
    if (alter.rows() != null) {
      TableName table = alter.changes().get(0).table();
      if (hasRows && computes) {
        execution.writeTo(StoredFiles.replacing(lake, changes, table));
      } else {
        changes.changeRows(table, RowChange.adding(List.of()).conflictingWith(ScanFilter.ALL));
      }
    }
    alter.renames().forEach(rename -> changes.rename(rename.from(), rename.to()));
    return new Outcome.Done(alter.command(), OptionalLong.empty(), alter.notices());
  }

  /** Lets each of the table's counters start anew, if the transaction commits. */
  static void restartCounters(Execution execution, TableName table) {
    LakeView lake = execution.tables().lake();
    TableSchema schema = lake.table(TableRef.of(table)).orElseThrow();
    Declarations declared = schema.declared();
    for (int id : declared.columns().keySet()) {
      ColumnDeclaration column = declared.column(id);
      Counter counter = column.counter();
      if (counter != null) {
        declared =
            declared.withColumn(id, column.withCounter(counter.restartedAt(counter.start())));
      }
    }
    if (!declared.equals(schema.declared())) {
      apply(execution, lake.changes(), TableChange.declaring(table, schema, declared));
    }
  }

  private static void apply(Execution execution, LakeChanges changes, TableChange change) {
    StatementTables tables = execution.tables();
    TableSchema before = tables.lake().table(TableRef.of(change.table())).orElseThrow();
    tables.numbering().begin(before.declared(), change.schema().declared());
    changes.alter(
        change.table(),
        table ->
            new AlterGuard(tables.guarded())
                .carryMasks(change, TableAlteration.apply(table, change)));
  }
}
