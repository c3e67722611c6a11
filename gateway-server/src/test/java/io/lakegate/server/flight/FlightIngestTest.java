package io.lakegate.server.flight;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.server.TestGateway;
import io.lakegate.server.flight.FlightFixture.Client;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.apache.arrow.flight.sql.FlightSqlClient.ExecuteIngestOptions;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions.TableExistsOption;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions.TableNotExistOption;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.duckdb.DuckDBResultSet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bulk ingest by Arrow's own client, of batches that a plain DuckDB makes. */
class FlightIngestTest {
  private static final TableExistsOption FAIL = TableExistsOption.TABLE_EXISTS_OPTION_FAIL;
  private static final TableExistsOption APPEND = TableExistsOption.TABLE_EXISTS_OPTION_APPEND;
  private static final TableExistsOption REPLACE = TableExistsOption.TABLE_EXISTS_OPTION_REPLACE;

  @TempDir static Path folder;
  private static TestGateway gateway;
  private static Client client;
  private static Connection db;

  @BeforeAll
  static void start() throws SQLException {
    gateway = TestGateway.start(folder);
    client = Client.of(gateway, "ana");
    db = gateway.connect();
  }

  @AfterAll
  static void stop() throws Exception {
    db.close();
    client.close();
    gateway.close();
  }

  private static long ingest(String table, TableExistsOption ifExists, String query)
      throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        DuckDBResultSet result = (DuckDBResultSet) duckDb.createStatement().executeQuery(query);
        ArrowReader batches = (ArrowReader) result.arrowExportStream(client.allocator(), 2048);
        ArrowStreamWriter writer =
            new ArrowStreamWriter(batches.getVectorSchemaRoot(), batches, bytes)) {
      while (batches.loadNextBatch()) {
        writer.writeBatch();
      }
    }
    TableDefinitionOptions definition =
        TableDefinitionOptions.newBuilder()
            .setIfExists(ifExists)
            .setIfNotExist(
                ifExists == APPEND
                    ? TableNotExistOption.TABLE_NOT_EXIST_OPTION_FAIL
                    : TableNotExistOption.TABLE_NOT_EXIST_OPTION_CREATE)
            .build();
    try (ArrowStreamReader reader =
        new ArrowStreamReader(new ByteArrayInputStream(bytes.toByteArray()), client.allocator())) {
      return client
          .sql()
          .executeIngest(
              reader,
              new ExecuteIngestOptions(table, definition, null, "public", null),
              client.options());
    }
  }

  @Test
  void createsATableOfTheBatchesTypes() throws Exception {
    String query =
        """
        SELECT true a, 1::utinyint b, 2::bigint c, 1.5::decimal(6, 2) d, 0.5::double e, 'é' "F f", 'x'::blob g,
          date '2025-01-31' h, '2025-01-31 10:00:00.5'::timestamp_ns i, ['a', NULL] j, NULL::int k""";
    assertThat(ingest("Kinds", FAIL, query)).isOne();
    assertThat(rows(db, "TABLE \"Kinds\""))
        .containsExactly("t|1|2|1.50|0.5|é|\\x78|2025-01-31|2025-01-31 10:00:00.5|{a,NULL}|null");
    assertThatThrownBy(() -> ingest("Kinds", FAIL, query)).hasMessageContaining("42P07");
    assertThatThrownBy(() -> ingest("Kinds", REPLACE, "SELECT 18446744073709551615::ubigint AS n"))
        .hasMessageContaining("row 1, column n");
    assertThat(rows(db, "SELECT c FROM \"Kinds\"")).containsExactly("2");
    assertThat(ingest("Kinds", REPLACE, "SELECT 1 AS only WHERE false")).isZero();
    assertThat(rows(db, "SELECT count(\"only\") FROM \"Kinds\"")).containsExactly("0");
  }

  @Test
  void appendsByNameAndConvertsAsAnInsertDoes() throws Exception {
    execute(db, "CREATE TABLE counts (id int NOT NULL, day date, note text)");
    assertThat(ingest("counts", APPEND, "SELECT '2025-01-31' AS day, range AS id FROM range(5000)"))
        .isEqualTo(5000);

    assertThatThrownBy(
            () ->
                ingest(
                    "counts",
                    APPEND,
                    "SELECT if(range = 3000, 1 << 30, 1)::bigint * 4 AS id FROM range(5000)"))
        .hasMessageContainingAll("row 3001, column id", "22003");
    assertThatThrownBy(
            () -> ingest("counts", APPEND, "SELECT nullif(range, 2) AS id FROM range(4)"))
        .hasMessageContainingAll("row 3", "23502");
    assertThatThrownBy(() -> ingest("counts", APPEND, "SELECT 1 AS day"))
        .hasMessageContaining("42804");
    assertThatThrownBy(() -> ingest("counts", APPEND, "SELECT {a: 1} AS id"))
        .hasMessageContaining("0A000");
    assertThatThrownBy(() -> ingest("missing", APPEND, "SELECT 1 AS id"))
        .hasMessageContaining("42P01");
    assertThat(rows(db, "SELECT count(*), sum(id), max(day), max(note) FROM counts"))
        .containsExactly("5000|12497500|2025-01-31|null");
  }
}
