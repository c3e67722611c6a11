package io.lakegate.engine.remote;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.engine.Capability;
import io.lakegate.lake.scan.FileScan;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** What differs between the engines that {@link RemoteEngine} drives. Safe for many threads. */
public interface Connector {
  EngineDialect dialect();

  Set<Capability> capabilities();

  /** Logs in, and pins the session's settings. */
  Connection connect() throws SQLException;

  /** Checks that the engine works, without waking it. Returns whether it is awake. */
  boolean probe(Statement statement) throws SQLException;

  /** The time between probes of an engine that is up. */
  Duration probeInterval();

  /** Why a result cannot have a column of this type. */
  Optional<String> refusal(DataType type);

  /** Why the engine cannot read a scan, given its own name for the table's catalog. */
  Optional<String> refusal(FileScan scan, String catalog, Lookup lookup);

  /** Why the engine cannot change a table. */
  Optional<String> refusalToModify(TableName name, TableMetadata table);

  /** Fills a gap of {@link EngineSql} for a scan that has no refusal. */
  String relation(FileScan scan, String catalog, Lookup lookup);

  /**
   * Runs a query, tagged with its id and its user.
   *
   * @param sql the query's text with its gaps filled
   */
  ResultSet query(Statement statement, EngineQuery query, String sql) throws SQLException;

  /** Runs a change, tagged likewise, and returns the number of rows that it affected. */
  long update(Statement statement, EngineQuery query, String sql) throws SQLException;

  /** Runs a client's own text, tagged likewise, as {@link Statement#execute(String)} does. */
  boolean execute(Statement statement, EngineQuery query, String sql) throws SQLException;

  /** Once a query has run, why it may not have read the planned snapshot. */
  default Optional<String> doubt(FileScan scan, String catalog, Lookup lookup) {
    return Optional.empty();
  }

  /** A value of the current row in the Java class of its {@link TypeKind}. Columns count from 1. */
  @Nullable Object value(ResultSet row, int column, DataType type) throws SQLException;

  Failure classify(SQLException failure);

  /** Runs a short statement on a connection that queries do not compete for. */
  interface Lookup {
    <T> T run(Work<T> work);
  }

  /** Something to do with a statement. */
  interface Work<T> {
    T run(Statement statement) throws SQLException;
  }
}
