package io.lakegate.agent.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Ints;
import io.lakegate.agent.cleanup.OrphanSweep;
import io.lakegate.lake.catalog.StoredPolicy;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * Reads Apache Polaris's four policies of maintenance. Their {@code config} is a free map, of which
 * the schemas' examples are carried out. Any other key may be meant to keep something, so it stops
 * a step that deletes.
 */
public final class PolarisPolicies {
  private static final String VERSION = "2025-02-03";
  private static final Map<String, Setting<Boolean>> STEPS =
      Map.of(
          "system.data-compaction", Setting.COMPACT,
          "system.metadata-compaction", Setting.REWRITE_MANIFESTS,
          "system.snapshot-expiry", Setting.EXPIRE_SNAPSHOTS,
          "system.orphan-file-removal", Setting.REMOVE_ORPHANS);

  private final Map<String, Policy> settings = new TreeMap<>();
  private final List<String> orphanFolders = new ArrayList<>();
  private final Map<Setting<Boolean>, String> doubts = new HashMap<>();
  private final List<String> leftOut = new ArrayList<>();
  private @Nullable Integer manifestSpec;

  private PolarisPolicies() {}

  /** Polaris has resolved the inheritance, so there is one policy of each type at most. */
  public static CatalogPolicy read(List<StoredPolicy> stored) {
    PolarisPolicies reader = new PolarisPolicies();
    Set<String> types = new HashSet<>();
    for (StoredPolicy policy : stored) {
      Setting<Boolean> step = STEPS.get(policy.type());
      if (step != null) {
        try {
          require(types.add(policy.type()), "another of its type applies too");
          reader.add(step, policy);
        } catch (IllegalArgumentException e) {
          reader.doubts.put(
              step, "Polaris's policy " + policy.name() + " is not understood: " + e.getMessage());
        }
      }
    }
    return new CatalogPolicy(
        reader.settings, reader.orphanFolders, reader.manifestSpec, reader.doubts, reader.leftOut);
  }

  private void add(Setting<Boolean> step, StoredPolicy stored) {
    JsonNode content = parse(stored.content());
    String enable = content.path("enable").asText();
    require(enable.matches("true|false"), "enable must be true or false");
    Policy policy = Policy.EMPTY.with(step, Boolean.valueOf(enable));
    if (step == Setting.COMPACT && policy.get(step)) {
      policy = policy.with(Setting.COMPACT_COLD, true);
    }
    for (Map.Entry<String, JsonNode> field : content.properties()) {
      policy = withField(policy, step, stored, field.getKey(), field.getValue());
    }
    settings.merge(
        "polaris: " + stored.name() + (stored.inherited() ? " (inherited)" : ""),
        policy,
        Policy::over);
  }

  private Policy withField(
      Policy policy, Setting<Boolean> step, StoredPolicy stored, String name, JsonNode value) {
    boolean sweeps = step == Setting.REMOVE_ORPHANS;
    if (value.isNull() || name.equals("enable")) {
      return policy;
    } else if (name.equals("version")) {
      require(List.of("", VERSION).contains(value.asText()), "its version is not " + VERSION);
    } else if (name.equals("config")) {
      require(value.isObject(), "config must be an object");
      Policy all = policy;
      for (Map.Entry<String, JsonNode> entry : value.properties()) {
        all = withOption(all, step, stored, entry.getKey(), entry.getValue().asText());
      }
      return all;
    } else if (sweeps && name.equals("max_orphan_file_age_in_days")) {
      Duration age = days(name, value.asText());
      return policy.with(Setting.ORPHAN_AGE, Collections.max(List.of(age, OrphanSweep.MIN_AGE)));
    } else if (sweeps && name.equals("locations")) {
      require(value.isArray(), "locations must be a list");
      for (JsonNode folder : value) {
        require(folder.isTextual() && !folder.asText().isBlank(), "locations must list folders");
        orphanFolders.add(folder.asText());
      }
    } else {
      throw new IllegalArgumentException("it has the unknown field " + name);
    }
    return policy;
  }

  private Policy withOption(
      Policy policy, Setting<Boolean> step, StoredPolicy stored, String key, String value) {
    return switch (step.name() + " " + key) {
      case "compact target_file_size_bytes" ->
          policy.with(Setting.TARGET_FILE_SIZE, whole(key, value));
      case "compact compaction_strategy" ->
          value.matches("(?i)bin[-_]?pack|sort")
              ? policy.with(Setting.CHOOSE_LAYOUT, value.equalsIgnoreCase("sort"))
              : without(policy, step, stored, key, value);
      case "rewrite-manifests spec_id" -> {
        manifestSpec = Ints.saturatedCast(whole(key, value));
        yield policy;
      }
      case "expire-snapshots min_snapshot_to_keep" ->
          policy.with(Setting.KEEP_SNAPSHOTS, Math.max(1, Ints.saturatedCast(whole(key, value))));
      case "expire-snapshots max_snapshot_age_days" ->
          policy.with(Setting.KEEP_SNAPSHOTS_FOR, days(key, value));
      case "expire-snapshots max_ref_age_days" ->
          policy.with(Setting.KEEP_REFS_FOR, days(key, value));
      // In no mode is less deleted than here, where a mismatch stops the sweep.
      case "remove-orphans prefix_mismatch_mode" -> policy;
      default -> without(policy, step, stored, key, value);
    };
  }

  private Policy without(
      Policy policy, Setting<Boolean> step, StoredPolicy stored, String key, String value) {
    // Every example in the schemas has this placeholder.
    if (!(key.equals("key1") && value.equals("value1"))) {
      require(
          step == Setting.COMPACT || step == Setting.REWRITE_MANIFESTS,
          "its config has the unknown key " + key);
      leftOut.add("The " + key + " of Polaris's policy " + stored.name() + " is not carried out.");
    }
    return policy;
  }

  private static JsonNode parse(String content) {
    try {
      return JsonUtil.mapper().readTree(content);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("its content is not JSON", e);
    }
  }

  /** Polaris takes a number in a string as well. */
  private static long whole(String key, String value) {
    require(value.matches("\\d{1,18}"), key + " must be a whole number, 0 or more");
    return Long.parseLong(value);
  }

  private static Duration days(String key, String value) {
    require(value.matches("\\d{1,9}(\\.\\d{1,20})?"), key + " must be a number of days, 0 or more");
    return Duration.ofSeconds(
        new BigDecimal(value)
            .multiply(BigDecimal.valueOf(Duration.ofDays(1).toSeconds()))
            .setScale(0, RoundingMode.UP)
            .longValue());
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
