package io.lakegate.pipeline.session;

import static java.util.Objects.requireNonNullElse;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.TransactionState;
import io.lakegate.api.session.TrinoService;
import io.lakegate.api.session.TrinoSession;
import io.lakegate.api.session.TrinoSession.Change.Kind;
import io.lakegate.api.table.TableResolver;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.lake.duckdb.worker.FedRows.Reply;
import io.lakegate.pipeline.catalog.SystemSchemas;
import io.lakegate.pipeline.catalog.TrinoSchemas;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.Statement;
import io.lakegate.sql.TrinoCommand;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A session with Trino's dialect, which takes its state from its client for each statement. */
final class TrinoGatewaySession extends GatewaySession implements TrinoSession {
  private final SessionService.Shared shared;
  private final TrinoProperties properties;
  private final List<Change> changes = new ArrayList<>();
  private State state = new State(null, null, null, Map.of(), Map.of(), false);
  private ZoneId zone = TrinoTypes.UTC;

  TrinoGatewaySession(Admission admission) {
    super(admission);
    this.shared = admission.shared();
    this.properties = new TrinoProperties(admission.settings());
  }

  @Override
  public Reply run(String sql, State given) {
    state = given;
    changes.clear();
    ParsedStatement statement = only(sql);
    Statement.SessionCommand command = command(statement);
    // A property that has become invalid must not keep its client from resetting it.
    if (!(command instanceof TrinoCommand.SetProperty)) {
      properties.apply(state.properties());
      zone =
          TrinoProperties.zone(
              state.properties().getOrDefault(TrinoProperties.TIME_ZONE, state.timeZone()));
    }
    Outcome outcome =
        command instanceof TrinoCommand.Execute execute ? execute(execute) : execute(statement);
    if (outcome instanceof Outcome.Done done && done.command().matches("SELECT|CREATE TABLE AS")) {
      outcome =
          new Outcome.Done("CREATE TABLE", OptionalLong.of(done.rows().orElse(0)), done.notices());
    }
    return new Reply(outcome, List.copyOf(changes));
  }

  private ParsedStatement only(String sql) {
    List<ParsedStatement> script = parse(sql);
    if (script.size() != 1) {
      throw TrinoError.SYNTAX_ERROR.error(
          "A request must have one statement, but this has " + script.size());
    }
    return script.get(0);
  }

  private static Statement.@Nullable SessionCommand command(ParsedStatement statement) {
    return SqlAnalyzer.sessionCommand(
        statement instanceof LargeStatement large ? large.tree() : statement);
  }

  private Outcome execute(TrinoCommand.Execute execute) {
    String sql = execute.immediate() ? execute.statement() : prepared(execute.statement());
    return elsewhere(
        () -> {
          String check = execute.arguments().check();
          if (check != null) {
            describe(only(check), List.of());
          }
          return execute(preparable(execute.arguments().fill(sql)));
        });
  }

  /** An error's place in another text than the client's request would mislead. */
  private static <T> T elsewhere(Supplier<T> work) {
    try {
      return work.get();
    } catch (GatewayException e) {
      throw e.nowhere();
    }
  }

  private ParsedStatement preparable(String sql) {
    ParsedStatement statement = only(sql);
    Statement.SessionCommand command = command(statement);
    if (command instanceof TrinoCommand.Prepare
        || command instanceof TrinoCommand.Execute
        || command instanceof TrinoCommand.DescribePrepared
        || command instanceof Statement.Deallocate) {
      throw TrinoError.NOT_SUPPORTED.error(
          "A prepared statement cannot itself be about prepared statements");
    }
    return statement;
  }

  private String prepared(String name) {
    String sql = state.prepared().get(name);
    if (sql == null) {
      throw TrinoError.NOT_FOUND.error("Prepared statement not found: " + name);
    }
    return sql;
  }

  @Override
  public Outcome run(Statement.SessionCommand command) {
    if (command instanceof TrinoCommand.Listing listing) {
      return elsewhere(() -> listing().run(listing, sql -> execute(only(sql))));
    } else if (command instanceof TrinoCommand.DescribePrepared describe) {
      return elsewhere(() -> describe(describe));
    } else if (command instanceof TrinoCommand.UseSchema use) {
      changes.addAll(listing().use(use));
      return Outcome.Done.of("USE");
    } else if (command instanceof TrinoCommand.SetProperty set) {
      properties.check(set.name(), set.value());
      setProperty(set.name(), set.value());
      return Outcome.Done.of(set.value() == null ? "RESET SESSION" : "SET SESSION");
    } else if (command instanceof TrinoCommand.SetTimeZone set) {
      setProperty(
          TrinoProperties.TIME_ZONE,
          set.zone() == null ? null : TrinoProperties.zone(set.zone()).getId());
      return Outcome.Done.of("SET TIME ZONE");
    } else if (command instanceof TrinoCommand.Prepare prepare) {
      preparable(prepare.sql());
      changes.add(new Change(Kind.ADDED_PREPARE, prepare.name(), prepare.sql()));
      return Outcome.Done.of("PREPARE");
    } else if (command instanceof Statement.Deallocate drop && drop.name() != null) {
      prepared(drop.name());
      changes.add(new Change(Kind.DEALLOCATED_PREPARE, drop.name(), ""));
      return Outcome.Done.of("DEALLOCATE");
    }
    return controlTransaction(command);
  }

  private void setProperty(String name, @Nullable String value) {
    changes.add(
        new Change(
            value == null ? Kind.CLEAR_SESSION : Kind.SET_SESSION,
            name,
            requireNonNullElse(value, "")));
  }

  private Outcome controlTransaction(Statement.SessionCommand command) {
    TransactionState before = transactionState();
    if (command instanceof TrinoCommand) {
      throw TrinoError.NOT_SUPPORTED.error("EXECUTE must be a statement of its own");
    } else if (!(command instanceof Statement.Begin)) {
      if (before == TransactionState.IDLE) {
        throw TrinoError.NOT_IN_TRANSACTION.error("No transaction in progress");
      }
    } else if (!state.keepsTransactions()) {
      throw TrinoError.INCOMPATIBLE_CLIENT.error("Client does not support transactions");
    } else if (before != TransactionState.IDLE) {
      throw TrinoError.NOT_SUPPORTED.error("Nested transactions not supported");
    }
    Outcome outcome = super.run(command);
    if (before == TransactionState.FAILED && command instanceof Statement.Commit) {
      throw TrinoError.TRANSACTION_ALREADY_ABORTED.error(
          "The transaction had failed, and has been rolled back");
    }
    return outcome;
  }

  private Outcome describe(TrinoCommand.DescribePrepared describe) {
    ParsedStatement statement = preparable(prepared(describe.name()));
    Analysis analysis = describe(statement, List.of());
    TrinoDescriptions descriptions = new TrinoDescriptions(shared.allocator());
    if (describe.input()) {
      return descriptions.input(analysis.parameterTypes());
    } else if (analysis.statement() instanceof TrinoCommand.Listing listing) {
      return descriptions.output(TrinoListing.columns(listing.subject()));
    }
    return descriptions.output(analysis, columns(analysis));
  }

  private TrinoListing listing() {
    return new TrinoListing(
        shared.pipeline().catalogs(this), catalog(), state.schema(), shared.allocator());
  }

  private String catalog() {
    return requireNonNullElse(state.catalog(), endpoint().catalog());
  }

  @Override
  public AnalysisContext analysisContext(TableResolver tables, Instant statementStart) {
    String catalog = tables.catalogNamed(catalog()).orElse(catalog());
    String schema = state.schema();
    return new AnalysisContext(
        tables,
        identity().user(),
        catalog(),
        catalog,
        schema == null ? List.of() : List.of(TrinoSchemas.qualified(catalog, schema)),
        zone,
        statementStart.truncatedTo(ChronoUnit.MICROS),
        name -> Optional.empty(),
        TrinoService.VERSION);
  }

  @Override
  public ZoneId timeZone() {
    return zone;
  }

  @Override
  public SystemSchemas systemSchemas() {
    return new TrinoSchemas(TrinoProperties.listed(state.properties()));
  }

  /** An approval holds only for the names and the zone under which its statement was read. */
  @Override
  public Map<String, String> settings() {
    Map<String, String> all = new HashMap<>(super.settings());
    all.put("catalog", catalog());
    all.put(SettingCatalog.SEARCH_PATH, requireNonNullElse(state.schema(), ""));
    all.put(SettingCatalog.TIME_ZONE, zone.getId());
    return all;
  }
}
