package io.lakegate.server.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;

/** The harder statements in {@code edges/}, each with the answer that PostgreSQL 15 gave. */
final class Edges {
  private Edges() {}

  record Case(
      String kind,
      String sql,
      boolean ordered,
      List<String> columns,
      List<List<String>> rows,
      String error) {}

  static List<Case> in(String file) throws IOException {
    return new ObjectMapper()
        .readerFor(Case.class)
        .<Case>readValues(Resources.text("edges/" + file + ".jsonl"))
        .readAll();
  }

  static String setup() {
    return Resources.text("edges/setup.sql");
  }

  /** None may be wrong, and only those in the named list may be refused. */
  static void check(Connection connection, List<Case> cases, String refusals) throws IOException {
    List<String> wrong = new ArrayList<>();
    List<String> refused = new ArrayList<>();
    for (Case each : cases) {
      Answer actual =
          Answer.of(connection, "set timezone = 'UTC'; reset statement_timeout; " + each.sql());
      Answer expected = new Answer(each.columns(), actual.types(), each.rows(), each.error(), "");
      actual
          .differenceFrom(expected, each.ordered())
          .ifPresent(
              actual.refuses()
                  ? how -> refused.add(each.sql())
                  : how -> wrong.add(each.sql() + "\n    " + how));
    }
    assertThat(String.join("\n", wrong)).isEmpty();
    Refusals.assertAmong(refusals, refused);
  }
}
