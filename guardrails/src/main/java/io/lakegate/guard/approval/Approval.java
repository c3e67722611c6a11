package io.lakegate.guard.approval;

import io.lakegate.api.query.Caller;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A request that a person let one statement run, and what has become of it.
 *
 * @param expiresAt when a pending request lapses, or a grant that has not been used
 * @param comment the approver's, or empty
 */
public record Approval(
    String id,
    Status status,
    Request request,
    Instant requestedAt,
    Instant expiresAt,
    @Nullable String decidedBy,
    @Nullable Instant decidedAt,
    String comment) {

  public enum Status {
    PENDING,
    GRANTED,
    DENIED,
    USED,
    EXPIRED;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * What the approver is shown.
   *
   * @param queryId of the run that first asked
   * @param sql whole and as it was sent
   * @param parameters as SQL constants
   * @param estimatedCost null if it is unknown
   */
  public record Request(
      Caller caller,
      String queryId,
      String sql,
      List<String> parameters,
      List<String> tables,
      String reason,
      long estimatedBytes,
      @Nullable Double estimatedCost) {}
}
