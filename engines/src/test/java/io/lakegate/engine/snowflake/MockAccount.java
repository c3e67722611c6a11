package io.lakegate.engine.snowflake;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.TableName;
import io.lakegate.engine.EngineLake;
import io.lakegate.engine.remote.Names;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.scan.FileScan;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Stands in for an account with a database {@code LINKED} over the lake, whose names it has folded
 * to upper case. DuckDB computes the answers, so this shows nothing about Snowflake's SQL.
 */
final class MockAccount {
  /** Tables that Snowflake has stopped refreshing, as it last saw them. */
  final Map<TableName, FileScan> frozen = new ConcurrentHashMap<>();

  volatile String warehouseState = "SUSPENDED";
  volatile boolean autoResume = true;
  volatile Runnable beforeQuery = () -> {};

  private final EngineLake lake;

  MockAccount(EngineLake lake) {
    this.lake = lake;
  }

  Map<String, Object> run(String sql) throws SQLException {
    if (sql.startsWith("SHOW WAREHOUSES")) {
      return text(
          List.of("name", "state", "auto_resume"),
          Stream.of(
              List.of("SMALLXWH", "STARTED", "true"),
              List.of("SMALL_WH", warehouseState, "" + autoResume)));
    } else if (sql.startsWith("SHOW ICEBERG TABLES") && sql.endsWith(" IN DATABASE \"LINKED\"")) {
      return text(
          List.of("name", "schema_name", "auto_refresh_status"),
          views().map(view -> List.of(upper(view.table().name().name()), "S", status(view))));
    } else if (sql.startsWith("DESCRIBE TABLE ")) {
      return text(
          List.of("name"),
          views()
              .filter(view -> sql.endsWith(name(view)))
              .flatMap(view -> view.schema().columns().stream())
              .map(column -> List.of(upper(column.name()))));
    } else if (sql.startsWith("ALTER SESSION")) {
      return text(List.of("status"), Stream.of(List.of("done")));
    }
    beforeQuery.run();
    warehouseState = "STARTED";
    try (DuckDb database = lake.openDuckDb();
        DuckDbSession session = database.session(new Cancellation())) {
      return compute(session, sql);
    }
  }

  private Map<String, Object> compute(DuckDbSession session, String sql) throws SQLException {
    String translated = sql.replace("NUMBER(", "DECIMAL(");
    for (FileScan view : views().filter(view -> sql.contains(name(view))).toList()) {
      String columns =
          view.schema().columns().stream()
              .map(column -> Names.quoted(upper(column.name())))
              .collect(joining(", "));
      translated =
          translated.replace(name(view), ReaderSql.relation(session, view) + " t(" + columns + ")");
    }
    try {
      return MockResults.arrow(session.connection(), translated);
    } catch (SQLException e) {
      throw asSnowflake(e.getMessage());
    }
  }

  private static SQLException asSnowflake(String message) {
    Matcher text = Pattern.compile("Could not convert string ('.*?') to").matcher(message);
    if (text.find()) {
      return new SQLException(
          "Numeric value " + text.group(1) + " is not recognized", "22018", 100038);
    } else if (message.contains("by zero")) {
      return new SQLException("Division by zero", "22012", 100051);
    } else if (message.contains("More than one row")) {
      return new SQLException("Single-row subquery returns more than one row.", "21000", 90150);
    }
    return new SQLException("SQL compilation error: " + message, "42000", 1003);
  }

  private Stream<FileScan> views() {
    return lake.lakehouse().tables().stream()
        .map(table -> frozen.getOrDefault(table, (FileScan) lake.plan(table)));
  }

  private static String status(FileScan view) {
    return "{\"executionState\":\"RUNNING\",\"currentSnapshotId\":"
        + view.snapshotId().orElse(-1)
        + ",\"currentSchemaId\":"
        + view.schema().schemaId()
        + "}";
  }

  private static String name(FileScan view) {
    return "\"LINKED\".\"S\"." + Names.quoted(upper(view.table().name().name()));
  }

  private static String upper(String name) {
    return name.toUpperCase(Locale.ROOT);
  }

  private static Map<String, Object> text(List<String> columns, Stream<List<String>> rows) {
    return Map.of(
        "queryResultFormat",
        "json",
        "rowtype",
        columns.stream().map(name -> MockResults.column(name, "text", 0)).toList(),
        "rowset",
        rows.toList());
  }
}
