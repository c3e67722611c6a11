package io.lakegate.server.webhook;

import io.lakegate.api.query.Caller;
import io.lakegate.guard.approval.Approval;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Announces requests for approval, and the decisions on them. */
public record ApprovalEvents(Webhooks webhooks) implements Consumer<Approval> {
  /** Leaves out the SQL and its parameters, which may hold data that should not leave. */
  @Override
  public void accept(Approval approval) {
    Approval.Request request = approval.request();
    Caller caller = request.caller();
    Map<String, @Nullable Object> data = new LinkedHashMap<>();
    data.put("id", approval.id());
    data.put("status", approval.status().label());
    data.put("user", caller.user());
    data.put("endpoint", caller.endpoint());
    data.put("tables", request.tables());
    data.put("reason", request.reason());
    data.put("estimatedBytes", request.estimatedBytes());
    data.put("estimatedCost", request.estimatedCost());
    data.put("expiresAt", approval.expiresAt().toString());
    data.put("decidedBy", approval.decidedBy());
    if (approval.decidedBy() == null) {
      String text =
          "%s asks for approval %s of a statement on endpoint %s, because %s."
              .formatted(caller.user(), approval.id(), caller.endpoint(), request.reason());
      webhooks.send(Webhook.Event.APPROVAL_REQUESTED, text, data);
    } else {
      String text =
          "%s %s approval %s, which %s asked for."
              .formatted(
                  approval.decidedBy(), approval.status().label(), approval.id(), caller.user());
      webhooks.send(Webhook.Event.APPROVAL_DECIDED, text, data);
    }
  }
}
