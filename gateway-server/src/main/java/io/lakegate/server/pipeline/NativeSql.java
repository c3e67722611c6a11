package io.lakegate.server.pipeline;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Shape;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.type.Column;
import io.lakegate.engine.remote.NativeSession;
import io.lakegate.routing.Ending;
import io.lakegate.routing.Work;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.Statement;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** Runs the statements of an endpoint with {@code native-sql}, on its one engine. */
final class NativeSql {
  private static final Work UNKNOWN_WORK = new Work("", Shape.DDL, ScanPlan.Size.EMPTY);

  private NativeSql() {}

  /**
   * Whether a statement is one that a Postgres driver sends for its own needs, which the engine
   * would not understand.
   *
   * @param isSetting tells the gateway's settings from the engine's
   */
  static boolean isForGateway(Analysis analysis, Predicate<String> isSetting) {
    Statement statement = analysis.statement();
    if (statement instanceof Statement.SetSetting set) {
      return isSetting.test(set.name());
    } else if (statement instanceof Statement.Show show) {
      return show.name() == null || isSetting.test(show.name());
    } else if (statement instanceof Statement.Reset reset) {
      return reset.name() == null || isSetting.test(reset.name());
    }
    return statement instanceof Statement.SessionCommand
        || statement instanceof Statement.CatalogQuery;
  }

  static List<Column> describe(
      Client client, NativeStatement statement, Cancellation cancellation, QueryRecord record) {
    authorize(client, record);
    return statement.returnsRows()
        ? client.nativeSession().describe(statement.sql(), cancellation)
        : List.of();
  }

  static Outcome run(
      Client client, NativeStatement statement, Cancellation cancellation, QueryRecord record) {
    authorize(client, record);
    if (statement.writes() && client.isReadOnly()) {
      throw new GatewayException(
          ErrorCode.READ_ONLY,
          "cannot execute " + statement.command() + " in a read-only transaction");
    }
    PooledEngine engine = client.endpoint().pool().get(0);
    String problem = engine.problem();
    if (problem != null) {
      throw new GatewayException(ErrorCode.ENGINE_UNAVAILABLE, problem);
    }
    record.allowNative(statement.writes());
    record.routed(engine.name(), "native SQL");
    NativeSession session = client.nativeSession();
    EngineSql text = new EngineSql(List.of(statement.sql()), List.of());
    EngineQuery query = new EngineQuery(record.id(), record.caller(), text, List.of(), List.of());
    Attempt attempt =
        new Attempt(client.endpoint(), UNKNOWN_WORK, false, engine, record, cancellation);
    if (statement.returnsRows()) {
      ResultStream rows =
          AttemptRows.open(attempt, () -> session.query(statement.sql(), query, cancellation));
      return new Outcome.Rows("SELECT", new RecordedStream(rows, record, cancellation));
    }
    if (statement.writes()) {
      // Even a statement that fails may have committed.
      client.wrote();
    }
    long rows = attempt.time(() -> session.update(statement.sql(), query, cancellation));
    attempt.end(Ending.FINISHED);
    record.addRows(rows);
    record.succeed();
    return new Outcome.Done(
        statement.command(),
        statement.countsRows() ? OptionalLong.of(rows) : OptionalLong.empty(),
        List.of());
  }

  /** The configuration refuses this for its own users, but a token can bring any group. */
  private static void authorize(Client client, QueryRecord record) {
    if (!client.guards().isEmpty()) {
      throw record.deny(
          new GatewayException(
                  ErrorCode.INSUFFICIENT_PRIVILEGE,
                  "native SQL is never analyzed, so a user with guards may not send it")
              .withHint("Connect to another endpoint."));
    }
    RoutingRules.applyToNative(client, record);
  }
}
