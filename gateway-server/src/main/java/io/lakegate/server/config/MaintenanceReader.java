package io.lakegate.server.config;

import io.lakegate.agent.config.Budget;
import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.compactor.CompactorLimits;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The {@code maintenance} section. The agent's own records check the bounds. */
final class MaintenanceReader {
  private MaintenanceReader() {}

  static MaintenanceConfig read(Section section, List<String> catalogs) {
    section.only("mode", "interval", "quiet-for", "time-zone", "policies", "budget", "compactor");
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
                    compactor(section.section("compactor")),
                    budget(section.section("budget")),
                    section.value(
                        "time-zone", defaults.timeZone(), MaintenanceReader::zone, ZoneId::getId)));
    return withKnownCatalogs(section, config, catalogs);
  }

  /** Reads {@code policies} from a section that has nothing else. */
  static MaintenanceConfig checked(Section section, GatewayConfig gateway) {
    Map<String, Policy> policies = policies(section.section("policies"));
    try {
      return withKnownCatalogs(
          section, gateway.maintenance().withPolicies(policies), gateway.lake().names());
    } catch (IllegalArgumentException e) {
      throw new ConfigException(String.valueOf(e.getMessage()));
    }
  }

  private static MaintenanceConfig withKnownCatalogs(
      Section section, MaintenanceConfig config, List<String> catalogs) {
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

  static Map<String, Policy> policies(Section section) {
    Map<String, Policy> policies = new LinkedHashMap<>();
    section.keys().forEach(scope -> policies.put(scope, policy(section.section(scope))));
    return policies;
  }

  private static Policy policy(Section section) {
    section.only(Setting.all().stream().map(Setting::name).toArray(String[]::new));
    Policy policy = Policy.EMPTY;
    for (Setting<?> setting : Setting.all()) {
      Optional<?> given = given(section, setting);
      try {
        policy = given.isPresent() ? policy.with(setting, given.get()) : policy;
      } catch (IllegalArgumentException e) {
        throw section.error(
            setting.name(),
            String.valueOf(e.getMessage()).substring(setting.name().length()).strip());
      }
    }
    return policy;
  }

  private static Optional<?> given(Section section, Setting<?> setting) {
    String key = setting.name();
    return switch (setting.form()) {
      case SIZE -> section.size(key);
      case COUNT ->
          section.optional(
              key, text -> Values.parseInteger(text, 1, Integer.MAX_VALUE), count -> count);
      case DURATION -> section.time(key);
      case FLAG -> section.optional(key, Values::parseFlag, flag -> flag);
      case TEXT -> section.optional(key, text -> text, text -> text);
    };
  }

  private static Budget budget(Section section) {
    section.only("concurrency", "bytes-per-hour");
    return section.validated(
        () ->
            new Budget(
                section.integer("concurrency", Budget.DEFAULT.concurrency(), 1, Integer.MAX_VALUE),
                section.size("bytes-per-hour").orElse(null)));
  }

  private static ZoneId zone(String text) {
    try {
      return ZoneId.of(text.strip());
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a time zone such as UTC or Europe/Paris", e);
    }
  }

  private static CompactorLimits compactor(Section section) {
    section.only("memory", "threads", "max-spill", "checksum");
    CompactorLimits defaults = CompactorLimits.DEFAULT;
    return section.validated(
        () ->
            new CompactorLimits(
                section.size("memory", defaults.memory()),
                section.integer("threads", defaults.threads(), 1, Integer.MAX_VALUE),
                section.size("max-spill", defaults.maxSpill()),
                section.flag("checksum", defaults.checksum())));
  }
}
