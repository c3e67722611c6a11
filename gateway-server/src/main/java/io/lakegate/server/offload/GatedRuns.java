package io.lakegate.server.offload;

import io.lakegate.api.session.TrinoService;
import io.lakegate.api.session.TrinoSession;
import io.lakegate.pipeline.endpoint.Gate;
import io.lakegate.pipeline.session.PassThroughs;
import io.lakegate.wire.trino.Answer;
import io.lakegate.wire.trino.LocalStatements;
import io.lakegate.wire.trino.StatementRequest;

/** Starts statements in the gateway's own sessions, each behind a gate. */
record GatedRuns(LocalStatements local, TrinoService sessions) {
  Answer start(StatementRequest request, Gate gate) {
    return local.start(
        request,
        asked -> {
          TrinoSession session = sessions.open(asked);
          PassThroughs.guard(session, gate);
          return session;
        });
  }
}
