package io.lakegate.server.admin;

import io.lakegate.api.access.Identity;
import io.lakegate.api.access.Role;
import io.lakegate.guard.approval.Approval;
import io.lakegate.guard.approval.Approvals;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiCall;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.http.Page;
import io.lakegate.server.http.Problem;
import io.lakegate.server.state.StoredApprovals;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code /api/v1/approvals}. A request shows its whole SQL, so others' are only for approvers. */
public final class ApprovalRoutes {
  private static final String PATH = "/api/v1/approvals";

  private final Approvals approvals;
  private final StoredApprovals stored;

  record Decision(@Nullable String comment) {}

  record ApprovalView(
      String id,
      Approval.Status status,
      String user,
      String endpoint,
      String protocol,
      String application,
      String sql,
      List<String> parameters,
      List<String> tables,
      String reason,
      @Nullable Long estimatedBytes,
      @Nullable Double estimatedCost,
      Instant requestedAt,
      Instant expiresAt,
      @Nullable String decidedBy,
      @Nullable Instant decidedAt,
      String comment) {
    /** The tables and the estimates could tell a requester what a row filter hides. */
    static ApprovalView of(Approval approval, ApiCall call) {
      boolean whole = approves(call.identity());
      Approval.Request request = approval.request();
      return new ApprovalView(
          approval.id(),
          approval.status(),
          request.caller().user(),
          request.caller().endpoint(),
          request.caller().protocol(),
          request.caller().application(),
          request.sql(),
          request.parameters(),
          whole ? request.tables() : List.of(),
          request.reason(),
          whole ? request.estimatedBytes() : null,
          whole ? request.estimatedCost() : null,
          approval.requestedAt(),
          approval.expiresAt(),
          approval.decidedBy(),
          approval.decidedAt(),
          approval.comment());
    }
  }

  public ApprovalRoutes(Approvals approvals, StoredApprovals stored) {
    this.stored = stored;
    this.approvals = approvals;
  }

  public List<ApiRoute> routes() {
    return List.of(
        ApiRoute.get(
                PATH, AccessLevel.USER, "List approvals, newest first: yours, or as approver all")
            .query("status", Approval.Status.class, "Only those with this status")
            .returnsPage(ApprovalView.class, this::list),
        ApiRoute.get(PATH + "/{id}", AccessLevel.USER, "Get an approval")
            .returns(ApprovalView.class, call -> ApprovalView.of(visible(call), call)),
        ApiRoute.post(PATH + "/{id}/grant", AccessLevel.APPROVER, "Let the statement run once")
            .accepts(Decision.class)
            .returns(
                ApprovalView.class,
                call ->
                    ApprovalView.of(
                        approvals.grant(visible(call).id(), call.identity().user(), comment(call)),
                        call)),
        ApiRoute.post(
                PATH + "/{id}/deny",
                AccessLevel.APPROVER,
                "Refuse it, or take back an unused grant")
            .accepts(Decision.class)
            .returns(
                ApprovalView.class,
                call ->
                    ApprovalView.of(
                        approvals.deny(visible(call).id(), call.identity().user(), comment(call)),
                        call)));
  }

  private Page<ApprovalView> list(ApiCall call) {
    Approval.Status status = call.choice("status", Approval.Status.class).orElse(null);
    String user = approves(call.identity()) ? null : call.identity().user();
    return call.page(
        below -> stored.page(status, user, below, call.limit() + 1).stream(),
        Map.Entry::getKey,
        entry -> ApprovalView.of(entry.getValue(), call));
  }

  private Approval visible(ApiCall call) {
    Identity caller = call.identity();
    return approvals
        .find(call.path("id"))
        .filter(found -> approves(caller) || found.request().caller().user().equals(caller.user()))
        .orElseThrow(() -> Problem.notFound("There is no approval \"" + call.path("id") + "\"."));
  }

  private static boolean approves(Identity identity) {
    return identity.isAdmin() || identity.has(Role.APPROVER);
  }

  /** The body may be left out. */
  private static String comment(ApiCall call) {
    return Objects.requireNonNullElse(call.body(Decision.class).comment(), "");
  }
}
