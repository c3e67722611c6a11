package io.lakegate.loadtest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A real MySQL on loopback, which compares strings by their bytes. */
final class LocalMysql implements AutoCloseable {
  private final int port = LocalPostgres.freePort();
  private final Process server;

  LocalMysql(String program, Path parent) throws IOException, SQLException {
    Path folder = Files.createDirectories(parent.resolve("mysql"));
    List<String> command =
        List.of(
            program,
            "--no-defaults",
            "--user=" + System.getProperty("user.name"),
            "--datadir=" + folder.resolve("data"),
            "--socket=" + folder.resolve("socket"),
            "--bind-address=127.0.0.1",
            "--port=" + port,
            "--mysqlx=off",
            "--skip-log-bin",
            "--performance-schema=off",
            "--innodb-flush-method=nosync",
            "--collation-server=utf8mb4_0900_bin");
    List<String> first = new ArrayList<>(command);
    first.add("--initialize-insecure");
    Process initializing = new ProcessBuilder(first).redirectErrorStream(true).start();
    List<String> said = initializing.inputReader().lines().toList();
    if (initializing.onExit().join().exitValue() != 0) {
      throw new IOException(program + " failed: " + String.join("\n", said));
    }
    server = new ProcessBuilder(command).redirectErrorStream(true).start();
    if (server.inputReader().lines().noneMatch(line -> line.contains("ready for connections"))) {
      throw new IOException(program + " did not start");
    }
    try (Connection root = connect("")) {
      // MD5 and SHA1 have left the server itself in 9.6.
      SpeedLake.execute(root, "INSTALL COMPONENT 'file://component_classic_hashing'");
    }
  }

  Connection connect(String options) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:mysql://127.0.0.1:" + port + "/?" + options, "root", "");
  }

  @Override
  public void close() {
    server.destroyForcibly().onExit().join();
  }
}
