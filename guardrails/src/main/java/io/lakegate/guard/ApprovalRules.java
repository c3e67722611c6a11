package io.lakegate.guard;

import io.lakegate.api.query.StatementKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which statements wait for a person. A threshold that is not set has the largest value of its
 * type.
 *
 * @param expiresAfter null unless it was given
 */
public record ApprovalRules(
    boolean writes,
    boolean ddl,
    boolean maintenance,
    long scanAbove,
    double costAbove,
    @Nullable Duration expiresAfter) {
  public static final ApprovalRules NONE =
      new ApprovalRules(false, false, false, Long.MAX_VALUE, Double.POSITIVE_INFINITY, null);

  private static final Duration DEFAULT_LIFETIME = Duration.ofHours(1);

  public ApprovalRules {
    if (expiresAfter != null
        && (expiresAfter.compareTo(Duration.ofSeconds(1)) < 0
            || expiresAfter.compareTo(Duration.ofDays(30)) > 0)) {
      throw new IllegalArgumentException("expires-after must be from 1s to 30d");
    }
  }

  /** Both at once: a statement waits if either says so. */
  public ApprovalRules and(ApprovalRules other) {
    boolean otherIsShorter =
        expiresAfter == null
            || (other.expiresAfter != null && other.expiresAfter.compareTo(expiresAfter) < 0);
    return new ApprovalRules(
        writes || other.writes,
        ddl || other.ddl,
        maintenance || other.maintenance,
        Math.min(scanAbove, other.scanAbove),
        Math.min(costAbove, other.costAbove),
        otherIsShorter ? other.expiresAfter : expiresAfter);
  }

  /** How long a request may wait for its decision, and then a grant for its use. */
  public Duration lifetime() {
    return Objects.requireNonNullElse(expiresAfter, DEFAULT_LIFETIME);
  }

  /** Why a statement needs approval; empty if it needs none. */
  public Optional<String> reason(StatementKind kind, Footprint footprint) {
    List<String> reasons = new ArrayList<>();
    reasonOfKind(kind).ifPresent(reasons::add);
    if (footprint.bytes() > scanAbove) {
      reasons.add("it would scan " + footprint.bytesAgainst(scanAbove, "the threshold"));
    }
    if (needsApprovalAt(footprint.cost())) {
      reasons.add(
          footprint.cost() == null
              ? "its cost is unknown, because its engine has no price"
              : "it would cost " + footprint.costAgainst(costAbove, "the threshold"));
    }
    return reasons.isEmpty() ? Optional.empty() : Optional.of(String.join(", and ", reasons));
  }

  /** An unknown cost, given as null, is above every threshold. */
  public boolean needsApprovalAt(@Nullable Double cost) {
    return cost == null ? Double.isFinite(costAbove) : cost > costAbove;
  }

  /** Creating a table with rows, and dropping one, are writes as much as they are DDL. */
  private Optional<String> reasonOfKind(StatementKind kind) {
    return switch (kind) {
      case INSERT, UPDATE, DELETE, MERGE -> when(writes, "it changes rows");
      case DDL -> when(ddl || writes, "it creates, alters or drops a table or a schema");
      case CALL -> when(maintenance, "it calls a maintenance procedure");
      case SELECT, SESSION -> Optional.empty();
    };
  }

  private static Optional<String> when(boolean condition, String reason) {
    return condition ? Optional.of(reason) : Optional.empty();
  }
}
