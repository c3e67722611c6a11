package io.lakegate.pipeline.session;

import static io.lakegate.pipeline.session.SettingChecks.fixed;
import static io.lakegate.pipeline.session.SettingChecks.oneOf;
import static io.lakegate.pipeline.session.SettingChecks.onlyFlag;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Every setting that a session has, with its default. */
final class SettingCatalog {
  /** The release whose protocol and answers the gateway follows. */
  static final String POSTGRES_VERSION = "15.18";

  static final String APPLICATION_NAME = "application_name";
  static final String APPROVAL_WAIT = "lakegate.approval_wait";
  static final String CACHE = "lakegate.cache";
  static final String CLIENT_MIN_MESSAGES = "client_min_messages";
  static final String DEFAULT_ISOLATION = "default_transaction_isolation";
  static final String DEFAULT_READ_ONLY = "default_transaction_read_only";
  static final String ENGINE = "lakegate.engine";
  static final String ISOLATION = "transaction_isolation";
  static final String READ_ONLY = "transaction_read_only";
  static final String SEARCH_PATH = "search_path";
  static final String SESSION_AUTHORIZATION = "session_authorization";
  static final String STATEMENT_TIMEOUT = "statement_timeout";
  static final String TIME_ZONE = "timezone";

  private final Map<String, Setting> settings = new TreeMap<>();

  SettingCatalog(String user, boolean admin, Supplier<List<String>> engines) {
    reported(APPLICATION_NAME, "", SettingChecks::applicationName, "The client's name for itself");
    reported("client_encoding", "UTF8", SettingChecks::encoding, "The client's character set");
    reported("DateStyle", "ISO, MDY", SettingChecks::dateStyle, "How dates are written");
    reported(DEFAULT_READ_ONLY, "off", SettingChecks::flag, "Whether transactions refuse writes");
    reported("IntervalStyle", "postgres", oneOf("postgres"), "How intervals are written");
    reported("standard_conforming_strings", "on", onlyFlag("on"), "Backslashes are plain text");
    reported("TimeZone", "UTC", SettingChecks::timeZone, "The zone in which instants are shown");
    reported(SESSION_AUTHORIZATION, user, oneOf(user), "The user who logged in");
    reported("in_hot_standby", "off", fixed(), "Whether this is a standby");
    reported("integer_datetimes", "on", fixed(), "Times are sent as integers");
    reported("is_superuser", admin ? "on" : "off", fixed(), "Whether an admin");
    reported("server_encoding", "UTF8", fixed(), "The character set of stored text");
    reported("server_version", POSTGRES_VERSION, fixed(), "The PostgreSQL release");

    quiet(
        ENGINE,
        "",
        (name, value) -> engine(name, value, engines.get()),
        "The pinned engine, if any");
    quiet(APPROVAL_WAIT, "on", SettingChecks::flag, "Whether a statement waits for its approval");
    quiet(CACHE, "on", SettingChecks::flag, "Whether queries use the result cache");
    quiet(SEARCH_PATH, "\"$user\", public", SettingChecks::searchPath, "Where tables are sought");
    quiet(STATEMENT_TIMEOUT, "0", SettingChecks::time, "How long a statement may work");
    quiet(DEFAULT_ISOLATION, "read committed", SettingChecks::isolation, "The default isolation");
    quiet(ISOLATION, "read committed", SettingChecks::isolation, "This transaction's isolation");
    quiet(READ_ONLY, "off", SettingChecks::flag, "Whether this transaction refuses writes");
    quiet(
        CLIENT_MIN_MESSAGES,
        "notice",
        oneOf(
            "debug5", "debug4", "debug3", "debug2", "debug1", "debug", "log", "info", "notice",
            "warning", "error"),
        "The least severe message that is sent");
    quiet("extra_float_digits", "1", oneOf("1", "2", "3"), "Floats keep their full precision");
    quiet("bytea_output", "hex", oneOf("hex"), "How binary strings are written");
    quiet("lock_timeout", "0", SettingChecks::time, "No statement ever waits for a lock");
    quiet("idle_in_transaction_session_timeout", "0", oneOf("0"), "Idle transactions stay open");
    quiet("default_table_access_method", "iceberg", oneOf("iceberg"), "The format of new tables");
    quiet(
        "row_security", "on", SettingChecks::flag, "If off, reading a filtered table is an error");
    quiet("synchronize_seqscans", "off", onlyFlag("off"), "No scan joins another in progress");
    quiet("role", "none", oneOf("none", user), "A session keeps the rights of its user");
    quiet("ssl_renegotiation_limit", "0", oneOf("0"), "The server never renegotiates TLS");
    quiet("lc_monetary", "C", oneOf("C"), "How amounts of money are written");
    quiet("jit", "off", onlyFlag("off"), "Queries are never compiled");
    quiet("lc_collate", "C", fixed(), "Strings compare by their bytes");
    quiet("lc_ctype", "C.UTF-8", fixed(), "The rules for upper and lower case");
    quiet("lc_messages", "C", oneOf("C"), "The language of messages");
    quiet("max_identifier_length", "63", fixed(), "The longest portable name");
    quiet("max_index_keys", "32", fixed(), "Read by drivers; tables have no indexes");
    quiet("server_version_num", "150018", fixed(), "The release as a number");
  }

  Collection<Setting> all() {
    return settings.values();
  }

  /** As in PostgreSQL, an application may keep its own settings under a name with a dot. */
  Setting named(String name) {
    String key = name.toLowerCase(Locale.ROOT);
    Setting known = settings.get(key);
    if (known != null) {
      return known;
    }
    if (!key.contains(".") || key.startsWith("lakegate.")) {
      throw unrecognized(name);
    }
    return new Setting(key, "", false, (unusedName, value) -> value, "");
  }

  static GatewayException unrecognized(String name) {
    return new GatewayException(
            ErrorCode.UNDEFINED_OBJECT, "unrecognized configuration parameter \"" + name + "\"")
        .withHint("SHOW ALL lists the settings.");
  }

  private static String engine(String name, String value, List<String> engines) {
    if (!value.isEmpty() && !engines.contains(value)) {
      throw SettingChecks.invalid(name, value, String.join(", ", engines));
    }
    return value;
  }

  private void reported(String name, String initial, Setting.Check check, String description) {
    add(new Setting(name, initial, true, check, description));
  }

  private void quiet(String name, String initial, Setting.Check check, String description) {
    add(new Setting(name, initial, false, check, description));
  }

  private void add(Setting setting) {
    settings.put(setting.key(), setting);
  }
}
