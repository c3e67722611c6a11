package io.lakegate.server.privacy;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.TestGateway;
import io.lakegate.server.mcp.TestAgent;
import io.lakegate.server.mysql.MysqlDriver;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A way into the gateway, by its real client. */
enum Entrance {
  POSTGRES_SIMPLE,
  POSTGRES_EXTENDED,
  MYSQL_TEXT,
  MYSQL_PREPARED,
  FLIGHT,
  MCP;

  interface Session extends AutoCloseable {
    /** The rows of the statement's first result; none if that is a count. */
    List<String> run(String sql) throws SQLException;

    @Override
    void close() throws SQLException;
  }

  Session open(TestGateway gateway, String user, String endpoint) throws SQLException {
    return switch (this) {
      case POSTGRES_SIMPLE ->
          new Jdbc(gateway.connect(user, endpoint + "?preferQueryMode=simple"), false);
      case POSTGRES_EXTENDED -> new Jdbc(gateway.connect(user, endpoint), true);
      case MYSQL_TEXT, MYSQL_PREPARED ->
          new Jdbc(
              MysqlDriver.CONNECTOR_J.connectAs(
                  gateway,
                  user + "#" + endpoint,
                  TestGateway.PASSWORD,
                  "public",
                  this == MYSQL_TEXT
                      ? "allowMultiQueries=true"
                      : "useServerPrepStmts=true&emulateUnsupportedPstmts=false"),
              this == MYSQL_PREPARED);
      case FLIGHT ->
          new Jdbc(
              DriverManager.getConnection(
                  gateway.gateway().flightUrl(endpoint), user, TestGateway.PASSWORD),
              false);
      case MCP -> new Tools(new TestAgent(gateway, user, endpoint));
    };
  }

  boolean isMysql() {
    return this == MYSQL_TEXT || this == MYSQL_PREPARED;
  }

  private record Jdbc(Connection connection, boolean prepares) implements Session {
    @Override
    public List<String> run(String sql) throws SQLException {
      if (prepares) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
          return statement.execute() ? TestGateway.rows(statement.getResultSet()) : List.of();
        }
      }
      try (Statement statement = connection.createStatement()) {
        return statement.execute(sql) ? TestGateway.rows(statement.getResultSet()) : List.of();
      }
    }

    @Override
    public void close() throws SQLException {
      connection.close();
    }
  }

  private record Tools(TestAgent agent) implements Session {
    @Override
    public List<String> run(String sql) throws SQLException {
      JsonNode reply = agent.run(sql);
      if (reply.has("error")) {
        throw new SQLException(reply.toString());
      }
      List<String> rows = new ArrayList<>();
      for (JsonNode row : reply.path("rows")) {
        StringJoiner cells = new StringJoiner("|");
        row.forEach(cell -> cells.add(cell.isValueNode() ? cell.asText() : cell.toString()));
        rows.add(cells.toString());
      }
      return rows;
    }

    @Override
    public void close() {
      agent.close();
    }
  }
}
