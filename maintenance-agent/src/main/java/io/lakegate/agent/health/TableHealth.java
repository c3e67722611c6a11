package io.lakegate.agent.health;

import io.lakegate.agent.config.Policy;
import io.lakegate.api.table.TableName;
import java.util.List;

/** The grade of a table, and what it rests on. The insights come worst first. */
public record TableHealth(TableName table, Observations observed, List<Insight> insights) {
  public static TableHealth of(TableName table, Observations observed, Policy policy) {
    return new TableHealth(table, observed, new Diagnosis(table, observed, policy).insights());
  }

  public static TableHealth unreadable(TableName table, String why) {
    Insight insight =
        new Insight(
            Insight.Kind.UNREADABLE,
            Severity.CRITICAL,
            "Its metadata cannot be read: " + why,
            "Check the storage and the credentials, or restore the missing files.");
    return new TableHealth(table, Observations.NONE, List.of(insight));
  }

  public Tier tier() {
    return Tier.of(insights.stream().map(Insight::severity));
  }
}
