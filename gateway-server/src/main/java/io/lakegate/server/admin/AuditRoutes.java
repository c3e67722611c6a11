package io.lakegate.server.admin;

import io.lakegate.guard.AuditEntry;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiCall;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.http.Page;
import io.lakegate.server.http.Problem;
import io.lakegate.server.state.AuditTrail;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code /api/v1/audit}. */
public final class AuditRoutes {
  private final AuditTrail trail;
  private final Visibility visibility;

  record AuditView(
      Instant at,
      AuditEntry.Verdict verdict,
      String user,
      String endpoint,
      String protocol,
      String application,
      String queryId,
      String sql,
      String tables,
      @Nullable String sqlState,
      String reason,
      @Nullable String approvalId,
      @Nullable String decidedBy) {
    static AuditView of(AuditEntry entry) {
      return new AuditView(
          entry.at(),
          entry.verdict(),
          entry.caller().user(),
          entry.caller().endpoint(),
          entry.caller().protocol(),
          entry.caller().application(),
          entry.queryId(),
          entry.sql(),
          entry.tables(),
          entry.sqlState(),
          entry.reason(),
          entry.approvalId(),
          entry.decidedBy());
    }
  }

  public AuditRoutes(AuditTrail trail, Visibility visibility) {
    this.trail = trail;
    this.visibility = visibility;
  }

  public List<ApiRoute> routes() {
    return List.of(
        ApiRoute.get("/api/v1/audit", AccessLevel.ADMIN, "List the guards' verdicts, newest first")
            .query("user", String.class, "Only this user's statements")
            .query("verdict", AuditEntry.Verdict.class, "Only this verdict")
            .query("query", String.class, "Only the statement with this id")
            .query("approval", String.class, "Only what concerns the approval with this id")
            .returnsPage(AuditView.class, this::list));
  }

  private Page<AuditView> list(ApiCall call) {
    if (!visibility.of(call.identity()).seesValues()) {
      throw Problem.forbidden("A user whose own guards hide data may not read the audit trail.");
    }
    AuditTrail.Filter filter =
        new AuditTrail.Filter(
            call.query("user").orElse(null),
            call.choice("verdict", AuditEntry.Verdict.class).orElse(null),
            call.query("query").orElse(null),
            call.query("approval").orElse(null));
    return call.page(
        below -> trail.page(filter, below, call.limit() + 1).stream(),
        Map.Entry::getKey,
        entry -> AuditView.of(entry.getValue()));
  }
}
