package io.lakegate.server.pipeline;

import io.lakegate.api.access.Identity;
import io.lakegate.api.query.Caller;
import io.lakegate.api.session.Notice;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.table.TableResolver;
import io.lakegate.engine.remote.NativeSession;
import io.lakegate.guard.Guards;
import io.lakegate.server.catalog.CatalogUser;
import io.lakegate.server.catalog.MysqlFacts;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.SqlAnalyzer;
import io.lakegate.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The session that sent a statement, as the pipeline sees it. */
public interface Client {
  Caller caller();

  Identity identity();

  boolean isAdmin();

  List<String> groups();

  Endpoint endpoint();

  /** Those of the endpoint, of the user's groups and of the user, stacked. */
  default Guards guards() {
    return endpoint().guards().of(caller().user(), groups());
  }

  /** The client's own session on the engine of an endpoint with native SQL. */
  NativeSession nativeSession();

  AnalysisContext analysisContext(TableResolver tables, Instant statementStart);

  CatalogUser catalogUser();

  /** Parses a script in the client's dialect. */
  default List<ParsedStatement> parseWith(SqlAnalyzer analyzer, String sql) {
    return analyzer.parse(sql);
  }

  /** Null unless the client's system catalogs are MySQL's. */
  default @Nullable MysqlFacts mysqlFacts() {
    return null;
  }

  /** The values of all settings that can bear on what a statement does. */
  Map<String, String> settings();

  @Nullable String pinnedEngine();

  boolean usesCache();

  /** Whether the client itself has asked that its writes be refused. */
  boolean isReadOnly();

  Outcome run(Statement.SessionCommand command);

  /** Returns false if the protocol has no way to tell the client. */
  boolean tell(Notice notice);

  /** Called for each write that has, or may have, committed. */
  void wrote();
}
