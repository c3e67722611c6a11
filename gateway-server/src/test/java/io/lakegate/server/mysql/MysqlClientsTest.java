package io.lakegate.server.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.access.PasswordVerifier;
import io.lakegate.server.TestGateway;
import io.lakegate.server.login.TestCertificate;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Needs {@code mariadb} on the path, and what {@code .ci/python} and {@code .ci/mysql} install. */
@Tag("services")
class MysqlClientsTest {
  private static final String MYSQL = "../.ci/mysql";

  @TempDir static Path folder;
  private static TestGateway gateway;

  @BeforeAll
  static void start() throws Exception {
    String scram = PasswordVerifier.of(TestGateway.PASSWORD).encoded().split("\\$MYSQL")[0];
    TestCertificate certificate = TestCertificate.of("RSA");
    certificate.writeCertificate(folder.resolve("server.crt"));
    certificate.writeKey(folder.resolve("server.key"));
    gateway =
        TestGateway.start(
            folder,
            """
        users: {ana: {password: %s, admin: true}, scram: {password: "%s", admin: true}}
        tls: {certificate: server.crt, key: server.key, required: false}
        """
                .formatted(TestGateway.PASSWORD, scram));
    try (Connection postgres = gateway.connect()) {
      TestGateway.execute(postgres, "CREATE TABLE t AS SELECT 1 AS id, 'é' AS label");
    }
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  @ParameterizedTest
  @CsvSource({MYSQL + ", --commands", "mariadb, --no-auto-rehash"})
  void browsesAndGoesOnAfterAnError(String client, String option) throws Exception {
    String output =
        shell(
            client,
            "use public;\nSHOW TABLES; DESCRIBE t;\nSELECT nope;\nSELECT * FROM t;\nstatus\n",
            "-uana#lakegate",
            "--force",
            option);

    assertThat(output)
        .contains(
            "Tables_in_public\nt\n", "label\ttext\tYES", "id\tlabel\n1\té\n", "Lakegate", "Uptime:")
        .containsOnlyOnce("ERROR")
        .contains("ERROR 1054 (42S22)");
  }

  @ParameterizedTest
  @CsvSource({
    MYSQL + ", ana, --ssl-mode=DISABLED",
    MYSQL + ", ana, --ssl-mode=REQUIRED",
    MYSQL + ", scram, --ssl-mode=REQUIRED",
    MYSQL + ", scram, --ssl-mode=DISABLED --get-server-public-key",
    "mariadb, ana, --skip-ssl --default-auth=mysql_native_password",
    "mariadb, scram, --ssl",
    "mariadb, scram, --skip-ssl"
  })
  void checksThePassword(String client, String user, String options) throws Exception {
    String login = "-u" + user + " " + options;

    assertThat(shell(client, "SELECT current_user()", login.split(" "))).endsWith(user + "@%\n");
    assertThat(shell(client, "", (login + " -pwrong").split(" "))).contains("ERROR 1045 (28000)");
  }

  @Test
  void pythonClientsWork() throws Exception {
    Path script = Path.of(getClass().getResource("mysql_clients.py").toURI());

    assertThat(run(List.of("../.ci/python", script.toString()), "")).endsWith("OK\n");
  }

  @ParameterizedTest
  @CsvSource({
    "../.ci/mysqldump, --opt public t",
    "../.ci/mysqldump, --single-transaction public",
    "mariadb-dump, --opt public"
  })
  void dumpsWithNoComplaint(String program, String arguments) throws Exception {
    List<String> command =
        new ArrayList<>(List.of(program, "--no-defaults", "-h127.0.0.1", "-uana"));
    command.addAll(List.of(arguments.split(" ")));
    assertThat(run(command, ""))
        .contains("`label` longtext", "(1,'é');", "Dump completed")
        .doesNotContainIgnoringCase("error");
  }

  @Test
  void nodeSendsParametersAndReadsTypes() throws Exception {
    String script =
        """
        const {MYSQL_TCP_PORT: port, MYSQL_PWD: password} = process.env;
        const sql = 'SELECT label, id | 4 AS bits, JSON_ARRAY(id) AS j, SEC_TO_TIME(id) AS t FROM public.t WHERE id = ?';
        require('mysql2/promise').createConnection({host: '127.0.0.1', port, user: 'ana', password}).then(async db => {
          console.log(JSON.stringify([(await db.query(sql, [1]))[0], (await db.execute(sql, [1]))[0]]));
          await db.end();
        });
        """;
    String rows = "[{\"label\":\"é\",\"bits\":5,\"j\":[1],\"t\":\"00:00:01\"}]";
    assertThat(run(List.of("../.ci/node", "-e", script), ""))
        .isEqualTo("[" + rows + "," + rows + "]\n");
  }

  private static String shell(String client, String script, String... options) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                client, "--no-defaults", "-B", "-h127.0.0.1", "--default-character-set=utf8mb4"));
    command.addAll(List.of(options));
    return run(command, script);
  }

  private static String run(List<String> command, String input) throws Exception {
    Path output = Files.createTempFile(folder, "output", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .redirectInput(Files.writeString(folder.resolve("input.sql"), input).toFile());
    builder.environment().put("MYSQL_TCP_PORT", String.valueOf(gateway.gateway().mysqlPort()));
    builder.environment().put("MYSQL_PWD", TestGateway.PASSWORD);
    Process process = builder.start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("%s ends", command).isTrue();
    } finally {
      process.destroyForcibly();
    }
    return Files.readString(output);
  }
}
