package io.lakegate.server.mcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.api.access.Identity;
import io.lakegate.api.session.QueryService;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.SessionRequest;
import io.lakegate.guard.GuardConfig;
import io.lakegate.server.pipeline.Endpoint;
import io.lakegate.server.privacy.DataGuards;
import io.lakegate.server.privacy.GuardedLake;
import java.util.List;
import java.util.Map;

/** The caller of a tool, on one endpoint. Tools reach the lake only through this. */
record Agent(Identity identity, Endpoint endpoint, QueryService sessions, DataGuards dataGuards) {
  /** Whose a query is. Groups count, because they decide what its rows may show. */
  record Owner(String user, List<String> groups, String endpoint) {}

  Owner owner() {
    return new Owner(identity.user(), identity.groups(), endpoint.name());
  }

  GuardConfig guards() {
    return endpoint.guards().of(identity.user(), identity.groups()).config();
  }

  GuardedLake lake() {
    return dataGuards.view(guards().data());
  }

  /** A statement that needs approval fails at once in this session, after a notice of the id. */
  QuerySession open() {
    return sessions.open(
        new SessionRequest(
            identity,
            endpoint.name(),
            "mcp",
            Map.of("application_name", "agent", "lakegate.approval_wait", "off")));
  }

  /** Runs a short statement of our own, and gives each row as an object. */
  List<ObjectNode> query(String sql, Object... parameters) {
    try (QuerySession session = open()) {
      return Answer.of(session, new Sql(sql, List.of(parameters)), notice -> {}).objects();
    }
  }
}
