package io.lakegate.server.privacy;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("services")
class TrinoMasksTest extends MasksContract {
  @Override
  GuardedGateway start(Path folder) throws SQLException {
    return GuardedGateway.onTrino(folder);
  }

  @Test
  void changesReadTheirSourcesMasked() throws SQLException {
    execute(admin, "CREATE TABLE notes AS SELECT id, 'none' AS note FROM orders");
    execute(
        bot,
        "MERGE INTO notes n USING accounts a ON n.id = a.id WHEN MATCHED THEN UPDATE SET note = code",
        "UPDATE notes SET note = (SELECT max(email) FROM people) WHERE id = 1",
        "DELETE FROM notes USING people WHERE email LIKE 'a%'");

    assertThat(rows(admin, "SELECT note FROM notes ORDER BY id"))
        .containsExactly("***", "20", "none", "none", "none");
  }

  @Test
  void aMaskFollowsItsTableThroughARename() throws SQLException {
    execute(admin, "CREATE TABLE moving AS SELECT 'alice@example.com' AS email");
    try (Connection owner = lake.gateway().connect("ana", "guarded")) {
      execute(owner, "ALTER TABLE moving RENAME TO moved");
    }

    assertThat(rows(bot, "SELECT * FROM moved")).containsExactly("***");
    assertFails(bot, "ALTER TABLE moved RENAME TO free", "42501");
  }
}
