package io.lakegate.server.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The scripts of a file in {@code mysql/}, one a line, with the answers that MySQL 9.6 gave. */
final class MysqlSuite {
  static final String[] DRIVER_OPTIONS = {
    "allowMultiQueries=true", "tinyInt1isBit=false", "connectionCollation=utf8mb4_0900_bin"
  };

  private static final ObjectMapper JSON =
      new ObjectMapper().setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);
  private static final int NOT_SUPPORTED = 1235;

  /** MySQL's family of types, and the one that stands for it here: see docs/mysql-sql.md. */
  private static final Set<String> STAND_INS = Set.of("unsigned as decimal", "unsigned as integer");

  private MysqlSuite() {}

  record Case(String sql, Answer expected) {
    /** The ways in which the answer is not MySQL's, one for each column. */
    Optional<String> differenceOf(Answer actual) {
      List<String> differences = new ArrayList<>();
      if (expected.error() != null || actual.error() != null) {
        if (!Objects.equals(expected.error(), actual.error())) {
          differences.add(
              actual.error()
                  + " "
                  + actual.message()
                  + " instead of "
                  + expected.error()
                  + " "
                  + expected.message());
        }
      } else if (!actual.columns().equals(expected.columns())
          || actual.rows().size() != expected.rows().size()) {
        differences.add(
            actual.columns()
                + " "
                + actual.rows()
                + " instead of "
                + expected.columns()
                + " "
                + expected.rows());
      } else {
        IntStream.range(0, actual.columns().size())
            .forEach(
                column ->
                    differenceIn(column, actual)
                        .ifPresent(
                            how -> differences.add(actual.columns().get(column) + ": " + how)));
      }
      return differences.isEmpty()
          ? Optional.empty()
          : Optional.of(sql + "\n    " + String.join("\n    ", differences));
    }

    private Optional<String> differenceIn(int column, Answer actual) {
      String type = expected.types().get(column);
      List<String> mine = cells(actual, column);
      List<String> theirs = cells(expected, column);
      String given = actual.types().get(column);
      if (!type.equals(given)
          && !STAND_INS.contains(type + " as " + given)
          && !theirs.stream().allMatch(Objects::isNull)) {
        return Optional.of(given + " " + mine + " instead of " + type + " " + theirs);
      }
      return IntStream.range(0, mine.size())
          .filter(row -> !same(mine.get(row), theirs.get(row), type))
          .mapToObj(
              row -> mine.get(row) + " instead of " + theirs.get(row) + " in row " + (row + 1))
          .findFirst();
    }

    private List<String> cells(Answer answer, int column) {
      boolean ordered = sql.matches("(?is).*(order by[^()]*(\\([^()]*\\)[^()]*)*|with rollup)");
      return answer.rows().stream()
          .sorted(ordered ? (first, second) -> 0 : Comparator.comparing(Object::toString))
          .map(row -> row.get(column))
          .toList();
    }

    /** Doubles agree to 12 digits. */
    private static boolean same(String mine, String theirs, String type) {
      if (mine == null || theirs == null || !type.equals("double")) {
        return Objects.equals(mine, theirs);
      }
      return Math.abs(Double.parseDouble(mine) - Double.parseDouble(theirs))
          <= Math.abs(Double.parseDouble(theirs)) * 1e-12;
    }
  }

  /** Each script starts from the same settings, whatever the one before has set. */
  static Answer run(Connection connection, String script) {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      Answer last = new Answer(List.of(), List.of(), List.of(), null, null);
      for (boolean rows = statement.execute("set time_zone = '+00:00'; use shop; " + script);
          rows || statement.getUpdateCount() >= 0;
          rows = statement.getMoreResults()) {
        last = rows ? read(statement.getResultSet()) : last;
      }
      return last;
    } catch (SQLException e) {
      return new Answer(
          null,
          null,
          null,
          e.getErrorCode() == NOT_SUPPORTED ? "0A000" : e.getSQLState(),
          e.getMessage());
    }
  }

  /** Takes each value as the server sent it. */
  private static Answer read(ResultSet result) throws SQLException {
    ResultSetMetaData meta = result.getMetaData();
    List<String> columns = new ArrayList<>();
    List<String> types = new ArrayList<>();
    for (int i = 1; i <= meta.getColumnCount(); i++) {
      columns.add(meta.getColumnLabel(i));
      types.add(family(meta.getColumnTypeName(i)));
    }
    List<List<String>> rows = new ArrayList<>();
    while (result.next()) {
      List<String> row = new ArrayList<>();
      for (int i = 1; i <= columns.size(); i++) {
        byte[] bytes = result.getBytes(i);
        row.add(
            bytes == null
                ? null
                : types.get(i - 1).equals("binary")
                    ? HexFormat.of().formatHex(bytes)
                    : new String(bytes, StandardCharsets.UTF_8));
      }
      rows.add(row);
    }
    return new Answer(columns, types, rows, null, null);
  }

  private static String family(String type) {
    return switch (type.replaceFirst("^(TINY|SMALL|MEDIUM|LONG|VAR)", "")) {
      case "BIGINT UNSIGNED" -> "unsigned";
      case "INT", "BIGINT", "INT UNSIGNED", "YEAR" -> "integer";
      case "DECIMAL", "DECIMAL UNSIGNED" -> "decimal";
      case "FLOAT", "DOUBLE" -> "double";
      case "CHAR", "TEXT" -> "text";
      case "BINARY", "BLOB" -> "binary";
      case "DATETIME", "TIMESTAMP" -> "datetime";
      default -> type.toLowerCase(Locale.ROOT);
    };
  }

  static void setUp(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(Resources.text("mysql/setup.sql"));
    }
  }

  private static List<String> scripts(String name) {
    return Resources.text("mysql/" + name + ".sql")
        .lines()
        .filter(line -> !line.startsWith("--"))
        .toList();
  }

  static List<Case> cases(String name) throws IOException {
    List<Answer> answers =
        JSON.readerFor(Answer.class)
            .<Answer>readValues(Resources.text("mysql/" + name + ".jsonl"))
            .readAll();
    List<String> scripts = scripts(name);
    assertThat(answers)
        .as("record the answers again: see MysqlConformanceTest")
        .hasSameSizeAs(scripts);
    return IntStream.range(0, answers.size())
        .mapToObj(i -> new Case(scripts.get(i), answers.get(i)))
        .toList();
  }

  static void record(Connection mysql, String name) throws IOException {
    StringBuilder lines = new StringBuilder();
    for (String script : scripts(name)) {
      lines.append(JSON.writeValueAsString(run(mysql, script))).append('\n');
    }
    Files.writeString(Path.of("src/test/resources/conformance/mysql", name + ".jsonl"), lines);
  }
}
