package io.lakegate.agent.config;

import com.google.common.collect.Lists;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.CompactorLimits;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

  private record Layer(String origin, Policy policy) {}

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

  /** That of the shortest {@code erase-within}. */
  public Optional<Duration> shortestErasureStage() {
    return policies.values().stream()
        .flatMap(policy -> policy.erasureStage().stream())
        .min(Comparator.naturalOrder());
  }

  /** The interval, or less: an erasure waits for a pass four times, all in its spare quarter. */
  public Duration betweenPasses() {
    return shortestErasureStage()
        .map(stage -> stage.dividedBy(4))
        .filter(longest -> longest.compareTo(interval) < 0)
        .orElse(interval);
  }

  /** The catalogs that the policies name, for a check against those that are configured. */
  public Set<String> catalogsInPolicies() {
    return policies.keySet().stream()
        .filter(scope -> !scope.equals(EVERY_TABLE))
        .map(scope -> scope.split("\\.", 2)[0])
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The configured policies that cover a table, merged, without regard to its catalog's. */
  public Policy policyFor(TableName table) {
    return policyFor(table, CatalogPolicy.NONE);
  }

  /** Merges the policies that cover a table. For each key the most specific one wins. */
  public Policy policyFor(TableName table, CatalogPolicy catalog) {
    Policy merged = Policy.EMPTY;
    for (Layer layer : layers(table, catalog)) {
      merged = layer.policy().over(merged);
    }
    return merged.in(catalog);
  }

  /** Whether {@code maintenance.mode} is without effect on a table, for its catalog's sake. */
  public boolean leavesToCatalog(TableName table, CatalogPolicy catalog) {
    return catalog.settings().containsKey(origins(table, catalog).get(Setting.MODE.name()));
  }

  /** Every key's value for a table, and where it comes from. */
  public List<EffectiveSetting> explain(TableName table, CatalogPolicy catalog) {
    Map<String, String> values = policyFor(table, catalog).describe();
    Map<String, String> origins = origins(table, catalog);
    return Setting.all().stream()
        .map(
            key ->
                catalog.doubts().containsKey(key)
                    ? new EffectiveSetting(key.name(), "false", catalog.doubts().get(key))
                    : new EffectiveSetting(
                        key.name(),
                        values.getOrDefault(
                            key.name(), key.fallback().map(key::format).orElse(null)),
                        origins.getOrDefault(key.name(), "default")))
        .toList();
  }

  private Map<String, String> origins(TableName table, CatalogPolicy catalog) {
    Map<String, String> origins = new HashMap<>();
    for (Layer layer : layers(table, catalog)) {
      layer.policy().describe().keySet().forEach(key -> origins.put(key, layer.origin()));
    }
    return origins;
  }

  /** Later ones win. Where we and the catalog both set a retention, the longer comes last. */
  private List<Layer> layers(TableName table, CatalogPolicy catalog) {
    List<Layer> ours = new ArrayList<>();
    ours.add(new Layer("maintenance", Policy.EMPTY.with(Setting.MODE, mode.label())));
    scopes(table)
        .forEach(scope -> ours.add(new Layer(scope, policies.getOrDefault(scope, Policy.EMPTY))));
    List<Layer> theirs = new ArrayList<>();
    catalog.settings().forEach((origin, policy) -> theirs.add(new Layer(origin, policy)));
    List<Layer> layers = new ArrayList<>(ours);
    layers.addAll(2, theirs);
    longer(Setting.KEEP_SNAPSHOTS, ours, theirs).ifPresent(layers::add);
    Stream.of(Setting.KEEP_SNAPSHOTS_FOR, Setting.KEEP_REFS_FOR, Setting.ORPHAN_AGE)
        .forEach(key -> longer(key, ours, theirs).ifPresent(layers::add));
    return layers;
  }

  private static <T extends Comparable<T>> Optional<Layer> longer(
      Setting<T> key, List<Layer> ours, List<Layer> theirs) {
    return Stream.of(theirs, ours)
        .flatMap(
            side ->
                Lists.reverse(side).stream()
                    .filter(layer -> layer.policy().find(key).isPresent())
                    .limit(1))
        .max(Comparator.comparing(layer -> layer.policy().get(key)))
        .map(layer -> new Layer(layer.origin(), Policy.EMPTY.set(key, layer.policy().get(key))));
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
