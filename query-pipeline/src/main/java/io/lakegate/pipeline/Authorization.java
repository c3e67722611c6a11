package io.lakegate.pipeline;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableName;
import io.lakegate.guard.Verdict;
import io.lakegate.guard.privacy.GuardedLake;
import io.lakegate.guard.privacy.WriteGuard;
import io.lakegate.pipeline.endpoint.Client;
import io.lakegate.pipeline.endpoint.Endpoint;
import io.lakegate.routing.EndpointPolicy;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a client may run a statement at all, whatever it would cost. */
final class Authorization {
  private Authorization() {}

  /**
   * @throws GatewayException for a write in a read-only transaction, which no guard has refused
   */
  static Verdict judge(Client client, Analysis analysis, GuardedLake lake) {
    QueryFacts facts = analysis.facts();
    EndpointPolicy policy = client.endpoint().policy();
    if (client.guards().authorize(client.caller(), facts) instanceof Verdict.Deny denial) {
      return denial;
    } else if (new WriteGuard(lake).judge(analysis) instanceof Verdict.Deny denial) {
      return denial;
    } else if (analysis.statement() instanceof Statement.Call && !client.isAdmin()) {
      return deny("only an admin may call maintenance procedures", null);
    } else if (!policy.allows(facts.kind())) {
      return deny(
          "endpoint \"%s\" takes no %s statements"
              .formatted(client.endpoint().name(), facts.kind()),
          policy.statements().stream().map(Enum::name).collect(joining(", ", "It takes: ", ".")));
    }
    if (lake.hidesAnything() && "off".equals(client.settings().get("row_security"))) {
      // A dump asks for this, so that it cannot silently lack rows.
      for (TableScan scan : facts.scans()) {
        TableName table = scan.table().name();
        if (lake.isFiltered(table)) {
          return deny(
              "query would be affected by row-level security policy for table \"%s\""
                  .formatted(table.name()),
              "For only the rows that you may see, set row_security to on, as pg_dump's"
                  + " --enable-row-security does.");
        }
      }
    }
    if (facts.kind().writes() && !analysis.isDry() && client.isReadOnly()) {
      throw new GatewayException(
          ErrorCode.READ_ONLY, "cannot execute " + facts.kind() + " in a read-only transaction");
    }
    return Verdict.ALLOW;
  }

  /** The configuration refuses this for its own users, but a token can bring any group. */
  static Verdict judgeNative(Client client) {
    return client.guards().isEmpty()
        ? RuleMatch.onUnanalyzed(client.endpoint(), client.caller(), client.groups())
        : deny(
            "native SQL is never analyzed, so a user with guards may not send it",
            "Connect to another endpoint.");
  }

  static Verdict judgePassThrough(Endpoint endpoint, Caller caller, List<String> groups) {
    return endpoint.guards().of(caller.user(), groups).isEmpty()
        ? RuleMatch.onUnanalyzed(endpoint, caller, groups)
        : deny("the statements of a user with guards are never passed through", null);
  }

  private static Verdict deny(String reason, @Nullable String remedy) {
    return new Verdict.Deny(ErrorCode.INSUFFICIENT_PRIVILEGE, reason, remedy);
  }
}
