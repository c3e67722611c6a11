package io.lakegate.guard;

import io.lakegate.api.query.Caller;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One verdict of the guards, or one decision of an approver.
 *
 * @param tables those that the statement reads or changes, with commas between
 * @param decidedBy the approver, for {@code GRANTED} and {@code DENIED}
 */
public record AuditEntry(
    Instant at,
    Verdict verdict,
    Caller caller,
    String queryId,
    String sql,
    String tables,
    @Nullable String sqlState,
    String reason,
    @Nullable String approvalId,
    @Nullable String decidedBy) {

  public enum Verdict {
    ALLOWED,
    REFUSED,
    /** The result reached its row limit. */
    CUT,
    /** The statement needs an approval that it does not have. */
    HELD,
    GRANTED,
    DENIED,
    /** Stands for entries that could not be stored. */
    LOST;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
