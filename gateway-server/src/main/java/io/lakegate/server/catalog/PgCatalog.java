package io.lakegate.server.catalog;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.HostFunction;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Caller;
import io.lakegate.api.result.ForwardingStream;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.Introspection;
import io.lakegate.engine.Engine;
import io.lakegate.engine.duckdb.DuckDbEngine;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.server.privacy.GuardedLake;
import io.lakegate.sql.RenderableSql;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers queries on the system catalogs, in a DuckDB instance of its own that can read no table's
 * files. So browsing neither wakes an engine nor waits for one's memory. Thread-safe.
 */
public final class PgCatalog implements AutoCloseable {
  private static final long MEMORY_BYTES = 512L << 20;
  private static final long SPILL_BYTES = 1L << 30;

  private final Oids oids = new Oids();
  private final Engine engine;

  /** The views of the queries that are running, for DuckDB's calls back. */
  private final Map<String, CatalogView> running = new ConcurrentHashMap<>();

  /** Calls back that are not about the catalogs go to {@code host}. */
  public PgCatalog(Path spillFolder, HostFunction host) {

    this.engine =
        new DuckDbEngine(
            "catalog",
            new DuckDbConfig(MEMORY_BYTES, 1, spillFolder, SPILL_BYTES, List.of()),
            (key, arguments) ->
                key.equals(Introspection.HOST_KEY) ? call(arguments) : host.call(key, arguments));
  }

  /** The catalogs for one statement. This reads nothing yet, and needs no closing. */
  public CatalogView view(
      GuardedLake lake, Supplier<CatalogUser> user, @Nullable MysqlFacts mysql) {
    return new CatalogView(
        () -> new Inventory(lake, oids, user.get()),
        mysql == null ? new PostgresSchemas() : new MysqlSchema(mysql));
  }

  /**
   * Runs a query whose scans are all of the view's tables.
   *
   * @param onFirstRow runs on the reader's thread, if the result has a row
   */
  public ResultStream query(
      CatalogView view,
      RenderableSql sql,
      List<TableScan> scans,
      Caller caller,
      Cancellation cancellation,
      Runnable onFirstRow) {
    String handle = view.handle();
    EngineQuery query =
        new EngineQuery(
            handle,
            caller,
            sql.render(EngineDialect.DUCKDB),
            scans.stream().map(view::plan).toList(),
            sql.columns());
    running.put(handle, view);
    try {
      return new Result(engine.query(query, cancellation), handle, onFirstRow);
    } catch (RuntimeException | Error e) {
      running.remove(handle);
      throw e;
    }
  }

  private @Nullable String call(List<@Nullable String> arguments) {
    CatalogView view = running.get(arguments.get(0));
    if (view == null) {
      throw new GatewayException(ErrorCode.QUERY_CANCELED, "the query has ended");
    }
    List<String> values = arguments.stream().filter(Objects::nonNull).toList();
    return values.size() < arguments.size()
        ? null
        : view.call(values.get(1), values.subList(2, values.size()));
  }

  @Override
  public void close() {
    engine.close();
  }

  private final class Result extends ForwardingStream {
    private final String handle;
    private final Runnable onFirstRow;
    private boolean hadRow;

    Result(ResultStream rows, String handle, Runnable onFirstRow) {
      super(rows);
      this.handle = handle;
      this.onFirstRow = onFirstRow;
    }

    @Override
    public boolean next() {
      boolean more = rows.next();
      if (more && !hadRow && rows.batch().getRowCount() > 0) {
        hadRow = true;
        onFirstRow.run();
      }
      return more;
    }

    @Override
    public void close() {
      try {
        rows.close();
      } finally {
        running.remove(handle);
      }
    }
  }
}
