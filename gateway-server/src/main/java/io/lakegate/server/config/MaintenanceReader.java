package io.lakegate.server.config;

import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Policy;
import io.lakegate.compactor.CompactorLimits;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code maintenance} section. The agent's own records check the bounds. */
final class MaintenanceReader {
  private MaintenanceReader() {}

  static MaintenanceConfig read(Section section, List<String> catalogs) {
    section.only("mode", "interval", "quiet-for", "policies", "compactor");
    MaintenanceConfig defaults = MaintenanceConfig.DEFAULT;
    MaintenanceConfig config =
        section.validated(
            () ->
                new MaintenanceConfig(
                    section.value(
                        "mode", defaults.mode(), MaintenanceReader::mode, MaintenanceMode::label),
                    section.time("interval", defaults.interval()),
                    section.time("quiet-for", defaults.quietFor()),
                    policies(section.section("policies")),
                    compactor(section.section("compactor"))));
    for (String catalog : config.catalogsInPolicies()) {
      if (!catalogs.contains(catalog)) {
        throw section.error(
            "policies",
            "there is no catalog \"%s\"; a scope starts with one of: %s"
                .formatted(catalog, String.join(", ", catalogs)));
      }
    }
    return config;
  }

  private static MaintenanceMode mode(String text) {
    return Stream.of(MaintenanceMode.values())
        .filter(mode -> mode.label().equalsIgnoreCase(text.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "\"" + text + "\" is not manual, scheduled or adaptive"));
  }

  private static Map<String, Policy> policies(Section section) {
    Map<String, Policy> policies = new LinkedHashMap<>();
    section.keys().forEach(scope -> policies.put(scope, policy(section.section(scope))));
    return policies;
  }

  private static Policy policy(Section section) {
    section
        .notBuilt("snapshot expiry", "keep-snapshots-for", "keep-snapshots")
        .notBuilt("orphan removal", "orphan-age")
        .only("target-file-size", "min-reads", "min-input-files", "cool-down");
    return section.validated(
        () ->
            new Policy(
                section
                    .optional("target-file-size", Units::parseSize, Units::formatSize)
                    .orElse(null),
                count(section, "min-reads"),
                count(section, "min-input-files"),
                section.optional("cool-down", Units::parseTime, Units::formatTime).orElse(null)));
  }

  private static @Nullable Integer count(Section section, String key) {
    return section
        .optional(key, text -> Section.parseInteger(text, 1, Integer.MAX_VALUE), count -> count)
        .orElse(null);
  }

  private static CompactorLimits compactor(Section section) {
    section.only("memory", "threads", "max-spill");
    CompactorLimits defaults = CompactorLimits.DEFAULT;
    return section.validated(
        () ->
            new CompactorLimits(
                section.size("memory", defaults.memory()),
                section.integer("threads", defaults.threads(), 1, Integer.MAX_VALUE),
                section.size("max-spill", defaults.maxSpill())));
  }
}
