package io.lakegate.engine.duckdb;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.engine.HostFunction;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.Column;
import io.lakegate.engine.Changed;
import io.lakegate.engine.Engine;
import io.lakegate.engine.UploadedRows;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.WriteTarget;
import io.lakegate.lake.change.RowChanger;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.write.DataFileWriter;
import io.lakegate.lake.write.LayoutWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;

/** Runs queries in an embedded DuckDB, over exactly the files that their scan plans list. */
public final class DuckDbEngine implements Engine {
  private final String name;
  private final DuckDb database;

  private final IdleResults idle;

  public DuckDbEngine(String name, DuckDbConfig config) {
    this(name, DuckDb.open(config));
  }

  /** An engine for many users, whose SQL may call back the host function. */
  public DuckDbEngine(String name, DuckDbConfig config, HostFunction host) {
    this(name, DuckDb.openForUsers(config, List.of(new HostFunctions(host))));
  }

  private DuckDbEngine(String name, DuckDb database) {
    this.name = name;
    this.database = database;
    this.idle = new IdleResults(database);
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
  public Optional<String> problem() {
    return database.workers().problem();
  }

  @Override
  public ResultStream query(EngineQuery query, Cancellation cancellation) {
    EngineSql narrow = query.sql().narrow();
    if (narrow != null && leavesNoTables(query)) {
      try {
        return stream(
            new EngineQuery(query.id(), query.caller(), narrow, query.plans(), query.columns()),
            cancellation);
      } catch (GatewayException e) {
        if (e.code() != ErrorCode.NUMERIC_OUT_OF_RANGE) {
          throw e;
        }
      }
    }
    return stream(query, cancellation);
  }

  private ResultStream stream(EngineQuery query, Cancellation cancellation) {
    String user = query.caller().user();
    idle.makeRoom(user, cancellation);
    // Rows that had to be loaded are not worth loading twice.
    boolean mayMatch = ResultTypes.areSimple(query.columns()) && leavesNoTables(query);
    return idle.watch(
        user,
        (mayMatch ? start(query, false, cancellation) : Optional.<DuckDbResult>empty())
            .or(() -> start(query, true, cancellation))
            .orElseThrow());
  }

  /** Empty if the columns are not cast, and turn out to have other types. */
  private Optional<DuckDbResult> start(EngineQuery query, boolean cast, Cancellation cancellation) {
    List<Column> columns = query.columns();
    return database.run(
        query.caller().user(),
        cancellation,
        session -> {
          String sql = complete(query, session);
          Schema schema = session.stream(cast ? ResultTypes.cast(sql, columns) : sql);
          if (!cast && !ResultTypes.match(columns, schema)) {
            session.close();
            return Optional.empty();
          } else if (leavesNoTables(query)) {
            session.markClean();
          }
          return Optional.of(
              new DuckDbResult(session, schema, columns, database.allocator(), cancellation));
        });
  }

  @Override
  public long write(EngineQuery query, WriteTarget target, Cancellation cancellation) {
    idle.makeRoom(query.caller().user(), cancellation);
    return target.write(
        table -> {
          try {
            return writeFiles(query, table, cancellation);
          } catch (GatewayException e) {
            throw UploadScan.located(e, query, part -> check(part, table, cancellation));
          }
        });
  }

  @Override
  public Changed change(
      ChangeSteps<EngineQuery> steps, LakeView lake, TableName table, Cancellation cancellation) {
    EngineQuery rows = steps.rows().query();
    idle.makeRoom(rows.caller().user(), cancellation);
    DuckDbChange.Result result;
    try {
      result =
          database.run(
              rows.caller().user(), cancellation, session -> change(steps, lake, table, session));
    } catch (GatewayException e) {
      throw e.code() == ErrorCode.UNIQUE_VIOLATION
          ? e
          : UploadScan.located(
              e, rows, part -> check(part, lake.changes().table(table), cancellation));
    }
    try {
      lake.changes().changeRows(table, result.files());
      return result.changed();
    } catch (RuntimeException e) {
      Optional.ofNullable(result.changed().returned()).ifPresent(ResultStream::close);
      throw e;
    }
  }

  private DuckDbChange.Result change(
      ChangeSteps<EngineQuery> steps, LakeView lake, TableName table, DuckDbSession session) {
    DuckDbChange.Result result =
        new DuckDbChange(
                session,
                new RowChanger(session, lake, table),
                (plan, number) -> relation(plan, number, session))
            .run(steps, database.allocator());
    if (leavesNoTables(steps.rows().query())) {
      session.markClean();
    }
    session.close();
    return result;
  }

  private List<DataFile> writeFiles(EngineQuery query, Table table, Cancellation cancellation) {
    return database.run(
        query.caller().user(),
        cancellation,
        session -> {
          List<DataFile> files =
              new LayoutWriter(session, table).write(complete(query, session), mostRows(query));
          if (leavesNoTables(query)) {
            session.markClean();
          }
          session.close();
          return files;
        });
  }

  private static long mostRows(EngineQuery query) {
    OptionalInt own = query.sql().ownRows();
    return own.isEmpty() ? Long.MAX_VALUE : own.getAsInt() + ScanPlan.total(query.plans()).rows();
  }

  private void check(EngineQuery query, Table table, Cancellation cancellation) {
    database.run(
        query.caller().user(),
        cancellation,
        session -> {
          DataFileWriter.check(session, table, complete(query, session));
          session.close();
          return true;
        });
  }

  @Override
  public UploadedRows.Space uploadSpace() {
    return new UploadedRows.Space(database.stagingFile(), database.config().spillBytes());
  }

  private String complete(EngineQuery query, DuckDbSession session) {
    Map<Integer, String> relations = new HashMap<>();
    return query
        .sql()
        .fill(index -> relations.computeIfAbsent(index, key -> relation(query, key, session)));
  }

  private String relation(EngineQuery query, int index, DuckDbSession session) {
    ScanPlan plan = query.plans().get(index);
    return plan instanceof FileScan files && query.sql().scans().size() == 1
        ? ReaderSql.onlyRelation(session, files)
        : relation(plan, index, session);
  }

  private String relation(ScanPlan plan, int index, DuckDbSession session) {
    if (plan instanceof UploadedRows rows) {
      return UploadScan.ofAll(rows).relation(session);
    } else if (plan instanceof UploadScan part) {
      return part.relation(session);
    } else if (plan instanceof RowScan rows) {
      return RowLoader.load(session, "lakegate_rows_" + index, rows, database.allocator());
    }
    return ReaderSql.relation(session, (FileScan) plan);
  }

  private static boolean leavesNoTables(EngineQuery query) {
    return query.plans().stream().allMatch(FileScan.class::isInstance);
  }

  @Override
  public void close() {
    idle.close();
    database.close();
  }
}
