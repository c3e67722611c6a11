package io.lakegate.server.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import io.lakegate.server.TestGateway;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Scripts that change the lake, run by {@code psql}, against the answers that PostgreSQL 15 gave.
 * Those of the kind {@code dbt} have the shapes of that tool's statements.
 */
@Tag("services")
class WriteScriptsTest {
  private static final String NULL = "<null>";

  @TempDir static Path folder;
  private static TestGateway gateway;

  /** A script ends in the rows of its one result, or in an error of this SQLSTATE. */
  record Case(
      String kind,
      String sql,
      List<String> columns,
      List<List<String>> rows,
      boolean ordered,
      String error) {
    @Override
    public String toString() {
      return kind + ": " + sql.lines().findFirst().orElseThrow();
    }
  }

  private record Output(String results, String errors, int status) {}

  @BeforeAll
  static void start() throws IOException {
    gateway = TestGateway.start(folder);
    Output setup = psql(Resources.text("writes/setup.sql"));
    assertThat(setup.status()).as(setup.errors()).isZero();
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  static List<Case> cases() throws IOException {
    return new ObjectMapper()
        .readerFor(Case.class)
        .<Case>readValues(Resources.text("writes/cases.jsonl"))
        .readAll();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void givesPostgresAnswer(Case script) throws IOException {
    Output output = psql(script.sql());

    if (script.error() != null) {
      assertThat(output.status()).isNotZero();
      assertThat(output.errors()).contains("ERROR:  " + script.error());
      return;
    }
    assertThat(output.status()).as(output.errors()).isZero();
    List<List<String>> table =
        new CsvMapper()
            .readerForListOf(String.class)
            .with(CsvParser.Feature.WRAP_AS_ARRAY)
            .<List<String>>readValues(output.results())
            .readAll();
    List<List<String>> expected =
        script.rows().stream()
            .map(row -> row.stream().map(cell -> Objects.toString(cell, NULL)).toList())
            .toList();
    assertThat(table.remove(0)).isEqualTo(script.columns());
    assertThat(table).containsExactlyInAnyOrderElementsOf(expected);
    if (script.ordered()) {
      assertThat(table).isEqualTo(expected);
    }
  }

  private static Output psql(String script) throws IOException {
    Path input = Files.writeString(folder.resolve("script.sql"), script);
    Path errors = folder.resolve("errors.txt");
    ProcessBuilder psql =
        new ProcessBuilder(
                "psql",
                "-Xqw",
                "--csv",
                "-Pnull=" + NULL,
                "-vON_ERROR_STOP=1",
                "-vVERBOSITY=verbose")
            .redirectInput(input.toFile())
            .redirectError(errors.toFile());
    psql.environment()
        .putAll(
            Map.of(
                "PGHOST", "127.0.0.1",
                "PGPORT", Integer.toString(gateway.gateway().postgresPort()),
                "PGUSER", "ana",
                "PGPASSWORD", TestGateway.PASSWORD,
                "PGDATABASE", "lakegate",
                "PGTZ", "UTC",
                "PGCLIENTENCODING", "UTF8"));
    Process process = psql.start();
    String results = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    int status = process.onExit().join().exitValue();
    return new Output(results, Files.readString(errors), status);
  }
}
