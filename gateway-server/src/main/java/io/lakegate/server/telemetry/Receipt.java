package io.lakegate.server.telemetry;

import org.jspecify.annotations.Nullable;

/**
 * What became of one query.
 *
 * @param reason may name tables, and never quotes a value
 */
public record Receipt(Outcome outcome, @Nullable String reason) {
  public enum Outcome {
    /** Recorded, with a filter that can skip files. */
    FILTERED,
    /** Recorded, with no such filter. */
    UNFILTERED,
    DUPLICATE,
    /** The gateway itself sent it. */
    OWN,
    /** It failed, was cancelled, or has not ended. */
    UNSUCCESSFUL,
    TOO_OLD,
    /** It reads no table's current rows. */
    NO_READS,
    /** None of its tables is in the lake. */
    OTHER_TABLES,
    UNREADABLE
  }

  static Receipt of(Outcome outcome) {
    return new Receipt(outcome, null);
  }
}
