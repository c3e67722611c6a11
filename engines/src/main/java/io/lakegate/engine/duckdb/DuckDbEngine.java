package io.lakegate.engine.duckdb;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.HostFunction;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.type.Column;
import io.lakegate.engine.Engine;
import io.lakegate.lake.WriteTarget;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.write.DataFileWriter;
import io.lakegate.lake.write.WriteOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.iceberg.DataFile;

/** Runs queries in an embedded DuckDB, over exactly the files that their scan plans list. */
public final class DuckDbEngine implements Engine {
  private final String name;
  private final DuckDb database;

  /** Never closed, since results may outlive the engine. Each result frees its own buffers. */
  private final BufferAllocator allocator = new RootAllocator();

  public DuckDbEngine(String name, DuckDbConfig config) {
    this.name = name;
    this.database = DuckDb.open(config);
  }

  /** An engine whose SQL may call back the host function. */
  public DuckDbEngine(String name, DuckDbConfig config, HostFunction host) {
    this(name, config);
    HostFunctions.register(database, host);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public EngineDialect dialect() {
    return EngineDialect.DUCKDB;
  }

  @Override
  public Optional<String> refusal(List<? extends ScanPlan> plans, List<Column> columns) {
    return FileScan.cacheOverflow(plans);
  }

  @Override
  public ResultStream query(EngineQuery query, Cancellation cancellation) {
    DuckDbSession session = database.session(cancellation);
    try {
      String sql = complete(query, session);
      List<Column> columns = query.columns();
      Function<String, DuckDbResult> start =
          text -> DuckDbResult.open(session, text, columns, allocator, leavesNoTables(query));
      if (ResultTypes.areSimple(columns)) {
        DuckDbResult result = start.apply(sql);
        if (ResultTypes.match(columns, result.batch().getSchema())) {
          return result;
        }

        result.abandon();
      }
      return start.apply(ResultTypes.cast(sql, columns));
    } catch (RuntimeException | Error e) {
      session.close();
      throw e;
    }
  }

  @Override
  public long write(EngineQuery query, WriteTarget target, Cancellation cancellation) {
    return target.write(
        table -> {
          try (DuckDbSession session = database.session(cancellation)) {
            List<DataFile> files =
                DataFileWriter.write(
                    session, table, complete(query, session), WriteOptions.of(table));
            if (leavesNoTables(query)) {
              session.markClean();
            }
            return files;
          }
        });
  }

  private String complete(EngineQuery query, DuckDbSession session) {
    Map<Integer, String> relations = new HashMap<>();
    return query
        .sql()
        .fill(index -> relations.computeIfAbsent(index, key -> relation(query, key, session)));
  }

  private String relation(EngineQuery query, int index, DuckDbSession session) {
    ScanPlan plan = query.plans().get(index);
    if (plan instanceof RowScan rows) {
      return RowLoader.load(session, "lakegate_rows_" + index, rows, allocator);
    }
    return query.sql().scans().size() == 1
        ? ReaderSql.onlyRelation(session, (FileScan) plan)
        : ReaderSql.relation(session, (FileScan) plan);
  }

  private static boolean leavesNoTables(EngineQuery query) {
    return query.plans().stream().noneMatch(RowScan.class::isInstance);
  }

  @Override
  public void close() {
    database.close();
  }
}
