package io.lakegate.sql.foreign.lenient;

/** The names of the calls that stand for what the tree has no node for. No function has them. */
public final class LenientNodes {
  /** Something that was skipped, with the names and subqueries in it. */
  public static final String UNKNOWN = "(unknown)";

  /** A star, and the columns that it leaves out. */
  public static final String EXCEPT = "(except)";

  /** A statement's text or name, and the list of its arguments. */
  public static final String EXECUTE = "(execute)";

  private LenientNodes() {}
}
