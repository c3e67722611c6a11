package io.lakegate.server.cli;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.access.PasswordVerifier;
import io.lakegate.server.TestGateway;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @TempDir Path folder;

  @Test
  void checkPrintsTheSettingsAndTouchesNothing() throws IOException {
    assertThat(run("check", "--config", config("users: {ana: {password: hunter2}}"))).isZero();

    assertThat(out.toString()).contains("postgres: 5433", "(hidden)").doesNotContain("hunter2");
    assertThat(folder.resolve("data")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"check", "serve"})
  void aBadConfigIsOneLineAndExitsWithTwo(String command) throws IOException {
    assertThat(run(command, "--config", config("version: 1\nlisen: {}"))).isEqualTo(2);

    assertThat(err.toString()).hasLineCount(1).contains("lakegate.yaml:2:", "\"listen\"?");
  }

  @Test
  void badUsageExitsWithTwo() {
    assertThat(run()).isEqualTo(2);
    assertThat(run("srve")).isEqualTo(2);
    assertThat(run("demo", "--scale", "0")).isEqualTo(2);
    assertThat(run("check", "--config", folder.resolve("nope.yaml").toString())).isEqualTo(2);
  }

  @Test
  void hashPasswordReadsALine() {
    InputStream original = System.in;
    System.setIn(new ByteArrayInputStream("pässword\r\n".getBytes(StandardCharsets.UTF_8)));
    try {
      assertThat(run("hash-password")).isZero();
    } finally {
      System.setIn(original);
    }

    assertThat(PasswordVerifier.decode(out.toString().strip()).orElseThrow().matches("pässword"))
        .isTrue();
  }

  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aServerLocksItsDirectoryAndStopsCleanlyOnSigterm() throws Exception {
    String config = config("listen: {postgres: 0, admin: 0}");
    Process server =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-Dio.netty.noUnsafe=false",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "serve",
                "--config",
                config)
            .redirectErrorStream(true)
            .start();
    try (BufferedReader banner = server.inputReader(StandardCharsets.UTF_8)) {
      String url = valueAfter(banner, "Postgres:");
      String password = valueAfter(banner, "Password:");

      assertThat(run("serve", "--config", config)).isEqualTo(1);
      assertThat(err.toString()).hasLineCount(1).contains("process " + server.pid());

      try (Connection connection = DriverManager.getConnection(url, "admin", password)) {
        connection.setAutoCommit(false);
        execute(connection, "CREATE TABLE t AS SELECT 'first' AS word");
        server.toHandle().destroy();
        valueAfter(banner, "Draining");
        execute(connection, "INSERT INTO t VALUES ('last')");
        connection.commit();
        assertThat(server.waitFor(60, TimeUnit.SECONDS)).isTrue();
        assertThat(server.exitValue()).isZero();
      }
    } finally {
      server.destroyForcibly();
    }

    try (TestGateway gateway = TestGateway.start(folder);
        Connection connection = gateway.connect()) {
      assertThat(rows(connection, "SELECT sql FROM system.queries"))
          .contains("INSERT INTO t VALUES ('last')");
      assertThat(rows(connection, "TABLE t")).containsExactlyInAnyOrder("first", "last");
    }
  }

  private static String valueAfter(BufferedReader lines, String label) throws IOException {
    StringBuilder seen = new StringBuilder();
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (line.contains(label)) {
        return line.strip().split(" +")[1];
      }
      seen.append(line).append('\n');
    }
    throw new AssertionError("The server ended without printing " + label + "\n" + seen);
  }

  private String config(String yaml) throws IOException {
    return Files.writeString(folder.resolve("lakegate.yaml"), yaml).toString();
  }

  private int run(String... args) {
    return Main.commandLine()
        .setOut(new PrintWriter(out, true))
        .setErr(new PrintWriter(err, true))
        .execute(args);
  }
}
