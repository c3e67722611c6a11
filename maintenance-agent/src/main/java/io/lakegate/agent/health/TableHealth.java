package io.lakegate.agent.health;

import io.lakegate.agent.config.Policy;
import io.lakegate.api.table.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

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

  /** Adds what has been found by other means than grading. */
  public TableHealth with(List<Insight> more) {
    return new TableHealth(
        table,
        observed,
        Stream.concat(insights.stream(), more.stream())
            .sorted(Comparator.comparing(Insight::severity).reversed())
            .toList());
  }

  public Tier tier() {
    return Tier.of(insights.stream().map(Insight::severity));
  }
}
