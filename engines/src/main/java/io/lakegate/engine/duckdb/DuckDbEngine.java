package io.lakegate.engine.duckdb;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.HostFunction;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.engine.Engine;
import io.lakegate.lake.WriteTarget;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.DuckDbSql;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.type.SqlTypes;
import io.lakegate.lake.write.DataFileWriter;
import io.lakegate.lake.write.WriteOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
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
      String sql = inResultTypes(complete(query, session), query.columns());
      return DuckDbResult.open(session, sql, query.columns(), allocator, leavesNoTables(query));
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
        .fill(
            index ->
                relations.computeIfAbsent(
                    index,
                    key ->
                        query.plans().get(key) instanceof RowScan rows
                            ? RowLoader.load(session, "lakegate_rows_" + key, rows, allocator)
                            : ReaderSql.relation(session, (FileScan) query.plans().get(key))));
  }

  private static boolean leavesNoTables(EngineQuery query) {
    return query.plans().stream().noneMatch(RowScan.class::isInstance);
  }

  /** Encoders trust the Arrow types, so they are fixed here whatever DuckDB made of the SQL. */
  private static String inResultTypes(String sql, List<Column> columns) {
    StringJoiner select = new StringJoiner(", ").setEmptyValue("1");
    for (int i = 0; i < columns.size(); i++) {
      DataType type = columns.get(i).type();
      String column = "c" + (i + 1);
      select.add(
          canBeNamed(type) ? "CAST(" + column + " AS " + DuckDbSql.resultType(type) + ")" : column);
    }
    return "SELECT " + select + " FROM (" + sql + ")";
  }

  private static boolean canBeNamed(DataType type) {
    return (!type.is(TypeKind.STRUCT) || SqlTypes.hasDistinctNames(type.fields()))
        && type.fields().stream().allMatch(field -> canBeNamed(field.type()));
  }

  @Override
  public void close() {
    database.close();
  }
}
