package io.lakegate.server.session;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakegate.server.TestGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;

class SessionTest {
  private static final String ENDLESS =
      "SELECT sum(a.x % 7 + b.x) FROM generate_series(1, 1000000) a(x),"
          + " generate_series(1, 1000000) b(x)";

  private static TestGateway gateway;
  private Connection connection;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    gateway = TestGateway.start(folder);
    try (Connection setup = gateway.connect()) {
      execute(
          setup,
          "CREATE SCHEMA \"My Shop\"",
          "CREATE TABLE \"My Shop\".orders AS SELECT x AS id FROM generate_series(1, 5) s(x)");
    }
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    connection = gateway.connect();
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SET search_path = Shop, "My Shop", '$user' | search_path | shop, "My Shop", "$user"
          SET TIME ZONE 'asia/tokyo' | timezone | Asia/Tokyo
          SET statement_timeout = 120000 | statement_timeout | 2min
          SET statement_timeout = '1.5s' | statement_timeout | 1500ms
          SET datestyle = iso, mdy | DateStyle | ISO, MDY
          SET client_encoding = 'utf-8' | client_encoding | UTF8
          SET extra_float_digits = 3 | extra_float_digits | 3
          SET lakegate.engine = 'local' | lakegate.engine | local
          SET myapp.tenant = 'Acme' | myapp.tenant | Acme
          SET LOCAL statement_timeout = '1h' | statement_timeout | 0
          SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY | transaction_read_only | on
          BEGIN ISOLATION LEVEL READ UNCOMMITTED | transaction_isolation | read uncommitted
          """)
  void showsWhatWasSet(String set, String name, String shown) throws SQLException {
    execute(connection, set);

    assertThat(rows(connection, "SHOW " + name)).containsExactly(shown);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SET memory_limit = '900GB' | 42704
          SHOW nope | 42704
          SHOW my.nope | 42704
          SET lakegate.nope = 1 | 42704
          SET lakegate.cache = sometimes | 22023
          SET lakegate.engine = 'cluster' | 22023
          SET server_version = '9' | 55P02
          SET client_encoding = 'LATIN1' | 22023
          SET datestyle = german | 22023
          SET extra_float_digits = 0 | 22023
          SET standard_conforming_strings = off | 22023
          SET statement_timeout = 'soon' | 22023
          SET TIME ZONE 'Mars/Olympus' | 22023
          BEGIN ISOLATION LEVEL SERIALIZABLE | 0A000
          SAVEPOINT a | 25P01
          SELEC 1 | 42601
          SELECT * FROM nope | 42P01
          SELECT nope FROM "My Shop".orders | 42703
          SELECT 1 / (id - 3) FROM "My Shop".orders | 22012
          """)
  void aRefusalLeavesTheConnectionUsable(String sql, String state) throws SQLException {
    assertFails(connection, sql, state);

    assertThat(rows(connection, "SELECT 1")).containsExactly("1");
  }

  @Test
  void settingsTakeEffectAndAreReported() throws SQLException {
    execute(connection, "SET search_path = \"My Shop\"", "SET TIME ZONE 'Asia/Tokyo'");

    assertThat(rows(connection, "SELECT max(id), TIMESTAMPTZ '2024-06-01 12:00:00+00' FROM orders"))
        .containsExactly("5|2024-06-01 21:00:00+09");
    assertThat(connection.unwrap(PGConnection.class).getParameterStatus("TimeZone"))
        .isEqualTo("Asia/Tokyo");
    assertThat(connection.getMetaData().getDatabaseMajorVersion()).isEqualTo(15);
  }

  @Test
  void resetReturnsToWhatTheLoginAskedFor() throws SQLException {
    try (Connection own = gateway.connect("ana", "lakegate?options=-c%20statement_timeout=1h")) {
      for (String reset : List.of("RESET statement_timeout", "RESET ALL", "DISCARD ALL")) {
        execute(own, "SET statement_timeout = 0", reset);

        assertThat(rows(own, "SHOW statement_timeout")).containsExactly("1h");
      }
    }
  }

  @Test
  void aTransactionScopesSettings() throws SQLException {
    execute(connection, "BEGIN", "SET a.kept = 1", "SET LOCAL a.kept = 2");
    assertThat(rows(connection, "SHOW a.kept")).containsExactly("2");

    execute(connection, "COMMIT", "BEGIN", "SET a.kept = 3", "ROLLBACK");
    assertThat(rows(connection, "SHOW a.kept")).containsExactly("1");
  }

  @Test
  void aFailedTransactionRefusesAllUntilRolledBack() throws SQLException {
    connection.setAutoCommit(false);
    Savepoint savepoint = connection.setSavepoint();
    assertFails(connection, "SELECT nope", "42703");
    assertFails(connection, "SELECT 1", "25P02");
    assertFails(connection, "SELECT * FROM nope", "25P02");

    connection.rollback(savepoint);

    assertThat(rows(connection, "SELECT 1")).containsExactly("1");
    connection.releaseSavepoint(savepoint);
    assertFails(connection, "ROLLBACK TO nope", "3B001");
  }

  @Test
  void aReadOnlyTransactionRefusesWrites() throws SQLException {
    connection.setAutoCommit(false);
    connection.setReadOnly(true);

    assertFails(connection, "INSERT INTO \"My Shop\".orders VALUES (6)", "25006");
    connection.rollback();
    assertThat(rows(connection, "SELECT count(*) FROM \"My Shop\".orders")).containsExactly("5");
  }

  @Test
  void aFetchSizeLosesNoRowsWhileOtherStatementsRun() throws SQLException {
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(2);
      ResultSet result = statement.executeQuery("SELECT id FROM \"My Shop\".orders ORDER BY id");

      assertThat(rows(connection, "SELECT 1")).containsExactly("1");
      assertThat(rows(result)).containsExactly("1", "2", "3", "4", "5");
    }
  }

  @Test
  void aStatementTimesOut() throws SQLException {
    execute(connection, "SET statement_timeout = 200");

    assertFails(connection, ENDLESS, "57014", "statement timeout");
    execute(connection, "RESET statement_timeout");
    assertThat(rows(connection, "SELECT 1")).containsExactly("1");
  }

  @Test
  void aStatementCanBeCancelled() throws SQLException {
    String sql = ENDLESS + " WHERE a.x > 0";
    CompletableFuture<Void> query =
        CompletableFuture.runAsync(() -> assertFails(connection, sql, "57014", "user request"));

    await()
        .until(
            () -> {
              connection.unwrap(PGConnection.class).cancelQuery();
              return query.isDone();
            });

    query.join();
    assertThat(rows(connection, "SELECT status FROM system.queries WHERE sql = '" + sql + "'"))
        .containsExactly("cancelled");
  }
}
