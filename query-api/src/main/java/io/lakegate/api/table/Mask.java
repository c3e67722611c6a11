package io.lakegate.api.table;

/**
 * What a user gets in place of a stored value. Later constants are stricter, but for the first two.
 */
public enum Mask {
  /** The HMAC-SHA-256 of the value's text, in hex. Null stays null. */
  HASH,
  /** {@link #REDACTED}, and then the last four characters of a text that has more than four. */
  LAST4,
  /** {@link #REDACTED}, even for null. */
  REDACT,
  NULL,
  /** The column or field is not there at all. */
  EXCLUDE;

  public static final String REDACTED = "***";

  /** Reveals no more than either. A hash and the last four each tell something the other hides. */
  public Mask and(Mask other) {
    Mask later = compareTo(other) > 0 ? this : other;
    return later == LAST4 && this != other ? REDACT : later;
  }

  /** Whether the result is the same for every stored value. */
  public boolean isConstant() {
    return this != HASH && this != LAST4;
  }
}
