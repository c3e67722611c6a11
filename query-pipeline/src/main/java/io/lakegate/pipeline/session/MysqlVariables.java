package io.lakegate.pipeline.session;

import static io.lakegate.pipeline.session.MysqlVariableCatalog.AUTOCOMMIT;
import static io.lakegate.pipeline.session.MysqlVariableCatalog.ISOLATION;
import static io.lakegate.pipeline.session.MysqlVariableCatalog.MAX_EXECUTION_TIME;
import static io.lakegate.pipeline.session.MysqlVariableCatalog.READ_ONLY;
import static io.lakegate.pipeline.session.MysqlVariableCatalog.SELECT_LIMIT;
import static io.lakegate.pipeline.session.MysqlVariableCatalog.SQL_MODE;
import static io.lakegate.pipeline.session.MysqlVariableCatalog.TIME_ZONE;
import static java.util.Objects.requireNonNullElse;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The values of one session's system and user variables. Those that the pipeline acts on are passed
 * on to the session's {@link Settings}.
 */
final class MysqlVariables {
  private static final String OWN_PREFIX = "lakegate.";
  private static final String GLOBAL_PREFIX = "global.";
  private static final int MAX_VARIABLES = 1_000;
  private static final int MAX_CHARACTERS = 4 << 20;
  private static final int MAX_LIMIT_DIGITS = 18;

  private final MysqlVariableCatalog catalog;
  private final Settings settings;

  /** Those that have been set, in a map that never changes. A user variable's name has its @. */
  private Map<String, String> values = Map.of();

  MysqlVariables(MysqlVariableCatalog catalog, Settings settings) {
    this.catalog = catalog;
    this.settings = settings;
  }

  /** Empty for a user variable that has no value. */
  Optional<String> find(String name) {
    if (name.startsWith("@")) {
      return Optional.ofNullable(values.get(name));
    } else if (name.startsWith(OWN_PREFIX)) {
      return settings.find(name);
    }
    return Optional.of(
        name.startsWith(GLOBAL_PREFIX)
            ? catalog.named(name.substring(GLOBAL_PREFIX.length())).initial()
            : get(name));
  }

  private String get(String name) {
    MysqlVariable variable = catalog.named(name);
    return values.getOrDefault(variable.name(), variable.initial());
  }

  /** As {@code SHOW VARIABLES} gives them. */
  Map<String, String> shown(boolean global) {
    Map<String, String> shown = new HashMap<>();
    for (MysqlVariable variable : catalog.all()) {
      String value = global ? variable.initial() : get(variable.name());
      shown.put(
          variable.name(),
          variable.flag()
              ? (value.equals("1") ? "ON" : "OFF")
              : value.replace(AnalysisContext.NULL_VARIABLE, ""));
    }
    for (Setting setting : settings.catalog().all()) {
      if (setting.name().startsWith(OWN_PREFIX)) {
        shown.put(setting.name(), global ? setting.initial() : settings.get(setting.name()));
      }
    }
    return shown;
  }

  /** Makes all of the changes, or none. */
  void set(List<Statement.Variable> changes, Consumer<String> warn) {
    Settings.State before = settings.state();
    Map<String, String> changed = new HashMap<>(values);
    try {
      changes.forEach(change -> apply(change, changed, warn));
      requireRoom(changed);
    } catch (RuntimeException e) {
      settings.restore(before);
      throw e;
    }
    values = changed;
  }

  private void apply(
      Statement.Variable change, Map<String, String> changed, Consumer<String> warn) {
    String name = change.name();
    if (change.global()) {
      throw new GatewayException(ErrorCode.FEATURE_NOT_SUPPORTED, "SET GLOBAL is not supported")
          .withHint("Set the variable for the session, or change the gateway's configuration.");
    } else if (name.startsWith(OWN_PREFIX)) {
      settings.set(name, change.value());
    } else if (name.startsWith("@")) {
      changed.compute(name, (key, old) -> change.value());
    } else {
      MysqlVariable variable = catalog.named(name);
      String value =
          change.toDefault()
              ? variable.initial()
              : variable
                  .check()
                  .canonical(
                      variable.name(),
                      requireNonNullElse(change.value(), AnalysisContext.NULL_VARIABLE),
                      warn);
      changed.put(variable.name(), value);
      passOn(variable.name(), value);
    }
  }

  private void passOn(String name, String value) {
    switch (name) {
      case TIME_ZONE ->
          settings.set(SettingCatalog.TIME_ZONE, MysqlVariableChecks.postgresZone(value));
      case MAX_EXECUTION_TIME -> settings.set(SettingCatalog.STATEMENT_TIMEOUT, value);
      case ISOLATION -> settings.set(SettingCatalog.DEFAULT_ISOLATION, value.replace('-', ' '));
      case READ_ONLY -> settings.set(SettingCatalog.DEFAULT_READ_ONLY, value);
      default -> {}
    }
  }

  private static void requireRoom(Map<String, String> values) {
    long characters =
        values.entrySet().stream()
            .mapToLong(each -> (long) each.getKey().length() + each.getValue().length())
            .sum();
    if (values.size() > MAX_VARIABLES || characters > MAX_CHARACTERS) {
      throw new GatewayException(
              ErrorCode.LIMIT_EXCEEDED,
              "A session may set at most %d variables, with %d characters in all"
                  .formatted(MAX_VARIABLES, MAX_CHARACTERS))
          .withHint("Setting a user variable to NULL frees its room.");
    }
  }

  /** Those that can change what a statement's text means. */
  Map<String, String> affectingStatements() {
    Map<String, String> all = new HashMap<>(values);
    all.putIfAbsent(SQL_MODE, get(SQL_MODE));
    return all;
  }

  void reset() {
    values = Map.of();
    settings.resetAll();
  }

  boolean autocommit() {
    return get(AUTOCOMMIT).equals("1");
  }

  Set<String> sqlModes() {
    return Set.of(get(SQL_MODE).split(","));
  }

  boolean backslashEscapes() {
    return !get(SQL_MODE).contains(MysqlVariableChecks.NO_BACKSLASH_ESCAPES);
  }

  /** The {@code LIMIT} of a query that has none. */
  OptionalLong selectLimit() {
    String limit = get(SELECT_LIMIT);
    return limit.length() > MAX_LIMIT_DIGITS
        ? OptionalLong.empty()
        : OptionalLong.of(Long.parseLong(limit));
  }
}
