package io.lakegate.pipeline.session;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.pipeline.catalog.CatalogUser;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Trino's session properties, as settings of a session. */
record TrinoProperties(Settings settings) {
  static final String TIME_ZONE = "time_zone_id";

  private static final Pattern DURATION =
      Pattern.compile("\\s*(\\d{1,9}(?:\\.\\d{1,9})?)\\s*(ms|s|m|h|d)\\s*");
  private static final Map<String, Long> MILLIS =
      Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
  private static final int MAX_OFFSET_SECONDS = 14 * 3600;
  private static final Map<String, String> REGIONS =
      ZoneId.getAvailableZoneIds().stream()
          .collect(toMap(id -> id.toLowerCase(Locale.ROOT), id -> id));

  private enum Property {
    APPROVAL_WAIT(
        SettingCatalog.APPROVAL_WAIT, "true", "Whether a statement waits for its approval"),
    CACHE(SettingCatalog.CACHE, "true", "Whether queries use the result cache"),
    ENGINE(SettingCatalog.ENGINE, "", "The pinned engine, if any"),
    EXECUTION_TIME("query_max_execution_time", "", "How long a statement may work"),
    RUN_TIME("query_max_run_time", "", "The same; the shorter of the two holds");

    final String key;
    final String initial;
    final String description;

    Property(String key, String initial, String description) {
      this.key = key;
      this.initial = initial;
      this.description = description;
    }

    boolean isSetting() {
      return key.contains(".");
    }
  }

  /** Makes these the session's, and gives all others their defaults. */
  void apply(Map<String, String> given) {
    given.forEach(this::check);
    long timeout = 0;
    for (Property property : Property.values()) {
      String value = given.getOrDefault(property.key, property.initial);
      if (property.isSetting()) {
        set(property.key, value);
      } else if (!value.isEmpty()) {
        timeout = timeout == 0 ? millis(value) : Math.min(timeout, millis(value));
      }
    }
    set(SettingCatalog.STATEMENT_TIMEOUT, String.valueOf(timeout));
  }

  private void set(String name, String value) {
    if (!settings.get(name).equals(Settings.checked(settings.catalog().named(name), value))) {
      settings.set(name, value);
    }
  }

  /** With no value, checks only the name. */
  void check(String name, @Nullable String value) {
    if (name.equals(TIME_ZONE)) {
      zone(value);
      return;
    }
    Property property =
        Arrays.stream(Property.values())
            .filter(each -> each.key.equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    TrinoError.INVALID_SESSION_PROPERTY
                        .error("Session property '" + name + "' does not exist")
                        .withHint("SHOW SESSION lists the properties."));
    try {
      if (value != null && property.isSetting()) {
        Settings.checked(settings.catalog().named(name), value);
      } else if (value != null) {
        millis(value);
      }
    } catch (GatewayException invalid) {
      throw TrinoError.INVALID_SESSION_PROPERTY.on(invalid);
    }
  }

  private static long millis(String duration) {
    Matcher parts = DURATION.matcher(duration);
    if (!parts.matches()) {
      throw TrinoError.INVALID_SESSION_PROPERTY.error(
          "'" + duration + "' is not a duration such as 30s, 5m or 1h");
    }
    return new BigDecimal(parts.group(1))
        .multiply(BigDecimal.valueOf(requireNonNull(MILLIS.get(parts.group(2)))))
        .min(BigDecimal.valueOf(Integer.MAX_VALUE))
        .max(BigDecimal.ONE)
        .longValue();
  }

  /** Trino calls every name of UTC by that one. With null, it is UTC. */
  static ZoneId zone(@Nullable String name) {
    if (name == null) {
      return TrinoTypes.UTC;
    }
    ZoneId zone;
    try {
      String region = REGIONS.get(name.toLowerCase(Locale.ROOT));
      zone = ZoneId.of(region == null ? name : region).normalized();
    } catch (DateTimeException e) {
      throw unsupported(name);
    }
    if (zone instanceof ZoneOffset offset
        && (Math.abs(offset.getTotalSeconds()) > MAX_OFFSET_SECONDS
            || offset.getTotalSeconds() % 60 != 0)) {
      throw unsupported(name);
    }
    return zone.equals(ZoneOffset.UTC) ? TrinoTypes.UTC : zone;
  }

  private static GatewayException unsupported(String zone) {
    return TrinoError.NOT_SUPPORTED.error("Time zone not supported: " + zone);
  }

  static List<CatalogUser.SettingValue> listed(Map<String, String> given) {
    return Arrays.stream(Property.values())
        .map(
            each ->
                new CatalogUser.SettingValue(
                    each.key,
                    given.getOrDefault(each.key, each.initial),
                    each.initial,
                    each.description))
        .toList();
  }
}
