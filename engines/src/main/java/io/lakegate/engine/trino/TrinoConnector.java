package io.lakegate.engine.trino;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.engine.Capability;
import io.lakegate.engine.remote.Connector;
import io.lakegate.engine.remote.Failure;
import io.lakegate.engine.remote.RemoteSettings;
import io.lakegate.lake.scan.FileScan;
import io.trino.jdbc.TrinoDriver;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Speaks Trino's SQL. Through a driver other than the bundled one, it keeps to standard JDBC. */
public final class TrinoConnector implements Connector {
  static final String URL_PREFIX = "jdbc:trino://";

  /** How long Trino's driver repeats a request that fails. Its own default is years. */
  private static final int RETRY_MILLIS = 2000;

  private final RemoteSettings settings;
  private final Driver driver;
  private final boolean trinoProtocol;

  public TrinoConnector(RemoteSettings settings, Driver driver) {
    this.settings = settings;
    this.driver = driver;
    this.trinoProtocol = settings.url().startsWith(URL_PREFIX);
  }

  /** A coordinator answers each request within about a second, however slow the query is. */
  static Properties properties(RemoteSettings settings) {
    return settings.driverProperties(
        settings.url().startsWith(URL_PREFIX)
            ? Map.of("user", "lakegate", "source", "lakegate", "timezone", "UTC", "timeout", "15s")
            : Map.of());
  }

  @Override
  public EngineDialect dialect() {
    return EngineDialect.TRINO;
  }

  @Override
  public Set<Capability> capabilities() {
    return Set.of(Capability.MODIFY_TABLES, Capability.OPTIMIZE_FILES);
  }

  @Override
  public Connection connect() throws SQLException {
    Connection connection = driver.connect(settings.url(), properties(settings));
    try {
      if (trinoProtocol) {
        connection.setNetworkTimeout(Runnable::run, RETRY_MILLIS);
      }
      if (!trinoProtocol || settings.property("timezone").isPresent()) {
        pinZone(connection);
      }
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** Athena is always in UTC, and has no statement to say so. */
  private static void pinZone(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      boolean utc;
      try (ResultSet zone = statement.executeQuery("SELECT current_timezone()")) {
        utc = zone.next() && "UTC".equals(zone.getString(1));
      }
      if (!utc) {
        statement.execute("SET TIME ZONE 'UTC'");
      }
    }
  }

  @Override
  public boolean probe(Statement statement) throws SQLException {
    tag(statement, "lakegate", "");
    try (ResultSet rows = statement.executeQuery("SELECT 1")) {
      // Reading to the end lets the query finish, where closing early would count as a cancel.
      return rows.next() && !rows.next();
    }
  }

  @Override
  public Duration probeInterval() {
    return Duration.ofSeconds(trinoProtocol ? 10 : 60);
  }

  @Override
  public Optional<String> refusal(DataType type) {
    return driver instanceof TrinoDriver || (type.fields().isEmpty() && !type.is(TypeKind.INTERVAL))
        ? Optional.empty()
        : Optional.of("a generic driver cannot deliver the type " + type);
  }

  @Override
  public Optional<String> refusal(FileScan scan, String catalog, Lookup lookup) {
    return TrinoTables.refusal(scan);
  }

  @Override
  public Optional<String> refusalToModify(TableName name, TableMetadata table) {
    return TrinoTables.refusal(name, table, table.schema());
  }

  @Override
  public String relation(FileScan scan, String catalog, Lookup lookup) {
    return TrinoTables.relation(scan, catalog);
  }

  @Override
  public ResultSet query(Statement statement, EngineQuery query, String sql) throws SQLException {
    return statement.executeQuery(
        tagged(statement, query, TrinoValues.deliverable(sql, query.columns())));
  }

  @Override
  public long update(Statement statement, EngineQuery query, String sql) throws SQLException {
    statement.execute(tagged(statement, query, sql));
    return Math.max(
        0, trinoProtocol ? statement.getLargeUpdateCount() : statement.getUpdateCount());
  }

  @Override
  public boolean execute(Statement statement, EngineQuery query, String sql) throws SQLException {
    return statement.execute(tagged(statement, query, sql));
  }

  /** The tags are percent-encoded, so that no name can break out of a header or a comment. */
  private String tagged(Statement statement, EngineQuery query, String sql) throws SQLException {
    String id = encoded(query.id());
    String tags = "lakegate,user=" + encoded(query.caller().user()) + ",query=" + id;
    tag(statement, tags, id);
    return trinoProtocol ? sql : "-- " + tags + "\n" + sql;
  }

  private void tag(Statement statement, String tags, String traceToken) throws SQLException {
    if (trinoProtocol) {
      statement.getConnection().setClientInfo("ClientTags", tags);
      statement
          .getConnection()
          .setClientInfo("TraceToken", traceToken.isEmpty() ? null : traceToken);
    }
  }

  private static String encoded(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }

  @Override
  public @Nullable Object value(ResultSet row, int column, DataType type) throws SQLException {
    return TrinoValues.read(row, column, type);
  }

  @Override
  public Failure classify(SQLException failure) {
    return TrinoErrors.classify(failure);
  }
}
