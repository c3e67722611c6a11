package io.lakegate.server.privacy;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static io.lakegate.server.privacy.GuardedGateway.hash;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.server.TestGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Masks and row filters, which every engine must apply alike. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class MasksContract {
  GuardedGateway lake;
  Connection admin;
  Connection bot;

  abstract GuardedGateway start(Path folder) throws SQLException;

  @BeforeAll
  void open(@TempDir Path folder) throws SQLException {
    lake = start(folder);
    admin = lake.gateway().connect();
    bot = lake.gateway().connect("bot", "guarded");
  }

  @AfterAll
  void close() throws SQLException {
    bot.close();
    admin.close();
    lake.close();
  }

  @Test
  void eachMaskGivesItsValue() throws SQLException {
    assertThat(rows(bot, "SELECT * FROM people"))
        .containsExactly("1|%s|***|***0321|null|%s".formatted(hash("Zoë"), hash("4111")));
    assertThat(rows(bot, "SELECT buyer FROM orders WHERE id > 3 ORDER BY id"))
        .containsExactly(hash(""), "null");
    assertFails(bot, "SELECT \"SSN\", ssn FROM people", "42703");
  }

  @Test
  void hashesJoinAcrossTablesAndTypes() throws SQLException {
    assertThat(
            rows(
                bot,
                "SELECT o.id FROM orders o JOIN people p ON buyer IN (p.name, card) ORDER BY 1"))
        .containsExactly("1", "2", "3");
    assertThat(rows(bot, "SELECT count(*) FROM orders WHERE buyer = '" + hash("Zoë") + "'"))
        .containsExactly("2");
  }

  @Test
  void guardsHoldThroughAView() throws SQLException {
    TestGateway.execute(
        admin,
        "CREATE VIEW holders AS SELECT p.*, a.code FROM accounts a LEFT JOIN people p USING (id)");

    assertThat(rows(bot, "SELECT code, email, phone FROM holders ORDER BY 1"))
        .containsExactly("10|***|***0321", "20|null|null");
    TestGateway.execute(admin, "DROP VIEW holders");
  }

  @Test
  void aMissingRowOfAnOuterJoinStaysNull() throws SQLException {
    assertThat(
            rows(
                bot,
                "SELECT email FROM orders LEFT JOIN people USING (id) WHERE id < 3 ORDER BY id"))
        .containsExactly("***", "null");
  }

  @Test
  void nestedFieldsAreMaskedInPlace() throws Exception {
    NestedTable.create(lake);

    assertThat(
            rows(
                bot,
                """
                SELECT (contacts[1]).kind, (contacts[1]).phone, (contacts[2]).phone, (contacts[3]).phone,
                  cardinality(contacts), (home).city, (home).zip, labels['nick'], scores['alice']
                FROM visits ORDER BY id"""))
        .containsExactly(
            "work|***0142|***|null|3|%s|%s|***|null".formatted(hash("Oslo"), hash("150")),
            "null|null|null|null|null|null|null|null|null");
    assertThat(rows(bot, "SELECT * FROM visits ORDER BY id"))
        .endsWith("2|null|null|null|null")
        .first()
        .asString()
        .contains("work")
        .doesNotContain("078", "ssn", "555", "Oslo", "Ali", "alice");
    assertFails(bot, "SELECT (contacts[1]).ssn FROM visits", "42703");
  }

  @Test
  void guardsFollowRenamesAndReachIntoThePast() throws SQLException {
    execute(
        admin,
        "CREATE TABLE accounts_past (region text, area text, phone text) WITH ('lakegate.tags.phone' = 'pii')",
        "INSERT INTO accounts_past VALUES ('US', 'EU', '1'), ('EU', 'US', '2')");
    long past = lake.table("accounts_past").currentSnapshot().snapshotId();
    String then = "accounts_past FOR VERSION AS OF " + past;

    lake.table("accounts_past")
        .updateSchema()
        .renameColumn("phone", "reach")
        .renameColumn("region", "zone")
        .commit();
    assertThat(rows(bot, "SELECT zone, reach FROM accounts_past"))
        .containsExactly("EU|" + hash("2"));
    assertThat(rows(bot, "SELECT region, phone FROM " + then)).containsExactly("EU|" + hash("2"));

    // The filter's name now means another column, in the past too.
    lake.table("accounts_past").updateSchema().renameColumn("area", "region").commit();
    assertThat(rows(bot, "SELECT area, phone FROM " + then)).containsExactly("EU|" + hash("1"));

    lake.table("accounts_past")
        .updateSchema()
        .deleteColumn("region")
        .deleteColumn("reach")
        .commit();
    lake.table("accounts_past").updateSchema().addColumn("region", Types.StringType.get()).commit();
    assertFails(bot, "SELECT phone FROM " + then, "42501", "does not fit this version");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT count(*) FROM accounts # 2
          SELECT count(*) FROM (SELECT * FROM accounts LIMIT 2) a # 2
          SELECT region FROM accounts LIMIT 1 # EU
          SELECT count(*) FROM orders o LEFT JOIN accounts a USING (id) WHERE a.id IS NULL # 3
          SELECT sum(code::int) FROM accounts # 30
          SELECT id FROM accounts WHERE code::int = 10 # 1
          SELECT id FROM accounts WHERE 10 / share = 5 AND code LIKE '2%' AND id IN (2, 5) # 2
          SELECT id FROM accounts WHERE 10 / coalesce(share, 0) = 5 # 2
          SELECT count(*) FROM accounts WHERE id = 5 AND 1 / 0 = 1 # 0
          SELECT count(*) FROM accounts, (SELECT 0 AS z) s WHERE id = 5 AND id / z = 1 # 0
          SELECT count(*) FROM accounts a JOIN (VALUES ('10')) v(c) ON c = code WHERE c::int > 0 # 1
          SELECT count(*) FROM orders WHERE amount IN (SELECT code::int FROM accounts) # 2
          """)
  void hiddenRowsAreNeitherReturnedNorComputedOn(String sql, String expected) throws SQLException {
    assertThat(rows(bot, sql)).containsExactly(expected);
  }

  @Test
  void aFilterCanLookUpAHiddenTable() throws SQLException {
    execute(
        admin,
        "CREATE TABLE grants AS SELECT * FROM (VALUES ('bot', 'red'), ('eve', 'blue')) v(who, team)",
        "CREATE TABLE tickets AS SELECT * FROM (VALUES ('red', '1'), ('blue', 'hidden')) v(team, note)");

    assertThat(
            rows(
                bot,
                "WITH grants AS (SELECT 'bot' who, 'blue' team) SELECT team FROM tickets WHERE note::int = 1"))
        .containsExactly("red");
    assertFails(bot, "SELECT * FROM grants", "42P01");
  }

  @Test
  void aFailingFilterQuotesNoRow() throws SQLException {
    execute(admin, "CREATE TABLE codes AS SELECT 'hidden-code' AS code");

    assertThatThrownBy(() -> rows(bot, "SELECT * FROM codes"))
        .hasMessageContaining("withheld")
        .hasMessageNotContaining("hidden-code");
  }

  @Test
  void copiesHoldOnlyWhatTheUserSaw() throws SQLException {
    execute(
        bot,
        "CREATE TABLE copied AS SELECT email, code FROM people JOIN accounts USING (id)",
        "INSERT INTO copied SELECT region, code FROM accounts WHERE id > 1");

    assertThat(rows(admin, "SELECT * FROM copied ORDER BY code"))
        .containsExactly("***|10", "EU|20");
  }

  @Test
  void layersAddUp() throws SQLException {
    try (Connection kim = lake.gateway().connect("kim", "guarded")) {
      assertThat(rows(kim, "SELECT email, phone FROM people")).containsExactly("null|***");
      assertThat(rows(kim, "SELECT id FROM accounts")).containsExactly("1");
      assertFails(kim, "SELECT * FROM orders", "42P01");
    }
  }
}
