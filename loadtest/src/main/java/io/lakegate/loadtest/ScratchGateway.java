package io.lakegate.loadtest;

import io.lakegate.server.AdminPassword;
import io.lakegate.server.config.ConfigFile;
import io.lakegate.server.wiring.Gateway;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A gateway in this process that has no users but its generated admin. */
final class ScratchGateway {
  private ScratchGateway() {}

  static Gateway start(String yaml, ScratchFolder folder) {
    return Gateway.start(ConfigFile.parse(yaml, folder.path()).config());
  }

  static Connection connect(Gateway gateway) throws SQLException {
    return DriverManager.getConnection(
        gateway.jdbcUrl("lakegate"), AdminPassword.USER, gateway.generatedPassword().orElseThrow());
  }
}
