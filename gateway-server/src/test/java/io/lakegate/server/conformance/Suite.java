package io.lakegate.server.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The statements of {@code cases.sql}, one a line, with the answers that PostgreSQL 15 gave. */
final class Suite {
  private static final ObjectMapper JSON =
      new ObjectMapper().setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);

  private Suite() {}

  record Case(String sql, Answer expected) {
    /** Each case starts from the same settings, whatever the one before has set. */
    Answer runOn(Connection connection) {
      return Answer.of(connection, "set timezone = 'UTC'; set search_path = public; " + sql);
    }

    Optional<String> differenceOf(Answer actual) {
      String outermost = sql;
      for (int level = 0; level < 10; level++) {
        outermost = outermost.replaceAll("\\([^()]*\\)", "");
      }
      return actual
          .differenceFrom(
              expected, outermost.contains("order by") && !outermost.contains("with ties"))
          .map(difference -> sql + "\n    " + difference);
    }
  }

  static List<String> statements() {
    return Resources.text("cases.sql").lines().filter(line -> !line.startsWith("--")).toList();
  }

  static List<Case> cases() throws IOException {
    List<Answer> answers =
        JSON.readerFor(Answer.class).<Answer>readValues(Resources.text("answers.jsonl")).readAll();
    List<String> statements = statements();
    assertThat(answers)
        .as("record the answers again: see RealPostgresTest")
        .hasSameSizeAs(statements);
    return IntStream.range(0, answers.size())
        .mapToObj(i -> new Case(statements.get(i), answers.get(i)))
        .toList();
  }

  static void record(Connection postgres) throws IOException {
    StringBuilder lines = new StringBuilder();
    for (String sql : statements()) {
      lines.append(JSON.writeValueAsString(new Case(sql, null).runOn(postgres))).append('\n');
    }
    Files.writeString(Path.of("src/test/resources/conformance/answers.jsonl"), lines);
  }
}
