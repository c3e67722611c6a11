package io.lakegate.server.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.TestGateway;
import io.lakegate.server.TrinoClient;
import io.lakegate.server.http.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB alone gives the answers that were recorded on Trino 476, or none. */
class TrinoConformanceTest {
  private static final String GUARDS =
      """
      users:
        ana: {password: correct horse, admin: true}
        bob: {password: correct horse, guards: {masks: [{column: lake.web.users.email, with: redact}]}}
      """;

  private static TestGateway gateway;

  @BeforeAll
  static void start(@TempDir Path folder) {
    gateway = TestGateway.start(folder, GUARDS);
    for (String sql : Resources.text("trino/setup.sql").split(";\n", 0)) {
      assertThat(TrinoAnswer.of(TrinoClient.of(gateway, "ana"), sql).message()).as(sql).isEmpty();
    }
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  @Test
  void answersAsTrinoDoes() throws IOException {
    List<String> wrong = new ArrayList<>();
    List<String> refused = new ArrayList<>();
    List<JsonNode> cases = Resources.text("trino/answers.jsonl").lines().map(Json::parse).toList();
    for (JsonNode each : cases) {
      String sql = each.get("sql").asText();
      TrinoAnswer actual = TrinoAnswer.of(TrinoClient.of(gateway, "ana"), sql);
      actual
          .differenceFrom(TrinoAnswer.recorded(each), each.path("ordered").asBoolean())
          .ifPresent(
              how ->
                  (actual.refuses() ? refused : wrong)
                      .add(actual.refuses() ? sql : sql + "\n    " + how));
    }

    assertThat(wrong).isEmpty();
    Refusals.assertExactly("trino-dialect", refused);
  }

  @Test
  void givesEachFunctionsAnswerAtItsEdges() {
    assertThat(
            TrinoFunctionCase.all().stream()
                .flatMap(
                    each -> each.differenceOf(each.run(TrinoClient.of(gateway, "ana"))).stream()))
        .isEmpty();
  }

  /** A refusal must not pass for bad data, whether SQL raises it or Java does. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "try(from_iso8601_timestamp(x)) FROM (VALUES '2024-03-10T01:02:03+02:00')",
        "try(length(to_iso8601(x))) FROM (VALUES TIMESTAMP '1800-01-01 00:00:00 Asia/Tokyo')",
        "try(to_iso8601(x)) FROM (VALUES TIMESTAMP '1800-01-01 00:00:00 Asia/Tokyo')"
      })
  void tryLetsARefusalThrough(String query) {
    assertThat(TrinoClient.of(gateway, "ana").run("SELECT " + query + " t (x)").error())
        .isEqualTo("NOT_SUPPORTED");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TIME '10:00' + x FROM (VALUES INTERVAL '1' DAY, INTERVAL '200' DAY)",
        "TIME '10:00' - x FROM (VALUES INTERVAL '1' DAY, INTERVAL '200' DAY)",
        "x < TIME '23:59:59.5' FROM (VALUES TIME '10:00:00', TIME '11:00:00')"
      })
  void whatTrinoItselfGetsWrongIsRefused(String query) {
    assertThat(TrinoClient.of(gateway, "ana").run("SELECT " + query + " t (x)").error())
        .isEqualTo("NOT_SUPPORTED");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT email FROM web.users",
        "SELECT transform(tags, t -> t || email) FROM web.users",
        "SELECT try(concat(email, '!')), try_cast(email AS varchar(30)) FROM web.users",
        "SELECT e FROM web.users CROSS JOIN UNNEST(ARRAY[ROW(email, id)]) u (e, i)",
        "SELECT CAST(ROW(email) AS json) FROM web.users",
        "SELECT CAST(email AS integer) FROM web.users WHERE id = 1",
        "SELECT transform(ARRAY[1], x -> CAST(email AS date)) FROM web.users WHERE id = 1"
      })
  void showsAMaskedValueInNoAnswerAndNoError(String sql) {
    assertThat(TrinoClient.of(gateway, "ana").run(sql).pages().toString()).contains("north@");
    assertThat(TrinoClient.of(gateway, "bob").run(sql).pages().toString())
        .doesNotContain("north@", "PERMISSION_DENIED");
  }
}
