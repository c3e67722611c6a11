package io.lakegate.engine.snowflake;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.scan.FileScan;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Stands in for an account with a database {@code LINKED} over the lake, whose names it has folded
 * to upper case. DuckDB computes the answers, so this is no proof that Snowflake takes the SQL.
 */
public final class MockAccount {
  /** Tables that Snowflake has stopped refreshing, as it last saw them. */
  final Map<TableName, FileScan> frozen = new ConcurrentHashMap<>();

  /** From Snowflake's SQL to DuckDB's. */
  public volatile UnaryOperator<String> translation = sql -> sql.replace("NUMBER(", "DECIMAL(");

  /** The rows of the account's query history. */
  public final List<List<String>> history = new CopyOnWriteArrayList<>();

  public volatile String warehouseState = "SUSPENDED";
  volatile boolean autoResume = true;
  volatile Runnable beforeQuery = () -> {};

  private final Supplier<Lakehouse> lake;
  private final Path spill;

  MockAccount(Supplier<Lakehouse> lake, Path spill) {
    this.lake = lake;
    this.spill = spill;
  }

  /** Stops refreshing the table. */
  public void freeze(TableName table) {
    frozen.put(table, plan(table));
  }

  Map<String, Object> run(String sql) throws SQLException {
    if (sql.startsWith("SHOW WAREHOUSES")) {
      return text(
          List.of("name", "state", "auto_resume", "running", "auto_suspend"),
          Stream.of(
              List.of("SMALLXWH", "STARTED", "true", "0", "600"),
              List.of("SMALL_WH", warehouseState, "" + autoResume, "0", "600")));
    } else if (sql.startsWith("SHOW ICEBERG TABLES") && sql.endsWith(" IN DATABASE \"LINKED\"")) {
      return text(
          List.of("name", "schema_name", "auto_refresh_status"),
          views()
              .map(view -> List.of(upper(view.table().name().name()), schema(view), status(view))));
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
    if (sql.contains("account_usage.query_history")) {
      return text(List.of("ID", "SQL", "START", "MS", "USER", "DB", "SCHEMA"), history.stream());
    }
    DuckDbConfig config =
        new DuckDbConfig(
            512L << 20,
            1,
            spill.resolve("mock-" + UUID.randomUUID()),
            0,
            lake.get().localFolders());
    try (DuckDb database = DuckDb.open(config);
        DuckDbSession session = database.session(new Cancellation())) {
      return compute(session, sql);
    }
  }

  private Map<String, Object> compute(DuckDbSession session, String sql) throws SQLException {
    String translated = translation.apply(sql);
    for (FileScan view : views().filter(view -> sql.contains(name(view))).toList()) {
      String columns =
          view.schema().columns().stream()
              .map(column -> Quoting.identifier(upper(column.name())))
              .collect(joining(", "));
      translated =
          translated.replace(name(view), ReaderSql.relation(session, view) + " t(" + columns + ")");
    }
    try {
      return session.call(MockResults.arrow(translated)).get();
    } catch (SQLException e) {
      throw asSnowflake(e.getMessage());
    }
  }

  private static SQLException asSnowflake(String message) {
    Matcher text = Pattern.compile("Could not convert string ['\"](.*?)['\"] to").matcher(message);
    if (text.find()) {
      return new SQLException(
          "Numeric value '" + text.group(1) + "' is not recognized", "22018", 100038);
    } else if (message.contains("by zero")) {
      return new SQLException("Division by zero", "22012", 100051);
    } else if (message.matches("(?s)(Conversion|Out of Range) Error.*")) {
      return new SQLException("Number out of representable range", "22003", 100046);
    } else if (message.contains("More than one row")) {
      return new SQLException("Single-row subquery returns more than one row.", "21000", 90150);
    }
    return new SQLException("SQL compilation error: " + message, "42000", 1003);
  }

  private Stream<FileScan> views() {
    return lake.get().tables().stream().map(table -> frozen.getOrDefault(table, plan(table)));
  }

  private FileScan plan(TableName name) {
    TableRef table = TableRef.of(name);
    List<TableColumn> columns = lake.get().view().table(table).orElseThrow().columns();
    return (FileScan)
        lake.get()
            .view()
            .plan(new TableScan(table, columns, ScanFilter.ALL, Set.of(), Set.of(), Set.of()));
  }

  private static String schema(FileScan view) {
    return upper(view.table().name().schema());
  }

  private static String status(FileScan view) {
    return "{\"executionState\":\"RUNNING\",\"currentSnapshotId\":"
        + view.snapshotId().orElse(-1)
        + ",\"currentSchemaId\":"
        + view.schema().schemaId()
        + "}";
  }

  private static String name(FileScan view) {
    return "\"LINKED\"."
        + Quoting.identifier(schema(view))
        + "."
        + Quoting.identifier(upper(view.table().name().name()));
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
