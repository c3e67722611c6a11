package io.lakegate.pipeline.catalog;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.Map;
import java.util.Optional;

/** A user's view of their own sessions, and their means to stop one. */
final class ActivityRows {
  private ActivityRows() {}

  static Map<String, CatalogRows> all() {
    return Map.of(
        "pg_stat_activity",
        (lake, wanted) -> lake.user().sessions().get().stream().map(each -> row(lake, each)));
  }

  /** Empty in a session of another protocol. */
  static Optional<Integer> ownProcessId(CatalogUser user) {
    return user.sessions().get().stream()
        .filter(Activity::own)
        .map(own -> own.backend().processId())
        .findFirst();
  }

  /** False for another user's session, just as for one that does not exist. */
  static boolean signal(CatalogUser user, long processId, boolean terminate) {
    for (Activity session : user.sessions().get()) {
      if (session.backend().processId() == processId) {
        if (terminate) {
          session
              .backend()
              .terminate()
              .accept(
                  new GatewayException(
                      ErrorCode.SESSION_REVOKED,
                      "terminating connection because of a call of pg_terminate_backend"));
        } else {
          session.backend().cancel().run();
        }
        return true;
      }
    }
    return false;
  }

  private static Row row(Inventory lake, Activity session) {
    return new Row()
        .with("datid", lake.databaseOid(session.database()))
        .with("datname", session.database())
        .with("pid", session.backend().processId())
        .with("usesysid", lake.userOid())
        .with("usename", lake.user().name())
        .with("application_name", session.application())
        .with("client_addr", session.backend().address())
        .with("backend_start", session.connected())
        .with("query_start", session.queryStarted())
        .with("state_change", session.stateChanged())
        .with("state", session.state())
        .with("query", session.query())
        .with("backend_type", "client backend");
  }
}
