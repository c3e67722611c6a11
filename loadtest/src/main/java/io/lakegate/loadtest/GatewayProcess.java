package io.lakegate.loadtest;

import static java.util.Objects.requireNonNull;

import io.lakegate.server.AdminPassword;
import io.lakegate.server.cli.Main;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A gateway in a JVM of its own, so that its memory can be told from its clients'. */
final class GatewayProcess implements AutoCloseable {
  static final String USER = "reader";
  private static final String OTHER_USER = "other";

  private final Process process;
  private final String password;
  private final Map<String, String> announced = new HashMap<>();

  private GatewayProcess(Process process, String password) {
    this.process = process;
    this.password = password;
  }

  /** The whole heap is resident from the start, so any growth is native memory. */
  static GatewayProcess start(Path folder, int heapMegabytes) throws IOException {
    return start(folder, heapMegabytes, "", List.of());
  }

  /** With more settings and JVM options. Starting again on the same folder is a restart. */
  static GatewayProcess start(Path folder, int heapMegabytes, String yaml, List<String> options)
      throws IOException {
    List<String> all = new ArrayList<>(options);
    all.addAll(
        List.of("-Xms" + heapMegabytes + "m", "-Xmx" + heapMegabytes + "m", "-XX:+AlwaysPreTouch"));
    return launch(folder, yaml, all);
  }

  static GatewayProcess withDefaultHeap(Path folder) throws IOException {
    return launch(folder, "", List.of());
  }

  private static GatewayProcess launch(Path folder, String yaml, List<String> options)
      throws IOException {
    String password = AdminPassword.generate();
    Path config =
        Files.writeString(
            folder.resolve("lakegate.yaml"),
            "listen: {postgres: 0, admin: 0}%nusers: {%s: {password: \"%s\", admin: true}, %s: {password: \"%s\"}}%n%s"
                .formatted(USER, password, OTHER_USER, password, yaml));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(options);
    command.addAll(
        List.of(
            "-XX:+ExitOnOutOfMemoryError",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "serve",
            "--config",
            config.toString()));
    GatewayProcess gateway =
        new GatewayProcess(
            new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start(),
            password);
    gateway.readAnnouncement();
    return gateway;
  }

  private void readAnnouncement() throws IOException {
    BufferedReader out = process.inputReader(StandardCharsets.UTF_8);
    while (!announced.containsKey("Health")) {
      String line = out.readLine();
      if (line == null) {
        throw new IOException("the gateway did not start");
      }
      String[] parts = line.strip().split(": +", 2);
      announced.put(parts[0], parts[parts.length - 1]);
    }
  }

  String password() {
    return password;
  }

  /** The JDBC address that the gateway printed under a protocol's name. */
  String url(String protocol) {
    return requireNonNull(announced.get(protocol), protocol).replaceFirst(" .*", "");
  }

  Connection connect(String protocol) throws SQLException {
    return DriverManager.getConnection(url(protocol), USER, password);
  }

  Connection connectAsOther() throws SQLException {
    return DriverManager.getConnection(url("Postgres"), OTHER_USER, password);
  }

  long pid() {
    return process.pid();
  }

  /** Sends SIGKILL, and waits until the process is gone. */
  void kill() throws InterruptedException {
    if (!process.destroyForcibly().waitFor(1, TimeUnit.MINUTES)) {
      throw new IllegalStateException("process " + pid() + " outlived SIGKILL");
    }
  }

  /** With its workers. */
  long residentMegabytes() {
    return ResidentMemory.of(process.pid()) >> 20;
  }

  @Override
  public void close() {
    process.destroy();
    try {
      if (!process.waitFor(1, TimeUnit.MINUTES)) {
        process.destroyForcibly();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
