package io.lakegate.pipeline.session;

import static io.lakegate.pipeline.session.SettingCatalog.DEFAULT_ISOLATION;
import static io.lakegate.pipeline.session.SettingCatalog.DEFAULT_READ_ONLY;
import static io.lakegate.pipeline.session.SettingCatalog.ISOLATION;
import static io.lakegate.pipeline.session.SettingCatalog.READ_ONLY;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values of one session's settings. */
final class Settings {
  private static final int MAX_SETTINGS = 1000;
  private static final int MAX_VALUE_LENGTH = 65_536;

  private final SettingCatalog catalog;
  private final Map<String, String> initial = new HashMap<>();
  private State state;

  // What every statement needs is worked out when a setting changes.
  private Map<String, String> reported = Map.of();
  private List<String> searchPath = List.of();
  private ZoneId timeZone = ZoneOffset.UTC;
  private long timeoutMillis;

  /**
   * All values at one moment, in maps that never change.
   *
   * @param local those that end with the transaction, and until then hide the session's
   */
  record State(Map<String, String> session, Map<String, String> local) {}

  /** What the client asks for at login also becomes what {@code RESET} returns to. */
  Settings(SettingCatalog catalog, Map<String, String> requested) {
    this.catalog = catalog;
    catalog.all().forEach(setting -> initial.put(setting.key(), setting.initial()));
    requested.forEach(
        (name, value) -> {
          Setting setting = catalog.named(name);
          initial.put(setting.key(), checked(setting, value));
        });
    state = new State(initial, Map.of());
    derive();
  }

  /** Changes a setting to a value, or with null to its initial value. */
  void set(String name, @Nullable String value) {
    Setting setting = catalog.named(name);
    Map<String, String> local = new HashMap<>(state.local());
    local.remove(setting.key());
    restore(new State(with(state.session(), setting, value), local));
  }

  /** As {@link #set}, until {@link #dropLocal}. */
  void setLocal(String name, @Nullable String value) {
    restore(new State(state.session(), with(state.local(), catalog.named(name), value)));
  }

  void dropLocal() {
    if (!state.local().isEmpty()) {
      restore(new State(state.session(), Map.of()));
    }
  }

  /** Leaves the open transaction's modes alone, as PostgreSQL does. */
  void resetAll() {
    Map<String, String> modes = new HashMap<>(state.local());
    modes.keySet().retainAll(Set.of(ISOLATION, READ_ONLY));
    restore(new State(initial, modes));
  }

  State state() {
    return state;
  }

  void restore(State newState) {
    state = newState;
    derive();
  }

  Optional<String> find(String name) {
    String key = name.toLowerCase(Locale.ROOT);
    String local = state.local().get(key);
    if (local != null) {
      return Optional.of(local);
    }
    return switch (key) {
      case ISOLATION -> find(DEFAULT_ISOLATION);
      case READ_ONLY -> find(DEFAULT_READ_ONLY);
      default -> Optional.ofNullable(state.session().get(key));
    };
  }

  String get(String name) {
    return find(name).orElseThrow(() -> SettingCatalog.unrecognized(name));
  }

  SettingCatalog catalog() {
    return catalog;
  }

  Map<String, String> reported() {
    return reported;
  }

  List<String> searchPath() {
    return searchPath;
  }

  ZoneId timeZone() {
    return timeZone;
  }

  /** Zero for no limit. */
  long timeoutMillis() {
    return timeoutMillis;
  }

  boolean readOnly() {
    return get(READ_ONLY).equals("on");
  }

  boolean sendsNotices() {
    String level = get(SettingCatalog.CLIENT_MIN_MESSAGES);
    return !level.equals("warning") && !level.equals("error");
  }

  private Map<String, String> with(
      Map<String, String> values, Setting setting, @Nullable String value) {
    Map<String, String> changed = new HashMap<>(values);
    changed.put(
        setting.key(),
        value == null ? initial.getOrDefault(setting.key(), "") : checked(setting, value));
    if (changed.size() > MAX_SETTINGS) {
      throw new GatewayException(
          ErrorCode.LIMIT_EXCEEDED, "a session may have at most " + MAX_SETTINGS + " settings");
    }
    return changed;
  }

  static String checked(Setting setting, String value) {
    if (value.length() > MAX_VALUE_LENGTH) {
      throw new GatewayException(
          ErrorCode.LIMIT_EXCEEDED,
          "a setting's value may have at most " + MAX_VALUE_LENGTH + " characters");
    }
    return setting.check().canonical(setting.name(), value);
  }

  private void derive() {
    Map<String, String> current = new LinkedHashMap<>();
    for (Setting setting : catalog.all()) {
      if (setting.reported()) {
        current.put(setting.name(), get(setting.name()));
      }
    }
    if (!current.equals(reported)) {
      reported = Collections.unmodifiableMap(current);
      timeZone = SqlAnalyzer.timeZone(get(SettingCatalog.TIME_ZONE));
    }
    String user = get(SettingCatalog.SESSION_AUTHORIZATION);
    searchPath =
        SearchPath.parse(get(SettingCatalog.SEARCH_PATH)).stream()
            .map(schema -> schema.equals("$user") ? user : schema)
            .toList();
    timeoutMillis =
        SettingChecks.millis(
            SettingCatalog.STATEMENT_TIMEOUT, get(SettingCatalog.STATEMENT_TIMEOUT));
  }
}
