package io.lakegate.server.config;

import io.lakegate.engine.snowflake.SnowflakeConfig;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The {@code telemetry} section. */
final class TelemetryReader {
  private static final Duration LEAST_INTERVAL = Duration.ofMinutes(5);

  private TelemetryReader() {}

  static TelemetryConfig read(Section section, List<String> catalogs, List<EngineConfig> engines) {
    section.only("senders", "catalogs", "snowflake-history");
    List<String> senders = section.list("senders", Names::person, name -> name);
    Section names = section.section("catalogs").only(catalogs.toArray(String[]::new));
    Map<String, List<String>> aliases = new LinkedHashMap<>();
    names.keys().forEach(ours -> aliases.put(ours, names.list(ours, String::strip, name -> name)));
    Section polled = section.section("snowflake-history");
    return new TelemetryConfig(
        senders,
        aliases,
        polled.keys().stream().map(name -> history(polled, name, engines)).toList());
  }

  private static TelemetryConfig.History history(
      Section polled, String name, List<EngineConfig> engines) {
    if (engines.stream().noneMatch(engine -> engine.name().equals(name) && isSnowflake(engine))) {
      throw polled.error(name, "there is no engine of type snowflake with this name");
    }
    Section section = polled.section(name).only("interval", "wake-after");
    Duration interval = section.time("interval", Duration.ofHours(1));
    if (interval.compareTo(LEAST_INTERVAL) < 0) {
      throw section.error("interval", "this must be at least 5m");
    }
    return new TelemetryConfig.History(
        name, interval, section.time("wake-after", Duration.ofDays(1)));
  }

  private static boolean isSnowflake(EngineConfig engine) {
    return engine.backend() instanceof EngineConfig.Remote remote
        && remote.config() instanceof SnowflakeConfig;
  }
}
