package io.lakegate.server.privacy;

import io.lakegate.server.TestGateway;
import io.lakegate.server.mysql.MysqlDriver;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A way into the gateway, by its real driver. */
enum Entrance {
  POSTGRES_SIMPLE,
  POSTGRES_EXTENDED,
  MYSQL_TEXT,
  MYSQL_PREPARED,
  FLIGHT;

  Connection connect(TestGateway gateway, String user, String endpoint) throws SQLException {
    return switch (this) {
      case POSTGRES_SIMPLE -> gateway.connect(user, endpoint + "?preferQueryMode=simple");
      case POSTGRES_EXTENDED -> gateway.connect(user, endpoint);
      case MYSQL_TEXT, MYSQL_PREPARED ->
          MysqlDriver.CONNECTOR_J.connectAs(
              gateway,
              user + "#" + endpoint,
              TestGateway.PASSWORD,
              "public",
              this == MYSQL_TEXT
                  ? "allowMultiQueries=true"
                  : "useServerPrepStmts=true&emulateUnsupportedPstmts=false");
      case FLIGHT ->
          DriverManager.getConnection(
              gateway.gateway().flightUrl(endpoint), user, TestGateway.PASSWORD);
    };
  }

  boolean isMysql() {
    return this == MYSQL_TEXT || this == MYSQL_PREPARED;
  }

  /** The rows of the statement's first result; none if that is a count. */
  List<String> run(Connection connection, String sql) throws SQLException {
    if (this == POSTGRES_EXTENDED || this == MYSQL_PREPARED) {
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        return statement.execute() ? TestGateway.rows(statement.getResultSet()) : List.of();
      }
    }
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql) ? TestGateway.rows(statement.getResultSet()) : List.of();
    }
  }
}
