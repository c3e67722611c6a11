package io.lakegate.guard.approval;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.guard.approval.Approval.Status;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Takes requests for approval and the decisions on them, and announces both. Thread-safe. */
public final class Approvals {
  /** Asking the database also finds what was decided on another replica. */
  private static final long POLL_MILLIS = 200;

  private static final int MAX_COMMENT_LENGTH = 2000;

  private final ApprovalStore store;
  private final Consumer<Approval> announcer;
  private final InstantSource clock;

  /** The announcer is given each new request, and each decision. */
  public Approvals(ApprovalStore store, Consumer<Approval> announcer, InstantSource clock) {
    this.store = store;
    this.announcer = announcer;
    this.clock = clock;
  }

  /**
   * Uses up the statement's grant and returns it as {@code USED}, or else returns its pending
   * request.
   */
  public Approval claim(Approval.Request request, ApprovalStore.Terms terms) {
    ApprovalStore.Claim claim = store.claim(request, terms);
    if (claim.isNew()) {
      announcer.accept(claim.approval());
    }
    return claim.approval();
  }

  /**
   * Returns once the request has been granted.
   *
   * @throws GatewayException if it is denied, if it expires, or on cancellation, which leaves it
   *     pending
   */
  public void await(Approval request, Cancellation cancellation) {
    CountDownLatch cancelled = new CountDownLatch(1);
    Cancellation.Registration registration = cancellation.onCancel(cancelled::countDown);
    Optional<Approval> outcome = Optional.empty();
    try (registration) {
      while (outcome.isEmpty() && !cancelled.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        outcome = outcomeOf(request);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new GatewayException(ErrorCode.QUERY_CANCELED, "the wait was interrupted", e);
    }
    cancellation.throwIfCancelled();
    requireGrant(outcome.orElseThrow());
  }

  /** Empty while there is none. An outage of the database does not end the wait. */
  private Optional<Approval> outcomeOf(Approval request) {
    try {
      return store.isPending(request.id()) ? Optional.empty() : Optional.of(get(request.id()));
    } catch (GatewayException e) {
      if (e.code() == ErrorCode.STATE_UNAVAILABLE
          && clock.instant().isBefore(request.expiresAt())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static void requireGrant(Approval approval) {
    if (approval.status() == Status.DENIED) {
      throw new GatewayException(
          ErrorCode.INSUFFICIENT_PRIVILEGE,
          "approval %s was denied by %s%s"
              .formatted(
                  approval.id(),
                  approval.decidedBy(),
                  approval.comment().isEmpty() ? "" : ": " + approval.comment()));
    } else if (approval.status() == Status.EXPIRED) {
      throw new GatewayException(
              ErrorCode.INSUFFICIENT_PRIVILEGE, "approval " + approval.id() + " has expired")
          .withHint("Send the statement again to ask anew.");
    }
  }

  public Optional<Approval> find(String id) {
    return store.find(id);
  }

  private Approval get(String id) {
    return find(id)
        .orElseThrow(
            () ->
                new GatewayException(
                    ErrorCode.UNDEFINED_OBJECT, "there is no approval \"" + id + "\""));
  }

  /** The caller has checked that the approver has that role. */
  public Approval grant(String id, String approver, String comment) {
    if (get(id).request().caller().user().equals(approver)) {
      throw new GatewayException(
              ErrorCode.INSUFFICIENT_PRIVILEGE, "nobody may grant their own request")
          .withHint("Ask another approver.");
    }
    return decide(id, Status.GRANTED, approver, comment);
  }

  /** Also takes back a grant that has not been used. */
  public Approval deny(String id, String approver, String comment) {
    return decide(id, Status.DENIED, approver, comment);
  }

  private Approval decide(String id, Status decision, String approver, String comment) {
    if (comment.length() > MAX_COMMENT_LENGTH) {
      throw new GatewayException(
          ErrorCode.INVALID_PARAMETER_VALUE,
          "a comment may have up to " + MAX_COMMENT_LENGTH + " characters");
    }
    Approval decided =
        store
            .decide(id, decision, approver, comment)
            .orElseThrow(
                () ->
                    new GatewayException(
                        ErrorCode.NOT_IN_PREREQUISITE_STATE,
                        "approval %s is already %s".formatted(id, get(id).status().label())));
    announcer.accept(decided);
    return decided;
  }
}
