package io.lakegate.engine.snowflake;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.DataType;
import io.lakegate.engine.Capability;
import io.lakegate.engine.remote.Connector;
import io.lakegate.engine.remote.Failure;
import io.lakegate.engine.remote.RemoteSettings;
import io.lakegate.lake.scan.FileScan;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import net.snowflake.client.api.statement.SnowflakeStatement;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Speaks Snowflake's SQL. It only reads, so the role needs no right to write. */
public final class SnowflakeConnector implements Connector {
  /** Session parameters that change answers, and that an account or a user may have set. */
  private static final Map<String, String> PINNED =
      Map.ofEntries(
          Map.entry("TIMEZONE", "UTC"),
          Map.entry("WEEK_START", "1"),
          Map.entry("WEEK_OF_YEAR_POLICY", "0"),
          Map.entry("DEFAULT_NULL_ORDERING", "LAST"),
          Map.entry("TIMESTAMP_TYPE_MAPPING", "TIMESTAMP_NTZ"),
          Map.entry("QUOTED_IDENTIFIERS_IGNORE_CASE", "false"),
          Map.entry("MULTI_STATEMENT_COUNT", "1"),
          Map.entry("ROWS_PER_RESULTSET", "0"),
          Map.entry("DATE_INPUT_FORMAT", "AUTO"),
          Map.entry("TIME_INPUT_FORMAT", "AUTO"),
          Map.entry("TIMESTAMP_INPUT_FORMAT", "AUTO"),
          Map.entry("BINARY_INPUT_FORMAT", "HEX"),
          Map.entry("BINARY_OUTPUT_FORMAT", "HEX"),
          Map.entry("DATE_OUTPUT_FORMAT", "YYYY-MM-DD"),
          Map.entry("TIME_OUTPUT_FORMAT", "HH24:MI:SS.FF6"),
          Map.entry("TIMESTAMP_NTZ_OUTPUT_FORMAT", "YYYY-MM-DD HH24:MI:SS.FF6"),
          Map.entry("TIMESTAMP_LTZ_OUTPUT_FORMAT", "YYYY-MM-DD HH24:MI:SS.FF6 TZH:TZM"),
          Map.entry("JDBC_QUERY_RESULT_FORMAT", "ARROW"),
          Map.entry("JDBC_TREAT_DECIMAL_AS_INT", "false"));

  /** The first three keep the driver from probing cloud metadata addresses and from reporting. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "disablePlatformDetection", "true",
          "CLIENT_TELEMETRY_ENABLED", "false",
          "CLIENT_OUT_OF_BAND_TELEMETRY_ENABLED", "false",
          "application", "Lakegate",
          "enablePutGet", "false",
          "loginTimeout", "10",
          "maxHttpRetries", "1",
          "ABORT_DETACHED_QUERY", "true",
          "STATEMENT_TIMEOUT_IN_SECONDS", "3600",
          "CLIENT_MEMORY_LIMIT", "256");

  private final RemoteSettings settings;
  private final Driver driver;
  private final SnowflakeTables tables;

  public SnowflakeConnector(RemoteSettings settings, Driver driver, InstantSource clock) {
    this.settings = settings;
    this.driver = driver;
    this.tables = new SnowflakeTables(clock);
  }

  /** Throws {@link IllegalArgumentException} for settings that no driver could serve. */
  public static void check(RemoteSettings settings) {
    settings.checkNotSet(PINNED.keySet());
    settings.checkNotSet(List.of("QUERY_TAG"));
    if (settings.property("warehouse").isEmpty()) {
      throw new IllegalArgumentException("properties must name a warehouse");
    }
  }

  @Override
  public EngineDialect dialect() {
    return EngineDialect.SNOWFLAKE;
  }

  @Override
  public Set<Capability> capabilities() {
    return Set.of(Capability.REPORT_AWAKE);
  }

  @Override
  public Connection connect() throws SQLException {
    Properties properties = settings.driverProperties(DEFAULTS);
    properties.putAll(PINNED);
    return driver.connect(settings.url(), properties);
  }

  /** {@code SHOW} is served without a warehouse. */
  @Override
  public boolean probe(Statement statement) throws SQLException {
    String name = SnowflakeSql.stored(settings.property("warehouse").orElseThrow());
    try (ResultSet rows =
        statement.executeQuery("SHOW WAREHOUSES LIKE " + SnowflakeSql.like(name))) {
      while (rows.next()) {
        if (name.equals(rows.getString("name"))) {
          boolean awake = !rows.getString("state").startsWith("SUSPEND");
          if (!awake && !Boolean.parseBoolean(rows.getString("auto_resume"))) {
            throw unusable(name, "is suspended, and does not resume by itself");
          }
          return awake;
        }
      }
    }
    throw unusable(name, "does not exist, or the role may not use it");
  }

  private GatewayException unusable(String warehouse, String why) {
    return new GatewayException(
        ErrorCode.ENGINE_UNAVAILABLE,
        settings + " is unavailable: warehouse " + warehouse + " " + why);
  }

  @Override
  public Duration probeInterval() {
    return Duration.ofSeconds(30);
  }

  @Override
  public Optional<String> refusal(DataType type) {
    return SnowflakeSql.carrier(type).isPresent()
        ? Optional.empty()
        : Optional.of("Snowflake cannot deliver the type " + type);
  }

  @Override
  public Optional<String> refusal(FileScan scan, String catalog, Lookup lookup) {
    return tables.refusal(scan, catalog, lookup);
  }

  @Override
  public Optional<String> refusalToModify(TableName name, TableMetadata table) {
    return Optional.of("tables are never changed through Snowflake");
  }

  @Override
  public String relation(FileScan scan, String catalog, Lookup lookup) {
    return tables.relation(scan, catalog, lookup);
  }

  @Override
  public Optional<String> doubt(FileScan scan, String catalog, Lookup lookup) {
    return tables.doubt(scan, catalog, lookup);
  }

  @Override
  public ResultSet query(Statement statement, EngineQuery query, String sql) throws SQLException {
    tag(statement, query);
    return statement.executeQuery(sql);
  }

  @Override
  public boolean execute(Statement statement, EngineQuery query, String sql) throws SQLException {
    tag(statement, query);
    return statement.execute(sql);
  }

  private static void tag(Statement statement, EngineQuery query) throws SQLException {
    String tag =
        JsonNodeFactory.instance
            .objectNode()
            .put("app", "lakegate")
            .put("user", query.caller().user())
            .put("query", query.id())
            .toString();
    if (statement instanceof SnowflakeStatement bundled) {
      bundled.setParameter("QUERY_TAG", tag);
    } else {
      statement.execute("ALTER SESSION SET QUERY_TAG = " + SnowflakeSql.string(tag));
    }
  }

  @Override
  public long update(Statement statement, EngineQuery query, String sql) {
    throw new IllegalStateException("refusalToModify admits no table");
  }

  @Override
  public @Nullable Object value(ResultSet row, int column, DataType type) throws SQLException {
    return SnowflakeValues.read(row, column, type);
  }

  @Override
  public Failure classify(SQLException failure) {
    return SnowflakeErrors.classify(failure);
  }
}
