package io.lakegate.server.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.TestGateway;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares the gateway, on DuckDB and on a real Trino, with a real PostgreSQL.
 *
 * <p>{@code -Dlakegate.record} writes the answers to {@code cases.sql} anew.
 */
@Tag("services")
class RealPostgresTest {
  private static RealPostgres server;
  private static Connection postgres;
  private static TrinoGateway gateway;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    server = RealPostgres.start();
    postgres = server.connect();
    gateway = TrinoGateway.start(folder);
    try (Connection local = gateway.on("local")) {
      for (Connection connection : List.of(postgres, local)) {
        TestGateway.execute(connection, Resources.text("setup.sql"), Resources.text("sample.sql"));
      }
    }
  }

  @AfterAll
  static void stop() throws Exception {
    try (RealPostgres running = server) {
      postgres.close();
      gateway.close();
    }
  }

  @Test
  void theRecordedAnswersArePostgres() throws IOException {
    if (Boolean.getBoolean("lakegate.record")) {
      Suite.record(postgres);
    }
    assertThat(
            Suite.cases().stream()
                .flatMap(each -> each.differenceOf(each.runOn(postgres)).stream()))
        .isEmpty();
  }

  @Test
  void trinoGivesNoWrongAnswerAndRefusesOnlyWhatIsListed() throws Exception {
    List<String> wrong = new ArrayList<>();
    List<String> refused = new ArrayList<>();
    try (Connection trino = gateway.on("cluster")) {
      for (Suite.Case each : Suite.cases()) {
        Answer answer = each.runOn(trino);
        each.differenceOf(answer)
            .ifPresent(answer.refuses() ? how -> refused.add(each.sql()) : wrong::add);
      }
    }
    assertThat(wrong).isEmpty();
    Refusals.assertExactly("trino", refused);
  }

  @Test
  void changesMadeThroughTrinoAreThoseThatPostgresMakes() throws SQLException {
    try (Connection routed = gateway.on("default")) {
      for (String sql : Resources.text("changes.sql").lines().toList()) {
        assertThat(outcome(routed, sql)).as(sql).isEqualTo(outcome(postgres, sql));
        String contents = "select * from stock";
        assertThat(Answer.of(routed, contents).differenceFrom(Answer.of(postgres, contents), false))
            .as(sql)
            .isEmpty();
      }
    }
  }

  /** The count of rows changed, or the SQLSTATE. */
  private static String outcome(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute("set timezone = 'America/New_York'");
      return statement.executeUpdate(sql) + " rows";
    } catch (SQLException e) {
      return e.getSQLState().startsWith("22") ? e.getSQLState() : e.toString();
    }
  }
}
