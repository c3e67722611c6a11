package io.lakegate.server.offload;

import io.lakegate.api.query.Caller;
import io.lakegate.guard.privacy.GuardedLake;
import io.lakegate.pipeline.endpoint.Endpoint;
import io.lakegate.pipeline.endpoint.PassThrough;
import io.lakegate.sql.Analysis;
import io.lakegate.wire.trino.StatementRequest;
import java.util.List;
import java.util.Map;

/** One statement of a client of a pass-through endpoint. */
record Visit(StatementRequest request, Endpoint endpoint, Cluster cluster, ClientHeaders headers) {
  String user() {
    return request.identity().user();
  }

  boolean isGuarded() {
    return !endpoint.guards().of(user(), request.identity().groups()).isEmpty();
  }

  PassThrough.Offload mode() {
    return cluster.config().offload();
  }

  Caller caller() {
    return new Caller(user(), endpoint.name(), "trino", headers.application());
  }

  Clearances.Asker asker() {
    return new Clearances.Asker(cluster, endpoint.name(), headers.forProbes());
  }

  Kind kind(Analysis analysis, GuardedLake lake) {
    return Kind.of(
        analysis,
        lake,
        cluster.config(),
        new Kind.Sender(user(), request.sql(), headers.settings()));
  }

  StatementRequest with(Map<String, List<String>> others) {
    return new StatementRequest(
        request.identity(), endpoint.name(), request.sql(), others, request.address());
  }
}
