package io.lakegate.loadtest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real PostgreSQL on loopback, with default settings, and pgbouncer if it is asked for. */
final class LocalPostgres implements AutoCloseable {
  static final String USER = "postgres";

  /** Both servers refuse to run as root. */
  private static final boolean AS_NOBODY = System.getProperty("user.name").equals("root");

  private static final String BOUNCER =
      """
      [databases]
      postgres = host=127.0.0.1 port=%1$d
      [pgbouncer]
      listen_addr = 127.0.0.1
      listen_port = %2$d
      unix_socket_dir =
      auth_type = trust
      auth_file = %3$s/users.txt
      pool_mode = transaction
      logfile = %3$s/pgbouncer.log
      pidfile = %3$s/pgbouncer.pid
      """;

  private final Path folder;
  private final int port = freePort();

  /** The servers are daemons, which would outlive a Ctrl-C. */
  private final Thread onInterrupt = new Thread(this::stop);

  private volatile boolean bouncing;

  /** Its data lies below the given folder, where a later run finds it again. */
  LocalPostgres(Path parent) throws IOException {
    folder = Files.createDirectories(parent.resolve("postgres"));
    if (AS_NOBODY) {
      Files.setPosixFilePermissions(parent, PosixFilePermissions.fromString("rwx--x--x"));
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    if (!Files.exists(folder.resolve("data"))) {
      asServer(
          "initdb",
          "-D",
          "data",
          "-A",
          "trust",
          "-U",
          USER,
          "-E",
          "UTF8",
          "--no-locale",
          "--lc-ctype=C.UTF-8",
          "-N");
    }
    String options = "-p " + port + " -k '' -c listen_addresses=127.0.0.1";
    asServer("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options);
    Runtime.getRuntime().addShutdownHook(onInterrupt);
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:postgresql://127.0.0.1:" + port + "/", USER, "");
  }

  /** Starts pgbouncer, pooling by transaction, and returns its port. */
  int startBouncer() throws IOException {
    int bouncerPort = freePort();
    Files.writeString(folder.resolve("users.txt"), "\"" + USER + "\" \"\"\n");
    Files.writeString(
        folder.resolve("pgbouncer.ini"), BOUNCER.formatted(port, bouncerPort, folder));
    asServer("pgbouncer", "-d", "-q", "pgbouncer.ini");
    bouncing = true;
    return bouncerPort;
  }

  /** Runs one of PostgreSQL's client programs to its end, and returns what it printed. */
  String client(Map<String, String> environment, String program, String... arguments)
      throws IOException {
    return run(List.of(), environment, program, arguments);
  }

  private void asServer(String program, String... arguments) throws IOException {
    run(
        AS_NOBODY ? List.of("runuser", "-u", "nobody", "--") : List.of(),
        Map.of(),
        program,
        arguments);
  }

  private String run(
      List<String> prefix, Map<String, String> environment, String program, String... arguments)
      throws IOException {
    List<String> command = new ArrayList<>(prefix);
    command.add(find(program).toString());
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().putAll(environment);
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(program + " failed: " + output);
    }
    return output;
  }

  /** Debian keeps the servers off a user's path. */
  private static Path find(String program) throws IOException {
    return Stream.concat(
            Stream.of("/usr/lib/postgresql/15/bin", "/usr/sbin"),
            Stream.of(System.getenv("PATH").split(":")))
        .map(directory -> Path.of(directory, program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new IOException("this benchmark needs " + program + " on the PATH"));
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(onInterrupt);
    stop();
  }

  private void stop() {
    try {
      if (bouncing) {
        long pid = Long.parseLong(Files.readString(folder.resolve("pgbouncer.pid")).strip());
        ProcessHandle.of(pid).ifPresent(ProcessHandle::destroy);
      }
      asServer("pg_ctl", "stop", "-D", "data", "-m", "fast");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
