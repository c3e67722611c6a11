package io.lakegate.pipeline.statement;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.engine.KeySql;
import io.lakegate.api.query.Caller;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.Weights;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.type.Column;
import io.lakegate.engine.Engine;
import io.lakegate.lake.KeyValues;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.RowWriter;
import io.lakegate.lake.WriteTarget;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.change.FreeKeys;
import io.lakegate.lake.type.SqlTypes;
import io.lakegate.pipeline.endpoint.Endpoint;
import io.lakegate.pipeline.route.Renderings;
import io.lakegate.sql.RenderableSql;
import io.lakegate.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * A change of rows that may be one of many in a transaction. Inserted constants wait in the heap,
 * and the small files of other statements are joined, so that a batch leaves few files.
 *
 * @param constants the rows of an insert that does nothing else; null for any other change
 */
record BatchedWrite(
    StatementHandler alone,
    TableName table,
    @Nullable RenderableSql constants,
    List<KeySql> keys,
    FreeKeys freeKeys)
    implements StatementHandler {
  private static final int BYTES_PER_STATEMENT = 200;

  static BatchedWrite of(Statement.Insert insert, FreeKeys freeKeys) {
    return new BatchedWrite(
        new InsertHandler(insert), insert.table(), insert.rows(), List.of(), freeKeys);
  }

  /** An upsert whose keys are free is a plain insert. */
  static BatchedWrite of(Statement.ChangeRows change, FreeKeys freeKeys) {
    ChangeSteps<RenderableSql> steps = change.steps();
    boolean appends = steps.verb() == ChangeSteps.Verb.INSERT && steps.returning() == null;
    List<KeySql> keys = new ArrayList<>(steps.keys());
    if (steps.upsert() != null) {
      keys.addAll(steps.upsert().arbiters());
    }
    return new BatchedWrite(
        new ChangeRowsHandler(change),
        change.table(),
        appends ? steps.rows().query() : null,
        keys,
        freeKeys);
  }

  @Override
  public Renderings renderings() {
    return alone.renderings();
  }

  @Override
  public Outcome run(Execution execution) {
    if (!execution.client().transaction().isOpen()) {
      return alone.run(execution);
    }
    int buffered = constants == null ? 0 : buffer(execution, constants);
    if (buffered > 0) {
      return new Outcome.Done("INSERT", OptionalLong.of(buffered), List.of());
    }
    Outcome outcome = alone.run(execution);
    try {
      execution
          .changes()
          .joinSmallFiles(
              table, (target, files) -> write(execution, files, target, execution.cancellation()));
    } catch (RuntimeException e) {
      if (outcome instanceof Outcome.Rows returned) {
        returned.stream().close();
      }
      throw e;
    }
    return outcome;
  }

  /** Returns the number of rows, or 0 if they are for the engine. */
  private int buffer(Execution execution, RenderableSql sql) {
    LakeView lake = execution.tables().lake();
    if (!SqlTypes.holdEveryValue(lake.definition(table).orElseThrow().metadata().schema())) {
      return 0;
    }
    List<TableColumn> columns = lake.table(TableRef.of(table)).orElseThrow().columns();
    Function<List<List<@Nullable Object>>, Optional<KeyValues>> check =
        rows ->
            PlainRows.fit(rows, columns)
                ? freeKeys.prove(lake, table, keys, rows)
                : Optional.empty();
    // A trial with made-up numbers comes first: those that the engine drew again would leave gaps.
    AtomicLong drawn = new AtomicLong();
    Optional<List<List<@Nullable Object>>> rows =
        sql.constantRows(
            (counter, given) -> {
              long madeUp = -drawn.incrementAndGet();
              return given == null || given == 0 ? madeUp : given;
            });
    if (drawn.get() > 0) {
      // The engine draws the numbers of many rows at once.
      rows =
          rows.filter(trial -> trial.size() == 1)
              .flatMap(check)
              .flatMap(fine -> sql.constantRows(execution.tables().numbering()::next));
    }
    KeyValues free = rows.flatMap(check).orElse(null);
    if (free == null) {
      return 0;
    }
    long bytes = BYTES_PER_STATEMENT + Weights.ofValues(rows.get());
    execution.changes().buffer(table, rows.get(), bytes, writer(execution, columns), free);
    return rows.get().size();
  }

  /** It runs long after its statement, and keeps nothing of that alive. */
  private RowWriter writer(Execution execution, List<TableColumn> columns) {
    Engine engine = embedded(execution);
    String id = execution.log().id();
    Caller caller = execution.log().caller();
    TableScan scan =
        new TableScan(TableRef.of(table), columns, ScanFilter.ALL, Set.of(), Set.of(), Set.of());
    return (target, rows) ->
        write(
            engine,
            query(id, caller, new RowScan(scan, rows::stream), rows.size()),
            target,
            new Cancellation());
  }

  private static Engine embedded(Execution execution) {
    Endpoint endpoint = execution.client().endpoint();
    return endpoint.pool().stream()
        .filter(engine -> !engine.isRemote())
        .findFirst()
        .orElse(endpoint.embedded())
        .engine();
  }

  private static EngineQuery query(String id, Caller caller, ScanPlan rows, int buffered) {
    List<TableColumn> columns = rows.scan().projected();
    String select =
        columns.stream()
            .map(column -> TableScan.columnAlias(column.id()))
            .collect(Collectors.joining(", ", "SELECT ", " FROM "));
    return new EngineQuery(
        id,
        caller,
        new EngineSql(List.of(select, " AS batch"), List.of(0))
            .withOwnRows(OptionalInt.of(buffered)),
        List.of(rows),
        columns.stream().map(column -> new Column(column.name(), column.type())).toList());
  }

  private static List<DataFile> write(
      Execution execution, ScanPlan rows, Table target, Cancellation cancellation) {
    return write(
        embedded(execution),
        query(execution.log().id(), execution.log().caller(), rows, 0),
        target,
        cancellation);
  }

  private static List<DataFile> write(
      Engine engine, EngineQuery rows, Table target, Cancellation cancellation) {
    List<DataFile> files = new ArrayList<>();
    engine.write(
        rows,
        new WriteTarget() {
          @Override
          public TableName name() {
            return rows.plans().get(0).scan().table().name();
          }

          @Override
          public long write(Function<Table, List<DataFile>> writer) {
            files.addAll(writer.apply(target));
            return Tables.rows(files);
          }
        },
        cancellation);
    return files;
  }
}
