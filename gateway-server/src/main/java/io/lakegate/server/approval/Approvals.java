package io.lakegate.server.approval;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.server.state.Approval;
import io.lakegate.server.state.Approval.Status;
import io.lakegate.server.state.StoredApprovals;
import io.lakegate.server.webhook.Webhook;
import io.lakegate.server.webhook.Webhooks;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Takes requests for approval and the decisions on them, and announces both. Thread-safe. */
public final class Approvals {
  /** Asking the database also finds what was decided on another replica. */
  private static final long POLL_MILLIS = 200;

  private static final int MAX_COMMENT_LENGTH = 2000;

  private final StoredApprovals store;
  private final Webhooks webhooks;
  private final InstantSource clock;

  public Approvals(StoredApprovals store, Webhooks webhooks, InstantSource clock) {
    this.store = store;
    this.webhooks = webhooks;
    this.clock = clock;
  }

  /**
   * Uses up the statement's grant and returns it as {@code USED}, or else returns its pending
   * request.
   */
  public Approval claim(Approval.Request request, StoredApprovals.Terms terms) {
    StoredApprovals.Claim claim = store.claim(request, terms);
    if (claim.isNew()) {
      announce(
          Webhook.Event.APPROVAL_REQUESTED,
          "%s asks for approval %s of a statement on endpoint %s, because %s."
              .formatted(
                  request.caller().user(),
                  claim.approval().id(),
                  request.caller().endpoint(),
                  request.reason()),
          claim.approval());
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

  List<Map.Entry<Long, Approval>> page(
      @Nullable Status status, @Nullable String user, long below, int limit) {
    return store.page(status, user, below, limit);
  }

  /** The caller has checked that the approver has that role. */
  Approval grant(String id, String approver, String comment) {
    if (get(id).request().caller().user().equals(approver)) {
      throw new GatewayException(
              ErrorCode.INSUFFICIENT_PRIVILEGE, "nobody may grant their own request")
          .withHint("Ask another approver.");
    }
    return decide(id, Status.GRANTED, approver, comment);
  }

  /** Also takes back a grant that has not been used. */
  Approval deny(String id, String approver, String comment) {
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
    announce(
        Webhook.Event.APPROVAL_DECIDED,
        "%s %s approval %s, which %s asked for."
            .formatted(approver, decision.label(), id, decided.request().caller().user()),
        decided);
    return decided;
  }

  /** Leaves out the SQL and its parameters, which may hold data that should not leave. */
  private void announce(Webhook.Event event, String text, Approval approval) {
    Approval.Request request = approval.request();
    Map<String, @Nullable Object> data = new LinkedHashMap<>();
    data.put("id", approval.id());
    data.put("status", approval.status().label());
    data.put("user", request.caller().user());
    data.put("endpoint", request.caller().endpoint());
    data.put("tables", request.tables());
    data.put("reason", request.reason());
    data.put("estimatedBytes", request.estimatedBytes());
    data.put("estimatedCost", request.estimatedCost());
    data.put("expiresAt", approval.expiresAt().toString());
    data.put("decidedBy", approval.decidedBy());
    webhooks.send(event, text, data);
  }
}
