package io.lakegate.pipeline;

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
import io.lakegate.engine.NativeSession;
import io.lakegate.pipeline.endpoint.Client;
import io.lakegate.pipeline.endpoint.PooledEngine;
import io.lakegate.pipeline.route.Attempt;
import io.lakegate.pipeline.route.AttemptRows;
import io.lakegate.routing.Ending;
import io.lakegate.routing.Work;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.Statement;
import io.lakegate.sql.verbatim.NativeEffect;
import io.lakegate.sql.verbatim.NativeEffects;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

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
    record.enforce(Authorization.judgeNative(client));
    NativeEffect effect = client.nativeEffects().of(statement.sql());
    if (!effect.returnsRows()) {
      return List.of();
    }
    refuseIfReadOnly(client, effect);
    return client
        .nativeSession()
        .describe(client.nativeEffects().describable(statement.sql()), cancellation);
  }

  private static void refuseIfReadOnly(Client client, NativeEffect effect) {
    if (effect.mayWrite() && client.isReadOnly()) {
      throw new GatewayException(
              ErrorCode.READ_ONLY,
              "cannot execute %s in a read-only transaction"
                  .formatted(effect.command().isEmpty() ? "this" : effect.command()))
          .withHint("Native SQL counts as a write unless it is known only to read.");
    }
  }

  /** The columns are those that the client has been told to expect, if it has asked. */
  static Outcome run(
      Client client,
      NativeStatement statement,
      @Nullable List<Column> described,
      Cancellation cancellation,
      QueryRecord record) {
    // There is nothing to analyze, so a large text gives up its turn for that.
    client.withSyntax(statement, text -> text);
    record.enforce(Authorization.judgeNative(client));
    NativeEffect effect = client.nativeEffects().of(statement.sql());
    refuseIfReadOnly(client, effect);
    PooledEngine engine = client.endpoint().pool().get(0);
    String problem = engine.problem();
    if (problem != null) {
      throw new GatewayException(ErrorCode.ENGINE_UNAVAILABLE, problem);
    }
    record.allowUnanalyzed("native SQL", effect.mayWrite());
    record.routed(engine.name(), "native SQL");
    NativeSession session = client.nativeSession();
    EngineSql text = new EngineSql(List.of(statement.sql()), List.of());
    EngineQuery query = new EngineQuery(record.id(), record.caller(), text, List.of(), List.of());
    Attempt attempt =
        new Attempt(client.endpoint(), UNKNOWN_WORK, false, engine, record, cancellation);
    if (effect.mayWrite()) {
      // Even a statement that fails may have committed.
      client.wrote();
    }
    NativeEffects effects = client.nativeEffects();
    String sql = statement.sql();
    if (effect.returnsRows()) {
      ResultStream rows =
          effects.run(
              sql, () -> AttemptRows.open(attempt, () -> session.query(sql, query, cancellation)));
      try {
        DescribedColumns.require(described, rows.columns());
      } catch (GatewayException e) {
        record.fail(e);
        rows.close();
        throw e;
      }
      return new Outcome.Rows("SELECT", new RecordedStream(rows, record, cancellation));
    }
    long rows =
        effects.run(sql, () -> attempt.time(() -> session.update(sql, query, cancellation)));
    attempt.end(Ending.FINISHED);
    record.addRows(rows);
    record.succeed();
    return new Outcome.Done(
        effect.command(),
        effect.countsRows() ? OptionalLong.of(rows) : OptionalLong.empty(),
        List.of());
  }
}
