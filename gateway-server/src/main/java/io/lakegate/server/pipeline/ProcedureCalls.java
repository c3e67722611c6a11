package io.lakegate.server.pipeline;

import static java.util.stream.Collectors.joining;

import io.lakegate.agent.procedure.Invocation;
import io.lakegate.agent.procedure.Procedures;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.duckdb.DuckDbSql;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.SqlAnalyzer;
import io.lakegate.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** Runs {@code CALL}, which only admins may send. */
final class ProcedureCalls {
  private final Procedures procedures;
  private final SqlAnalyzer analyzer;
  private final BufferAllocator allocator;

  ProcedureCalls(Procedures procedures, SqlAnalyzer analyzer, BufferAllocator allocator) {
    this.procedures = procedures;
    this.analyzer = analyzer;
    this.allocator = allocator;
  }

  static GatewayException notAdmin() {
    return new GatewayException(
        ErrorCode.INSUFFICIENT_PRIVILEGE, "only an admin may call maintenance procedures");
  }

  Outcome run(
      Statement.Call call,
      Client client,
      AnalysisContext context,
      Cancellation cancellation,
      QueryRecord record) {
    Invocation invocation =
        new Invocation(
            call.catalog(),
            call.procedure(),
            call.positional(),
            call.named(),
            context.timeZone(),
            (table, sql) -> filter(context, table, sql),
            client::wrote);
    List<List<@Nullable Object>> rows = procedures.call(invocation, cancellation);
    record.addRows(rows.size());
    record.succeed();
    return new Outcome.Rows(
        "CALL", new LiteralRows(allocator, Procedures.columns(call.procedure()), rows));
  }

  /** The condition is only analyzed, never run. */
  ScanFilter filter(AnalysisContext context, TableName table, String condition) {
    String sql =
        "SELECT 1 FROM "
            + Stream.of(table.catalog(), table.schema(), table.name())
                .map(DuckDbSql::identifier)
                .collect(joining("."))
            + " WHERE "
            + condition;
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
