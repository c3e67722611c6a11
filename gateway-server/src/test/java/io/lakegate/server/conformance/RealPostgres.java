package io.lakegate.server.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A PostgreSQL server of this machine's, started on a free loopback port with byte collation. */
public final class RealPostgres implements AutoCloseable {
  private final Path bin;
  private final Path folder;
  private final int port;

  private RealPostgres(Path bin, Path folder, int port) {
    this.bin = bin;
    this.folder = folder;
    this.port = port;
  }

  public static RealPostgres start() throws IOException {
    Path folder = Files.createTempDirectory("lakegate-postgres");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    RealPostgres server = new RealPostgres(findPrograms(), folder, freePort());
    server.run(
        "initdb",
        "-A",
        "trust",
        "-U",
        "postgres",
        "-E",
        "UTF8",
        "--lc-collate=C",
        "--lc-ctype=C.UTF-8",
        "--no-sync");
    server.resume();
    return server;
  }

  /** Starts it again after {@link #crash}, on the same port. */
  public void resume() throws IOException {
    run(
        "pg_ctl",
        "start",
        "-l",
        folder.resolve("log").toString(),
        "-o",
        "-p "
            + port
            + " -k '' -c listen_addresses=127.0.0.1 -c fsync=off -c jit=off -c work_mem=64MB");
  }

  public void crash() throws IOException {
    run("pg_ctl", "stop", "-m", "immediate");
  }

  /** The URL, with the login, of a new and empty schema. */
  public String newSchema() throws SQLException {
    String name = "s" + UUID.randomUUID().toString().replace("-", "");
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE SCHEMA " + name);
    }
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres&currentSchema=" + name;
  }

  /** Debian keeps the server's programs off the path. */
  private static Path findPrograms() {
    return Stream.concat(
            Stream.of("/usr/lib/postgresql/15/bin"), Stream.of(System.getenv("PATH").split(":")))
        .map(Path::of)
        .filter(each -> Files.isExecutable(each.resolve("initdb")))
        .findFirst()
        .orElseThrow(
            () -> new IllegalStateException("These tests need PostgreSQL's initdb on the PATH"));
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** PostgreSQL refuses to run as root. */
  private void run(String program, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            System.getProperty("user.name").equals("root")
                ? List.of("runuser", "-u", "nobody", "--")
                : List.of());
    command.addAll(
        List.of(bin.resolve(program).toString(), "-D", folder.resolve("data").toString()));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.onExit().join().exitValue()).as(output).isZero();
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres&preferQueryMode=simple");
  }

  @Override
  public void close() throws IOException {
    crash();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
