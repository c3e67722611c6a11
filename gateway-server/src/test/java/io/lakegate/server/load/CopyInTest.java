package io.lakegate.server.load;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.lakegate.server.TestGateway;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;
import org.postgresql.util.PSQLException;

/** {@code COPY … FROM STDIN}. The expected rows, codes and places are those of PostgreSQL 15. */
class CopyInTest {
  private static final String CONFIG =
      """
      limits: {message-size: 1MB}
      endpoints:
        lakegate: {}
        reading: {guards: {read-only: true}}
        filtered: {guards: {row-filters: [{table: lake.public.strict, where: "id > 5"}]}}
      """;

  @TempDir static Path folder;
  private static TestGateway gateway;
  private static Connection db;

  @BeforeAll
  static void start() throws SQLException {
    gateway = TestGateway.start(folder, CONFIG);
    db = gateway.connect();
    execute(db, "CREATE TABLE strict (id int NOT NULL, note varchar(5))");
  }

  @AfterAll
  static void stop() throws SQLException {
    db.close();
    gateway.close();
  }

  /** Whatever has failed has left no row, no file, and a session that works. */
  @AfterEach
  void nothingIsLeft() throws Exception {
    assertThat(rows(db, "SELECT count(*) FROM strict")).containsExactly("0");
    assertThat(waitingFiles()).isZero();
  }

  private static long waitingFiles() throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("data/spill/engines"), 2)) {
      return files.filter(file -> file.getFileName().toString().startsWith("staged_")).count();
    }
  }

  private static CopyManager copies(Connection connection) throws SQLException {
    return connection.unwrap(PGConnection.class).getCopyAPI();
  }

  private static long copy(String sql, String data) throws Exception {
    return copy(sql, data.getBytes(UTF_8), 3);
  }

  private static long copy(String sql, byte[] data, int messageBytes) throws Exception {
    return copies(db).copyIn(sql, new ByteArrayInputStream(data), messageBytes);
  }

  private static String failure(ThrowingCallable load) {
    PSQLException error = catchThrowableOfType(PSQLException.class, load);
    return error.getSQLState() + " " + error.getServerErrorMessage().getWhere();
  }

  @Test
  void readsTextWithItsEscapes() throws Exception {
    execute(db, "CREATE TABLE texts (id int, note text)");
    assertThat(
            copy(
                "COPY texts FROM STDIN",
                "1\ta\\tb\\\\\n2\t\\N\n3\t\n4\t\\101\\x42\\\né\\\\N\n\\.\n5\tafter\n"))
        .isEqualTo(4);
    copy(
        "COPY texts FROM STDIN (ENCODING 'win1252', DELIMITER '|') WHERE id > 5",
        new byte[] {'5', '|', '\n', '6', '|', -128},
        1);
    assertThat(rows(db, "SELECT * FROM texts ORDER BY id"))
        .containsExactly("1|a\tb\\", "2|null", "3|", "4|AB\né\\N", "6|€");
  }

  @Test
  void readsCsvWithItsOptions() throws Exception {
    execute(db, "CREATE TABLE sheets (id int, a text, b text, left_out date)");
    copy(
        "COPY sheets (b, a, id) FROM STDIN (FORMAT csv, HEADER match)",
        "b,a,id\r\n,\"\",1\r\n\"x,\"\"y\r\n\",a\"b,\"c,2\r\n\\.x,\\,3");
    copy(
        "COPY sheets (id, a, b) FROM STDIN WITH CSV DELIMITER AS ';' NULL 'NA' QUOTE '''' ESCAPE '\\' FORCE NULL a FORCE NOT NULL b",
        "4;'NA';NA\n5;NA;'it\\'s'\n");
    assertThat(rows(db, "SELECT id, a, b FROM sheets WHERE left_out IS NULL ORDER BY id"))
        .containsExactly("1||null", "2|ab,c|x,\"y\r\n", "3|\\|\\.x", "4|null|NA", "5|null|it's");
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "csv", "binary"})
  void takesBackEveryTypeThatItWrites(String format) throws Exception {
    String table = "kinds_" + format;
    execute(
        db,
        """
        CREATE TABLE %s AS SELECT true a, 1::int2 b, -2 c, 3::int8 d, -1.5::numeric(6, 2) e, 0.1::real f,
          'NaN'::float8 g, 'é'::char(3) h, E'"\\n' i, '\\x00ff'::bytea j, date '1999-12-31' k, time '01:02:03.5' l,
          timestamp '1969-12-31 23:59:59.25' m, now() n, gen_random_uuid() o, '{"a": 1}'::jsonb p,
          ARRAY[1, NULL] q, -12.125::numeric r, NULL::int s"""
            .formatted(table));
    ByteArrayOutputStream data = new ByteArrayOutputStream();
    copies(db).copyOut("COPY " + table + " TO STDOUT (FORMAT " + format + ")", data);
    copy("COPY " + table + " FROM STDIN (FORMAT " + format + ")", data.toByteArray(), 7);
    List<String> both = rows(db, "TABLE " + table);
    assertThat(both).hasSize(2).containsOnly(both.get(0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          csv    | 1,a/x,b/         | 22P02 COPY strict, line 2, column id: "x"
          csv    | 1,a/2,"b/c"/3,toolong/ | 22001 COPY strict, line 4, column note: "toolong"
          csv    | 2147483648,a/    | 22003 COPY strict, line 1, column id: "2147483648"
          csv    | 1,a/2/           | 22P04 COPY strict, line 2: "2"
          csv    | 1,a/2,b,c/       | 22P04 COPY strict, line 2: "2,b,c"
          csv    | 1,"a             | 22P04 COPY strict, line 1: "1,"a"
          csv    | 1,a/2,b~/        | 22P04 COPY strict, line 2
          text   | 1\ta\\0/         | 22021 COPY strict, line 1
          text   | 1\ta/\\.x/       | 22P04 COPY strict, line 2
          binary | 1,a/2,b/3,c/     | 22P04 null
          """)
  void namesTheBadRow(String format, String data, String expected) {
    assertThat(
            failure(
                () ->
                    copy(
                        "COPY strict FROM STDIN (FORMAT " + format + ")",
                        data.replace('/', '\n').replace('~', '\r'))))
        .isEqualTo(expected);
  }

  @Test
  void findsTheLineOfARowThatTheEngineRefuses() {
    String good = "1\ta\n".repeat(10_000);
    byte[] data = (good + "\\N\ta\n" + good + "\\N\tb\n").getBytes(UTF_8);
    assertThat(failure(() -> copy("COPY strict FROM STDIN", data, 65536)))
        .isEqualTo("23502 COPY strict, line 10001");
  }

  @Test
  void keepsEveryValueOfManyBatchesInItsRow() throws Exception {
    execute(
        db, "CREATE TABLE many (id int, note text, even boolean, tags int[], price numeric(9, 2))");
    StringBuilder data = new StringBuilder();
    for (int id = 1; id <= 130_001; id++) {
      data.append(id + (id % 3 == 0 ? ",," : ",n" + id + ",") + (id % 2 == 0 ? "t," : "f,"));
      data.append((id % 7 == 0 ? "{" + id + "}," : ",") + (id % 5 == 0 ? "" : id + ".5") + "\n");
    }
    assertThat(copy("COPY many FROM STDIN CSV", data.toString().getBytes(UTF_8), 65536))
        .isEqualTo(130_001);
    assertThat(
            rows(
                db,
                """
                SELECT count(DISTINCT id) FROM many WHERE even = (id % 2 = 0)
                  AND note IS NOT DISTINCT FROM CASE WHEN id % 3 > 0 THEN 'n' || id END
                  AND tags IS NOT DISTINCT FROM CASE WHEN id % 7 = 0 THEN ARRAY[id] END
                  AND price IS NOT DISTINCT FROM CASE WHEN id % 5 > 0 THEN id + 0.5 END"""))
        .containsExactly("130001");
  }

  @Test
  void defaultsChecksAndKeysHold() throws Exception {
    execute(
        db,
        """
        CREATE TABLE items (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, size int CHECK (size > 0),
          kind text DEFAULT 'plain', seen timestamp(0))""");
    copy("COPY items (size, seen) FROM STDIN CSV", "5,2025-01-31 10:00:00.6\n");
    copy("COPY items FROM STDIN CSV", "9,6,,\n");
    assertThat(failure(() -> copy("COPY items (size) FROM STDIN", "1\n2\n0\n3\n")))
        .isEqualTo("23514 COPY items, line 3");
    assertThat(failure(() -> copy("COPY items (id) FROM STDIN", "8\n9\n"))).startsWith("23505");
    assertThat(rows(db, "TABLE items"))
        .containsExactlyInAnyOrder("1|5|plain|2025-01-31 10:00:01", "9|6|null|null");
  }

  @Test
  void isPartOfItsTransaction() throws Exception {
    execute(db, "BEGIN");
    copy("COPY strict FROM STDIN", "1\ta\n");
    assertThat(rows(db, "TABLE strict")).containsExactly("1|a");
    execute(db, "ROLLBACK");
  }

  @Test
  void refusesARowWithoutEnd() {
    byte[] data = ("1,\"" + "x".repeat(2 << 20)).getBytes(UTF_8);
    assertThat(failure(() -> copy("COPY strict FROM STDIN CSV", data, 65536)))
        .isEqualTo("54000 COPY strict, line 1");
  }

  @Test
  void aLoadThatIsCalledOffOrCutOffLeavesNothing() throws Exception {
    byte[] row = "1\ta\n".getBytes(UTF_8);
    CopyIn calledOff = copies(db).copyIn("COPY strict FROM STDIN");
    calledOff.writeToCopy(row, 0, row.length);
    calledOff.cancelCopy();

    Connection other = gateway.connect();
    CopyIn cutOff = copies(other).copyIn("COPY strict FROM STDIN");
    cutOff.writeToCopy(row, 0, row.length);
    cutOff.flushCopy();
    assertThat(waitingFiles()).isOne();
    other.abort(Runnable::run);
    Awaitility.await().until(() -> waitingFiles() == 0);
  }

  @Test
  void aCancelStopsALoadWhoseClientIsSilent() throws Exception {
    CopyIn load = copies(db).copyIn("COPY strict FROM STDIN");
    db.unwrap(PGConnection.class).cancelQuery();
    Awaitility.await().until(() -> waitingFiles() == 0);
    assertThat(catchThrowableOfType(SQLException.class, load::endCopy).getSQLState())
        .isEqualTo("57014");
  }

  @Test
  void theGuardsJudgeALoadBeforeItsFirstRow() throws SQLException {
    try (Connection reading = gateway.connect("ana", "reading");
        Connection filtered = gateway.connect("ana", "filtered")) {
      assertFails(reading, "COPY strict FROM STDIN", "25006");
      assertFails(filtered, "COPY strict FROM STDIN", "42501");
    }
  }

  @Test
  void refusesWhatMakesNoSense() {
    assertFails(db, "COPY strict FROM '/tmp/rows.csv'", "0A000", "STDIN");
    assertFails(db, "COPY strict FROM PROGRAM 'ls'", "0A000", "STDIN");
    assertFails(db, "COPY strict (id, id) FROM STDIN", "42701");
    assertFails(db, "COPY strict (nope) FROM STDIN", "42703");
    assertFails(db, "COPY strict (id) FROM STDIN (FORMAT csv, FORCE_NULL (note))", "42P10");
    assertFails(db, "COPY strict FROM STDIN (FORMAT csv, FORCE_QUOTE *)", "0A000");
    assertFails(db, "COPY strict FROM STDIN (ENCODING 'nope')", "22023");
    assertFails(db, "COPY pg_class FROM STDIN", "42809");
  }
}
