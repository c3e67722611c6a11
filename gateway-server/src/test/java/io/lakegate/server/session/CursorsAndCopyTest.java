package io.lakegate.server.session;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.TestGateway;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

class CursorsAndCopyTest {
  private static final String IDS = "SELECT id FROM orders ORDER BY id";
  private static final String ODD =
      "(VALUES (1, E'a\\tb\\\\\\n'), (2, ''), (3, NULL), (4, 'x,\"é\"'))";

  @TempDir static Path folder;
  private static TestGateway gateway;

  @BeforeAll
  static void start() throws SQLException {
    gateway =
        TestGateway.start(
            folder,
            "endpoints: {lakegate: {catalog: lake}, reader: {catalog: lake, guards: {read-only: true}}}");
    try (Connection db = gateway.connect()) {
      execute(db, "CREATE TABLE orders AS SELECT x AS id FROM generate_series(1, 9) x");
    }
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  private static Connection connect(String mode) throws SQLException {
    return gateway.connect("ana", "lakegate?preferQueryMode=" + mode);
  }

  @ParameterizedTest
  @ValueSource(strings = {"simple", "extended"})
  void aCursorGoesForward(String mode) throws SQLException {
    try (Connection db = connect(mode);
        Statement statement = db.createStatement()) {
      execute(db, "BEGIN; DECLARE c NO SCROLL CURSOR WITH HOLD FOR " + IDS);
      assertThat(rows(db, "FETCH 2 IN c")).containsExactly("1", "2");
      execute(db, "COMMIT");
      assertThat(rows(db, "FETCH c")).containsExactly("3");
      assertThat(statement.executeUpdate("MOVE FORWARD 1 FROM c")).isEqualTo(1);
      assertThat(rows(db, "FETCH RELATIVE 2 c")).containsExactly("6");
      assertFails(db, "FETCH PRIOR FROM c", "55000", "forward");
      assertFails(db, "FETCH ABSOLUTE 6 FROM c", "55000");
      assertThat(rows(db, "FETCH ABSOLUTE 7 FROM c")).containsExactly("7");
      assertThat(rows(db, "FETCH ALL FROM c")).containsExactly("8", "9");
      assertThat(rows(db, "FETCH NEXT FROM c")).isEmpty();
      assertFails(db, "DECLARE c CURSOR WITH HOLD FOR " + IDS, "42P03");
      execute(db, "CLOSE c");
      assertFails(db, "FETCH c", "34000");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BEGIN; DECLARE c CURSOR FOR SELECT 1; COMMIT",
        "BEGIN; DECLARE c CURSOR WITH HOLD FOR SELECT 1; ROLLBACK",
        "DECLARE c CURSOR WITH HOLD FOR SELECT 1; CLOSE ALL",
        "DECLARE c CURSOR WITH HOLD FOR SELECT 1; DISCARD ALL"
      })
  void aCursorEnds(String script) throws SQLException {
    try (Connection db = connect("simple")) {
      execute(db, script);
      assertFails(db, "FETCH c", "34000");
    }
  }

  @Test
  void aFetchSizeSplitsOneFetch() throws SQLException {
    try (Connection db = gateway.connect();
        Statement statement = db.createStatement()) {
      db.setAutoCommit(false);
      statement.setFetchSize(2);
      statement.execute("DECLARE c CURSOR FOR " + IDS);
      assertThat(rows(statement.executeQuery("FETCH 4 c"))).containsExactly("1", "2", "3", "4");
      assertThat(rows(statement.executeQuery("FETCH 3 c"))).containsExactly("5", "6", "7");
    }
  }

  @Test
  void aFailedCursorNeverLooksFinished() throws SQLException {
    try (Connection db = gateway.connect()) {
      execute(
          db,
          "DECLARE c CURSOR WITH HOLD FOR SELECT 1 / (3000000 - x) FROM generate_series(1, 3000000) x");
      assertFails(db, "MOVE ALL c", "22012");
      assertFails(db, "FETCH c", "55000");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"simple", "extended"})
  void preparesAndExecutes(String mode) throws SQLException {
    try (Connection db = connect(mode)) {
      execute(
          db,
          "PREPARE p (numeric, int[]) AS SELECT id * $1, $3 FROM orders WHERE id = ANY($2) ORDER BY id");
      assertThat(rows(db, "EXECUTE p (1.50, ARRAY[1, 1 + 1], NULL)"))
          .containsExactly("1.50|null", "3.00|null");
      assertFails(db, "EXECUTE p (1)", "42601", "wrong number");
      assertFails(db, "PREPARE p AS SELECT 1", "42P05");
      execute(db, "DEALLOCATE p");
      assertFails(db, "EXECUTE p", "26000");
    }
  }

  @Test
  void theStatementInsideMeetsTheGuards() throws SQLException {
    try (Connection db = gateway.connect("bob", "reader")) {
      execute(db, "PREPARE w AS INSERT INTO orders VALUES ($1)");
      assertFails(db, "EXECUTE w (10)", "25006");
      assertFails(db, "COPY (INSERT INTO orders VALUES (10)) TO STDOUT", "42601");
      assertFails(db, "DECLARE c CURSOR WITH HOLD FOR DROP TABLE orders", "42601");
      assertThat(rows(db, "SELECT count(*) FROM orders")).containsExactly("9");
    }
  }

  @Test
  void aToolsProbeForTemporaryTablesSucceeds() throws SQLException {
    try (Connection db = gateway.connect()) {
      TestGateway.execute(
          db,
          "CREATE LOCAL TEMPORARY TABLE \"#p\" (a int) ON COMMIT PRESERVE ROWS",
          "INSERT INTO \"#p\" VALUES (1)");
      assertThat(TestGateway.rows(db, "SELECT a FROM \"#p\"")).containsExactly("1");
      TestGateway.execute(db, "DROP TABLE \"#p\"");
    }
  }

  @Test
  void refusesWhatItCannotDo() throws SQLException {
    try (Connection db = gateway.connect()) {
      assertFails(db, "DECLARE c CURSOR FOR SELECT 1", "25P01");
      assertFails(db, "DECLARE c SCROLL CURSOR WITH HOLD FOR SELECT 1", "0A000");
      assertFails(db, "COPY orders FROM 'orders.csv'", "0A000", "STDIN");
      assertFails(db, "COPY orders TO 'orders.csv'", "0A000", "STDOUT");
      assertFails(db, "COPY orders TO STDOUT (FORMAT binary, HEADER)", "0A000");
      assertFails(db, "COPY orders TO STDOUT (DELIMITER 'n')", "22023");
      assertFails(db, "COPY nope TO STDOUT", "42P01");
      for (String broken :
          List.of(
              "FETCH",
              "FETCH 1.5 c",
              "CLOSE",
              "COPY (",
              "COPY () TO STDOUT",
              "EXECUTE p (",
              "PREPARE p AS",
              "DECLARE c",
              "DISCARD")) {
        assertFails(db, broken, "42601");
      }
    }
  }

  @Test
  void copiesTextAndCsv() throws Exception {
    assertThat(copy(ODD + " TO STDOUT"))
        .asString(StandardCharsets.UTF_8)
        .isEqualTo("1\ta\\tb\\\\\\n\n2\t\n3\t\\N\n4\tx,\"é\"\n");
    assertThat(copy(ODD + " TO STDOUT WITH CSV HEADER"))
        .asString(StandardCharsets.UTF_8)
        .isEqualTo("column1,column2\n1,\"a\tb\\\n\"\n2,\"\"\n3,\n4,\"x,\"\"é\"\"\"\n");
    assertThat(
            copy(
                ODD
                    + " TO STDOUT (FORMAT csv, DELIMITER ';', NULL '-', ESCAPE '\\', FORCE_QUOTE (column1))"))
        .asString(StandardCharsets.UTF_8)
        .isEqualTo("\"1\";\"a\tb\\\\\n\"\n\"2\";\n\"3\";-\n\"4\";\"x,\\\"é\\\"\"\n");
    assertThat(copy("public.orders (id) TO STDOUT")).hasSize(18);
  }

  @Test
  void copiesBinary() throws Exception {
    assertThat(HexFormat.of().formatHex(copy("(SELECT 7, NULL) TO STDOUT (FORMAT binary)")))
        .isEqualTo(
            "5047434f50590aff0d0a00"
                + "0000000000000000"
                + "0002"
                + "0000000400000007"
                + "ffffffff"
                + "ffff");
  }

  private static byte[] copy(String rest) throws Exception {
    try (Connection db = gateway.connect()) {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      db.unwrap(PGConnection.class).getCopyAPI().copyOut("COPY " + rest, out);
      return out.toByteArray();
    }
  }
}
