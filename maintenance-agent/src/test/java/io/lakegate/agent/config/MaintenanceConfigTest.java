package io.lakegate.agent.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.table.TableName;
import io.lakegate.compactor.CompactorLimits;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MaintenanceConfigTest {
  @Test
  void theMostSpecificPolicyWinsKeyByKey() {
    MaintenanceConfig config =
        withPolicies(
            Map.of(
                "*", new Policy(1L << 20, 1, 2, Duration.ofHours(1)),
                "lake", new Policy(null, 2, 3, null),
                "lake.shop", new Policy(null, 3, null, null),
                "lake.shop.eu.orders", new Policy(2L << 20, null, null, null)));

    assertThat(config.policyFor(new TableName("lake", "shop.eu", "orders")))
        .isEqualTo(new Policy(2L << 20, 3, 3, Duration.ofHours(1)));
    assertThat(config.policyFor(new TableName("lake", "shopping", "orders")))
        .isEqualTo(new Policy(1L << 20, 2, 3, Duration.ofHours(1)));
    assertThat(config.policyFor(new TableName("prod", "shop", "orders")))
        .isEqualTo(new Policy(1L << 20, 1, 2, Duration.ofHours(1)));
    assertThat(config.catalogsInPolicies()).containsExactly("lake");
  }

  @Test
  void aBadValueIsRefusedByName() {
    assertThatThrownBy(() -> withPolicies(Map.of("lake.*", Policy.EMPTY)))
        .hasMessageContaining("\"lake.*\" is not a scope");
    assertThatThrownBy(() -> new Policy(256L, null, null, null))
        .hasMessageContaining("target-file-size");
    assertThatThrownBy(() -> new Policy(null, 0, null, null)).hasMessageContaining("min-reads");
    assertThatThrownBy(() -> new Policy(null, null, 1, null))
        .hasMessageContaining("min-input-files");
    assertThatThrownBy(() -> new CompactorLimits(1000, 1, 0)).hasMessageContaining("memory");
    assertThatThrownBy(
            () ->
                new MaintenanceConfig(
                    MaintenanceMode.MANUAL,
                    Duration.ZERO,
                    Duration.ZERO,
                    Map.of(),
                    CompactorLimits.DEFAULT))
        .hasMessageContaining("interval");
  }

  private static MaintenanceConfig withPolicies(Map<String, Policy> policies) {
    MaintenanceConfig base = MaintenanceConfig.DEFAULT;
    return new MaintenanceConfig(
        base.mode(), base.interval(), base.quietFor(), policies, base.compactor());
  }
}
