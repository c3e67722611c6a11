package io.lakegate.server.pipeline;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.table.TableName;
import io.lakegate.server.TestGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables as people declare and alter them. PostgreSQL 15 gives the same answers. */
class TableDefinitionsTest {
  private static final String CONFIG =
      """
      users:
        ana: {password: %1$s, admin: true}
        bob:
          password: %1$s
          guards:
            tables: {deny: lake.public.closed}
            masks: [{column: lake.public.people.pin, with: null}, {tag: pii, with: redact}]
            row-filters: [{table: lake.public.people, where: "region = 'EU'"}]
        viewer: {password: %1$s, guards: {read-only: true}}
      """
          .formatted(TestGateway.PASSWORD);

  @TempDir static Path folder;
  private static TestGateway gateway;
  private static Connection sql;

  @BeforeAll
  static void start() throws SQLException {
    gateway = TestGateway.start(folder, CONFIG);
    sql = gateway.connect();
  }

  @AfterAll
  static void stop() throws SQLException {
    sql.close();
    gateway.close();
  }

  @Test
  void aDefinitionFollowsAnotherEnginesRenameAndDrop() throws SQLException {
    execute(
        sql,
        "CREATE TABLE moved (id int PRIMARY KEY, a int DEFAULT 2 * 3 CHECK (moved.a > 0), b int, CHECK (a < b))");
    Table table = table("moved");
    assertThat(table.schema().identifierFieldNames()).containsExactly("id");
    // Stored tables depend on this form.
    assertThat(table.properties().get("lakegate.declarations"))
        .contains(
            "{\"name\":\"moved_a_check\",\"condition\":{\"dialect\":\"POSTGRES\",\"text\":[\"\",\" > 0\"],\"columns\":[2]},\"validated\":true}");

    table.updateSchema().renameColumn("a", "z").deleteColumn("b").commit();
    table.updateSchema().addColumn("a", table.schema().findType("z")).commit();
    gateway.gateway().lakehouse().refresh(name("moved"));

    assertThat(rows(sql, "INSERT INTO moved (id, a) VALUES (1, -1) RETURNING *"))
        .containsExactly("1|6|-1");
    assertFails(sql, "UPDATE moved SET z = 0", "23514", "moved_a_check");
    assertThat(
            rows(
                sql,
                "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 'moved'::regclass ORDER BY 1"))
        .containsExactly("CHECK ((z > 0))", "PRIMARY KEY (id)");
  }

  @Test
  void sessionsNeverGetTheSameNumber() throws Exception {
    execute(sql, "CREATE TABLE tickets (id serial, n int)");
    Callable<Boolean> writer =
        () -> {
          try (Connection own = gateway.connect()) {
            execute(own, "INSERT INTO tickets (n) SELECT generate_series(1, 5000)");
            return true;
          }
        };
    ExecutorService threads = Executors.newCachedThreadPool();
    for (Future<Boolean> done : threads.invokeAll(List.of(writer, writer, writer))) {
      done.get();
    }
    threads.shutdown();
    execute(sql, "BEGIN", "INSERT INTO tickets DEFAULT VALUES", "ROLLBACK");

    assertThat(rows(sql, "SELECT count(DISTINCT id), max(id) FROM tickets"))
        .containsExactly("15000|15000");
    assertThat(rows(sql, "SELECT nextval('tickets_id_seq')")).containsExactly("15002");
    rows(sql, "SELECT setval(pg_get_serial_sequence('tickets', 'id'), max(id) + 9) FROM tickets");
    assertThat(rows(sql, "INSERT INTO tickets (n) VALUES (0) RETURNING id"))
        .containsExactly("15010");
    try (Connection viewer = gateway.connect("viewer", "lakegate")) {
      assertFails(viewer, "SELECT setval('tickets_id_seq', 1)", "25006");
    }
  }

  @Test
  void aCountThatTheStateLacksGoesOnAfterTheHighestValue() throws SQLException {
    execute(sql, "CREATE TABLE lost (id serial)", "INSERT INTO lost VALUES (41)");
    Table table = table("lost");
    String declared = table.properties().get("lakegate.declarations");
    table
        .updateProperties()
        .set("lakegate.declarations", declared.replace("\"id\":\"", "\"id\":\"unknown"))
        .commit();
    gateway.gateway().lakehouse().refresh(name("lost"));

    assertThat(rows(sql, "INSERT INTO lost DEFAULT VALUES RETURNING id")).containsExactly("42");
  }

  @Test
  void newConstraintsAndTypesAreHeldAgainstTheLiveRows() throws SQLException {
    execute(
        sql,
        "CREATE TABLE t (a int, b text, at timestamp)",
        "INSERT INTO t VALUES (1, '7', '2020-01-01 10:00:00.56'), (2, 'x', NULL), (2, NULL, NULL), (-5, '', NULL)",
        "DELETE FROM t WHERE a < 0",
        "ALTER TABLE t ADD CHECK (a > 0)");

    assertFails(sql, "ALTER TABLE t ADD c int, ADD CHECK (a > 1)", "23514");
    assertFails(sql, "ALTER TABLE t ADD PRIMARY KEY (a)", "23505");
    assertFails(sql, "ALTER TABLE t ADD c int DEFAULT 1 UNIQUE", "23505");
    assertFails(sql, "ALTER TABLE t ADD c int NOT NULL", "23502");
    assertFails(sql, "ALTER TABLE t ALTER b TYPE int", "42804");
    assertFails(sql, "ALTER TABLE t ALTER b TYPE int USING b::int", "22P02");
    execute(
        sql,
        "ALTER TABLE t ALTER b TYPE int USING length(b), ALTER at TYPE timestamp(0), ADD id serial PRIMARY KEY");

    assertThat(rows(sql, "SELECT a, b, at::text FROM t ORDER BY 1, 2"))
        .containsExactly("1|1|2020-01-01 10:00:01", "2|1|null", "2|null|null");
    assertThat(rows(sql, "INSERT INTO t (a) VALUES (3) RETURNING id")).containsExactly("4");
  }

  @Test
  void aConstraintConflictsWithARowThatItWasNotTestedAgainst() throws SQLException {
    execute(sql, "CREATE TABLE raced (a int)");
    try (Connection other = gateway.connect()) {
      execute(other, "BEGIN", "ALTER TABLE raced ADD CHECK (a > 0)");
      execute(sql, "INSERT INTO raced VALUES (-1)");
      assertFails(other, "COMMIT", "40001");

      execute(other, "BEGIN", "INSERT INTO raced VALUES (-9)");
      execute(sql, "ALTER TABLE raced ADD CHECK (a > -5)");
      assertFails(other, "COMMIT", "40001");
    }
  }

  @Test
  void partitioningAndPropertiesChangeWithoutARewrite() throws SQLException {
    execute(
        sql,
        "CREATE TABLE parts (id int, day date) PARTITIONED BY (month(day))",
        "INSERT INTO parts VALUES (1, '2025-01-02')",
        "ALTER TABLE parts REPLACE PARTITION FIELD month(day) WITH year(day), ALTER id TYPE bigint,"
            + " ADD PARTITION FIELD bucket(4, id), SET ('format-version' = '3', 'a.b' = 'c'), RESET ('write.merge.mode')",
        "INSERT INTO parts VALUES (5000000000, '2025-03-04')");

    Table table = table("parts");
    assertThat(table.spec().fields())
        .extracting(field -> field.transform().toString())
        .containsExactly("year", "bucket[4]");
    assertThat(table.properties()).containsEntry("a.b", "c").doesNotContainKey("write.merge.mode");
    assertThat(table.snapshots()).hasSize(2);
    assertThat(table.currentSnapshot().firstRowId()).isNotNull();
    assertThat(rows(sql, "SELECT id FROM parts ORDER BY day")).containsExactly("1", "5000000000");
    assertFails(sql, "ALTER TABLE parts DROP COLUMN day", "0A000", "partitioned");
    assertFails(sql, "ALTER TABLE parts SET ('write.data.path' = '/')", "0A000");
  }

  @Test
  void noAlterationLiftsAGuard() throws SQLException {
    execute(
        sql,
        "CREATE TABLE people (id int, pin int CHECK (pin IS NOT NULL), name text, region text) WITH ('lakegate.tags.name' = 'pii')",
        "INSERT INTO people VALUES (1, 4711, 'Ada', 'EU'), (2, 815, 'Bob', 'US')",
        "CREATE TABLE closed (id int)",
        "ALTER TABLE closed RENAME TO reopened",
        "ALTER TABLE people RENAME pin TO code, RENAME name TO label, RENAME region TO zone, RENAME TO folk",
        "ALTER TABLE folk ALTER code TYPE text, ALTER id TYPE text USING label");

    assertFails(sql, "ALTER TABLE folk RESET ('lakegate.tags.name')", "42501");
    assertFails(sql, "ALTER TABLE folk ADD region text DEFAULT 'EU'", "42501", "row filter");
    assertFails(sql, "ALTER TABLE folk ALTER zone TYPE text USING 'EU'", "42501", "row filter");
    try (Connection bob = gateway.connect("bob", "lakegate")) {
      assertThat(rows(bob, "SELECT * FROM folk")).containsExactly("***|null|***|EU");
      assertThat(rows(bob, "SELECT conname FROM pg_constraint WHERE conrelid = 'folk'::regclass"))
          .isEmpty();
      assertFails(bob, "SELECT * FROM reopened", "42P01");
      assertFails(bob, "ALTER TABLE folk DROP COLUMN zone", "42501");
    }
  }

  @Test
  void aDumpLoadsAndPgjdbcReadsItBack() throws SQLException {
    execute(
        sql,
        "CREATE SEQUENCE public.shelf_id_seq AS integer START WITH 1 INCREMENT BY 1 NO MINVALUE NO MAXVALUE CACHE 1",
        "ALTER TABLE public.shelf_id_seq OWNER TO postgres",
        "CREATE TABLE public.shelf (id integer DEFAULT nextval('public.shelf_id_seq'::regclass) NOT NULL, at time(3))",
        "ALTER SEQUENCE public.shelf_id_seq OWNED BY public.shelf.id",
        "CREATE UNLOGGED TABLE book (shelf int, title text COLLATE \"C\" DEFAULT 'none') WITH (fillfactor = 90)",
        "ALTER TABLE ONLY public.shelf ADD CONSTRAINT shelf_pk PRIMARY KEY (id)",
        "CREATE INDEX by_title ON public.book USING btree (title DESC, shelf)");
    try (Statement statement = sql.createStatement()) {
      statement.execute(
          "ALTER TABLE book ADD FOREIGN KEY (shelf) REFERENCES shelf ON DELETE CASCADE");
      assertThat(statement.getWarnings().getMessage()).contains("not checked");
    }
    execute(sql, "ALTER TABLE shelf RENAME TO rack");

    assertThat(
            rows(
                sql,
                "SELECT indkey, indkey[0], generate_subscripts(indkey, 1) FROM pg_index WHERE indrelid = 'book'::regclass"))
        .containsExactly("2 1|2|0", "2 1|2|1");
    DatabaseMetaData tables = sql.getMetaData();
    assertThat(of(tables.getPrimaryKeys(null, "public", "rack"), "COLUMN_NAME", "PK_NAME"))
        .containsExactly("id|shelf_pk");
    assertThat(
            of(
                tables.getImportedKeys(null, "public", "book"),
                "PKTABLE_NAME",
                "FK_NAME",
                "DELETE_RULE"))
        .containsExactly("rack|book_shelf_fkey|" + DatabaseMetaData.importedKeyCascade);
    assertThat(
            of(
                tables.getIndexInfo(null, "public", "book", false, false),
                "COLUMN_NAME",
                "ASC_OR_DESC"))
        .containsExactly("title|D", "shelf|A");
    assertThat(
            of(
                tables.getColumns(null, "public", "rack", "%"),
                "COLUMN_DEF",
                "IS_AUTOINCREMENT",
                "DECIMAL_DIGITS"))
        .containsExactly("nextval('shelf_id_seq'::regclass)|YES|0", "null|NO|3");

    try (Connection flight =
        DriverManager.getConnection(
            gateway.gateway().flightUrl("lakegate"), "ana", TestGateway.PASSWORD)) {
      DatabaseMetaData listed = flight.getMetaData();
      assertThat(
              of(
                  listed.getPrimaryKeys(null, "public", "rack"),
                  "COLUMN_NAME",
                  "KEY_SEQ",
                  "PK_NAME"))
          .containsExactly("id|1|shelf_pk");
      assertThat(
              of(
                  listed.getExportedKeys(null, "public", "rack"),
                  "FKTABLE_NAME",
                  "FKCOLUMN_NAME",
                  "PK_NAME",
                  "DELETE_RULE"))
          .containsExactly("book|shelf|shelf_pk|" + DatabaseMetaData.importedKeyCascade);
      assertThat(of(listed.getColumns(null, "public", "rack", "%"), "IS_AUTOINCREMENT"))
          .containsExactly("YES", "NO");
    }
  }

  @Test
  void mysqlNumbersRowsAndReadsItsOwnDefinitionBack() throws SQLException {
    try (Connection mysql =
            DriverManager.getConnection(
                gateway.gateway().mysqlUrl()
                    + "public?sslMode=DISABLED&allowPublicKeyRetrieval=true",
                "ana",
                TestGateway.PASSWORD);
        Statement statement = mysql.createStatement()) {
      statement.execute(
          """
          CREATE TABLE users (
            id int unsigned NOT NULL AUTO_INCREMENT,
            email varchar(20) NOT NULL COMMENT 'login',
            n decimal(5,2) DEFAULT -1.5,
            path varchar(9) DEFAULT "a\\\\b",
            seen datetime(3) DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
            PRIMARY KEY (id), UNIQUE KEY (email), KEY ix (seen, email(5)) USING BTREE, CHECK (n < '100')
          ) ENGINE=InnoDB AUTO_INCREMENT=5 ROW_FORMAT=DYNAMIC""");
      statement.executeUpdate(
          "INSERT INTO users (email) VALUES ('a'), ('b')", Statement.RETURN_GENERATED_KEYS);
      assertThat(rows(statement.getGeneratedKeys())).containsExactly("5", "6");
      execute(mysql, "INSERT INTO users (id, email) VALUES (20, 'c'), (NULL, 'd'), (0, 'e')");
      assertThat(rows(mysql, "SELECT LAST_INSERT_ID()")).containsExactly("21");
      assertFails(sql, "INSERT INTO users (email, n) VALUES ('f', 100)", "23514", "users_chk_1");
      assertThatThrownBy(() -> statement.execute("UPDATE users SET n = 200"))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getErrorCode()).isEqualTo(3819));

      execute(
          mysql,
          "ALTER TABLE users ADD age int NOT NULL AFTER id, CHANGE email login varchar(30) NOT NULL, DROP INDEX ix");
      assertThat(rows(mysql, "SELECT id, age, login, n, path FROM users WHERE id = 22"))
          .containsExactly("22|0|e|-1.50|a\\b");
      assertThat(rows(mysql, "DESCRIBE users").get(0))
          .isEqualTo("id|bigint|NO|PRI|null|auto_increment");
      assertThat(
              of(
                  mysql.getMetaData().getIndexInfo("public", null, "users", true, false),
                  "INDEX_NAME",
                  "COLUMN_NAME"))
          .containsExactlyInAnyOrder("PRIMARY|id", "email|login");

      String shown = of(statement.executeQuery("SHOW CREATE TABLE users"), "Create Table").get(0);
      execute(mysql, "RENAME TABLE users TO tmp, tmp TO old", shown, "CREATE TABLE copy LIKE old");
      assertThat(rows(mysql, "DESCRIBE users"))
          .isEqualTo(rows(mysql, "DESCRIBE old"))
          .isEqualTo(rows(mysql, "DESCRIBE copy"));
    }
  }

  private static List<String> of(ResultSet result, String... columns) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (result) {
      while (result.next()) {
        List<String> values = new ArrayList<>();
        for (String column : columns) {
          values.add(result.getString(column));
        }
        rows.add(String.join("|", values));
      }
    }
    return rows;
  }

  private static TableName name(String table) {
    return new TableName("lake", "public", table);
  }

  private static Table table(String name) {
    return gateway.gateway().lakehouse().load(name(name)).orElseThrow();
  }
}
