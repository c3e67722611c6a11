package io.lakegate.lake.duckdb;

import static io.lakegate.lake.TestLake.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.LakeTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DuckDbTest extends LakeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      'a''b'::INT; 22P02; invalid input syntax for type integer: "a'b"
      'LAKEGATE:42501:x'::BOOLEAN; 22P02; invalid input syntax for type boolean: "LAKEGATE:42501:x"
      'a'::DECIMAL(4, 1); 22P02; invalid input syntax for type numeric: "a"
      'a'::UUID; 22P02; invalid input syntax for type uuid: "a"
      '{'::JSON; 22P02; invalid input syntax for type json
      'a'::DATE; 22007; invalid input syntax for type date: "a"
      'a'::INTERVAL; 22007; invalid input syntax for type interval: "a"
      '2020-13-01'::TIMESTAMP; 22008; date/time field value out of range: "2020-13-01"
      '25:00'::TIME; 22008; date/time field value out of range: "25:00"
      TIMESTAMP '2020-01-01' + INTERVAL 1000000 YEAR; 22008; date/time value out of range
      '99999999999'::INT; 22003; value "99999999999" is out of range for type integer
      99999999999::INT; 22003; integer out of range
      2147483647 + 1; 22003; integer out of range
      9223372036854775807 * 2; 22003; bigint out of range
      1234.5::DECIMAL(4, 1); 22003; numeric field overflow
      1234::DECIMAL(4, 1); 22003; numeric field overflow
      1 // 0; 22012; division by zero
      1 % 0; 22012; division by zero
      (FROM range(2)); 21000; more than one row returned by a subquery used as an expression
      regexp_matches('a', '('); 2201B; invalid regular expression: missing ): (
      regexp_replace('a', '[', ''); 2201B; invalid regular expression: missing ]: [
      error('LAKEGATE:22001:too long: $1'); 22001; too long: $1
      secret_column; XX000; the engine could not run the query
      """)
  void wordsErrorsAsPostgresDoes(String expression, String state, String message) {
    assertThatThrownBy(() -> lake.query("SELECT " + expression))
        .isInstanceOfSatisfying(
            GatewayException.class,
            e -> {
              assertThat(e.getMessage().split(";")[0]).isEqualTo(message);
              assertThat(e.code().sqlState()).isEqualTo(state);
            });
  }

  @Test
  void staysInsideItsFoldersAndSettings() throws IOException {
    Path beside = Files.writeString(lake.folder.resolve("warehouse-2.csv"), "a\n1\n");

    assertFails(
        ErrorCode.INSUFFICIENT_PRIVILEGE,
        "outside",
        () -> lake.query("FROM read_csv(" + DuckDbSql.pathPattern(beside.toString()) + ")"));
    try (DuckDbSession session = lake.duckDb.session(new Cancellation())) {
      assertThatThrownBy(() -> session.execute("SET enable_external_access = true"))
          .cause()
          .hasMessageContaining("locked");
    }
    assertThat(
            lake.query(
                "SELECT current_setting('TimeZone'), current_setting('autoload_known_extensions'), current_setting('enable_external_access')"))
        .containsExactly("UTC|false|false");
  }

  /** DuckDB takes a list whose fields are all new for a fault of its own, and then refuses all. */
  @Test
  void anInvalidatedInstanceIsReplaced(@TempDir Path spill) {
    String file = DuckDbSql.string(spill.resolve("a.parquet").toString());
    String write =
        """
        COPY (SELECT {k: 1, l: [{a: 1}]} AS s) TO %s (FIELD_IDS
          {s: {__duckdb_field_id: 1, k: 2, l: {__duckdb_field_id: 3, element: {__duckdb_field_id: 4, a: 5}}}})
        """;
    String read =
        """
        FROM read_parquet(%s, schema = MAP {
          1: {name: 's', type: 'STRUCT(k INT, l STRUCT(b INT)[])', default_value: NULL, children: MAP {
            2: {name: 'k', type: 'INT', default_value: NULL},
            3: {name: 'l', type: 'STRUCT(b INT)[]', default_value: NULL, children: MAP {
              4: {name: 'element', type: 'STRUCT(b INT)', default_value: NULL, children: MAP {
                6: {name: 'b', type: 'INT', default_value: NULL}}}}}}}})
        """;
    try (DuckDb database = DuckDb.open(new DuckDbConfig(64 << 20, 1, spill, 0, List.of()))) {
      try (DuckDbSession session = database.session(new Cancellation())) {
        session.execute(write.formatted(file));
        assertFails(
            ErrorCode.ENGINE_UNAVAILABLE,
            "is being replaced",
            () -> session.query(read.formatted(file), row -> true));
      }
      try (DuckDbSession session = database.session(new Cancellation())) {
        assertThat(session.query("SELECT 1", row -> row.getInt(1))).containsExactly(1);
      }
      assertThat(database.workers().problem()).isEmpty();
    }
  }

  @Test
  void refusesADataFolderThatReadsAsAPattern(@TempDir Path spill) {
    assertFails(
        ErrorCode.INVALID_PARAMETER_VALUE,
        "choose a folder",
        () -> DuckDb.open(new DuckDbConfig(32 << 20, 1, spill, 0, List.of(spill.resolve("a[1]")))));
  }

  @Test
  void clearsOldSpillAndKeepsToItsLimits(@TempDir Path spill) throws IOException {
    Path leftover = Files.createFile(spill.resolve("duckdb_temp_storage_S32K-0.tmp"));
    Path other = Files.createFile(spill.resolve("notes.txt"));

    try (DuckDb small = DuckDb.open(new DuckDbConfig(32 << 20, 1, spill, 1 << 20, List.of()));
        DuckDbSession session = small.session(new Cancellation())) {
      assertThat(leftover).doesNotExist();
      assertThat(other).exists();
      assertFails(
          ErrorCode.OUT_OF_MEMORY,
          "out of memory",
          () -> session.query("SELECT len(list(i)) FROM range(100000000) t(i)", row -> 1));
      assertFails(
          ErrorCode.DISK_FULL,
          "temporary disk",
          () ->
              session.execute("CREATE TEMP TABLE t AS SELECT hash(i) FROM range(100000000) t(i)"));
    }
  }
}
