package io.lakegate.loadtest.differential;

import io.lakegate.loadtest.differential.Answer.Failure;
import io.lakegate.loadtest.differential.Answer.Rows;
import java.util.Set;

/** How the gateway's answer stands to the reference's, with the difference or a refusal's cause. */
public record Verdict(Kind kind, String detail) {
  /**
   * SQL leaves open whether a value that cannot affect the result is computed, and so whether a bad
   * division, an overflow or a subquery's second row is noticed there.
   */
  private static final Set<String> OF_UNUSED_VALUES = Set.of("22012", "22003", "21000");

  /** Likewise for a null in a row that Trino would order. */
  private static final String OF_UNUSED_ROW =
      "ROW comparison not supported for fields with null elements";

  public enum Kind {
    SAME_ROWS,
    SAME_ERROR,
    /** Only the reference noticed an error in a value that may be unused, or it failed itself. */
    UNDECIDED,
    /** Trino cannot plan every correlated subquery, so there is nothing to compare with. */
    BEYOND_REFERENCE,
    REFUSED,
    WRONG_ANSWER,
    WRONG_ERROR,
    INTERNAL_ERROR;

    boolean isFault() {
      return compareTo(REFUSED) > 0;
    }
  }

  static Verdict of(Answer actual, Answer expected, Dialect dialect) {
    if (expected instanceof Failure failure
        && failure.message().endsWith("Given correlated subquery is not supported")
        && !(actual instanceof Failure own && own.state().equals(Answer.INTERNAL))) {
      return new Verdict(Kind.BEYOND_REFERENCE, "");
    }
    if (actual instanceof Failure failure) {
      return ofFailure(failure, expected);
    }
    if (expected instanceof Failure failure) {
      boolean open =
          OF_UNUSED_VALUES.contains(failure.state())
              || failure.message().equals(OF_UNUSED_ROW)
              || hasNoAnswer(failure);
      return new Verdict(
          open ? Kind.UNDECIDED : Kind.WRONG_ANSWER, actual + " instead of " + expected);
    }
    return ((Rows) actual)
        .differenceFrom((Rows) expected, dialect)
        .map(difference -> new Verdict(Kind.WRONG_ANSWER, difference))
        .orElse(new Verdict(Kind.SAME_ROWS, ""));
  }

  private static Verdict ofFailure(Failure actual, Answer expected) {
    String both = actual + " instead of " + expected;
    if (actual.state().equals(Answer.INTERNAL)) {
      return new Verdict(Kind.INTERNAL_ERROR, both);
    }
    if (expected instanceof Failure other
        && (actual.state().equals(other.state()) || (isOfData(actual) && isOfData(other)))) {
      return new Verdict(Kind.SAME_ERROR, both);
    }
    if (actual.state().equals(Answer.REFUSED)
        || actual.message().contains("numeric field overflow")) {
      return new Verdict(
          Kind.REFUSED, actual.message().replaceAll("\"[^\"]*\"|'[^']*'|\\b\\d+\\b", "…"));
    }
    boolean open = expected instanceof Failure other && hasNoAnswer(other);
    return new Verdict(open ? Kind.UNDECIDED : Kind.WRONG_ERROR, both);
  }

  /** Which of several bad values is met first depends on the plan. */
  private static boolean isOfData(Failure failure) {
    return failure.state().matches("2[12].*");
  }

  private static boolean hasNoAnswer(Failure reference) {
    return reference.state().equals(Answer.INTERNAL);
  }
}
