package io.lakegate.lake.catalog;

import io.lakegate.api.table.TableName;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.ClientPool;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.jdbc.UncheckedSQLException;

/** The table of Iceberg's JDBC catalog, for what that catalog can do only by loading each table. */
final class JdbcPointers {
  private static final String ONE =
      " WHERE catalog_name = ? AND table_namespace = ? AND table_name = ?";

  private final JdbcClientPool connections;
  private final String storedName;
  private final String name;
  private final FileIO io;

  /** The catalog files its tables under {@code storedName}, and clients know it as {@code name}. */
  JdbcPointers(JdbcClientPool connections, String storedName, String name, FileIO io) {
    this.connections = connections;
    this.storedName = storedName;
    this.name = name;
    this.io = io;
  }

  List<TablePointer> all() {
    return select(" WHERE catalog_name = ?", storedName);
  }

  /** Those of every catalog that shares the database. */
  List<TablePointer> ofDatabase() {
    return select("");
  }

  List<String> catalogNames() {
    return run(
        "SELECT DISTINCT catalog_name FROM iceberg_tables ORDER BY catalog_name",
        query -> {
          List<String> names = new ArrayList<>();
          try (ResultSet rows = query.executeQuery()) {
            while (rows.next()) {
              names.add(rows.getString(1));
            }
          }
          return names;
        });
  }

  Optional<TablePointer> find(TableName table) {
    return select(ONE, storedName, table.schema(), table.name()).stream().findFirst();
  }

  /** False if the table has gone, or has had a commit, since the pointer was read. */
  boolean drop(TablePointer table) {
    return run(
            "DELETE FROM iceberg_tables" + ONE + " AND metadata_location = ?",
            PreparedStatement::executeUpdate,
            storedName,
            table.name().schema(),
            table.name().name(),
            table.metadataFile())
        > 0;
  }

  PointerSwap swap() {
    return new PointerSwap(connections, storedName);
  }

  /** Only the newer form of the table has the column. */
  static boolean hasTypes(ResultSet rows) throws SQLException {
    for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
      if (rows.getMetaData().getColumnName(i).equalsIgnoreCase("iceberg_type")) {
        return true;
      }
    }
    return false;
  }

  private List<TablePointer> select(String condition, String... values) {
    return run("SELECT * FROM iceberg_tables" + condition, this::pointers, values);
  }

  private List<TablePointer> pointers(PreparedStatement query) throws SQLException {
    List<TablePointer> found = new ArrayList<>();
    try (ResultSet rows = query.executeQuery()) {
      boolean typed = hasTypes(rows);
      while (rows.next()) {
        if (!typed || !"VIEW".equals(rows.getString("iceberg_type"))) {
          String catalog = rows.getString("catalog_name");
          TableName table =
              new TableName(
                  catalog.equalsIgnoreCase(storedName) ? name : catalog,
                  rows.getString("table_namespace"),
                  rows.getString("table_name"));
          found.add(
              new TablePointer(
                  table, null, String.valueOf(rows.getString("metadata_location")), io, null));
        }
      }
    }
    return found;
  }

  private <T> T run(
      String sql, ClientPool.Action<T, PreparedStatement, SQLException> work, String... values) {
    try {
      return connections.run(
          connection -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
              for (int i = 0; i < values.length; i++) {
                statement.setString(i + 1, values[i]);
              }
              return work.run(statement);
            }
          });
    } catch (SQLException e) {
      throw new UncheckedSQLException(e, "Cannot use the catalog's table of tables");
    } catch (InterruptedException e) {
      throw Waits.interrupted(e);
    }
  }

  void close() {
    connections.close();
  }
}
