package io.lakegate.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.guard.ApprovalRules;
import io.lakegate.guard.CostLimits;
import io.lakegate.guard.GuardConfig;
import io.lakegate.guard.Quota;
import io.lakegate.guard.Quota.Measure;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The keys of cost guards, approvals, webhooks and the state database. */
class CostConfigTest {
  @Test
  void theStricterOfEachLimitApplies() {
    ConfigFile file =
        parse(
            """
            endpoints:
              a:
                guards:
                  max-scan: 2 KB
                  max-rows: 5
                  budgets: [{scan: 1 KB, cost: 3, per: 1d}]
                  approval: {ddl: true, scan-above: 9 B, expires-after: 2h}
            users:
              bob:
                password: x
                guards:
                  max-scan: 3 KB
                  max-cost: .25
                  max-rate: {queries: 7, per: 1m}
                  approval: {writes: true, scan-above: 8 B, expires-after: 3h}
            """);
    GuardConfig guards = file.config().endpoints().get(0).guards().of("bob", List.of()).config();

    assertThat(guards.cost())
        .isEqualTo(
            new CostLimits(
                2048,
                0.25,
                5,
                Set.of(
                    new Quota(Measure.BYTES, 1024, Duration.ofDays(1), true),
                    new Quota(Measure.MONEY, 3, Duration.ofDays(1), true),
                    new Quota(Measure.STATEMENTS, 7, Duration.ofMinutes(1), false))));
    assertThat(guards.approval())
        .isEqualTo(
            new ApprovalRules(true, true, false, 8, Double.POSITIVE_INFINITY, Duration.ofHours(2)));
  }

  @Test
  void secretsAreNotShown() {
    ConfigFile file =
        parse(
            """
            state: {url: "jdbc:postgresql://db/lakegate?password=hunter2", password: hunter2}
            webhooks: [{url: "https://chat.example.com/hunter2", secret: hunter2}]
            """);

    assertThat(file.effectiveYaml() + file.config().state() + file.config().webhooks())
        .contains("jdbc:postgresql://db/lakegate", "https://chat.example.com")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          endpoints: {a: {guards: {max-cost: $5}}} | with no currency
          endpoints: {a: {guards: {max-rows: 0}}} | from 1 to
          endpoints: {a: {guards: {max-rate: {per: 1m}}}} | max-rate.queries: the value is missing
          endpoints: {a: {guards: {max-rate: {queries: 1, per: 1ms}}}} | from 1s to 366d
          endpoints: {a: {guards: {budgets: [{per: 1d}]}}} | needs scan, cost or both
          endpoints: {a: {guards: {budgets: [{scan: 1 GB}]}}} | such as 1m or 1d
          endpoints: {a: {guards: {approval: {write: true}}}} | did you mean "writes"
          endpoints: {a: {guards: {approval: {expires-after: 0}}}} | from 1s to 30d
          webhooks: [{url: "ftp://example.com/hunter2"}] | must begin with http
          webhooks: [{url: "https://a:hunter2@example.com"}] | use secret
          webhooks: [{url: "https://example.com/a hunter2"}] | not a URL
          webhooks: [{url: "https://example.com", events: [all]}] | approval.requested
          state: {url: "jdbc:postgresql://a:hunter2@db/x"} | state.password
          state: {password: hunter2} | needs state.url
          """)
  void aFaultIsNamed(String yaml, String words) {
    assertThatThrownBy(() -> parse(yaml))
        .hasMessageContaining(words)
        .hasMessageNotContaining("hunter2");
  }

  private static ConfigFile parse(String yaml) {
    return ConfigFile.parse(yaml, Path.of("").toAbsolutePath());
  }
}
