package io.lakegate.guard.approval;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.Notice;
import java.time.temporal.ChronoUnit;

/**
 * Ends a run of a statement that has no approval yet. By then the run holds no slot and no
 * snapshot; the session waits, and runs the statement anew.
 */
public final class ApprovalNeeded extends RuntimeException {
  private final transient Approval approval;

  public ApprovalNeeded(Approval approval) {
    super(approval.id(), null, false, false);
    this.approval = approval;
  }

  public Approval approval() {
    return approval;
  }

  public Notice notice() {
    return new Notice(
        Notice.Kind.AWAITING_APPROVAL,
        "waiting for approval %s, because %s; the request expires at %s"
            .formatted(approval.id(), approval.request().reason(), expiry()),
        approval.id());
  }

  /** For a client that does not wait. */
  public GatewayException toError() {
    return new GatewayException(
            ErrorCode.APPROVAL_PENDING,
            "this statement needs approval %s, because %s"
                .formatted(approval.id(), approval.request().reason()))
        .withHint(
            "Send it again, unchanged, once the approval is granted. The request expires at %s."
                .formatted(expiry()));
  }

  private String expiry() {
    return approval.expiresAt().truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
