package io.lakegate.lake.catalog;

import io.lakegate.api.table.TableName;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.jdbc.UncheckedSQLException;

/** Any number of changes to a JDBC catalog, made in one transaction of its database. */
public final class PointerSwap {
  private static final String ONE =
      " WHERE catalog_name = ? AND table_namespace = ? AND table_name = ? AND metadata_location = ?";

  private record Entry(TableName name, String metadataFile, boolean isView) {}

  private record Update(TableName name, String from, String to) {}

  private final JdbcClientPool connections;
  private final String catalog;
  private final List<Update> updated = new ArrayList<>();
  private final List<Entry> removed = new ArrayList<>();
  private final List<Entry> added = new ArrayList<>();
  private final List<String> newSchemas = new ArrayList<>();
  private final List<String> oldSchemas = new ArrayList<>();
  private boolean sent;

  PointerSwap(JdbcClientPool connections, String catalog) {
    this.connections = connections;
    this.catalog = catalog;
  }

  public void update(TableName name, String from, String to) {
    updated.add(new Update(name, from, to));
  }

  public void remove(TableName name, String metadataFile) {
    removed.add(new Entry(name, metadataFile, false));
  }

  public void add(TableName name, String metadataFile, boolean isView) {
    added.add(new Entry(name, metadataFile, isView));
  }

  public void addSchema(String name) {
    newSchemas.add(name);
  }

  public void removeSchema(String name) {
    oldSchemas.add(name);
  }

  /**
   * Makes all of the changes or none.
   *
   * @throws CommitFailedException if an entry is no longer as it was expected
   * @throws CommitStateUnknownException if they may have been made; after any other failure none is
   */
  public void commit() {
    try {
      connections.run(
          connection -> {
            // The pool runs this again if the connection breaks.
            if (sent) {
              throw new SQLException("The connection broke during the commit");
            }
            connection.setAutoCommit(false);
            try {
              apply(connection);
              sent = true;
              connection.commit();
            } catch (SQLException | RuntimeException e) {
              connection.rollback();
              throw e;
            } finally {
              connection.setAutoCommit(true);
            }
            return true;
          });
    } catch (SQLException e) {
      // Broken constraints, and deadlocks with another such transaction.
      if (String.valueOf(e.getSQLState()).matches("(23|40).*")) {
        throw new CommitFailedException(e, "The catalog has changed");
      }
      RuntimeException failure =
          new UncheckedSQLException(e, "Cannot change the catalog's table of tables");
      throw sent ? new CommitStateUnknownException(failure) : failure;
    } catch (InterruptedException e) {
      throw Waits.interrupted(e);
    }
  }

  /** It writes first: SQLite cannot wait for a lock that a reader wants to raise. */
  private void apply(Connection connection) throws SQLException {
    for (Update each : updated) {
      requireOne(
          execute(
              connection,
              "UPDATE iceberg_tables SET metadata_location = ?, previous_metadata_location = ?"
                  + ONE,
              each.to(),
              each.from(),
              catalog,
              each.name().schema(),
              each.name().name(),
              each.from()));
    }
    for (Entry each : removed) {
      requireOne(
          execute(
              connection,
              "DELETE FROM iceberg_tables" + ONE,
              catalog,
              each.name().schema(),
              each.name().name(),
              each.metadataFile()));
    }
    for (String schema : newSchemas) {
      execute(
          connection,
          "INSERT INTO iceberg_namespace_properties (catalog_name, namespace, property_key,"
              + " property_value) VALUES (?, ?, 'exists', 'true')",
          catalog,
          schema);
    }
    for (String schema : oldSchemas) {
      execute(
          connection,
          "DELETE FROM iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ?",
          catalog,
          schema);
    }
    for (Entry each : added) {
      insert(connection, each);
    }
  }

  /** Iceberg reads an entry with no type as a table, and the catalog's first form has no types. */
  private void insert(Connection connection, Entry entry) throws SQLException {
    execute(
        connection,
        "INSERT INTO iceberg_tables (catalog_name, table_namespace, table_name, metadata_location)"
            + " VALUES (?, ?, ?, ?)",
        catalog,
        entry.name().schema(),
        entry.name().name(),
        entry.metadataFile());
    try (PreparedStatement none =
            connection.prepareStatement("SELECT * FROM iceberg_tables WHERE 1 = 0");
        ResultSet columns = none.executeQuery()) {
      if (!JdbcPointers.hasTypes(columns)) {
        return;
      }
    }
    execute(
        connection,
        "UPDATE iceberg_tables SET iceberg_type = ?" + ONE,
        entry.isView() ? "VIEW" : "TABLE",
        catalog,
        entry.name().schema(),
        entry.name().name(),
        entry.metadataFile());
  }

  private static int execute(Connection connection, String sql, String... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setString(i + 1, values[i]);
      }
      return statement.executeUpdate();
    } catch (SQLException e) {
      // SQLite gives no SQLSTATE.
      if (String.valueOf(e.getMessage()).contains("SQLITE_CONSTRAINT")) {
        throw new CommitFailedException(e, "The name has been taken");
      }
      throw e;
    }
  }

  private static void requireOne(int rows) {
    if (rows != 1) {
      throw new CommitFailedException("The catalog has changed");
    }
  }
}
