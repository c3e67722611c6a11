package io.lakegate.server.privacy;

import io.lakegate.server.TestGateway;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A way into the gateway, by its real driver. */
enum Entrance {
  POSTGRES_SIMPLE,
  POSTGRES_EXTENDED;

  Connection connect(TestGateway gateway, String user, String endpoint) throws SQLException {
    return switch (this) {
      case POSTGRES_SIMPLE -> gateway.connect(user, endpoint + "?preferQueryMode=simple");
      case POSTGRES_EXTENDED -> gateway.connect(user, endpoint + "?prepareThreshold=-1");
    };
  }

  boolean isMysql() {
    return name().startsWith("MYSQL");
  }

  /** The rows of the statement's first result; none if that is a count. */
  List<String> run(Connection connection, String sql) throws SQLException {
    if (this == POSTGRES_EXTENDED) {
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        return statement.execute() ? TestGateway.rows(statement.getResultSet()) : List.of();
      }
    }
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql) ? TestGateway.rows(statement.getResultSet()) : List.of();
    }
  }
}
