package io.lakegate.engine.duckdb;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.RowCounts;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.engine.Changed;
import io.lakegate.lake.RowChange;
import io.lakegate.lake.change.RowChanger;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.scan.FileScan;
import java.util.IdentityHashMap;
import java.util.function.BiFunction;
import org.apache.arrow.memory.BufferAllocator;

/** One try at a change of rows, in one session. It writes files, and commits nothing. */
final class DuckDbChange {
  private final DuckDbSession session;
  private final RowChanger changer;
  private final BiFunction<ScanPlan, Integer, String> relation;
  private final IdentityHashMap<ScanPlan, String> relations = new IdentityHashMap<>();

  /** The files, and what the client is told. */
  record Result(RowChange files, Changed changed) {}

  /** The function gives the relation for a plan, and a number that no other plan has. */
  DuckDbChange(
      DuckDbSession session, RowChanger changer, BiFunction<ScanPlan, Integer, String> relation) {
    this.session = session;
    this.changer = changer;
    this.relation = relation;
  }

  Result run(ChangeSteps<EngineQuery> steps, BufferAllocator allocator) {
    ChangeSteps.Target target = steps.target();
    if (target != null) {
      FileScan all = (FileScan) steps.rows().query().plans().get(target.scan());
      relations.put(all, relation.apply(changer.locate(all, target.spared()), 0));
    }
    ChangeSteps<String> sql = steps.map(this::complete);
    RowCounts counts = changer.compute(sql);
    EngineQuery returning = steps.returning();
    SpooledRows returned =
        returning == null
            ? null
            : SpooledRows.of(
                session, requireNonNull(sql.returning()), returning.columns(), allocator);
    try {
      return new Result(changer.write(steps.verb()), new Changed(counts, returned));
    } catch (RuntimeException e) {
      if (returned != null) {
        returned.close();
      }
      throw e;
    }
  }

  private String complete(EngineQuery query) {
    return query
        .sql()
        .fill(
            gap ->
                gap < 0
                    ? RowChanger.relation(gap)
                    : relations.computeIfAbsent(
                        query.plans().get(gap), plan -> relation.apply(plan, relations.size())));
  }
}
