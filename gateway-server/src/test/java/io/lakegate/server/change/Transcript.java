package io.lakegate.server.change;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * Statements, one a line, each followed by what the real server answered: its count, its rows in
 * sorted order, or its error's code.
 */
final class Transcript {
  private static final String ANSWER = "  = ";

  private final Path file;

  Transcript(String name) {
    this.file = Path.of("src/test/resources/io/lakegate/server/change", name);
  }

  void assertGivenBy(Connection connection) throws IOException {
    List<String> recorded = Files.readAllLines(file);
    List<String> given = replay(connection);
    List<String> differences = new ArrayList<>();
    for (int i = 1; i < given.size(); i++) {
      if (!given.get(i).equals(recorded.get(i))) {
        differences.add(
            "\n" + given.get(i - 1) + "\nexpected" + recorded.get(i) + "\ngot" + given.get(i));
      }
    }
    assertThat(differences).isEmpty();
  }

  void record(Connection real) throws IOException {
    Files.write(file, replay(real));
  }

  private List<String> replay(Connection connection) throws IOException {
    List<String> lines = new ArrayList<>();
    for (String line : Files.readAllLines(file)) {
      if (line.startsWith("#")) {
        lines.add(line);
      } else if (!line.startsWith(ANSWER)) {
        lines.addAll(List.of(line, ANSWER + answer(connection, line)));
      }
    }
    return lines;
  }

  static String answer(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql)
          ? TestGateway.rows(statement.getResultSet()).stream().sorted().toList().toString()
          : Integer.toString(statement.getUpdateCount());
    } catch (SQLException e) {
      return "error " + (e.getErrorCode() == 0 ? e.getSQLState() : e.getErrorCode());
    }
  }
}
