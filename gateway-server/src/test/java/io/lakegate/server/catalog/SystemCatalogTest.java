package io.lakegate.server.catalog;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.table.TableName;
import io.lakegate.server.TestGateway;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SystemCatalogTest {
  @TempDir static Path folder;
  private static TestGateway gateway;
  private static Connection db;

  @BeforeAll
  static void start() throws SQLException {
    gateway =
        TestGateway.start(
            folder,
            "endpoints: {lakegate: {catalog: lake}, reader: {catalog: lake, guards: {read-only: true}}}");
    db = gateway.connect();
    execute(
        db,
        "CREATE SCHEMA shop",
        "CREATE TABLE orders (id bigint NOT NULL, amount numeric(10,2), tags text[], placed timestamptz, note varchar(20))",
        "CREATE TABLE shop.\"Order Items\" (id int)",
        "CREATE TABLE shop.orders (x date)",
        "INSERT INTO orders (id) VALUES (1), (2), (3)");
    Table orders =
        gateway.gateway().lakehouse().load(new TableName("lake", "public", "orders")).orElseThrow();
    orders.updateProperties().set("comment", "What was sold").commit();
    orders.updateSchema().updateColumnDoc("amount", "In euros").commit();
  }

  @AfterAll
  static void stop() throws SQLException {
    db.close();
    gateway.close();
  }

  @TestFactory
  Stream<DynamicTest> answersAsPostgresDoes() throws IOException, URISyntaxException {
    String cases =
        Files.readString(Path.of(getClass().getResource("catalog-queries.txt").toURI()))
            .replaceAll("(?m)^#.*\n", "");
    return Stream.of(cases.split("\n\n"))
        .map(entry -> entry.strip().split("\n----\n?", -1))
        .map(
            parts ->
                DynamicTest.dynamicTest(
                    parts[0],
                    () ->
                        assertThat(rows(db, parts[0]))
                            .as(parts[0])
                            .isEqualTo(parts[1].lines().toList())));
  }

  @Test
  void everyCatalogCanBeReadInFull() throws SQLException {
    List<String> names =
        rows(
            db,
            """
            SELECT nspname || '.' || relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE nspname IN ('pg_catalog', 'information_schema')
            """);
    assertThat(names).contains("pg_catalog.pg_class", "information_schema.columns");
    for (String name : names) {
      assertThat(rows(db, "SELECT count(*) FROM " + name))
          .as(name)
          .containsExactly(String.valueOf(rows(db, "SELECT * FROM " + name).size()));
    }
  }

  @Test
  void refusesWhatItCannotDo() {
    assertFails(db, "SELECT 'nope'::regclass", "42P01", "nope");
    assertFails(
        db, "SELECT relname::regclass FROM pg_class WHERE relname = 'Order Items'", "42602");
    assertFails(db, "SELECT 'nope'::regtype", "42704");
    assertFails(db, "SELECT has_table_privilege('orders', 'fly')", "22023", "fly");
    assertFails(db, "SELECT format_type(id, -1) FROM orders", "0A000", "constants");
    assertFails(db, "INSERT INTO pg_class (oid) VALUES (1)", "42809", "read-only");
    assertFails(db, "CREATE SCHEMA information_schema", "42501", "reserved");
    assertFails(db, "SELECT upper(set_config('application_name', 'x', false))", "0A000");
    assertFails(db, "SELECT set_config('server_version', '9', false)", "55P02");
  }

  @Test
  void privilegesFollowTheEndpointsGuards() throws SQLException {
    String sql =
        "SELECT has_any_column_privilege(current_user, '\"public\".\"orders\"', 'select') AS select,"
            + " has_table_privilege('orders', 'insert') AS table, has_schema_privilege('shop', 'create')";
    try (Connection reader = gateway.connect("bob", "reader")) {
      assertThat(rows(reader, sql)).containsExactly("t|f|f");
      execute(
          reader,
          "SELECT pg_advisory_unlock_all(); CLOSE ALL; UNLISTEN *; RESET ALL; DISCARD TEMP");
      assertThat(rows(reader, "SELECT rolname FROM pg_roles WHERE rolcanlogin"))
          .containsExactly("bob");
    }
    assertThat(rows(db, sql)).containsExactly("t|t|t");
  }

  @Test
  void setConfigTakesEffectOnlyWhenItRuns() throws SQLException {
    try (Connection own = gateway.connect();
        PreparedStatement set =
            own.prepareStatement("SELECT set_config('search_path', ?, false)")) {
      set.setString(1, "shop, public");
      set.getMetaData();
      execute(own, "SELECT set_config('search_path', 'nowhere', false) WHERE false");
      assertThat(rows(own, "SELECT current_schemas(true)")).containsExactly("{pg_catalog,public}");
      assertThat(rows(set.executeQuery())).containsExactly("shop, public");
      assertThat(rows(own, "SELECT 'shop.orders'::regclass, 'public.orders'::regclass"))
          .containsExactly("orders|public.orders");
    }
  }

  @Test
  void browsingIsNoWorkload() throws SQLException {
    execute(db, "SELECT count(*) AS browsed FROM pg_class", "SELECT version() AS browsed");
    assertThat(rows(db, "SELECT sql FROM system.queries WHERE sql LIKE '%AS brow' || 'sed%'"))
        .isEmpty();
  }

  @Test
  void oidsOutlastARestart(@TempDir Path own) throws SQLException {
    String oid;
    try (TestGateway first = TestGateway.start(own);
        Connection connection = first.connect()) {
      execute(connection, "CREATE TABLE kept (x int)");
      oid = rows(connection, "SELECT 'kept'::regclass::oid").get(0);
    }
    try (TestGateway second = TestGateway.start(own);
        Connection connection = second.connect()) {
      assertThat(rows(connection, "SELECT attname FROM pg_attribute WHERE attrelid = " + oid))
          .containsExactly("x");
    }
  }
}
