package io.lakegate.server.privacy;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class MasksTest extends MasksContract {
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
