package io.lakegate.pipeline.catalog;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.query.Caller;
import io.lakegate.api.result.ForwardingStream;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.TableScan;
import io.lakegate.engine.Engine;
import io.lakegate.engine.duckdb.GatewayCalls;
import io.lakegate.guard.privacy.GuardedLake;
import io.lakegate.sql.RenderableSql;
import java.util.List;
import java.util.function.Supplier;

/**
 * Answers queries on the system catalogs in the embedded DuckDB. They take none of its slots, so
 * browsing neither wakes a remote engine nor waits in a queue. Thread-safe.
 */
public final class PgCatalog {
  private final Oids oids = new Oids();
  private final Supplier<Engine> engine;

  public PgCatalog(Supplier<Engine> engine) {
    this.engine = engine;
  }

  /** The catalogs for one statement. This reads nothing yet, and needs no closing. */
  public CatalogView view(GuardedLake lake, Supplier<CatalogUser> user, SystemSchemas schemas) {
    return new CatalogView(() -> new Inventory(lake, oids, user.get()), schemas);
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
    GatewayCalls calls =
        new GatewayCalls(
            handle, values -> view.call(values.get(0), values.subList(1, values.size())));
    try {
      return new Result(engine.get().query(query, cancellation), calls, onFirstRow);
    } catch (RuntimeException | Error e) {
      calls.close();
      throw e;
    }
  }

  private static final class Result extends ForwardingStream {
    private final GatewayCalls calls;
    private final Runnable onFirstRow;
    private boolean hadRow;

    Result(ResultStream rows, GatewayCalls calls, Runnable onFirstRow) {
      super(rows);
      this.calls = calls;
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
        calls.close();
      }
    }
  }
}
