package io.lakegate.pipeline.session;

import io.lakegate.api.access.Limits;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.pipeline.catalog.MysqlFacts;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Every system variable, with its default. Drivers ask for those of the announced version. */
final class MysqlVariableCatalog {
  /** The release whose protocol and variables the gateway follows. */
  static final String MYSQL_VERSION = "8.4.0";

  static final String AUTOCOMMIT = "autocommit";
  static final String ISOLATION = "transaction_isolation";
  static final String MAX_EXECUTION_TIME = "max_execution_time";
  static final String READ_ONLY = "transaction_read_only";
  static final String SELECT_LIMIT = "sql_select_limit";
  static final String SQL_MODE = "sql_mode";
  static final String TIME_ZONE = "time_zone";

  private static final String NO_LIMIT = "18446744073709551615";
  private static final MysqlVariable.Check FLAG = silent(MysqlVariableChecks::flag);
  private static final MysqlVariable.Check NUMBER = silent(MysqlVariableChecks::number);
  private static final MysqlVariable.Check TEXT = silent((name, value) -> value);

  private final Map<String, MysqlVariable> variables = new TreeMap<>();
  private final String version;

  MysqlVariableCatalog(String release, Limits limits, boolean tls) {
    version = MYSQL_VERSION + "-Lakegate-" + release;
    add(AUTOCOMMIT, "1", FLAG);
    add(ISOLATION, "READ-COMMITTED", silent(MysqlVariableChecks::isolation));
    add("group_concat_max_len", "4294967295", NUMBER);
    add(MAX_EXECUTION_TIME, "0", NUMBER);
    add(READ_ONLY, "0", FLAG);
    add(SELECT_LIMIT, NO_LIMIT, NUMBER);
    add(SQL_MODE, MysqlVariableChecks.DEFAULT_MODES, MysqlVariableChecks::sqlMode);
    add(TIME_ZONE, "SYSTEM", silent(MysqlVariableChecks::timeZone));
    for (String use : List.of("client", "connection", "database", "results", "server", "system")) {
      add(
          "character_set_" + use,
          MysqlFacts.CHARACTER_SET,
          silent(MysqlVariableChecks::characterSet));
    }
    for (String use : List.of("connection", "database", "server")) {
      add("collation_" + use, MysqlFacts.COLLATION, MysqlVariableChecks::collation);
    }

    only("default_storage_engine", "Iceberg", TEXT);
    only("div_precision_increment", "4", NUMBER);
    only("default_week_format", "0", NUMBER);
    only("lc_messages", "en_US", TEXT);
    only("lc_time_names", "en_US", TEXT);
    only("max_join_size", NO_LIMIT, NUMBER);
    only("explicit_defaults_for_timestamp", "1", FLAG);
    only("profiling", "0", FLAG);
    only("terminology_use_previous", "NONE", TEXT);
    only("sql_auto_is_null", "0", FLAG);
    only("sql_big_selects", "1", FLAG);
    only("sql_quote_show_create", "1", FLAG);
    only("sql_safe_updates", "0", FLAG);

    String idleSeconds = String.valueOf(limits.idleTimeout().toSeconds());
    withoutEffect(
        "the server's limits.idle-timeout applies",
        idleSeconds,
        NUMBER,
        "interactive_timeout",
        "wait_timeout",
        "net_read_timeout",
        "net_write_timeout");
    withoutEffect("foreign keys are never checked", "1", FLAG, "foreign_key_checks");
    withoutEffect("keys are always checked", "1", FLAG, "unique_checks");
    withoutEffect(
        "AUTO_INCREMENT counts by 1",
        "1",
        NUMBER,
        "auto_increment_increment",
        "auto_increment_offset");
    withoutEffect(
        "no statement waits for a lock",
        "50",
        NUMBER,
        "lock_wait_timeout",
        "innodb_lock_wait_timeout");
    withoutEffect("statistics are always current", "0", NUMBER, "information_schema_stats_expiry");
    withoutEffect("the engines plan queries", "", TEXT, "optimizer_switch");
    withoutEffect("there is no binary log", "0", FLAG, "sql_log_bin");
    withoutEffect("every warning is kept", "1", FLAG, "sql_notes", "sql_warnings");
    withoutEffect(
        "changes of state are not tracked",
        "0",
        FLAG,
        "session_track_schema",
        "session_track_state_change");
    withoutEffect("changes of state are not tracked", "", TEXT, "session_track_system_variables");

    fixed("version", version);
    fixed("version_comment", "Lakegate");
    fixed("version_compile_machine", System.getProperty("os.arch"));
    fixed("version_compile_os", System.getProperty("os.name"));
    fixed("protocol_version", 10);
    fixed("license", "Apache-2.0");
    fixed("character_set_filesystem", "binary");
    fixed("init_connect", "");
    fixed("system_time_zone", "UTC");
    fixed("lower_case_table_names", 0);
    fixed("net_buffer_length", 16_384);
    fixed("max_allowed_packet", limits.messageBytes());
    fixed("max_connections", limits.connections());
    fixed("max_user_connections", 0);
    fixed("max_prepared_stmt_count", limits.preparedStatements());
    fixed("connect_timeout", limits.loginTimeout().toSeconds());
    fixed("have_ssl", tls ? "YES" : "DISABLED");
    fixed("default_authentication_plugin", "caching_sha2_password");
    fixed("hostname", "lakegate");
    fixed("server_id", 0);
    fixed("gtid_mode", "OFF");
    fixed("socket", "");
    variables.put(
        "local_infile",
        new MysqlVariable("local_infile", "1", true, MysqlVariableChecks.readOnly()));
    for (String off :
        List.of(
            "log_bin",
            "lower_case_file_system",
            "performance_schema",
            "read_only",
            "super_read_only",
            "innodb_read_only")) {
      variables.put(off, new MysqlVariable(off, "0", true, MysqlVariableChecks.readOnly()));
    }
  }

  String version() {
    return version;
  }

  Collection<MysqlVariable> all() {
    return variables.values();
  }

  /** Knows MariaDB's names for the modes of a transaction too. */
  MysqlVariable named(String name) {
    MysqlVariable variable =
        variables.get(name.startsWith("tx_") ? "transaction_" + name.substring(3) : name);
    if (variable == null) {
      throw new GatewayException(
              ErrorCode.UNDEFINED_VARIABLE, "Unknown system variable '" + name + "'")
          .withHint("SHOW VARIABLES lists them.");
    }
    return variable;
  }

  private static MysqlVariable.Check silent(Setting.Check check) {
    return (name, value, warn) -> check.canonical(name, value);
  }

  private void add(String name, String initial, MysqlVariable.Check check) {
    variables.put(name, new MysqlVariable(name, initial, check.equals(FLAG), check));
  }

  private void only(String name, String value, MysqlVariable.Check form) {
    variables.put(
        name,
        new MysqlVariable(name, value, form.equals(FLAG), MysqlVariableChecks.only(value, form)));
  }

  private void withoutEffect(
      String reason, String initial, MysqlVariable.Check form, String... names) {
    for (String name : names) {
      variables.put(
          name,
          new MysqlVariable(
              name, initial, form.equals(FLAG), MysqlVariableChecks.withoutEffect(reason, form)));
    }
  }

  private void fixed(String name, Object value) {
    add(name, value.toString(), MysqlVariableChecks.readOnly());
  }
}
