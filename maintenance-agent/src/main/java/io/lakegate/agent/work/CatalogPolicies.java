package io.lakegate.agent.work;

import io.lakegate.agent.config.CatalogPolicy;
import io.lakegate.agent.config.PolarisPolicies;
import io.lakegate.agent.health.Insight;
import io.lakegate.agent.health.Severity;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.LakeCatalog;
import io.lakegate.lake.catalog.Parallel;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Asks the catalogs what they want done to their tables. Thread-safe, and never fails. */
public final class CatalogPolicies {
  /** After a failure that took longer, the next tables do not each wait for the same. */
  private static final Duration SLOW = Duration.ofSeconds(10);

  private static final int REQUESTS = 8;

  private record Outage(Instant until, String cause) {}

  private final Lakehouse lake;
  private final InstantSource clock;
  private final Map<String, Outage> outages = new ConcurrentHashMap<>();

  public CatalogPolicies(Lakehouse lake, InstantSource clock) {
    this.lake = lake;
    this.clock = clock;
  }

  /** In the tables' order. */
  public Map<TableName, CatalogPolicy> fetch(List<TableName> tables) {
    Map<TableName, CatalogPolicy> all = new LinkedHashMap<>();
    Parallel.map(tables, REQUESTS, () -> {}, table -> Map.entry(table, fetch(table)))
        .forEach(each -> all.put(each.getKey(), each.getValue()));
    return all;
  }

  public CatalogPolicy fetch(TableName table) {
    return fetch(table, CatalogPolicy.NONE);
  }

  /** Without an answer, it is the {@code last} one with every step in doubt. */
  CatalogPolicy fetch(TableName table, CatalogPolicy last) {
    LakeCatalog catalog = lake.source(table.catalog());
    Instant start = clock.instant();
    Outage outage = outages.get(table.catalog());
    if (catalog.maintainsItself()) {
      return CatalogPolicy.S3_TABLES;
    } else if (outage != null && start.isBefore(outage.until())) {
      return last.outOfReach(outage.cause());
    }
    try {
      return PolarisPolicies.read(catalog.policies(table));
    } catch (GatewayException e) {
      Duration waited = Duration.between(start, clock.instant());
      if (waited.compareTo(SLOW) > 0) {
        outages.put(table.catalog(), new Outage(clock.instant().plus(waited), e.getMessage()));
      }
      return last.outOfReach(e.getMessage());
    }
  }

  static Stream<Insight> insights(CatalogPolicy policy) {
    return Stream.concat(
        policy.doubts().values().stream()
            .distinct()
            .sorted()
            .map(
                doubt ->
                    new Insight(
                        Insight.Kind.CATALOG_POLICY,
                        Severity.WARNING,
                        "Maintenance waits, since " + doubt + ".",
                        "Mend that in the catalog. system.table_policies shows the steps that wait.")),
        policy.leftOut().stream()
            .map(
                option ->
                    new Insight(
                        Insight.Kind.CATALOG_POLICY,
                        Severity.LOW,
                        option,
                        "Remove it, unless another tool reads it.")));
  }
}
