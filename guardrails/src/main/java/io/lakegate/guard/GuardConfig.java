package io.lakegate.guard;

/**
 * The guards of an endpoint, a group or a user, or of several of those together.
 *
 * @param readOnly refuses every statement that would change a table or the catalog
 */
public record GuardConfig(
    boolean readOnly, DataPolicy data, CostLimits cost, ApprovalRules approval) {
  public static final GuardConfig NONE =
      new GuardConfig(false, DataPolicy.NONE, CostLimits.NONE, ApprovalRules.NONE);

  /** Both at once: of each guard, the stricter. The order does not matter. */
  public GuardConfig and(GuardConfig other) {
    return new GuardConfig(
        readOnly || other.readOnly,
        data.and(other.data),
        cost.and(other.cost),
        approval.and(other.approval));
  }

  /** Whether the other plainly gives every row that these do. Guards on writes do not count. */
  public boolean limitsReadsAsMuchAs(GuardConfig other) {
    return data.hidesAllOf(other.data)
        && cost.isWithin(other.cost)
        && approval.scanAbove() <= other.approval.scanAbove()
        && approval.costAbove() <= other.approval.costAbove();
  }
}
