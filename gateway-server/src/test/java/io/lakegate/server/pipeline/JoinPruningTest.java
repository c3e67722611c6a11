package io.lakegate.server.pipeline;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.io.Resources;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.Lakehouse;
import io.lakegate.server.TestGateway;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code sales} has eight files, by store. {@code whole} has the same rows in one, which is never
 * pruned, and so gives the right answers.
 */
@Tag("slow")
class JoinPruningTest {
  private static final String SKIPPED = "the keys of a join skipped part of sales";
  private static final String CONFIG =
      """
      mask-key: a secret that nobody may find
      users:
        ana: {password: %1$s, admin: true}
        few: {password: %1$s, guards: {row-filters: [{table: lake.public.stores, where: "id < 5"}]}}
        blind: {password: %1$s, guards: {masks: [{column: secret, with: hash}, {column: lake.public.nested_sales.shop.code.store, with: null}]}}
      """;

  private static final String KEYS =
      "'c' || (100 + %1$s) AS code, date '2020-01-01' + %1$s AS %2$s, (%1$s + 0.5)::numeric(6,2) AS"
          + " price, ('00000000-0000-0000-0000-000000000' || (100 + %1$s))::uuid AS uid,"
          + " 'x' || (100 + %1$s) AS secret";

  private static TestGateway gateway;
  private static Connection ana;
  private static Path state;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    gateway = TestGateway.start(folder, CONFIG.formatted(TestGateway.PASSWORD));
    ana = gateway.connect();
    state = folder.resolve("data/state.db");
    execute(
        ana,
        "CREATE TABLE regions AS SELECT g AS id, 'r' || g AS name FROM generate_series(0, 9) g",
        "CREATE TABLE stores AS SELECT g AS id, CASE g WHEN 5 THEN 5000000000 ELSE g END AS wide,"
            + " coalesce('s' || g, 'none') AS name, g / 10 AS region, "
            + KEYS.formatted("g", "opened")
            + " FROM (SELECT generate_series(0, 75) UNION ALL SELECT NULL) t(g)",
        "CREATE TABLE whole AS SELECT id, store, date '2020-01-01' + store + interval '12 hours' AS at, "
            + KEYS.formatted("store", "day")
            + " FROM (SELECT g AS id, nullif(g / 2, 75) AS store FROM generate_series(0, 159) g) t",
        "CREATE TABLE sales AS SELECT * FROM whole WHERE id < 20");
    for (int file = 1; file < 8; file++) {
      execute(ana, "INSERT INTO sales SELECT * FROM whole WHERE id / 20 = " + file);
    }
  }

  @AfterAll
  static void stop() throws SQLException {
    ana.close();
    gateway.close();
  }

  private static void check(Connection user, String query) throws SQLException {
    List<String> expected = rows(user, query.replace("$sales", "whole"));
    assertThat(rows(user, query.replace("$sales", "sales")))
        .as(query)
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  private static String latest(String column) throws SQLException {
    return rows(
            ana,
            "SELECT %s FROM system.queries WHERE sql LIKE '%%sales%%' AND sql NOT LIKE '%%system.%%' ORDER BY started_at DESC LIMIT 1"
                .formatted(column))
        .get(0);
  }

  @Test
  void skipsFilesOnlyWhereNoAnswerChanges() throws IOException, SQLException {
    List<String> lines =
        Resources.readLines(Resources.getResource("joins/cases.sql"), StandardCharsets.UTF_8);
    List<String> all = new ArrayList<>();
    List<String> skipping = new ArrayList<>();
    for (String line : lines.subList(1, lines.size())) {
      String[] parts = line.split(" ", 2);
      String query = parts[1];
      all.add(query.replace("$sales", "sales"));
      check(ana, query);
      if (parts[0].equals("skips")) {
        skipping.add(query.replace("$sales", "sales"));
      }
    }
    String history = "SELECT sql FROM system.queries WHERE route ~ '%s'";
    assertThat(rows(ana, history.formatted(SKIPPED)))
        .filteredOn(all::contains)
        .containsExactlyInAnyOrderElementsOf(skipping);
  }

  @Test
  void thePlanSaysWhatMayBeSkippedAndTheHistoryWhatWas() throws SQLException {
    String query = "SELECT count(*) FROM sales s JOIN stores d ON store = d.id WHERE name = 's41'";
    assertThat(rows(ana, "EXPLAIN ROUTE " + query).get(0))
        .contains("it may read less of sales, by the keys of a join|join|9|");
    assertThat(rows(ana, query)).containsExactly("2");
    assertThat(latest("files")).isEqualTo("2");
  }

  @Test
  void aTransactionPrunesByItsOwnWrites() throws SQLException {
    String query = "SELECT s.id FROM $sales s JOIN stores d ON store = d.id WHERE name = 'new'";
    try (Connection writer = gateway.connect()) {
      execute(
          writer,
          "BEGIN",
          "UPDATE stores SET name = 'new' WHERE id IN (42, 52)",
          "DELETE FROM stores WHERE id = 52",
          "INSERT INTO stores (id, name) VALUES (500, 'new')",
          "INSERT INTO sales (id, store) VALUES (1000, 500)",
          "DELETE FROM sales WHERE id = 84",
          "CREATE TABLE copied AS " + query.replace("$sales", "sales"));
      assertThat(latest("route")).contains(SKIPPED);
      assertThat(rows(writer, "TABLE copied")).containsExactlyInAnyOrder("85", "1000");
      assertThat(rows(ana, query.replace("$sales", "sales"))).isEmpty();
      execute(writer, "ROLLBACK");
    }
  }

  @Test
  void keysAreThoseThatTheUserSees() throws SQLException {
    String query = "SELECT s.id FROM $sales s JOIN stores d ON s.%1$s = d.%1$s WHERE name ~ '3$'";
    try (Connection few = gateway.connect("few", "lakegate");
        Connection blind = gateway.connect("blind", "lakegate")) {
      check(few, query.formatted("code"));
      assertThat(latest("files, route ~ 'keys'")).isEqualTo("2|f");
      assertThat(rows(few, "EXPLAIN ROUTE " + query.formatted("code").replace("$", "")).get(0))
          .doesNotContain("keys");

      check(blind, query.formatted("secret"));
      assertThat(latest("files")).isEqualTo("9");
    }
  }

  @Test
  void theAdvisorGetsTheKeysUnlessAMaskedValueChoseThem() throws SQLException {
    assumeTrue(Files.exists(state), "the state is in SQLite");
    String query = "SELECT count(*) FROM sales s JOIN stores d ON store = d.id WHERE d.";
    rows(ana, query + "name = 's43'");
    assertThat(latestFilter()).contains("43");
    assertThat(rows(ana, query + "secret = 'x144'")).containsExactly("2");
    assertThat(latestFilter()).doesNotContain("44");
  }

  private static String latestFilter() throws SQLException {
    assertThat(latest("files")).isEqualTo("2");
    try (Connection stored = DriverManager.getConnection("jdbc:sqlite:" + state)) {
      return rows(
              stored,
              "SELECT filter_json FROM table_reads WHERE table_name = 'sales' ORDER BY seq DESC")
          .get(0);
    }
  }

  @Test
  void aFieldOfAStructSkipsFilesUnlessItIsMasked() throws IOException, SQLException {
    DataType code = DataType.struct(List.of(new Column("store", DataType.INTEGER)));
    DataType shop =
        DataType.struct(List.of(new Column("town", DataType.TEXT), new Column("code", code)));
    TableSchema columns = new TableSchema(List.of(new TableColumn(1, "shop", shop, false)));
    TableName name = new TableName("lake", "public", "nested_sales");
    Lakehouse lake = gateway.gateway().lakehouse();
    lake.createTable(new TableDefinition(name, columns, List.of(), Map.of()), false);
    Table table = lake.load(name).orElseThrow();
    AppendFiles append = table.newAppend();
    for (int store = 0; store < 5; store++) {
      append.appendFile(fileOf(table, store));
    }
    append.commit();

    String field = "SELECT (shop).town FROM (TABLE nested_sales) s WHERE ((shop).code).store ";
    assertThat(rows(ana, "EXPLAIN ROUTE " + field + "> 2").get(0)).contains("|scan|2|");
    assertThat(rows(ana, field + "> 2")).containsExactlyInAnyOrder("t3", "t4");
    assertThat(rows(ana, field + "IS NULL")).hasSize(5);
    assertThat(rows(ana, field + "IN (SELECT id FROM stores WHERE name = 's1')"))
        .containsExactly("t1");
    assertThat(latest("files")).isEqualTo("2");
    try (Connection blind = gateway.connect("blind", "lakegate")) {
      assertThat(rows(blind, "EXPLAIN ROUTE " + field + "> 2").get(0)).contains("|5|");
    }
  }

  /** A row of the store, and one whose struct is null. */
  private static DataFile fileOf(Table table, int store) throws IOException {
    Record code = GenericRecord.create(table.schema().findType("shop.code").asStructType());
    Record shop = GenericRecord.create(table.schema().findType("shop").asStructType());
    Record row = GenericRecord.create(table.schema());
    OutputFile file =
        table.io().newOutputFile(table.locationProvider().newDataLocation(store + ".parquet"));
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newDataWriter(EncryptedFiles.plainAsEncryptedOutput(file), table.spec(), null);
    try (writer) {
      writer.write(
          row.copy("shop", shop.copy("town", "t" + store, "code", code.copy("store", store))));
      writer.write(row);
    }
    return writer.toDataFile();
  }
}
