package io.lakegate.agent.config;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code maintenance.policies}, or several merged. A key that is not set has its
 * default.
 */
public final class Policy {
  public static final Policy EMPTY = new Policy(Map.of(), null);

  private final Map<Setting<?>, Object> values;
  private final @Nullable CatalogPolicy catalog;

  private Policy(Map<Setting<?>, Object> values, @Nullable CatalogPolicy catalog) {
    this.values = values;
    this.catalog = catalog;
  }

  /**
   * A copy with one more key.
   *
   * @param given in the setting's {@link Setting.Form}
   * @throws IllegalArgumentException with a message that names the key
   */
  public Policy with(Setting<?> setting, Object given) {
    return new Policy(Map.of(setting, setting.parse(given)), null).over(this);
  }

  /** The value that the policy itself sets. */
  public <T> Optional<T> find(Setting<T> setting) {
    return setting.cast(values.get(setting));
  }

  /** For a setting that has a default. */
  public <T> T get(Setting<T> setting) {
    return find(setting).or(setting::fallback).orElseThrow();
  }

  /** What the table's catalog says beyond the keys. It has no part in equality. */
  public CatalogPolicy catalog() {
    return catalog == null ? CatalogPolicy.NONE : catalog;
  }

  /** Whether the sequence has the step of this switch, and the catalog's will for it is known. */
  public boolean runs(Setting<Boolean> step) {
    return get(step) && !catalog().doubts().containsKey(step);
  }

  /**
   * How long each stage of an erasure waits: applying deletes, expiring snapshots, and emptying the
   * caches or the trash. That leaves a quarter of the deadline for delays.
   */
  public Optional<Duration> erasureStage() {
    return find(Setting.ERASE_WITHIN).map(deadline -> deadline.dividedBy(4));
  }

  /** What so much of the agent's work costs. */
  public double costOf(Duration work) {
    return get(Setting.PRICE_PER_HOUR).doubleValue() * (double) work.toMillis() / 3_600_000;
  }

  /** What keeping so many bytes costs in a month. */
  public double monthlyCostOf(long bytes) {
    return get(Setting.PRICE_PER_TB_MONTH).doubleValue() * (double) bytes / (double) (1L << 40);
  }

  /** The keys that the policy sets, as the configuration would spell them. */
  public Map<String, String> describe() {
    Map<String, String> texts = new LinkedHashMap<>();
    Setting.all()
        .forEach(
            setting ->
                find(setting).ifPresent(value -> texts.put(setting.name(), setting.format(value))));
    return texts;
  }

  Policy over(Policy general) {
    Map<Setting<?>, Object> merged = new HashMap<>(general.values);
    merged.putAll(values);
    return new Policy(merged, general.catalog);
  }

  /** A copy that has this value, which is parsed already. */
  Policy set(Setting<?> setting, Object value) {
    return new Policy(Map.of(setting, value), null).over(this);
  }

  Policy in(CatalogPolicy source) {
    return new Policy(values, source);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Policy policy && describe().equals(policy.describe());
  }

  @Override
  public int hashCode() {
    return describe().hashCode();
  }

  @Override
  public String toString() {
    return describe().toString();
  }
}
