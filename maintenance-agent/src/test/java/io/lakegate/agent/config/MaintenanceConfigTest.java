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
                "*",
                    Policy.EMPTY
                        .with(Setting.MIN_READS, 1)
                        .with(Setting.COOL_DOWN, Duration.ofHours(1)),
                "lake", Policy.EMPTY.with(Setting.MIN_READS, 2).with(Setting.MODE, "adaptive"),
                "lake.shop", Policy.EMPTY.with(Setting.MIN_READS, 3),
                "lake.shop.eu.orders", Policy.EMPTY.with(Setting.TARGET_FILE_SIZE, 2L << 20)));

    assertThat(config.explain(new TableName("lake", "shop.eu", "orders"), CatalogPolicy.NONE))
        .contains(
            new EffectiveSetting("cool-down", "1h", "*"),
            new EffectiveSetting("mode", "adaptive", "lake"),
            new EffectiveSetting("min-reads", "3", "lake.shop"),
            new EffectiveSetting("target-file-size", "2 MiB", "lake.shop.eu.orders"),
            new EffectiveSetting("orphan-age", "7d", "default"),
            new EffectiveSetting("schedule", null, "default"));
    assertThat(config.policyFor(new TableName("lake", "shopping", "orders")).describe())
        .isEqualTo(Map.of("mode", "adaptive", "min-reads", "2", "cool-down", "1h"));
    assertThat(config.policyFor(new TableName("prod", "shop", "orders")).describe())
        .isEqualTo(Map.of("mode", "manual", "min-reads", "1", "cool-down", "1h"));
    assertThat(config.catalogsInPolicies()).containsExactly("lake");
  }

  @Test
  void thresholdsOnRewritesMayBeLargerThanAnyFile() {
    Policy policy =
        Policy.EMPTY.with(Setting.HAND_OFF_ABOVE, 50L << 30).with(Setting.SIMULATE_ABOVE, 2L << 40);

    assertThat(policy.describe())
        .containsEntry("hand-off-above", "50 GiB")
        .containsEntry("simulate-above", "2 TiB");
  }

  @Test
  void aSizeIsShownInTheUnitsThatTheConfigurationReads() {
    assertThat(Policy.EMPTY.with(Setting.TARGET_FILE_SIZE, 125L << 20).describe())
        .containsEntry("target-file-size", "125 MiB");
    assertThat(Policy.EMPTY.with(Setting.TARGET_FILE_SIZE, 100_000L).describe())
        .containsEntry("target-file-size", "100000 B");
  }

  @Test
  void aBadValueIsRefusedByName() {
    assertThatThrownBy(() -> withPolicies(Map.of("lake.*", Policy.EMPTY)))
        .hasMessageContaining("\"lake.*\" is not a scope");
    Map.<Setting<?>, Object>of(
            Setting.TARGET_FILE_SIZE,
            256L,
            Setting.MIN_READS,
            0,
            Setting.MIN_INPUT_FILES,
            1,
            Setting.ORPHAN_AGE,
            Duration.ofHours(23),
            Setting.SCHEDULE,
            "0 0 31 2 *",
            Setting.WINDOW,
            "22:00-25:00",
            Setting.MODE,
            "auto",
            Setting.SMALL_FILES_WARNING,
            "0.05")
        .forEach(
            (setting, value) ->
                assertThatThrownBy(() -> Policy.EMPTY.with(setting, value))
                    .hasMessageStartingWith(setting + " must be"));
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
