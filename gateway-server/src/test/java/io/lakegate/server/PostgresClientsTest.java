package io.lakegate.server;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.conformance.RealPostgres;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Needs {@code psql} and {@code pgbench} on the path, and what {@code .ci/python} installs. */
@Tag("services")
class PostgresClientsTest {
  private static final String EUROPE =
      """
      endpoints:
        lakegate: {}
        europe: {guards: {row-filters: [{table: lake.dumped.orders, where: "total > 5"}]}}
      """;

  @TempDir static Path folder;
  private static TestGateway gateway;

  @BeforeAll
  static void start() throws Exception {
    gateway = TestGateway.start(folder, EUROPE);
    psql(
        "CREATE TABLE accounts AS SELECT x AS id, x * 2 AS total FROM generate_series(1, 100) s(x)");
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  @Test
  void psqlGoesOnAfterAnError() throws Exception {
    assertThat(psql("SELECT nope FROM accounts", "SELECT total, 'é' FROM accounts WHERE id = 21"))
        .contains("ERROR:  column \"nope\" does not exist", "LINE 1: SELECT nope")
        .endsWith("42|é\n");
  }

  @Test
  void psqlRunsAScriptInOneMessage() throws Exception {
    assertThat(psql("BEGIN; SHOW client_encoding; SELECT count(*) FROM accounts; COMMIT"))
        .isEqualTo("BEGIN\nSQL_ASCII\n100\nCOMMIT\n");
  }

  @Test
  void psqlBrowses() throws Exception {
    psql(
        "CREATE SCHEMA shop",
        "CREATE TABLE shop.orders (id bigint NOT NULL, amount numeric(10,2))");
    assertThat(backslash("l")).contains("\nlakegate|");
    assertThat(backslash("l+")).contains(" bytes|pg_default");
    assertThat(backslash("dn")).contains("public|", "shop|");
    assertThat(backslash("dt")).isEqualTo("public|accounts|table|pg_database_owner\n");
    assertThat(backslash("dt+ shop.*")).contains("shop|orders|table", "|0 bytes");
    assertThat(backslash("d shop.orders"))
        .isEqualTo("id|bigint||not null|\namount|numeric(10,2)|||\n");
    assertThat(backslash("d+ shop.orders")).contains("amount|numeric(10,2)||||main");
    assertThat(backslash("du")).startsWith("ana|Superuser");
    assertThat(backslash("dconfig TimeZone")).isEqualTo("TimeZone|UTC\n");
  }

  @Test
  void psqlCopiesAndFetchesInParts() throws Exception {
    Path file = folder.resolve("accounts.csv");
    backslash(
        "copy (SELECT * FROM accounts WHERE id < 3 ORDER BY id) TO '" + file + "' CSV HEADER");
    assertThat(file).hasContent("id,total\n1,2\n2,4");
    assertThat(
            run(
                List.of(
                    "psql",
                    "-XAtw",
                    "-vFETCH_COUNT=7",
                    "-c",
                    "TABLE accounts",
                    "-c",
                    "SELECT id FROM accounts")))
        .hasLineCount(200);
  }

  @Test
  void psqlAndPythonLoadFiles() throws Exception {
    Path file = Files.writeString(folder.resolve("notes.csv"), "id,note\r\n1,\"a,\r\nb\"\r\n");
    psql("CREATE TABLE notes (id int, note text)");
    assertThat(backslash("copy notes FROM '" + file + "' CSV HEADER")).isEqualTo("COPY 1\n");
    Path script = Path.of(getClass().getResource("python_loads.py").toURI());
    run(List.of("../.ci/python", script.toString()));
    assertThat(psql("SELECT id, note FROM notes ORDER BY id"))
        .isEqualTo("1|a,\r\nb\n2|text\n3|binary\n4|\n5|asyncpg\n");
    psql("DROP TABLE notes");
  }

  @Test
  void pythonClientsWork() throws Exception {
    Path script = Path.of(getClass().getResource("python_clients.py").toURI());
    assertThat(run(List.of("../.ci/python", script.toString()))).endsWith("OK\n");
  }

  @Test
  void pandasAndOrmsCanCountOnARollback() throws Exception {
    Path script = Path.of(getClass().getResource("python_transactions.py").toURI());
    assertThat(run(List.of("../.ci/python", script.toString()))).endsWith("OK\n");
  }

  @Test
  void postgresFdwReadsAndWrites() throws Exception {
    psql("CREATE SCHEMA far", "CREATE TABLE far.notes (id int, note text)");
    try (RealPostgres postgres = RealPostgres.start();
        Connection db = DriverManager.getConnection(postgres.newSchema())) {
      TestGateway.execute(
          db,
          "CREATE EXTENSION postgres_fdw",
          "CREATE SERVER lake FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '127.0.0.1', port '%d', dbname 'lakegate')"
              .formatted(gateway.gateway().postgresPort()),
          "CREATE USER MAPPING FOR postgres SERVER lake OPTIONS (user 'ana', password '%s')"
              .formatted(TestGateway.PASSWORD),
          "IMPORT FOREIGN SCHEMA far FROM SERVER lake INTO " + db.getSchema(),
          "INSERT INTO notes VALUES (1, 'a'), (2, 'b'), (3, 'c')",
          "BEGIN",
          "UPDATE notes SET note = 'changed' WHERE id = 2",
          "SAVEPOINT a",
          "DELETE FROM notes",
          "ROLLBACK TO a",
          "COMMIT");
      assertThat(TestGateway.rows(db, "SELECT * FROM notes WHERE id < 3 ORDER BY id"))
          .containsExactly("1|a", "2|changed");
    }
  }

  @Test
  void aDumpRestoresIntoPostgres() throws Exception {
    assertThat(
            psql(
                "CREATE SCHEMA dumped",
                "SET search_path = dumped",
                "CREATE TABLE buyers (id serial PRIMARY KEY, \"Odd name\" text DEFAULT 'x''y' UNIQUE, tags text[])",
                """
                CREATE TABLE orders (id bigint GENERATED ALWAYS AS IDENTITY, buyer int REFERENCES buyers,
                  total numeric(10,2) CHECK (total > 0), placed timestamptz(3), weight float8, scan bytea)""",
                "CREATE TABLE unused (id serial)",
                "CREATE INDEX ON orders (placed DESC)",
                "COMMENT ON COLUMN orders.total IS 'In EUR'",
                "CREATE VIEW large (number, amount) AS SELECT id, total FROM orders WHERE total > 5",
                "CREATE VIEW all_large AS WITH orders AS (TABLE large) SELECT '𝄞', o.* FROM orders o, large",
                "INSERT INTO buyers (\"Odd name\", tags) VALUES (E'a\\t\\\\', '{a,\"b c\"}'), (NULL, NULL)",
                """
                INSERT INTO orders (buyer, total, placed, weight, scan)
                  VALUES (1, 9.5, '2024-01-01 10:00:00.123Z', 0.1, '\\x00ff'), (2, 1, NULL, 'NaN', NULL)"""))
        .doesNotContain("ERROR");
    Path dump = folder.resolve("dump.sql");
    run(List.of("pg_dump", "-n", "dumped", "-f", dump.toString(), "lakegate"));

    try (RealPostgres postgres = RealPostgres.start();
        Connection ours = gateway.connect();
        Connection theirs = DriverManager.getConnection(postgres.newSchema())) {
      String target = theirs.getMetaData().getURL().replaceAll("^jdbc:|&.*", "");
      run(List.of("psql", "-Xq", "-vON_ERROR_STOP=1", "-f", dump.toString(), target));
      for (String query :
          List.of(
              "SELECT id, \"Odd name\", tags::text FROM dumped.buyers ORDER BY 1",
              "SELECT id, buyer, total, placed::text, weight::text, scan::text FROM dumped.orders ORDER BY 1",
              "SELECT number, amount FROM dumped.all_large",
              "SELECT col_description('dumped.orders'::regclass, 3)",
              "SELECT conname FROM pg_constraint WHERE connamespace = 'dumped'::regnamespace ORDER BY 1",
              "INSERT INTO dumped.buyers DEFAULT VALUES RETURNING *",
              "INSERT INTO dumped.orders (total) VALUES (1) RETURNING id",
              "INSERT INTO dumped.unused DEFAULT VALUES RETURNING id")) {
        assertThat(TestGateway.rows(theirs, query))
            .as(query)
            .isNotEmpty()
            .isEqualTo(TestGateway.rows(ours, query));
      }
    }

    try (Connection filtered = gateway.connect("ana", "europe")) {
      TestGateway.execute(filtered, "SET row_security = off", "TABLE dumped.buyers");
      TestGateway.assertFails(filtered, "TABLE dumped.large", "42501", "row-level security");
      TestGateway.assertFails(filtered, "TABLE dumped.orders_id_seq", "42501", "hidden");
      TestGateway.assertFails(filtered, "BEGIN; LOCK dumped.buyers", "0A000", "ACCESS SHARE");
    }
    psql("DROP SCHEMA dumped CASCADE");
  }

  @Test
  void nodeSendsParametersAndNamedStatements() throws Exception {
    String script =
        """
        const db = new (require('pg').Client)();
        const text = 'SELECT total, $2::jsonb AS j FROM accounts WHERE id = ANY($1)';
        db.connect()
          .then(() => db.query({name: 'q', text, values: [[21, 999], {a: [1]}]}))
          .then(result => console.log(JSON.stringify(result.rows)))
          .then(() => db.end());
        """;
    assertThat(run(List.of("../.ci/node", "-e", script)))
        .isEqualTo("[{\"total\":42,\"j\":{\"a\":[1]}}]\n");
  }

  private static String backslash(String command) throws Exception {
    return run(List.of("psql", "-XAtw", "-c", "\\" + command));
  }

  @ParameterizedTest
  @ValueSource(strings = {"simple", "extended", "prepared"})
  void pgbenchGetsTheRightAnswers(String protocol) throws Exception {
    Path script =
        Files.writeString(
            folder.resolve(protocol + ".sql"),
            """
            \\set id random(1, 100)
            SELECT total FROM accounts WHERE id = :id \\gset
            \\if :total != 2 * :id
            SELECT wrong_answer;
            \\endif
            """);

    assertThat(
            run(List.of("pgbench", "-n", "-c4", "-t25", "-M", protocol, "-f", script.toString())))
        .contains("actually processed: 100/100");
  }

  private static String psql(String... statements) throws Exception {
    // An escaped semicolon keeps psql from splitting a script into several messages.
    Path script = Files.createTempFile(folder, "script", ".sql");
    Files.writeString(
        script,
        Stream.of(statements).map(sql -> sql.replace(";", "\\;") + ";\n").collect(joining()));
    return run(List.of("psql", "-XAtw", "-f", script.toString()));
  }

  private static String run(List<String> command) throws Exception {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder
        .environment()
        .putAll(
            Map.of(
                "LC_ALL", "C",
                "PGCLIENTENCODING", "auto",
                "PGHOST", "127.0.0.1",
                "PGPORT", String.valueOf(gateway.gateway().postgresPort()),
                "MYSQL_TCP_PORT", String.valueOf(gateway.gateway().mysqlPort()),
                "PGUSER", "ana",
                "PGPASSWORD", TestGateway.PASSWORD));
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
