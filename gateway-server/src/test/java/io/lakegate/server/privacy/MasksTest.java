package io.lakegate.server.privacy;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static io.lakegate.server.privacy.GuardedGateway.hash;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.TestGateway;
import io.lakegate.server.mysql.MysqlDriver;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class MasksTest extends MasksContract {
  @Test
  void nestedColumnsAreJsonAndKeepTheirMasks() throws IOException, SQLException {
    NestedTable.create(lake);
    String query =
        """
        SELECT home ->> 'city', contacts -> 0 ->> 'ssn', contacts #>> '{0,phone}', labels ->> 'nick',
          json_array_length(contacts), labels::jsonb, to_json(labels), labels::text,
          pg_typeof(home -> 'zip'), home::jsonb @> '{"zip": 150}', coalesce(labels, '{}'::json),
          (SELECT string_agg(k, ',' ORDER BY k) FROM json_array_elements(contacts) e, json_object_keys(e) k WHERE e ->> 'kind' = 'work')
        FROM visits WHERE id = 1""";
    assertThat(rows(admin, query))
        .containsExactly(
            """
            Oslo|078-05-1120|555-0142|Ali|3|{"nick": "Ali"}|{"nick":"Ali"}|{"nick":"Ali"}|json|t|\
            {"nick":"Ali"}|kind,phone,ssn""");
    assertThat(rows(bot, query))
        .containsExactly(
            """
            %s|null|***0142|***|3|{"nick": "***"}|{"nick":"***"}|{"nick":"***"}|json|f|\
            {"nick":"***"}|kind,phone"""
                .formatted(hash("Oslo")));
    assertThat(rows(admin, "SELECT id FROM visits WHERE home::json IS NULL")).containsExactly("2");

    String mysql =
        """
        SELECT home ->> '$.city', contacts ->> '$[0].ssn', json_length(contacts), labels -> '$.nick',
          json_keys(scores), json_type(home), CAST(labels AS JSON), json_contains(home, '150', '$.zip')
        FROM visits WHERE id = 1""";
    try (Connection open = MysqlDriver.CONNECTOR_J.connect(lake.gateway(), "public");
        Connection masked =
            MysqlDriver.CONNECTOR_J.connectAs(
                lake.gateway(), "bot", TestGateway.PASSWORD, "public")) {
      assertThat(rows(open, mysql))
          .containsExactly("Oslo|078-05-1120|3|\"Ali\"|[\"alice\"]|OBJECT|{\"nick\": \"Ali\"}|1");
      assertThat(rows(masked, mysql))
          .containsExactly(hash("Oslo") + "|null|3|\"***\"|null|OBJECT|{\"nick\": \"***\"}|0");
    }
  }

  @Override
  GuardedGateway start(Path folder) throws SQLException {
    return GuardedGateway.onDuckDb(folder);
  }

  @Test
  void everyPartOfAChangeReadsItsSourcesMasked() throws SQLException {
    execute(
        admin,
        "CREATE TABLE notes (id int PRIMARY KEY, note text UNIQUE)",
        "INSERT INTO notes SELECT id FROM orders");

    assertThat(
            rows(
                bot,
                "UPDATE notes SET note = (code::int + 1)::text FROM accounts a WHERE a.id = notes.id"
                    + " RETURNING note, (SELECT max(email) FROM people)"))
        .containsExactlyInAnyOrder("11|***", "21|***");
    assertThat(
            rows(
                bot,
                "INSERT INTO notes VALUES (3) ON CONFLICT (id)"
                    + " DO UPDATE SET note = (SELECT email FROM people) RETURNING note"))
        .containsExactly("***");
    assertFails(bot, "INSERT INTO notes SELECT 9, email FROM people", "23505", "(***)");
    assertThat(rows(bot, "DELETE FROM notes USING accounts a WHERE a.id = notes.id RETURNING code"))
        .containsExactlyInAnyOrder("10", "20");
  }
}
