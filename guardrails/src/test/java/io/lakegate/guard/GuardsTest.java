package io.lakegate.guard;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.query.Shape;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.TableName;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GuardsTest {
  private static final Caller CALLER = new Caller("bot", "agents", "postgres", "");
  private static final TableName ORDERS = new TableName("lake", "shop", "orders");

  private final Guards readOnly =
      new Guards(new GuardConfig(true, DataPolicy.NONE, CostLimits.NONE, ApprovalRules.NONE));

  @ParameterizedTest
  @EnumSource(names = {"SELECT", "SESSION"})
  void readOnlyAllowsReadsAndHousekeeping(StatementKind kind) {
    assertThat(readOnly.authorize(CALLER, facts(kind))).isEqualTo(Verdict.ALLOW);
  }

  @ParameterizedTest
  @EnumSource(
      names = {"SELECT", "SESSION"},
      mode = EnumSource.Mode.EXCLUDE)
  void readOnlyRefusesEveryOtherKind(StatementKind kind) {
    assertThat(readOnly.authorize(CALLER, facts(kind)))
        .isInstanceOfSatisfying(
            Verdict.Deny.class, denial -> assertThat(denial.code().sqlState()).isEqualTo("25006"));
  }

  @Test
  void readOnlyRefusesAReadThatAlsoWrites() {
    assertThat(readOnly.authorize(CALLER, facts(StatementKind.SELECT, ORDERS)))
        .isInstanceOfSatisfying(
            Verdict.Deny.class,
            denial -> assertThat(denial.reason()).contains("agents", "lake.shop.orders"));
  }

  @ParameterizedTest
  @EnumSource
  void anUnguardedEndpointAllowsEverything(StatementKind kind) {
    assertThat(new Guards(GuardConfig.NONE).authorize(CALLER, facts(kind, ORDERS)))
        .isEqualTo(Verdict.ALLOW);
  }

  private static QueryFacts facts(StatementKind kind, TableName... written) {
    return new QueryFacts(kind, Shape.SCAN, "f", List.of(), List.of(), List.of(written));
  }
}
