package io.lakegate.pipeline;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.query.QueryTrace;
import io.lakegate.api.query.Shape;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.guard.Verdict;
import io.lakegate.guard.privacy.GuardedLake;
import io.lakegate.pipeline.endpoint.Client;
import io.lakegate.pipeline.endpoint.Endpoint;
import io.lakegate.routing.Match;
import io.lakegate.routing.Rule;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.Statement;
import io.lakegate.sql.ViewChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the routing rules make of a statement.
 *
 * @param rule the one that denies it or names its engines, if there is one
 */
record RuleMatch(QueryTrace.Subject subject, @Nullable Rule rule) {
  static RuleMatch of(Client client, Analysis analysis, List<ScanPlan> plans, GuardedLake lake) {
    QueryFacts facts = analysis.facts();
    List<TableName> tables = new ArrayList<>(facts.written());
    if (analysis.statement() instanceof Statement.DropSchema drop
        && lake.unguarded().hasSchema(drop.schema())) {
      tables.addAll(lake.unguarded().tables(drop.schema()));
      tables.addAll(lake.unguarded().storedViews(drop.schema()));
    }
    lake.viewsNamed().stream().filter(view -> !tables.contains(view)).forEachOrdered(tables::add);
    for (ScanPlan plan : plans) {
      TableRef table = plan.scan().table();
      if (!(plan instanceof RowScan) || table.metadata() != null) {
        tables.add(table.name());
      }
    }
    ScanPlan.Size size = ScanPlan.total(plans);
    Match.Subject subject =
        new Match.Subject(
            client.caller(), client.groups(), facts.kind(), facts.shape(), tables, size.bytes());
    return new RuleMatch(
        new QueryTrace.Subject(facts.kind(), client.groups(), tables, size),
        escaped(client, analysis.statement()).orElse(deciding(client.endpoint(), subject)));
  }

  /** Rules go by today's names, so whoever is denied something must not choose another. */
  private static Optional<Rule> escaped(Client client, Statement statement) {
    Stream<Statement.Rename> renames = Stream.empty();
    if (statement instanceof Statement.AlterTables alter) {
      renames = alter.renames().stream();
    } else if (statement instanceof Statement.ChangeViews views) {
      renames =
          views.changes().stream()
              .flatMap(
                  change ->
                      change instanceof ViewChange.Rename rename
                          ? Stream.of(new Statement.Rename(rename.view(), rename.to()))
                          : Stream.empty());
    }
    return renames
        .flatMap(
            rename ->
                client.endpoint().rules().stream()
                    .filter(
                        rule ->
                            rule.isEscapedBy(
                                client.caller(), client.groups(), rename.from(), rename.to())))
        .findFirst();
  }

  /** The configuration ensures that no denial for this endpoint looks beyond the caller. */
  static Verdict onUnanalyzed(Endpoint endpoint, Caller caller, List<String> groups) {
    Match.Subject subject =
        new Match.Subject(caller, groups, StatementKind.SELECT, Shape.SCAN, List.of(), 0);
    return verdictOf(deciding(endpoint, subject));
  }

  Verdict verdict() {
    return verdictOf(rule);
  }

  private static @Nullable Rule deciding(Endpoint endpoint, Match.Subject subject) {
    return Rule.deciding(endpoint.rules(), subject).orElse(null);
  }

  private static Verdict verdictOf(@Nullable Rule rule) {
    return rule == null || rule.deny() == null
        ? Verdict.ALLOW
        : new Verdict.Deny(ErrorCode.INSUFFICIENT_PRIVILEGE, rule.deny() + " (" + rule + ")", null);
  }
}
