package io.lakegate.server.cli;

import static io.lakegate.server.TestGateway.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakegate.server.TestGateway;
import io.lakegate.server.http.Json;
import io.lakegate.server.webhook.TestReceiver;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdminCommandsTest {
  private StringWriter out = new StringWriter();
  private StringWriter err = new StringWriter();
  private String url = "";

  @TempDir Path folder;

  @Test
  void anOperatorIsAlertedFindsTheWorstTableAndMendsIt() throws Exception {
    try (TestReceiver receiver = new TestReceiver();
        TestGateway gateway =
            TestGateway.start(
                folder,
                "maintenance: {interval: 100ms}\nwebhooks: [{url: '%s'}]"
                    .formatted(receiver.url()));
        Connection sql = gateway.connect()) {
      url = gateway.gateway().adminUrl();
      execute(
          sql,
          "CREATE TABLE \"\033[2J表\" (id int)",
          "CREATE TABLE bad (id int)",
          "CREATE TABLE lost (id int)");
      for (int i = 0; i < 5; i++) {
        execute(sql, "INSERT INTO bad VALUES (1)", "INSERT INTO lost VALUES (1)");
      }
      awaitAlerts(receiver, "insight.critical", 2);

      assertThat(online("tables")).isZero();
      assertThat(out.toString().lines().map(line -> line.substring(0, 34)))
          .containsExactly(
              "TABLE                 HEALTH    FI",
              "lake.public.bad       critical    ",
              "lake.public.lost      critical    ",
              "lake.public.\" [2J表\"  healthy      ");
      assertThat(online("tables", "public.bad")).isZero();
      assertThat(out.toString()).contains("critical: ");
      assertThat(online("explain", "SELECT * FROM bad")).isZero();
      assertThat(out.toString()).containsPattern("local +yes +\\w+ +5 ");

      assertThat(online("plan", "lake.public")).isZero();
      assertThat(out.toString())
          .containsPattern("lake.public.bad +compact .* 5 files are small")
          .contains("2 steps would rewrite");
      assertThat(online("plan", "public")).isNotZero();
      assertThat(err.toString()).contains("starts with its catalog");

      assertThat(online("maintain", "public.bad", "--dry-run")).isZero();
      assertThat(out.toString()).containsPattern("compact +dry_run +5 ");
      assertThat(online("maintain", "public.bad")).isZero();
      assertThat(out.toString()).contains("5 -> 1");
      assertThat(online("tables", "--json", "--tier", "healthy", "--search", "BAD")).isZero();
      assertThat(Json.parse(out.toString()).findValuesAsText("dataFiles")).containsExactly("1");

      Files.delete(
          files()
              .filter(file -> file.toString().matches(".*/lost-.*parquet"))
              .findFirst()
              .orElseThrow());
      assertThat(online("maintain", "public.lost")).isEqualTo(1);
      assertThat(err.toString()).contains("lakegate: compact: ");
      await().atMost(Duration.ofSeconds(60)).until(() -> count(receiver, "job.failed") > 0);
      assertThat(count(receiver, "insight.critical")).isEqualTo(2);

      assertThat(online("explain", "SELECT nope")).isEqualTo(1);
      assertThat(err.toString()).hasLineCount(1).contains("nope");
      assertThat(run("tables", "--url", url, "--user", "bob", "--password", TestGateway.PASSWORD))
          .isEqualTo(1);
      assertThat(err.toString()).contains("viewer");
    }

    Path config = Files.writeString(folder.resolve("lakegate.yaml"), "");
    Map<Path, Integer> before = contents();
    assertThat(run("tables", "--config", config.toString(), "--json", "--limit", "2")).isZero();
    assertThat(Json.parse(out.toString()).findValuesAsText("tier"))
        .containsExactly("critical", "healthy");
    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void aLakeThatIsNotThereIsNotCreated() throws IOException {
    Path config = Files.writeString(folder.resolve("lakegate.yaml"), "");

    assertThat(run("tables", "--config", config.toString())).isZero();

    assertThat(out.toString()).contains("No tables");
    assertThat(files()).containsExactly(folder, config);
    assertThat(run("tables", "--config", config.toString(), "--token", "x")).isEqualTo(2);
    assertThat(run("tables", "--url", "ftp://127.0.0.1", "--token", "x")).isEqualTo(2);
  }

  private static void awaitAlerts(TestReceiver receiver, String type, int number) {
    await().atMost(Duration.ofSeconds(60)).until(() -> count(receiver, type) == number);
  }

  private static long count(TestReceiver receiver, String type) {
    return receiver.bodies().stream().filter(body -> body.contains(type)).count();
  }

  private Stream<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.sorted().toList().stream();
    }
  }

  private Map<Path, Integer> contents() throws IOException {
    Map<Path, Integer> contents = new TreeMap<>();
    for (Path file : files().toList()) {
      contents.put(file, Files.isDirectory(file) ? 0 : Arrays.hashCode(Files.readAllBytes(file)));
    }
    return contents;
  }

  private int online(String... arguments) {
    List<String> login = List.of("--url", url, "--user", "ana", "--password", TestGateway.PASSWORD);
    return run(Stream.concat(Stream.of(arguments), login.stream()).toArray(String[]::new));
  }

  private int run(String... arguments) {
    out = new StringWriter();
    err = new StringWriter();
    return Main.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(arguments);
  }
}
