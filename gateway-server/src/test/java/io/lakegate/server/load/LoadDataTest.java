package io.lakegate.server.load;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.lakegate.server.TestGateway;
import io.lakegate.server.mysql.MysqlDriver;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code LOAD DATA LOCAL}. The expected rows and codes are MySQL's in its strict mode. */
class LoadDataTest {
  @TempDir static Path folder;
  private static TestGateway gateway;
  private static Connection db;

  @BeforeAll
  static void start() throws SQLException {
    gateway = TestGateway.start(folder);
    // Connector/J would show every SQLSTATE of class 22 as 22001.
    db = MysqlDriver.MARIADB.connect(gateway, "public", "allowLocalInfile=true");
    execute(db, "CREATE TABLE strict (id int NOT NULL, note varchar(5), day date)");
  }

  @AfterAll
  static void stop() throws SQLException {
    db.close();
    gateway.close();
  }

  private static int load(Connection connection, String rest, String data) throws Exception {
    Path file = Files.writeString(folder.resolve("rows.txt"), data);
    try (java.sql.Statement statement = connection.createStatement()) {
      return statement.executeUpdate("LOAD DATA LOCAL INFILE '" + file + "' " + rest);
    }
  }

  @Test
  void readsTheDefaultFormatAndCsv() throws Exception {
    execute(db, "CREATE TABLE notes (id int, note text)");
    try (Connection other =
        MysqlDriver.CONNECTOR_J.connect(gateway, "public", "allowLoadLocalInfile=true")) {
      assertThat(load(other, "INTO TABLE notes", "1\ta\\\tb\\n\n2\t\\N\n3\tNULL\t\n1e1\té"))
          .isEqualTo(4);
    }
    load(
        db,
        "INTO TABLE notes FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"'"
            + " LINES STARTING BY '>' TERMINATED BY '\\r\\n' IGNORE 1 LINES",
        ">id,note\r\n>4,\"a,\"\"b\"c\r\n\"\r\nskipped\r\nx>5,NULL\r\n>6,\"NULL\"\r\n");
    assertThat(rows(db, "SELECT id, coalesce(note, '-') FROM notes ORDER BY id"))
        .containsExactly("1|a\tb\n", "2|-", "3|NULL", "4|a,\"b\"c\r\n", "5|-", "6|NULL", "10|é");
  }

  @Test
  void aKeyThatIsTakenFailsUnlessTheStatementSaysWhatToDo() throws Exception {
    execute(db, "CREATE TABLE keyed (id int AUTO_INCREMENT PRIMARY KEY, note text)");
    load(db, "INTO TABLE keyed", "\\N\tfirst\n");
    assertThatThrownBy(() -> load(db, "INTO TABLE keyed", "1\tagain\n"))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getErrorCode()).isEqualTo(1062));
    assertThat(load(db, "IGNORE INTO TABLE keyed", "1\tskipped\n2\tsecond\n")).isOne();
    assertThat(load(db, "REPLACE INTO TABLE keyed", "2\treplaced\n")).isEqualTo(2);
    assertThat(rows(db, "TABLE keyed")).containsExactlyInAnyOrder("1|first", "2|replaced");
  }

  @Test
  void computesColumnsFromVariables() throws Exception {
    execute(db, "CREATE TABLE days (id int, next int, day date)");
    load(
        db,
        "INTO TABLE days (ID, @skip, @skip, @day) SET id = id * 2, next = id + 1, day = STR_TO_DATE(@day, '%d.%m.%Y')",
        "2\tx\ty\t31.01.2025\n");
    assertThat(rows(db, "TABLE days")).containsExactly("4|5|2025-01-31");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          x,a,\\N          | 1366 | HY000 | for column 'id' at row 2
          9999999999,a,\\N | 1264 | 22003 | for column 'id' at row 2
          2,toolong,\\N    | 1406 | 22001 | for column 'note' at row 2
          2,a,2025-02-30   | 1292 | 22007 | for column 'day' at row 2
          2,a              | 1261 | 01000 | for column 'day' at row 2
          2,a,\\N,more     | 1262 | 01000 | at row 2
          \\N,a,\\N        | 1263 | 22004 | at row 2
          """)
  void aBadRowLoadsNothing(String row, int number, String state, String place) throws SQLException {
    // The client is still sending when the row is met.
    String data = "1,a,\\N\n" + row + "\n" + "3,c,\\N\n".repeat(number == 1366 ? 400_000 : 1);
    SQLException error =
        catchThrowableOfType(
            SQLException.class, () -> load(db, "INTO TABLE strict FIELDS TERMINATED BY ','", data));
    assertThat(error.getMessage()).contains(place);
    assertThat(error.getErrorCode()).isEqualTo(number);
    assertThat(error.getSQLState()).isEqualTo(state);
    assertThat(rows(db, "SELECT count(*) FROM strict")).containsExactly("0");
  }

  @Test
  void asksOnlyAWillingClientForItsOwnFile() throws SQLException {
    assertFails(db, "LOAD DATA INFILE '/tmp/rows.txt' INTO TABLE strict", "42000", "without LOCAL");
    try (Connection unwilling = MysqlDriver.CONNECTOR_J.connect(gateway, "public")) {
      assertFails(
          unwilling, "LOAD DATA LOCAL INFILE 'rows.txt' INTO TABLE strict", "42000", "disabled");
    }
  }
}
