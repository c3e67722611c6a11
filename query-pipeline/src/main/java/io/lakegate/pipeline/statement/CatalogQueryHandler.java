package io.lakegate.pipeline.statement;

import io.lakegate.api.session.Outcome;
import io.lakegate.pipeline.catalog.PgCatalog;
import io.lakegate.sql.Statement;

/** A query of nothing but the system catalogs and the session. */
record CatalogQueryHandler(Statement.CatalogQuery query, PgCatalog catalogs)
    implements StatementHandler {
  @Override
  public Reach reach() {
    return Reach.SESSION;
  }

  @Override
  public Outcome run(Execution execution) {
    return new Outcome.Rows(
        "SELECT",
        catalogs.query(
            execution.tables().catalogs(),
            query.query(),
            execution.facts().scans(),
            execution.log().caller(),
            execution.cancellation(),
            () -> query.changes().forEach(execution.client()::run)));
  }
}
