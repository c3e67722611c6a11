package io.lakegate.agent.config;

import io.lakegate.api.table.TableName;
import io.lakegate.compactor.CompactorLimits;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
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
 * @param timeZone of schedules and windows
 * @param policies by scope: {@code *}, a catalog, {@code catalog.namespace} or a table's full name
 */
public record MaintenanceConfig(
    MaintenanceMode mode,
    Duration interval,
    Duration quietFor,
    Map<String, Policy> policies,
    CompactorLimits compactor,
    Budget budget,
    ZoneId timeZone) {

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

  /** With the default budget, in UTC. */
  public MaintenanceConfig(
      MaintenanceMode mode,
      Duration interval,
      Duration quietFor,
      Map<String, Policy> policies,
      CompactorLimits compactor) {
    this(mode, interval, quietFor, policies, compactor, Budget.DEFAULT, ZoneId.of("UTC"));
  }

  public MaintenanceConfig withMode(MaintenanceMode other) {
    return new MaintenanceConfig(other, interval, quietFor, policies, compactor, budget, timeZone);
  }

  public MaintenanceConfig withPolicies(Map<String, Policy> others) {
    return new MaintenanceConfig(mode, interval, quietFor, others, compactor, budget, timeZone);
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
    Policy merged = Policy.EMPTY.with(Setting.MODE, mode.label());
    for (String scope : scopes(table)) {
      merged = policies.getOrDefault(scope, Policy.EMPTY).over(merged);
    }
    return merged;
  }

  /** Every key's value for a table, and where it comes from. */
  public List<EffectiveSetting> explain(TableName table) {
    Map<String, EffectiveSetting> effective = new LinkedHashMap<>();
    for (Setting<?> setting : Setting.all()) {
      effective.put(
          setting.name(),
          new EffectiveSetting(
              setting.name(), setting.fallback().map(setting::format).orElse(null), "default"));
    }
    effective.put(
        Setting.MODE.name(),
        new EffectiveSetting(Setting.MODE.name(), mode.label(), "maintenance"));
    for (String scope : scopes(table)) {
      policies
          .getOrDefault(scope, Policy.EMPTY)
          .describe()
          .forEach((key, value) -> effective.put(key, new EffectiveSetting(key, value, scope)));
    }
    return List.copyOf(effective.values());
  }

  /** The most general first. */
  private static List<String> scopes(TableName table) {
    List<String> scopes = new ArrayList<>(List.of(EVERY_TABLE));
    String path = table.schemaName() + ".";
    for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
      scopes.add(path.substring(0, dot));
    }
    scopes.add(table.toString());
    return scopes;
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
