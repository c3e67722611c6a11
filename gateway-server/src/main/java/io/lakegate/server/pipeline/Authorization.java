package io.lakegate.server.pipeline;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.guard.Verdict;
import io.lakegate.server.privacy.WriteGuard;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.Statement;

/** Whether a client may run a statement at all, whatever it would cost. */
final class Authorization {
  private Authorization() {}

  static void check(Client client, Analysis analysis, QueryRecord record) {
    QueryFacts facts = analysis.facts();
    if (client.guards().authorize(record.caller(), facts) instanceof Verdict.Deny denial) {
      throw record.deny(denial.toException());
    }
    if (new WriteGuard(record.discretion().lake()).judge(analysis) instanceof Verdict.Deny denial) {
      throw record.deny(denial.toException());
    }
    if (analysis.statement() instanceof Statement.Call && !client.isAdmin()) {
      throw record.deny(ProcedureCalls.notAdmin());
    }
    RoutingRules.checkKind(client.endpoint(), facts.kind(), record);
    boolean writes =
        facts.kind().writes() && !(analysis.statement() instanceof Statement.ExplainRoute);
    if (writes && client.isReadOnly()) {
      throw new GatewayException(
          ErrorCode.READ_ONLY, "cannot execute " + facts.kind() + " in a read-only transaction");
    }
  }
}
