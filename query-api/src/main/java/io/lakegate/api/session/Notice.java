package io.lakegate.api.session;

import org.jspecify.annotations.Nullable;

/**
 * Something that a client must learn while its statement runs.
 *
 * @param approvalId set for {@link Kind#AWAITING_APPROVAL}
 */
public record Notice(Kind kind, String message, @Nullable String approvalId) {
  public enum Kind {
    /** A row limit has ended the result early. It comes after the last row, before the end. */
    RESULT_CUT,
    /** The statement will not start until someone approves it. */
    AWAITING_APPROVAL
  }
}
