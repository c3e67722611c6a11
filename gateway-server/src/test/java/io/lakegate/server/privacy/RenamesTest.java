package io.lakegate.server.privacy;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import io.lakegate.server.TestGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RenamesTest {
  private static final String USERS =
      """
      users:
        ana: {password: %1$s, admin: true}
        bob:
          password: %1$s
          guards:
            tables: {deny: lake.public.closed}
            masks: [{column: lake.public.people.email, with: hash}]
      """
          .formatted(TestGateway.PASSWORD);

  @Test
  void guardsAndTheGeneratedKeyOutliveNamesAndARestart(@TempDir Path folder) throws SQLException {
    List<String> hashed;
    try (TestGateway gateway = TestGateway.start(folder, USERS);
        Connection admin = gateway.connect();
        Connection bob = gateway.connect("bob", "lakegate")) {
      execute(
          admin,
          "CREATE TABLE people AS SELECT 'alice' AS email",
          "CREATE TABLE closed (id int)",
          "INSERT INTO closed VALUES (1)",
          "CREATE TABLE \"Odd name\" AS SELECT 1 AS id");
      hashed = rows(bob, "SELECT email FROM people");

      Lakehouse lake = gateway.gateway().lakehouse();
      Table people = lake.load(name("people")).orElseThrow();
      people.updateSchema().renameColumn("email", "contact").commit();
      people.newAppend().commit();
      people.expireSnapshots().expireOlderThan(Long.MAX_VALUE).cleanExpiredMetadata(true).commit();
      assertThat(people.schemas()).hasSize(1);
      registerAgain(lake, "people", "folk");
      registerAgain(lake, "closed", "reopened");
    }

    try (TestGateway gateway = TestGateway.start(folder, USERS);
        Connection bob = gateway.connect("bob", "lakegate")) {
      assertThat(hashed).singleElement().asString().hasSize(64);
      assertThat(rows(bob, "SELECT contact FROM folk")).isEqualTo(hashed);
      assertFails(bob, "SELECT * FROM reopened", "42P01");
      assertThat(rows(bob, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
          .containsExactlyInAnyOrder("people", "folk", "Odd name");
      assertThat(rows(bob, "SELECT * FROM \"Odd name\"")).containsExactly("1");
    }
  }

  private static void registerAgain(Lakehouse lake, String table, String other) {
    HasTableOperations loaded = (HasTableOperations) lake.load(name(table)).orElseThrow();
    lake.registerTable(name(other), loaded.operations().current().metadataFileLocation());
  }

  private static TableName name(String table) {
    return new TableName("lake", "public", table);
  }
}
