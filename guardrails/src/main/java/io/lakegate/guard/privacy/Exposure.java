package io.lakegate.guard.privacy;

/** How much of a table a user may see. */
public enum Exposure {
  OPEN,
  /** Every row, but not every value. */
  MASKED,
  /** Not every row, and so no figure that counts them. It may have masks too. */
  FILTERED,
  /** Not even that it exists, if it does. */
  HIDDEN
}
