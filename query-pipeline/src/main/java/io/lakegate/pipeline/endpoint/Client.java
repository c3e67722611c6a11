package io.lakegate.pipeline.endpoint;

import io.lakegate.api.access.Identity;
import io.lakegate.api.query.Caller;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.Notice;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.Uploader;
import io.lakegate.api.table.TableResolver;
import io.lakegate.engine.NativeSession;
import io.lakegate.guard.Guards;
import io.lakegate.pipeline.catalog.CatalogUser;
import io.lakegate.pipeline.catalog.SystemSchemas;
import io.lakegate.pipeline.counter.SessionNumbers;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.Statement;
import io.lakegate.sql.verbatim.NativeEffects;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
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

  /** Null unless the endpoint has a {@link PassThrough}. */
  @Nullable Gate gate();

  /** The client's own session on the engine of an endpoint with native SQL. */
  NativeSession nativeSession();

  /** What the statements of that session do. */
  NativeEffects nativeEffects();

  AnalysisContext analysisContext(TableResolver tables, Instant statementStart);

  CatalogUser catalogUser();

  SessionNumbers numbers();

  ClientDialect dialect();

  /** The flags that change how its dialect is read, as they are now. */
  default Set<String> sqlModes() {
    return Set.of();
  }

  /** Gives a statement's syntax to the one step that needs it. A large one's is not kept longer. */
  <T> T withSyntax(ParsedStatement statement, Function<ParsedStatement, T> step);

  /** The system catalogs of its dialect. */
  SystemSchemas systemSchemas();

  /** The values of all settings that can bear on what a statement does. */
  Map<String, String> settings();

  @Nullable String pinnedEngine();

  boolean usesCache();

  /** Whether the client itself has asked that its writes be refused. */
  boolean isReadOnly();

  Outcome run(Statement.SessionCommand command);

  /** Empty if the protocol cannot send the rows of a bulk load. */
  Optional<Uploader> uploader();

  /** Returns false if the protocol has no way to tell the client. */
  boolean tell(Notice notice);

  ClientTransaction transaction();

  /** Called for each write that has, or may have, committed outside the transaction. */
  void wrote();
}
