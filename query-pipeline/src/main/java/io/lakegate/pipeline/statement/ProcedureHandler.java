package io.lakegate.pipeline.statement;

import io.lakegate.agent.procedure.AddFiles;
import io.lakegate.agent.procedure.Invocation;
import io.lakegate.agent.procedure.Procedures;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.Column;
import io.lakegate.pipeline.endpoint.Client;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.Statement;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** {@code CALL} of one of the agent's procedures. */
public record ProcedureHandler(
    Statement.Call call, Procedures procedures, SqlAnalyzer analyzer, BufferAllocator allocator)
    implements StatementHandler {
  @Override
  public Optional<List<Column>> columns(QueryFacts facts) {
    return Optional.of(Procedures.columns(call.procedure()));
  }

  @Override
  public Outcome run(Execution execution) {
    Client client = execution.client();
    if (!call.procedure().equalsIgnoreCase(AddFiles.NAME)
        && client.transaction().lake().hasChanges()) {
      throw new GatewayException(
              ErrorCode.ACTIVE_TRANSACTION,
              call.procedure() + " cannot run in a transaction that has changed the lake")
          .withHint("It commits on its own, and would not see those changes. Commit first.");
    }
    AnalysisContext context =
        client.analysisContext(execution.tables(), execution.log().startedAt());
    Invocation invocation =
        new Invocation(
            call.catalog(),
            call.procedure(),
            call.positional(),
            call.named(),
            context.timeZone(),
            (table, sql) -> filter(analyzer, context, table, sql),
            client::wrote);
    List<List<@Nullable Object>> rows =
        call.procedure().equalsIgnoreCase(AddFiles.NAME)
            ? procedures.addFiles(invocation, execution.tables().lake(), execution.cancellation())
            : procedures.call(invocation, execution.cancellation());

    return new Outcome.Rows(
        "CALL", new LiteralRows(allocator, Procedures.columns(call.procedure()), rows));
  }

  /** Reads a {@code where} argument, which is only analyzed, never run. */
  public static ScanFilter filter(
      SqlAnalyzer analyzer, AnalysisContext context, TableName table, String condition) {
    String sql = "SELECT 1 FROM " + Quoting.table(table) + " WHERE " + condition;
    try {
      List<ParsedStatement> parsed = analyzer.parse(sql);
      Analysis analysis = analyzer.analyze(parsed.get(0), context, List.of(), List.of());
      if (parsed.size() > 1 || analysis.facts().scans().size() != 1) {
        throw new GatewayException(
            ErrorCode.INVALID_PARAMETER_VALUE,
            "it must be one condition on the table's own columns");
      }
      return analysis.facts().scans().get(0).filter();
    } catch (GatewayException e) {
      // Its position would point into text that the client never sent.
      throw new GatewayException(e.code(), "in the where argument: " + e.getMessage(), e);
    }
  }
}
