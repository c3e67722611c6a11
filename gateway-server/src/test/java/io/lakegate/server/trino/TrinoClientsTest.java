package io.lakegate.server.trino;

import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lakegate.server.TestGateway;
import io.lakegate.server.TrinoClient;
import io.lakegate.server.login.TestCertificate;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Trino's own clients, over TLS and with a password. */
class TrinoClientsTest {
  @TempDir static Path folder;
  private static TestGateway gateway;
  private static Path certificate;

  @BeforeAll
  static void start() throws Exception {
    TestCertificate pair = TestCertificate.of("EC");
    certificate = pair.writeCertificate(folder.resolve("server.crt"));
    pair.writeKey(folder.resolve("server.key"));
    gateway =
        TestGateway.start(
            folder,
            """
            users: {ana: {password: %s, admin: true}}
            tls: {certificate: server.crt, key: server.key}
            """
                .formatted(TestGateway.PASSWORD));
    try (Connection postgres = gateway.connect()) {
      TestGateway.execute(
          postgres,
          "CREATE TABLE orders (id bigint NOT NULL, label text, total numeric(12, 2), placed date, at timestamptz, tags text[])",
          "COMMENT ON TABLE orders IS 'what was sold'",
          "INSERT INTO orders VALUES (1, 'é', 9.5, '2024-01-02', '2024-01-02 03:04:05.678901Z', '{a,NULL}')",
          "CREATE VIEW labels AS SELECT label FROM orders",
          "CREATE TABLE numbers AS SELECT n FROM generate_series(1, 300000) s(n)");
    }
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  private static Connection connect(String... settings) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("user", "ana#lakegate");
    properties.setProperty("password", TestGateway.PASSWORD);
    properties.setProperty("SSL", "true");
    properties.setProperty("SSLTrustStorePath", certificate.toString());
    for (int i = 0; i < settings.length; i += 2) {
      properties.setProperty(settings[i], settings[i + 1]);
    }
    return DriverManager.getConnection(
        "jdbc:trino://127.0.0.1:" + gateway.gateway().trinoPort() + "/lake/public", properties);
  }

  @Test
  void refusesAWrongPasswordAndALoginWithoutTls() throws SQLException {
    try (Connection trino = connect("password", "wrong")) {
      assertThatThrownBy(() -> rows(trino, "SELECT 1"))
          .hasMessageContaining("Authentication failed");
    }
    assertThat(TrinoClient.of(gateway, "ana").post("SELECT 1").body()).contains("only over TLS");
  }

  @Test
  void jdbcBrowses() throws SQLException {
    try (Connection trino = connect()) {
      DatabaseMetaData lake = trino.getMetaData();

      assertThat(lake.getDatabaseProductVersion()).isEqualTo("476");
      assertThat(lake.getUserName()).isEqualTo("ana");
      assertThat(trino.isValid(60)).isTrue();
      assertThat(rows(lake.getCatalogs())).containsExactly("lake", "system");
      assertThat(column(lake.getSchemas("lake", "%"), "TABLE_SCHEM"))
          .containsExactly("information_schema", "public");
      assertThat(rows(lake.getTableTypes())).containsExactly("TABLE", "VIEW");
      assertThat(column(lake.getTables(null, "pub%", "%s", new String[] {"VIEW"}), "TABLE_NAME"))
          .containsExactly("labels");
      assertThat(column(lake.getColumns("lake", "public", "orders", "%"), "TYPE_NAME"))
          .containsExactly(
              "bigint",
              "varchar",
              "decimal(12,2)",
              "date",
              "timestamp(6) with time zone",
              "array(varchar)");
      assertThat(column(lake.getTypeInfo(), "TYPE_NAME"))
          .contains("bigint", "timestamp with time zone");
      for (ResultSet none :
          List.of(
              lake.getPrimaryKeys("lake", "public", "orders"),
              lake.getImportedKeys("lake", "public", "orders"),
              lake.getProcedures(null, null, "%"),
              lake.getProcedureColumns(null, null, "%", "%"),
              lake.getUDTs(null, null, "%", null),
              lake.getSuperTypes(null, null, "%"),
              lake.getSuperTables(null, null, "%"),
              lake.getAttributes(null, null, "%", "%"),
              lake.getPseudoColumns(null, null, "%", "%"))) {
        assertThat(rows(none)).isEmpty();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void jdbcBindsParameters(String explicitPrepare) throws SQLException {
    try (Connection trino = connect("explicitPrepare", explicitPrepare);
        PreparedStatement query =
            trino.prepareStatement(
                "SELECT total, at, tags FROM orders WHERE id = ? AND label = ? AND total > ? AND placed = ? LIMIT ?")) {
      query.setLong(1, 1);
      query.setString(2, "é");
      query.setBigDecimal(3, new BigDecimal("1.25"));
      query.setDate(4, Date.valueOf("2024-01-02"));
      query.setInt(5, 10);

      assertThat(query.getMetaData().getColumnType(1)).isEqualTo(Types.DECIMAL);
      assertThat(query.getParameterMetaData().getParameterTypeName(4)).isEqualTo("date");
      try (ResultSet row = query.executeQuery()) {
        assertThat(row.next()).isTrue();
        assertThat(row.getBigDecimal(1)).isEqualTo("9.50");
        assertThat(row.getTimestamp(2).toInstant()).isEqualTo("2024-01-02T03:04:05.678901Z");
        assertThat((Object[]) row.getArray(3).getArray()).containsExactly("a", null);
      }
    }
  }

  @Test
  void jdbcCommitsAndRollsBackBesideAnOpenResult() throws SQLException {
    try (Connection trino = connect();
        Statement writes = trino.createStatement();
        Statement reads = trino.createStatement()) {
      assertThat(writes.executeUpdate("CREATE TABLE ledger AS SELECT 1 AS n")).isOne();
      trino.setAutoCommit(false);
      writes.executeUpdate("DELETE FROM ledger");
      trino.rollback();

      try (ResultSet leftEarly = reads.executeQuery("SELECT n FROM numbers")) {
        assertThat(leftEarly.next()).isTrue();
        assertThat(writes.executeUpdate("INSERT INTO ledger VALUES 2, 3")).isEqualTo(2);
      }
      trino.commit();
      trino.setAutoCommit(true);

      assertThat(rows(trino, "SELECT n FROM ledger ORDER BY n")).containsExactly("1", "2", "3");
      writes.execute("DROP TABLE ledger");
    }
  }

  @Test
  void jdbcCancels() throws SQLException {
    try (Connection trino = connect();
        Statement slow = trino.createStatement()) {
      FutureTask<List<String>> rows =
          new FutureTask<>(
              () ->
                  rows(
                      slow.executeQuery(
                          "SELECT count(*) FROM numbers a, numbers b WHERE (a.n + b.n) % 7 = 3")));
      new Thread(rows).start();
      awaitRunning(trino, 1);

      slow.cancel();

      assertThat(rows).failsWithin(1, TimeUnit.MINUTES);
      awaitRunning(trino, 0);
    }
  }

  private static void awaitRunning(Connection trino, int queries) {
    await()
        .atMost(1, TimeUnit.MINUTES)
        .until(
            () -> rows(trino, "SELECT running FROM system.engines").equals(List.of("" + queries)));
  }

  @Test
  @Tag("services")
  void theCommandLineClientWorks() throws Exception {
    String script =
        """
        SHOW CATALOGS; USE lake.public; DESCRIBE orders; SELECT nope;
        SET SESSION lakegate.cache = false; SHOW SESSION LIKE '%cache';
        PREPARE p FROM SELECT * FROM orders WHERE id = ?; EXECUTE p USING 1;
        START TRANSACTION; DELETE FROM orders; ROLLBACK;
        SELECT count(*) AS kept FROM orders; SELECT n FROM numbers ORDER BY n LIMIT 9000;
        """;

    assertThat(
            run(
                "../.ci/trino-cli",
                "--server=" + gateway.gateway().trinoUrl(),
                "--truststore-path=" + certificate,
                "--user=ana",
                "--password",
                "--ignore-errors",
                "--output-format=TSV_HEADER",
                "--file=" + Files.writeString(folder.resolve("script.sql"), script)))
        .containsOnlyOnce("failed")
        .containsSubsequence(
            "lake\nsystem\n",
            "total\tdecimal(12,2)",
            "failed: line 1:8: ",
            "lakegate.cache\tfalse\ttrue",
            "9.50\t2024-01-02\t2024-01-02 03:04:05.678901 UTC\t[a, NULL]",
            "DELETE: 1 row",
            "kept\n1\n",
            "8999\n9000\n");
  }

  @Test
  @Tag("services")
  void pythonAndSqlAlchemyWork() throws Exception {
    Path script = Path.of(getClass().getResource("trino_clients.py").toURI());

    assertThat(
            run(
                "../.ci/python",
                script.toString(),
                "" + gateway.gateway().trinoPort(),
                certificate.toString()))
        .endsWith("OK\n");
  }

  private static List<String> column(ResultSet rows, String name) throws SQLException {
    List<String> values = new ArrayList<>();
    try (rows) {
      while (rows.next()) {
        values.add(rows.getString(name));
      }
    }
    return values;
  }

  private static String run(String... command) throws Exception {
    Path output = Files.createTempFile(folder, "output", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    builder.environment().put("TRINO_PASSWORD", TestGateway.PASSWORD);
    // In Python, these would win over the certificate that the script names.
    builder.environment().keySet().removeAll(List.of("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"));
    Process process = builder.start();
    try {
      assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("%s ends", command[0]).isTrue();
    } finally {
      process.destroyForcibly();
    }
    return Files.readString(output);
  }
}
