package io.lakegate.server.types;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static java.util.stream.Collectors.joining;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.table.TableName;
import io.lakegate.lake.JavaDeletes;
import io.lakegate.lake.TestLake;
import io.lakegate.lake.catalog.LakeCatalog;
import io.lakegate.server.TestGateway;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The types that SQL shows as others. Iceberg's Java library is the writer and the witness. */
@Tag("slow")
class IcebergTypesTest {
  private static TestGateway gateway;
  private static Connection ana;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    gateway = TestGateway.start(folder, "catalogs: {lake: {type: embedded, refresh: 0s}}");
    ana = gateway.connect();
  }

  @AfterAll
  static void stop() throws SQLException {
    ana.close();
    gateway.close();
  }

  private static Table create(
      String name, Schema schema, UnaryOperator<PartitionSpec.Builder> partitions) {
    TestLake.catalog(gateway.gateway().lakehouse())
        .createTable(
            LakeCatalog.identifier(new TableName("lake", "public", name)),
            schema,
            partitions.apply(PartitionSpec.builderFor(schema)).build(),
            Map.of("format-version", "3"));
    return table(name);
  }

  private static Table table(String name) {
    return gateway.gateway().lakehouse().load(new TableName("lake", "public", name)).orElseThrow();
  }

  private static void append(Table table, FileFormat format, List<List<Record>> files) {
    AppendFiles append = table.newAppend();
    for (List<Record> rows : files) {
      String name = format.addExtension(UUID.randomUUID().toString());
      append.appendFile(
          TestLake.javaFile(table, table.locationProvider().newDataLocation(name), format, rows));
    }
    append.commit();
  }

  /** The ids up to 69 in a file of whole variants, and 70 to 139 with equal values, shredded. */
  private static Map<Integer, String> fill(String name) throws IOException {
    Table table = create(name, RareValues.SCHEMA, spec -> spec);
    append(table, FileFormat.PARQUET, List.of(RareValues.rows(0, 70)));
    table
        .newAppend()
        .appendFile(
            RareValues.shredded(table, table.location() + "/data", RareValues.rows(70, 140)))
        .commit();
    return RareValues.read(table);
  }

  private static void rewrite(String name, String order) throws SQLException {
    execute(
        ana,
        "CALL system.rewrite_data_files(table => 'public.%s', sort_order => '%s', options => map('rewrite-all', 'true'))"
            .formatted(name, order));
  }

  @Test
  void eachTypeIsShownAndSurvivesSorts() throws IOException, SQLException {
    Map<Integer, String> before = fill("shown");
    assertThat(
            rows(
                ana,
                "SELECT DISTINCT pg_typeof(v), pg_typeof(ns), pg_typeof(tz), pg_typeof(fx), pg_typeof(u), pg_typeof(g) FROM shown"))
        .containsExactly(
            "jsonb|timestamp without time zone|timestamp with time zone|bytea|text|bytea");
    assertThat(rows(ana, "SELECT DISTINCT v FROM shown WHERE id IN (0, 70)"))
        .containsExactly(
            """
            {"a": false, "b": -1, "c": 2, "d": 3, "e": 4, "f": 0.1, "g": "-Infinity", "h": 1.50, \
            "i": -0.1, "j": -12345678901234567890, "k": "1969-12-31", "l": "00:00:00.000001", \
            "m": "1970-01-01T00:00:00.000001+00:00", "n": "1970-01-01T00:00:00", \
            "o": "1969-12-31T23:59:59.999999999+00:00", "p": "2262-04-11T23:47:16.854775807", \
            "q": "/wA=", "r": "é \\"\\u001f", "s": "ffffffff-ffff-ffff-0000-000000000001"}""");
    assertThat(
            rows(
                ana,
                "SELECT DISTINCT id % 70, v, v IS NULL, ns, extract(epoch FROM tz), u FROM shown WHERE id % 70 IN (1, 2, 3) ORDER BY 1"))
        .containsExactly(
            "1|null|f|1969-12-31 23:59:59.999999|-0.000001|null",
            "2|{\"A\": true, \"b\": null, \"list\": [\"\", null, 1000000000000000000000, []], \"rest\": {}}|f|2262-04-11 23:47:16.854775|9223372036.854775|null",
            "3|null|t|1677-09-21 00:12:43.145224|-9223372036.854776|null");
    assertThat(
            rows(
                ana,
                "SELECT fx, g, (s).v ->> 'A', l[1] ->> 'b', v = v::text::jsonb FROM shown WHERE id = 71"))
        .containsExactly("\\xb902|\\x" + RareValues.POINT + "|true|null|t");
    List<String> shown = rows(ana, "SELECT * FROM shown ORDER BY id");

    for (String order : List.of("tz DESC, fx", "hilbert(ns, fx)")) {
      rewrite("shown", order);
      assertThat(table("shown").currentSnapshot().summary()).containsEntry("total-data-files", "1");
      assertThat(RareValues.read(table("shown"))).isEqualTo(before);
    }
    assertThat(rows(ana, "SELECT * FROM shown ORDER BY id")).isEqualTo(shown);
    assertThat(rows(ana, "SELECT * FROM \"shown$files\"")).hasSize(1);
  }

  @Test
  void oneRowFilesOfEachTypeAreMergedAndSortedOnInsert() throws IOException, SQLException {
    Table table = create("tiny", RareValues.SCHEMA, spec -> spec);
    append(table, FileFormat.PARQUET, RareValues.rows(0, 8).stream().map(List::of).toList());
    Map<Integer, String> before = RareValues.read(table);

    assertThat(rows(ana, "CALL system.rewrite_data_files('public.tiny')").get(0))
        .startsWith("8|1|");
    assertThat(RareValues.read(table("tiny"))).isEqualTo(before);

    Table sorted = create("sorted", RareValues.SCHEMA, spec -> spec);
    sorted.replaceSortOrder().desc("tz").asc("fx").commit();
    execute(ana, "INSERT INTO sorted SELECT tiny.* FROM tiny, generate_series(1, 1) WHERE id <> 3");
    assertThat(rows(ana, "SELECT * FROM sorted ORDER BY id"))
        .isEqualTo(rows(ana, "SELECT * FROM tiny WHERE id <> 3 ORDER BY id"));
    assertThat(rows(ana, "SELECT sort_order_id FROM \"sorted$files\"")).containsExactly("1");
  }

  @Test
  void changesLeaveOtherValuesAsTheyAreStored() throws IOException, SQLException {
    Map<Integer, String> expected = fill("changed");
    for (String mode : List.of("merge-on-read", "copy-on-write")) {
      int gone = mode.startsWith("m") ? 10 : 110;
      execute(
          ana,
          "ALTER TABLE changed SET ('write.update.mode' = '%s', 'write.delete.mode' = '%1$s')"
              .formatted(mode),
          "UPDATE changed SET note = 'new' WHERE id % 3 > 0 AND note IS NOT NULL",
          "MERGE INTO changed USING generate_series(0, 139) n ON id = n AND note = 'old'"
              + " WHEN MATCHED THEN UPDATE SET note = 'new'",
          "DELETE FROM changed WHERE id = " + gone);
      expected.remove(gone);
      expected.replaceAll((id, row) -> row.replace("old]", "new]"));
      assertThat(RareValues.read(table("changed"))).containsExactlyEntriesOf(expected);
    }
    assertFails(ana, "ALTER TABLE changed ALTER note TYPE int USING 1", "0A000", "\"v\"");
  }

  @Test
  void sqlStoresEachType() throws IOException, SQLException {
    create("stored", RareValues.SCHEMA, spec -> spec);
    String json = "{\"a\": [1, 300, 5000000000, 0.50, null], \"bb\": \"é\"}";
    execute(
        ana,
        "ALTER TABLE stored SET ('write.parquet.compression-codec' = 'brotli')",
        "ALTER TABLE stored ADD PRIMARY KEY (id)",
        "INSERT INTO stored (id, v, ns, tz, fx, g) VALUES (1, '%s', '2020-01-01 00:00:00.000001', '1969-12-31 23:00+01', 'ab', '\\x%s')"
            .formatted(json, RareValues.POINT),
        "INSERT INTO stored (id, v) VALUES (2, NULL), (3, '7')",
        "INSERT INTO stored (id, v) VALUES (3, 'null') ON CONFLICT (id) DO UPDATE SET v = excluded.v");
    assertThat(RareValues.read(table("stored")).values())
        .containsExactly(
            "[1, OBJECT [[a, ARRAY [INT8 [1], INT16 [300], INT64 [5000000000], DECIMAL4 [0.50], NULL [null]]], [bb, STRING [é]]],"
                + " 2020-01-01T00:00:00.000001, 1969-12-31T22:00Z, 6162, null, bytes %s, null, null, null, null]"
                    .formatted(RareValues.POINT),
            "[2, null, null, null, null, null, null, null, null, null, null]",
            "[3, NULL [null], null, null, null, null, null, null, null, null, null]");
    assertThat(rows(ana, "SELECT v FROM stored WHERE fx = 'ab'")).containsExactly(json);

    assertFails(ana, "UPDATE stored SET fx = 'abc'", "22000", "fixed[2]");
    execute(ana, "BEGIN");
    assertFails(ana, "INSERT INTO stored (id, fx) VALUES (4, 'a')", "22000", "fixed[2]");
    execute(ana, "ROLLBACK");
    assertFails(ana, "UPDATE stored SET u = 'x'", "22000", "unknown");
    assertFails(ana, "UPDATE stored SET g = 'x'", "22P03", "WKB");
    assertFails(ana, "UPDATE stored SET tz = '2263-01-01'", "22008", "\"tz\"");
    assertFails(ana, "UPDATE stored SET v = '0." + "123".repeat(13) + "'", "22003", "38 digits");

    execute(
        ana,
        "ALTER TABLE stored DROP ns, DROP tz, DROP s, DROP l",
        "ALTER TABLE stored ALTER v TYPE text, ALTER u TYPE int USING NULL");
    assertThat(rows(ana, "SELECT v, fx FROM stored WHERE g IS NOT NULL"))
        .containsExactly(json + "|\\x6162");
  }

  @Test
  void filtersGoByTheMicrosecondThatIsShown() throws IOException, SQLException {
    Schema schema =
        new Schema(
            optional(1, "id", Types.IntegerType.get()),
            optional(2, "t", Types.TimestampNanoType.withZone()),
            optional(3, "fx", Types.FixedType.ofLength(1)));
    long[] nanos = {-1001, -1, 0, 999, 1000, 1999, Long.MAX_VALUE};
    Map<String, UnaryOperator<PartitionSpec.Builder>> specs =
        Map.of(
            "own", spec -> spec.identity("t").identity("fx"),
            "hours", spec -> spec.hour("t").bucket("t", 9).bucket("fx", 3));
    for (var spec : specs.entrySet()) {
      String name = spec.getKey();
      Table table = create(name, schema, spec.getValue());
      List<List<Record>> files = new ArrayList<>();
      for (long at : nanos) {
        byte[] fixed = {(byte) at};
        files.add(
            List.of(TestLake.row(schema.asStruct(), files.size(), RareValues.time(at), fixed)));
      }
      append(table, name.equals("own") ? FileFormat.AVRO : FileFormat.PARQUET, files);
      List<String> partitions = partitions(name);
      String counts =
          Map.of("=", 2, "<>", 5, "<", 2, "<=", 4, ">", 3, ">=", 5).entrySet().stream()
              .map(
                  test ->
                      "(SELECT count(*) FROM %s WHERE t %s 'epoch') - %d"
                          .formatted(name, test.getKey(), test.getValue()))
              .collect(joining(", ", "SELECT ", ""));
      assertThat(rows(ana, counts)).containsExactly("0|0|0|0|0|0");
      assertThat(
              rows(
                  ana,
                  "SELECT id FROM "
                      + name
                      + " WHERE t IN ('1969-12-31 23:59:59.999999Z', '2262-04-11 23:47:16.854775Z') AND fx = '\\xff' ORDER BY 1"))
          .containsExactly("1", "6");
      assertThat(
              String.join("\n", rows(ana, "EXPLAIN SELECT id FROM " + name + " WHERE t = 'epoch'")))
          .contains("Files: 2");
      rewrite(name, "id");
      assertThat(partitions(name)).isEqualTo(partitions);
    }
  }

  private static List<String> partitions(String name) throws IOException {
    List<String> found = new ArrayList<>();
    try (var tasks = table(name).newScan().planFiles()) {
      tasks.forEach(task -> found.add(task.spec().partitionToPath(task.partition())));
    }
    return found.stream().distinct().sorted().toList();
  }

  @Test
  void anEqualityDeleteComparesEveryNanosecond() throws SQLException {
    Schema schema =
        new Schema(
            optional(1, "id", Types.IntegerType.get()),
            optional(2, "t", Types.TimestampNanoType.withZone()),
            optional(3, "v", Types.VariantType.get()));
    Table table = create("keyed", schema, spec -> spec);
    Object variant = RareValues.rows(1, 2).get(0).getField("v");
    for (FileFormat format : List.of(FileFormat.PARQUET, FileFormat.AVRO)) {
      append(
          table,
          format,
          List.of(
              List.of(
                  TestLake.row(schema.asStruct(), 1, RareValues.time(1), variant),
                  TestLake.row(schema.asStruct(), 2, RareValues.time(2), variant))));
    }
    table
        .newRowDelta()
        .addDeletes(
            JavaDeletes.equality(
                table, FileFormat.PARQUET, table.spec(), null, List.of("t"), RareValues.time(1)))
        .commit();
    String left = "SELECT id, count(*) FROM keyed WHERE v = 'null' GROUP BY id";
    assertThat(rows(ana, left)).containsExactly("2|2");
    rewrite("keyed", "t");
    assertThat(rows(ana, left)).containsExactly("2|2");
  }

  @Test
  void partitionsThatWrappedAroundHideNoRow() throws IOException, SQLException {
    Schema schema =
        new Schema(
            optional(1, "x", Types.IntegerType.get()),
            optional(2, "y", Types.LongType.get()),
            optional(3, "t", Types.TimestampType.withoutZone()),
            optional(4, "z", Types.IntegerType.get()));
    Table table =
        create(
            "wrapped",
            schema,
            spec ->
                spec.truncate("x", 10000).truncate("y", 10).hour("t").truncate("z", 2_000_000_000));
    LocalDateTime now = LocalDateTime.of(2020, 1, 1, 0, 0);
    append(
        table,
        FileFormat.PARQUET,
        List.of(
            List.of(
                TestLake.row(
                    schema.asStruct(),
                    Integer.MIN_VALUE,
                    Long.MIN_VALUE,
                    now.withYear(290_000),
                    1_000_000_000)),
            List.of(TestLake.row(schema.asStruct(), 5, 5L, now, 5))));
    List<String> partitions = partitions("wrapped");
    for (String filter :
        List.of("x < 0", "y <= -1", "t > '2021-01-01'", "z BETWEEN 6 AND 1000000000")) {
      assertThat(rows(ana, "SELECT x FROM wrapped WHERE " + filter)).containsExactly("-2147483648");
    }
    rewrite("wrapped", "x");
    assertThat(partitions("wrapped")).isEqualTo(partitions);
    assertFails(ana, "INSERT INTO wrapped (x) VALUES (-2147483648)", "22003");
    execute(ana, "ALTER TABLE wrapped ALTER x TYPE bigint", "DELETE FROM wrapped WHERE x >= 0");
    assertThat(rows(ana, "SELECT y FROM wrapped WHERE x = -2147483648"))
        .containsExactly("-9223372036854775808");
  }
}
