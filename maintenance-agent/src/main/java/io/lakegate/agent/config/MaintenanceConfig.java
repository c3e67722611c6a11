package io.lakegate.agent.config;

import io.lakegate.api.table.TableName;
import io.lakegate.compactor.CompactorLimits;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The {@code maintenance} section. The constructor throws {@link IllegalArgumentException} with a
 * message that names the key.
 *
 * @param interval the pause between two passes over the tables
 * @param quietFor a partition written more recently than this is left alone
 * @param policies by scope: {@code *}, a catalog, {@code catalog.namespace} or a table's full name
 */
public record MaintenanceConfig(
    MaintenanceMode mode,
    Duration interval,
    Duration quietFor,
    Map<String, Policy> policies,
    CompactorLimits compactor) {

  private static final String EVERY_TABLE = "*";
  private static final Duration MIN_INTERVAL = Duration.ofMillis(10);
  private static final Duration LONGEST = Duration.ofDays(365);

  public static final MaintenanceConfig DEFAULT =
      new MaintenanceConfig(
          MaintenanceMode.MANUAL,
          Duration.ofMinutes(1),
          Duration.ofMinutes(5),
          Map.of(),
          CompactorLimits.DEFAULT);

  public MaintenanceConfig {
    if (interval.compareTo(MIN_INTERVAL) < 0 || interval.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException("interval must be from 10ms to 365d");
    }
    if (quietFor.isNegative() || quietFor.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException("quiet-for must be from 0s to 365d");
    }
    policies.keySet().forEach(MaintenanceConfig::checkScope);
    policies = Collections.unmodifiableMap(new LinkedHashMap<>(policies));
  }

  /** The catalogs that the policies name, for a check against those that are configured. */
  public Set<String> catalogsInPolicies() {
    return policies.keySet().stream()
        .filter(scope -> !scope.equals(EVERY_TABLE))
        .map(scope -> scope.split("\\.", 2)[0])
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Merges the policies that cover a table. For each key the most specific one wins. */
  public Policy policyFor(TableName table) {
    Policy merged = policies.getOrDefault(EVERY_TABLE, Policy.EMPTY);
    String scopes = table.schemaName() + ".";
    for (int dot = scopes.indexOf('.'); dot >= 0; dot = scopes.indexOf('.', dot + 1)) {
      merged = policies.getOrDefault(scopes.substring(0, dot), Policy.EMPTY).over(merged);
    }
    return policies.getOrDefault(table.toString(), Policy.EMPTY).over(merged);
  }

  private static void checkScope(String scope) {
    boolean malformed =
        scope.isBlank()
            || scope.contains("*")
            || scope.startsWith(".")
            || scope.endsWith(".")
            || scope.contains("..");
    if (malformed && !scope.equals(EVERY_TABLE)) {
      throw new IllegalArgumentException(
          "policies: \""
              + scope
              + "\" is not a scope; write \"*\", a catalog, catalog.namespace or"
              + " catalog.namespace.table");
    }
  }
}
