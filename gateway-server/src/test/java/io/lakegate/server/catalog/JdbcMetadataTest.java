package io.lakegate.server.catalog;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.table.TableName;
import io.lakegate.server.TestGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Browses a lake with pgjdbc, as DBeaver, Metabase and Tableau do. */
class JdbcMetadataTest {
  @TempDir static Path folder;
  private static TestGateway gateway;
  private static Connection connection;
  private static DatabaseMetaData metadata;

  @BeforeAll
  static void start() throws SQLException {
    gateway = TestGateway.start(folder);
    connection = gateway.connect();
    metadata = connection.getMetaData();
    execute(
        connection,
        "CREATE SCHEMA shop",
        "CREATE TABLE shop.orders (id bigint NOT NULL, amount numeric(10,2), tags text[], placed timestamptz)",
        "CREATE TABLE \"Odd Name\" (x int)");
    Table orders =
        gateway.gateway().lakehouse().load(new TableName("lake", "shop", "orders")).orElseThrow();
    orders.updateProperties().set("comment", "What was sold").commit();
    orders.updateSchema().updateColumnDoc("amount", "In euros").commit();
  }

  @AfterAll
  static void stop() throws SQLException {
    connection.close();
    gateway.close();
  }

  @Test
  void looksUpTheTypesThatItDoesNotKnow() throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery(
                "SELECT interval '1 day', '{}'::jsonb, ARRAY[interval '1 hour']")) {
      ResultSetMetaData columns = result.getMetaData();
      assertThat(
              List.of(columns.getColumnType(1), columns.getColumnType(2), columns.getColumnType(3)))
          .containsExactly(Types.OTHER, Types.OTHER, Types.ARRAY);
      assertThat(columns.getColumnTypeName(2)).isEqualTo("jsonb");
      assertThat(result.next()).isTrue();
      assertThat(result.getArray(3).getBaseTypeName()).isEqualTo("interval");
      assertThat((Object[]) result.getArray(3).getArray()).hasSize(1);
    }
  }

  @Test
  void listsCatalogsSchemasAndTables() throws SQLException {
    assertThat(rows(metadata.getCatalogs())).containsExactly("lakegate");
    assertThat(pick(metadata.getSchemas(), "TABLE_SCHEM"))
        .contains("information_schema", "pg_catalog", "public", "shop");
    assertThat(
            pick(
                metadata.getTables(null, null, "%", new String[] {"TABLE"}),
                "TABLE_SCHEM",
                "TABLE_NAME",
                "REMARKS"))
        .containsExactly("public|Odd Name|null", "shop|orders|What was sold");
    assertThat(connection.getSchema()).isEqualTo("public");
  }

  @Test
  void describesColumns() throws SQLException {
    assertThat(
            pick(
                metadata.getColumns(null, "shop", "orders", "%"),
                "ORDINAL_POSITION",
                "COLUMN_NAME",
                "TYPE_NAME",
                "COLUMN_SIZE",
                "DECIMAL_DIGITS",
                "IS_NULLABLE",
                "REMARKS"))
        .containsExactly(
            "1|id|int8|19|0|NO|null",
            "2|amount|numeric|10|2|YES|In euros",
            "3|tags|_text|2147483647|0|YES|null",
            "4|placed|timestamptz|35|6|YES|null");
  }

  @Test
  void findsNoKeysIndexesOrRoutines() throws SQLException {
    assertThat(rows(metadata.getPrimaryKeys(null, "shop", "orders"))).isEmpty();
    assertThat(rows(metadata.getImportedKeys(null, "shop", "orders"))).isEmpty();
    assertThat(rows(metadata.getExportedKeys(null, "shop", "orders"))).isEmpty();
    assertThat(rows(metadata.getIndexInfo(null, "shop", "orders", false, true))).isEmpty();
    assertThat(rows(metadata.getBestRowIdentifier(null, "shop", "orders", 0, true))).isEmpty();
    assertThat(rows(metadata.getProcedures(null, "shop", "%"))).isEmpty();
    assertThat(rows(metadata.getProcedureColumns(null, "shop", "%", "%"))).isEmpty();
    assertThat(rows(metadata.getFunctions(null, "shop", "%"))).isEmpty();
    assertThat(rows(metadata.getFunctionColumns(null, "shop", "%", "%"))).isEmpty();
    assertThat(rows(metadata.getUDTs(null, null, "%", null))).isEmpty();
  }

  @Test
  void describesTheServer() throws SQLException {
    assertThat(pick(metadata.getTypeInfo(), "TYPE_NAME")).contains("int4", "jsonb", "_uuid");
    assertThat(metadata.getSQLKeywords()).contains("ilike");
    assertThat(metadata.getMaxColumnNameLength()).isEqualTo(63);
    assertThat(metadata.getMaxColumnsInIndex()).isEqualTo(32);
    assertThat(metadata.getDefaultTransactionIsolation())
        .isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
    assertThat(pick(metadata.getTablePrivileges(null, "shop", "orders"), "PRIVILEGE"))
        .contains("SELECT");
    assertThat(pick(metadata.getColumnPrivileges(null, "shop", "orders", "id"), "PRIVILEGE"))
        .contains("SELECT");
  }

  private static List<String> pick(ResultSet result, String... columns) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (String column : columns) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }
}
