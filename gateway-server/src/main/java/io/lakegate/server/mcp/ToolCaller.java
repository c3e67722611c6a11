package io.lakegate.server.mcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.api.access.Identity;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Caller;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.QueryService;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.SessionRequest;
import io.lakegate.guard.GuardConfig;
import io.lakegate.guard.privacy.DataGuards;
import io.lakegate.guard.privacy.GuardedLake;
import io.lakegate.pipeline.endpoint.Endpoint;
import java.util.List;
import java.util.Map;

/** The caller of a tool, on one endpoint. Tools reach the lake only through this. */
record ToolCaller(
    Identity identity, Endpoint endpoint, QueryService sessions, DataGuards dataGuards) {
  private static final String PROTOCOL = "mcp";
  private static final String APPLICATION = "agent";

  /** Whose a query is. Groups count, because they decide what its rows may show. */
  record Owner(String user, List<String> groups, String endpoint) {}

  Owner owner() {
    return new Owner(identity.user(), identity.groups(), endpoint.name());
  }

  GuardConfig guards() {
    return endpoint.guards().of(identity.user(), identity.groups()).config();
  }

  /** Refuses rows that were read for the same owner, with more rights or fewer guards. */
  void requireAccessOf(ToolCaller earlier) {
    if (!identity.roles().containsAll(earlier.identity.roles())
        || !endpoint.canReplace(earlier.endpoint, identity)) {
      throw new GatewayException(
              ErrorCode.INSUFFICIENT_PRIVILEGE,
              "the user's rights have changed since this statement ran")
          .withHint("Run it again.");
    }
    Caller caller = new Caller(identity.user(), endpoint.name(), PROTOCOL, APPLICATION);
    endpoint.requireNoStricterThan(earlier.endpoint, caller, identity.groups());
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
            PROTOCOL,
            ClientDialect.POSTGRES,
            Map.of("application_name", APPLICATION, "lakegate.approval_wait", "off")));
  }

  /** Runs a short statement of our own, and gives each row as an object. */
  List<ObjectNode> query(String sql, Object... parameters) {
    try (QuerySession session = open()) {
      return Answer.of(session, new Sql(sql, List.of(parameters)), notice -> {}).objects();
    }
  }
}
