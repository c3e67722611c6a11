package io.lakegate.server.config;

import io.lakegate.guard.ApprovalRules;
import io.lakegate.guard.CostLimits;
import io.lakegate.guard.Quota;
import io.lakegate.guard.Quota.Measure;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** The keys of a {@code guards} section that limit cost or ask for approval. */
final class CostReader {
  private CostReader() {}

  /** An endpoint's quotas count what a user runs there; a user's or a group's count all. */
  static CostLimits limits(Section guards, boolean ofEndpoint) {
    Set<Quota> quotas = new HashSet<>();
    if (guards.has("max-rate")) {
      Section rate = guards.section("max-rate").only("queries", "per");
      long queries =
          count(rate, "queries").orElseThrow(() -> rate.error("queries", "the value is missing"));
      quotas.add(quota(rate, Measure.STATEMENTS, (double) queries, ofEndpoint));
    }
    if (guards.has("budgets")) {
      for (Section budget : guards.sections("budgets")) {
        budget.only("scan", "cost", "per").filled("scan", "cost");
        if (!budget.has("scan") && !budget.has("cost")) {
          throw budget.error("scan", "a budget needs scan, cost or both");
        }
        budget
            .size("scan")
            .ifPresent(size -> quotas.add(quota(budget, Measure.BYTES, (double) size, ofEndpoint)));
        money(budget, "cost")
            .ifPresent(cost -> quotas.add(quota(budget, Measure.MONEY, cost, ofEndpoint)));
      }
    }
    return new CostLimits(
        guards.size("max-scan").orElse(CostLimits.NONE.maxScan()),
        money(guards, "max-cost").orElse(CostLimits.NONE.maxCost()),
        count(guards, "max-rows").orElse(CostLimits.NONE.maxRows()),
        quotas);
  }

  static ApprovalRules approval(Section guards) {
    if (!guards.has("approval")) {
      return ApprovalRules.NONE;
    }
    Section section =
        guards
            .section("approval")
            .only("writes", "ddl", "maintenance", "scan-above", "cost-above", "expires-after")
            .filled("writes", "ddl", "maintenance", "scan-above", "cost-above", "expires-after");
    return section.validated(
        () ->
            new ApprovalRules(
                section.flag("writes", false),
                section.flag("ddl", false),
                section.flag("maintenance", false),
                section.size("scan-above").orElse(ApprovalRules.NONE.scanAbove()),
                money(section, "cost-above").orElse(ApprovalRules.NONE.costAbove()),
                section.time("expires-after").orElse(null)));
  }

  private static Quota quota(Section section, Measure measure, double amount, boolean ofEndpoint) {
    Duration per =
        section
            .time("per")
            .orElseThrow(() -> section.error("per", "give the stretch of time, such as 1m or 1d"));
    return section.validated(() -> new Quota(measure, amount, per, ofEndpoint));
  }

  private static Optional<Long> count(Section section, String key) {
    return section.optional(
        key, text -> (long) Values.parseInteger(text, 1, Integer.MAX_VALUE), count -> count);
  }

  private static Optional<Double> money(Section section, String key) {
    return section.optional(key, CostReader::parseMoney, amount -> amount);
  }

  private static double parseMoney(String text) {
    if (!text.strip().matches("\\d{1,15}(\\.\\d{1,15})?|\\.\\d{1,15}")) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not an amount; write a number with no currency, such as 0.50");
    }
    return Double.parseDouble(text);
  }
}
