package io.lakegate.pipeline.session;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.TableName;
import io.lakegate.pipeline.catalog.CatalogView;
import io.lakegate.pipeline.catalog.MysqlFacts;
import io.lakegate.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a {@code SHOW} statement as a query on {@code information_schema}, so that both give the
 * same facts and its {@code WHERE} has the dialect's meaning.
 */
final class MysqlListing {
  private final Statement.ShowListing show;
  private final @Nullable String database;
  private final boolean backslashEscapes;
  private final CatalogView catalogs;

  /** Each column's name, and the expression that gives it. */
  private final Map<String, String> columns = new LinkedHashMap<>();

  private final List<String> conditions = new ArrayList<>(List.of("TRUE"));

  /** {@code database} is the session's current one. */
  MysqlListing(
      Statement.ShowListing show,
      @Nullable String database,
      boolean backslashEscapes,
      CatalogView catalogs) {
    this.show = show;
    this.database = show.schema() == null ? database : show.schema();
    this.backslashEscapes = backslashEscapes;
    this.catalogs = catalogs;
  }

  String sql() {
    String scope = show.options().contains("global") ? "GLOBAL" : "SESSION";
    return switch (show.what()) {
      case "databases" -> with(titled("Database"), "SCHEMA_NAME").from("SCHEMATA", "SCHEMA_NAME");
      case "tables" -> tables();
      case "columns" -> tableColumns();
      case "create table", "create view" -> definition();
      case "create database" ->
          inDatabase("SCHEMA_NAME")
              .with("Database=SCHEMA_NAME")
              .with(
                  "Create Database",
                  literal("CREATE DATABASE " + Quoting.mysqlIdentifier(existingDatabase())))
              .from("SCHEMATA", "SCHEMA_NAME");
      case "table status" ->
          inDatabase("TABLE_SCHEMA")
              .with(
                  "Name=TABLE_NAME,Engine,Version,Row_format,Rows=TABLE_ROWS,Avg_row_length,Data_length")
              .with(
                  "Max_data_length,Index_length,Data_free,Auto_increment,Create_time,Update_time,Check_time")
              .with("Collation=TABLE_COLLATION,Checksum,Create_options,Comment=TABLE_COMMENT")
              .from("TABLES", "TABLE_NAME");
      case "index" ->
          ofTable()
              .with(
                  "Table=TABLE_NAME,Non_unique,Key_name=INDEX_NAME,Seq_in_index,Column_name,Collation,Cardinality")
              .with(
                  "Sub_part,Packed,Null=NULLABLE,Index_type,Comment,Index_comment,Visible=IS_VISIBLE,Expression")
              .query(
                  "STATISTICS",
                  "CONCAT(INDEX_NAME <> 'PRIMARY', NON_UNIQUE, INDEX_NAME, ' ', LPAD(SEQ_IN_INDEX, 5, '0'))");
      case "triggers" ->
          inDatabase("TRIGGER_SCHEMA")
              .with("Trigger=TRIGGER_NAME,Event=EVENT_MANIPULATION,Table=EVENT_OBJECT_TABLE")
              .with("Statement=ACTION_STATEMENT,Timing=ACTION_TIMING,Created,sql_mode,Definer")
              .withCollations()
              .from("TRIGGERS", "EVENT_OBJECT_TABLE");
      case "events" ->
          inDatabase("EVENT_SCHEMA")
              .with("Db=EVENT_SCHEMA,Name=EVENT_NAME,Definer,Time zone,Type=EVENT_TYPE,Execute at")
              .with("Interval value,Interval field,Starts,Ends,Status,Originator")
              .withCollations()
              .from("EVENTS", "EVENT_NAME");
      case "procedure status", "function status" ->
          with("Db=ROUTINE_SCHEMA,Name=ROUTINE_NAME,Type=ROUTINE_TYPE,Language=EXTERNAL_LANGUAGE,Definer")
              .with("Modified=LAST_ALTERED,Created,Security_type,Comment=ROUTINE_COMMENT")
              .withCollations()
              .from("ROUTINES", "ROUTINE_NAME");
      case "variables", "status" ->
          with("Variable_name,Value=VARIABLE_VALUE")
              .fromInAnyCase(scope + "_" + show.what(), "VARIABLE_NAME", "VARIABLE_NAME");
      case "collation" ->
          with("Collation=COLLATION_NAME,Charset=CHARACTER_SET_NAME,Id,Default=IS_DEFAULT")
              .with("Compiled=IS_COMPILED,Sortlen,Pad_attribute")
              .from("COLLATIONS", "COLLATION_NAME");
      case "character set" ->
          with("Charset=CHARACTER_SET_NAME,Description,Default collation=DEFAULT_COLLATE_NAME,Maxlen")
              .from("CHARACTER_SETS", "CHARACTER_SET_NAME");
      case "engines" ->
          with("Engine,Support,Comment,Transactions,XA,Savepoints").from("ENGINES", "ENGINE");
      case "plugins" ->
          with("Name=PLUGIN_NAME,Status=PLUGIN_STATUS,Type=PLUGIN_TYPE,Library=PLUGIN_LIBRARY,License=PLUGIN_LICENSE")
              .from("PLUGINS", "PLUGIN_NAME");
      case "processlist" ->
          with("Id,User,Host,db,Command,Time,State")
              .with("Info", isFull() ? "INFO" : "LEFT(INFO, 100)")
              .from("PROCESSLIST", "ID");
      case "grants" -> grants();
      default ->
          throw new GatewayException(
              ErrorCode.FEATURE_NOT_SUPPORTED,
              "SHOW " + show.what().toUpperCase(Locale.ROOT) + " is not supported");
    };
  }

  private String tables() {
    inDatabase("TABLE_SCHEMA").with(titled("Tables_in_" + database), "TABLE_NAME");
    return (isFull() ? with("Table_type") : this).from("TABLES", "TABLE_NAME");
  }

  private String definition() {
    ofTable();
    if (catalogs.hasLakeView(selected(database), requireNonNull(show.name()))) {
      with("View=TABLE_NAME,Create View=CREATE_STATEMENT")
          .with("character_set_client", literal(MysqlFacts.CHARACTER_SET))
          .with("collation_connection", literal(MysqlFacts.COLLATION));
    } else if (show.what().equals("create view")) {
      throw new GatewayException(
          ErrorCode.WRONG_OBJECT_TYPE, "'" + database + "." + show.name() + "' is not VIEW");
    } else {
      with("Table=TABLE_NAME,Create Table=CREATE_STATEMENT");
    }
    return from("TABLE_DEFINITIONS", "TABLE_NAME");
  }

  private String tableColumns() {
    ofTable().with("Field=COLUMN_NAME,Type=COLUMN_TYPE");
    if (isFull()) {
      with("Collation=COLLATION_NAME");
    }
    with("Null=IS_NULLABLE,Key=COLUMN_KEY,Default=COLUMN_DEFAULT,Extra");
    if (isFull()) {
      with("Privileges,Comment=COLUMN_COMMENT");
    }
    return fromInAnyCase("COLUMNS", "COLUMN_NAME", "ORDINAL_POSITION");
  }

  /** Guards decide table by table, so that is how rights are listed. */
  private static String grants() {
    return """
        SELECT CONCAT('GRANT ', GROUP_CONCAT(PRIVILEGE_TYPE ORDER BY PRIVILEGE_TYPE SEPARATOR ', '),
          ' ON `', REPLACE(TABLE_SCHEMA, '`', '``'), '`.`', REPLACE(TABLE_NAME, '`', '``'), '` TO ', GRANTEE)
          AS `Grants`
        FROM information_schema.TABLE_PRIVILEGES WHERE TABLE_SCHEMA <> 'information_schema'
        GROUP BY TABLE_SCHEMA, TABLE_NAME, GRANTEE ORDER BY TABLE_SCHEMA, TABLE_NAME""";
  }

  private boolean isFull() {
    return show.options().contains("full");
  }

  private String titled(String title) {
    return show.like() == null ? title : title + " (" + show.like() + ")";
  }

  /** Adds columns, each as {@code Name=SOURCE}, or as a name that its source has too. */
  private MysqlListing with(String list) {
    for (String column : list.split(",", -1)) {
      String[] parts = column.split("=", -1);
      with(parts[0], Quoting.mysqlIdentifier(parts[parts.length - 1].replace(' ', '_')));
    }
    return this;
  }

  private MysqlListing with(String title, String expression) {
    columns.put(title, expression);
    return this;
  }

  private MysqlListing withCollations() {
    return with("character_set_client,collation_connection,Database Collation");
  }

  private MysqlListing inDatabase(String column) {
    conditions.add(column + " = " + literal(existingDatabase()));
    return this;
  }

  private String existingDatabase() {
    return existing(selected(database), catalogs);
  }

  private static String selected(@Nullable String database) {
    if (database == null) {
      throw new GatewayException(ErrorCode.UNDEFINED_DATABASE, "No database selected");
    }
    return database;
  }

  /** The database's name as the catalogs have it. */
  static String existing(String database, CatalogView catalogs) {
    if (database.equalsIgnoreCase(Introspection.INFORMATION_SCHEMA)) {
      return Introspection.INFORMATION_SCHEMA;
    } else if (database.equals(TableName.SYSTEM_SCHEMA) || catalogs.hasLakeSchema(database)) {
      return database;
    }
    throw new GatewayException(ErrorCode.UNDEFINED_SCHEMA, "Unknown database '" + database + "'");
  }

  /** Gives the database's name as the catalogs have it. */
  static String requireTable(@Nullable String database, String table, CatalogView catalogs) {
    String schema =
        selected(database).equalsIgnoreCase(Introspection.INFORMATION_SCHEMA)
            ? Introspection.INFORMATION_SCHEMA
            : selected(database);
    if (!catalogs.hasTable(schema, table)) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_TABLE, "Table '" + schema + "." + table + "' doesn't exist");
    }
    return schema;
  }

  private MysqlListing ofTable() {
    String table = requireNonNull(show.name());
    String schema = requireTable(database, table, catalogs);
    boolean own = schema.equals(Introspection.INFORMATION_SCHEMA);
    conditions.add("TABLE_SCHEMA = " + literal(schema));
    conditions.add("TABLE_NAME = " + literal(own ? table.toUpperCase(Locale.ROOT) : table));
    return this;
  }

  /** {@code key} is the column that {@code LIKE} tests, and that orders the rows. */
  private String from(String table, String key) {
    if (show.like() != null) {
      conditions.add(key + " LIKE " + literal(show.like()));
    }
    return query(table, key);
  }

  private String fromInAnyCase(String table, String key, String order) {
    if (show.like() != null) {
      conditions.add("LOWER(" + key + ") LIKE " + literal(show.like().toLowerCase(Locale.ROOT)));
    }
    return query(table, order);
  }

  private String query(String table, String order) {
    return "SELECT %s FROM (SELECT %s, %s AS `#` FROM information_schema.%s WHERE %s) AS listing WHERE %s\nORDER BY `#`"
        .formatted(
            columns.keySet().stream().map(Quoting::mysqlIdentifier).collect(joining(", ")),
            columns.entrySet().stream()
                .map(each -> each.getValue() + " AS " + Quoting.mysqlIdentifier(each.getKey()))
                .collect(joining(", ")),
            order,
            Quoting.mysqlIdentifier(table),
            String.join(" AND ", conditions),
            requireNonNullElse(show.where(), "TRUE"));
  }

  private String literal(String text) {
    return Quoting.literal(backslashEscapes ? text.replace("\\", "\\\\") : text);
  }
}
