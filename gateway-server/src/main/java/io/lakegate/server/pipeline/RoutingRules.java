package io.lakegate.server.pipeline;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.query.QueryTrace;
import io.lakegate.api.query.Shape;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.Lakehouse;
import io.lakegate.routing.Match;
import io.lakegate.routing.Rule;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds a statement against its endpoint's statement kinds and the routing rules. */
final class RoutingRules {
  private RoutingRules() {}

  static void checkKind(Endpoint endpoint, StatementKind kind, QueryRecord record) {
    if (!endpoint.policy().allows(kind)) {
      String allowed =
          endpoint.policy().statements().stream().map(Enum::name).collect(joining(", "));
      throw record.deny(
          new GatewayException(
                  ErrorCode.INSUFFICIENT_PRIVILEGE,
                  "endpoint \"%s\" takes no %s statements".formatted(endpoint.name(), kind))
              .withHint("It takes: " + allowed + "."));
    }
  }

  /**
   * Returns the rule that names the statement's engines, if there is one.
   *
   * @throws GatewayException if a rule denies the statement
   */
  static @Nullable Rule apply(
      Client client,
      Analysis analysis,
      List<ScanPlan> plans,
      Lakehouse lakehouse,
      QueryRecord record) {
    QueryFacts facts = analysis.facts();
    List<TableName> tables = new ArrayList<>(facts.written());
    if (analysis.statement() instanceof Statement.DropSchema drop
        && lakehouse.view().hasSchema(drop.schema())) {
      tables.addAll(lakehouse.tables(drop.schema()));
    }
    for (ScanPlan plan : plans) {
      TableRef table = plan.scan().table();
      if (!(plan instanceof RowScan) || table.metadata() != null) {
        tables.add(table.name());
      }
    }
    ScanPlan.Size size = ScanPlan.total(plans);
    Match.Subject subject =
        new Match.Subject(
            record.caller(), client.groups(), facts.kind(), facts.shape(), tables, size.bytes());
    Rule rule = deciding(client, subject);
    record.ruled(new QueryTrace.Subject(facts.kind(), client.groups(), tables, size), rule);
    return unlessDenied(rule, record);
  }

  /** The configuration ensures that no denial for this endpoint looks beyond the caller. */
  static void applyToNative(Client client, QueryRecord record) {
    unlessDenied(
        deciding(
            client,
            new Match.Subject(
                record.caller(), client.groups(), StatementKind.SELECT, Shape.SCAN, List.of(), 0)),
        record);
  }

  private static @Nullable Rule deciding(Client client, Match.Subject subject) {
    return Rule.deciding(client.endpoint().rules(), subject).orElse(null);
  }

  private static @Nullable Rule unlessDenied(@Nullable Rule rule, QueryRecord record) {
    if (rule != null && rule.deny() != null) {
      throw record.deny(
          new GatewayException(ErrorCode.INSUFFICIENT_PRIVILEGE, rule.deny() + " (" + rule + ")"));
    }
    return rule;
  }
}
