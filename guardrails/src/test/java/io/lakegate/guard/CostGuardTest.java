package io.lakegate.guard;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CostGuardTest {
  private static final long GB = 1L << 30;
  private static final double NO_CAP = Double.POSITIVE_INFINITY;
  private static final Quota MONEY = new Quota(Quota.Measure.MONEY, 9, Duration.ofDays(1), true);

  @Test
  void anUnknownCostPassesNoLimitOnMoney() {
    Footprint unknown = new Footprint(List.of(), null, false);

    assertThat(guard(NO_CAP, Set.of()).objection(unknown)).isEmpty();
    assertThat(guard(NO_CAP, Set.of(MONEY)).objection(unknown)).isPresent();
    assertThat(guard(1e9, Set.of()).tooDear("cluster", unknown).remedy())
        .contains("engines.cluster.price");
    assertThat(
            new ApprovalRules(false, false, false, GB, 1e9, null)
                .reason(StatementKind.SELECT, unknown))
        .contains("its cost is unknown, because its engine has no price");
  }

  @Test
  void theCapItselfIsAllowedAndOneByteMoreIsToldExactly() {
    CostGuard guard = guard(NO_CAP, Set.of());
    assertThat(guard.judgeScan(scans(GB - 1, 1))).isEqualTo(Verdict.ALLOW);

    Verdict.Deny denial = (Verdict.Deny) guard.judgeScan(scans(1, GB));
    assertThat(denial.reason()).contains("1,073,741,825 bytes, above the cap of 1,073,741,824");
    assertThat(denial.remedy()).startsWith("Filter c.s.second on id (sort). c.s.first has no");
  }

  @Test
  void aConfidentialFootprintGivesNoFigure() {
    Footprint hidden = new Footprint(scans(7 * GB, 0).scans(), 7.0, true);
    CostGuard guard = guard(1, Set.of());

    assertThat(
            List.of(
                guard.judgeScan(hidden),
                guard.tooDear("cluster", hidden),
                CostGuard.overQuota(MONEY, null, null, hidden),
                new ApprovalRules(false, false, false, GB, 1, null)
                    .reason(StatementKind.SELECT, hidden)))
        .allSatisfy(told -> assertThat(told.toString()).contains("more than").doesNotContain("7"));
  }

  private static CostGuard guard(double maxCost, Set<Quota> quotas) {
    return new CostGuard(new CostLimits(GB, maxCost, Long.MAX_VALUE, quotas));
  }

  private static Footprint scans(long first, long second) {
    return new Footprint(
        List.of(
            new Footprint.Scan(new TableName("c", "s", "first"), first, List.of(), List.of()),
            new Footprint.Scan(
                new TableName("c", "s", "second"), second, List.of(), List.of("id"))),
        0.0,
        false);
  }
}
