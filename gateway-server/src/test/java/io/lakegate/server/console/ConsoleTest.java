package io.lakegate.server.console;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.table.TableName;
import io.lakegate.server.TestApi;
import io.lakegate.server.TestGateway;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Chromium uses the console as an operator would, and outcomes are checked through SQL. */
@Tag("services")
class ConsoleTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>/#?%";
  private static final String RULES = "/api/v1/routing-rules";
  private static final int FILES = 8;
  private static final String CONFIG =
      """
      users:
        ana: {password: %1$s, admin: true}
        vic: {password: %1$s, roles: [viewer]}
        bot: {password: %1$s}
      engines: {local: {type: duckdb, price: {per-hour: 1}}}
      endpoints:
        lakegate: {catalog: lake}
        agents: {catalog: lake, guards: {approval: {writes: true}}}
      maintenance:
        interval: 1h
        policies: {"*": {min-reads: 5, statistics: false}}
      """
          .formatted(TestGateway.PASSWORD);

  private static TestGateway gateway;
  private static Connection sql;
  private static Browser browser;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException, IOException {
    gateway = TestGateway.start(folder.resolve("gateway"), CONFIG);
    sql = gateway.connect();
    browser = new Browser(folder.resolve("browser"));
    visit("");
    logIn("ana", "a guess");
    browser.awaitText("[role=alert]", "password");
    assertThat(browser.takeComplaints()).singleElement().asString().contains("401");
    logIn("ana", TestGateway.PASSWORD);
  }

  @AfterAll
  static void stop() throws SQLException {
    try (TestGateway server = gateway;
        Connection connection = sql;
        Browser chromium = browser) {
      assertThat(chromium.takeComplaints()).isEmpty();
    }
  }

  @BeforeEach
  void startAtTheOverview() {
    visit("#/");
    browser.awaitText("main", "Table health");
  }

  @AfterEach
  void theBrowserHasNoComplaint() {
    assertThat(browser.takeComplaints()).isEmpty();
  }

  private static void visit(String place) {
    browser.open(gateway.gateway().adminUrl() + "/" + place);
  }

  private static void logIn(String user, String password) {
    browser.type("[name=user]", user);
    browser.type("[name=password]", password + Keys.ENTER);
    if (password.equals(TestGateway.PASSWORD)) {
      browser.awaitText(".who", user);
    }
  }

  @Test
  void theWorstTableTurnsHealthyByItsRecommendation() throws SQLException {
    execute(sql, "CREATE TABLE fine AS SELECT 1 AS id");
    execute(sql, "CREATE TABLE orders (id bigint, customer bigint, note text)");
    for (int file = 0; file < FILES; file++) {
      execute(
          sql,
          "INSERT INTO orders SELECT i, (i::bigint * 7919) % 50000, md5(i::text)"
              + " FROM generate_series(%d, %d) AS g(i)"
                  .formatted(file * 25_000, file * 25_000 + 24_999));
    }
    for (int read = 0; read < 12; read++) {
      rows(sql, "SELECT * FROM orders WHERE customer = " + read * 2003);
    }
    String digest = "SELECT count(*), sum(id * customer), max(note) FROM orders";
    var before = rows(sql, digest);

    browser.reload();
    browser.awaitText("[aria-label='What needs attention'] tbody tr", "Critical", "orders");
    browser.awaitText(".savings", "Saved by routing", "Estimate", "not a bill");
    browser.awaitCount(".chart canvas", 2);
    browser.press("g", "t");
    browser.awaitText("h1", "Tables");
    browser.click("tbody tr a");
    browser.awaitText(".title-row", "lake.public.orders", "Critical");
    browser.awaitText(".ranges", "opens 8 of 8 files", "customer");
    browser.awaitText(".advice", "Sorted by customer", "Predicted gain");

    browser.clickButton("Simulate");
    browser.awaitText(".job", "Simulation", "Succeeded", "Sorted by customer", "Bytes per read");
    browser.clickButton("Run recommendation");
    browser.confirm("Run");

    browser.awaitText(".job", "Maintenance", "Succeeded", "Sort by customer");
    browser.awaitText(".title-row", "Healthy");
    browser.awaitText(".before-after", "Before", "opens 8 of 8 files", "Now", "opens 1 of");
    browser.awaitCount(".ranges.overlapping rect", FILES);
    assertThat(rows(sql, "SELECT tier FROM system.table_health WHERE table_name = 'orders'"))
        .containsExactly("Healthy");
    assertThat(rows(sql, digest)).isEqualTo(before);
  }

  @Test
  void aRuleIsTriedSavedAndRolledBack() throws SQLException {
    execute(sql, "CREATE TABLE pay AS SELECT 1 AS id", "SELECT * FROM pay");
    browser.press("g", "r");

    browser.type("textarea", "- {name: shut, when: {table: lake.public.pay}, deny: Closed}");
    browser.clickButton("Replay recent queries");
    browser.awaitText("[aria-label='What if']", "Would move", "local → refused");
    browser.clickButton("Review and save");
    browser.awaitText("dialog .diff", "deny: Closed");

    TestApi.as("ana", gateway).put(RULES, "[{\"name\": \"theirs\", \"engines\": [\"local\"]}]");
    browser.type("[name=comment]", MARKUP + Keys.ENTER);
    browser.awaitText("dialog", "Someone has saved another version", "name: theirs");
    assertThat(browser.takeComplaints()).singleElement().asString().contains("412");
    assertThat(rows(sql, "SELECT * FROM pay")).containsExactly("1");

    browser.confirm("Save and apply");
    browser.awaitText(".versions li", "Version 3", "Current", MARKUP, "ana");
    assertFails(sql, "SELECT * FROM pay", "42501", "Closed");

    browser.clickButton("Roll back");
    browser.awaitText("dialog", "Removed", "shut", "Added", "theirs");
    browser.confirm("Roll back");
    assertThat(rows(sql, "SELECT * FROM pay")).containsExactly("1");
  }

  @Test
  void aPolicyIsTriedAndSaved() throws SQLException {
    execute(sql, "CREATE TABLE kept (id int)", "CREATE TABLE untouched (id int)");
    browser.press("g", "p");

    browser.type("textarea", "[");
    browser.clickButton("Review and save");
    browser.awaitText("[role=alert]", "at line 1");
    browser.type(
        "textarea",
        "{'*': {min-reads: 5, statistics: false}, lake.public.kept: {keep-snapshots: 9}}");
    browser.clickButton("Show the effect");
    browser.awaitText("[aria-label='What if']", "change 1 of", "5 → 9", "lake.public.kept");
    browser.clickButton("Review and save");
    browser.confirm("Save and apply");

    visit("#/tables/lake.public.kept?tab=policy");
    browser.awaitText("tbody", "keep-snapshots 9 lake.public.kept");
  }

  @Test
  void anApprovalIsGranted() throws SQLException {
    execute(sql, "CREATE TABLE notes (note text)");
    String insert = "INSERT INTO notes VALUES ('" + MARKUP + "')";
    try (Connection bot = gateway.connect("bot", "agents")) {
      execute(bot, "SET lakegate.approval_wait = off");
      assertFails(bot, insert, "55L01");

      browser.press("g", "a");
      browser.awaitText("main", "bot on agents", insert);
      browser.clickButton("Grant");
      browser.confirm("Grant");
      browser.awaitText("main", "Nothing is waiting");

      execute(bot, insert);
    }
    assertThat(rows(sql, "SELECT * FROM notes")).containsExactly(MARKUP);

    browser.press("g", "q");
    browser.awaitText("h1", "Queries");
    browser.press("/", "INTO notes");
    browser.awaitCount("tbody tr", 2);
    browser.click("a.statement");
    browser.awaitText("[aria-label=Statement]", insert);
    browser.awaitText("[aria-label=Route]", "local", "Chosen");
    browser.awaitText("[aria-label=Guards]", "Allowed");
  }

  @Test
  void markupInNamesAndCommentsStaysText() throws SQLException {
    execute(sql, "CREATE TABLE \"%1$s\" AS SELECT 1 AS \"<b>id</b>\"".formatted(MARKUP));
    TableName name = new TableName("lake", "public", MARKUP);
    Table table = gateway.gateway().lakehouse().load(name).orElseThrow();
    table.updateProperties().set("comment", "<script>alert(2)</script>").commit();
    table.updateSchema().updateColumnDoc("<b>id</b>", "<b>bold</b>").commit();
    gateway.gateway().lakehouse().refresh(name);

    browser.press("g", "t");
    browser.type("[type=search]", "<img");
    browser.awaitText(".toolbar", "1 table");
    browser.awaitText("tbody tr", MARKUP);
    browser.click("tbody tr a");
    browser.awaitText(".page-header", MARKUP, "<script>alert(2)</script>");
    browser.awaitText(".ranges", "<b>id</b>");
    browser.clickButton("Columns");
    browser.awaitText("tbody", "<b>id</b>", "<b>bold</b>");

    assertThat(browser.count("main :is(img, script, b)")).isZero();
  }

  @Test
  void aSnapshotIsTaggedAndRolledBackTo() throws SQLException {
    execute(sql, "CREATE TABLE log AS SELECT 1 AS id", "INSERT INTO log VALUES (2)");
    visit("#/tables/lake.public.log?tab=snapshots");

    browser.clickButton("Tag");
    browser.type("[name=name]", "both");
    browser.confirm("Create tag");
    browser.awaitText(".chips", "tag both");
    browser.clickButton("Roll back");
    browser.confirm("Roll back");
    browser.awaitText(".job", "Rollback to snapshot", "Succeeded");

    assertThat(rows(sql, "SELECT count(*) FROM log")).containsExactly("1");
    assertThat(rows(sql, "SELECT count(*) FROM log FOR VERSION AS OF 'both'")).containsExactly("2");
  }

  @Test
  void anAdminDrainsAnEngineAndAViewerCannot() throws SQLException {
    browser.press("g", "e");
    browser.clickButton("Drain");
    browser.confirm("Drain");
    browser.awaitText("tbody tr", "Drained");
    browser.clickButton("Resume");
    browser.awaitText("tbody tr", "Up");

    browser.click("[aria-label='Log out']");
    logIn("vic", TestGateway.PASSWORD);
    browser.awaitText("tbody button:disabled", "Drain");

    browser.click("[aria-label='Log out']");
    logIn("ana", TestGateway.PASSWORD);
  }
}
