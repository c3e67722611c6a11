package io.lakegate.server;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.table.TableName;
import io.lakegate.engine.trino.TestTrino;
import io.lakegate.lake.Spark;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.Tables;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The whole sequence on other writers' tables, with real Spark and Trino as the readers. */
@Tag("services")
class ForeignWritersTest {
  private static final List<String> FILTERS = List.of("", " WHERE id = 41 OR id >= 190");
  private static final List<String> CHANGES =
      List.of(
          "UPDATE @ SET part = 9, note = 'moved' WHERE id % 4 = 1",
          "DELETE FROM @ WHERE part = 0 OR id = 4; INSERT INTO @ VALUES (7, 0, 'x'), (40, 0, 'y')"
              + " ON CONFLICT (id) DO UPDATE SET note = excluded.note",
          "MERGE INTO @ USING generate_series(20, 35) n ON id = n WHEN MATCHED AND n < 25 THEN DELETE"
              + " WHEN MATCHED THEN UPDATE SET note = n WHEN NOT MATCHED THEN INSERT VALUES (n, 1, 'new')",
          "TRUNCATE @");

  private static TestGateway gateway;
  private static Connection ana;
  private static Spark spark;
  private static TestTrino trino;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException, SQLException {
    gateway =
        TestGateway.start(
            folder,
            "data-dir: .\n"
                + "maintenance: {policies: {lake: {keep-snapshots-for: 0s, keep-snapshots: 2, min-input-files: 2}}}");
    ana = gateway.connect();
    spark = new Spark("lake", folder.resolve("catalogs/lake"));
    trino = TestTrino.attach("lake", folder.resolve("catalogs/lake"));
  }

  @AfterAll
  static void stop() throws SQLException {
    spark.close();
    trino.close();
    ana.close();
    gateway.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void sparksTable(int version) throws IOException, SQLException {
    String name = "public.spark" + version;
    String rows =
        " SELECT id, 'n' || id, date_add(DATE '2026-01-31', CAST(nullif(id %% 3, 2) AS int)) FROM range(%d, %d)";
    Stream.of(
            "CREATE TABLE @ (id bigint, name string, day date) USING iceberg PARTITIONED BY (month(day)) TBLPROPERTIES ('format-version' = '"
                + version
                + "', 'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read')",
            "INSERT INTO @" + rows.formatted(0, 100),
            "ALTER TABLE @ RENAME COLUMN name TO label",
            "DELETE FROM @ WHERE id % 7 = 0",
            "ALTER TABLE @ CREATE TAG early",
            "ALTER TABLE @ CREATE BRANCH audit",
            "INSERT INTO @.branch_audit" + rows.formatted(500, 510),
            "ALTER TABLE @ REPLACE PARTITION FIELD day_month WITH day",
            "INSERT INTO @" + rows.formatted(100, 200),
            "UPDATE @ SET label = 'é' WHERE id % 5 = 0")
        .forEach(sql -> spark.sql(sql.replace("@", name)));
    String columns = version == 3 ? "*, _row_id, _last_updated_sequence_number" : "*";

    maintain(
        name,
        (snapshot, filter) ->
            spark.sql(
                "SELECT " + columns + " FROM " + name + " VERSION AS OF " + snapshot + filter));

    assertThat(spark.sql("SELECT count(*), count(DISTINCT label) FROM " + name))
        .containsExactly("185|149");
    if (version == 2) {
      assertThat(trino.run("SELECT count(*) FROM " + name)).containsExactly(List.of("185"));
    }
  }

  @Test
  void sparksShreddedVariantsKeepTheirTypes() throws SQLException {
    spark.sql(
        """
        CREATE TABLE public.docs USING iceberg TBLPROPERTIES ('format-version' = '3',
          'write.parquet.shred-variants' = 'true') AS
        SELECT id, CASE id WHEN 0 THEN NULL WHEN 1 THEN parse_json('null')
          WHEN 2 THEN CAST(DATE '2020-01-01' AS variant)
          ELSE parse_json(concat('{"a": ', id, ', "b": {"c": [1.5, "é", null]}, "A": 1e300}')) END AS v
        FROM range(200)
        """);
    String all = "SELECT id, v IS NULL, schema_of_variant(v), v FROM public.docs ORDER BY id";
    List<String> before = spark.sql(all);

    execute(
        ana,
        "CALL system.rewrite_data_files(table => 'public.docs', sort_order => 'id DESC', options => map('rewrite-all', 'true'))",
        "UPDATE docs SET id = id");

    assertThat(spark.sql(all)).isEqualTo(before);
    assertThat(rows(ana, "SELECT id, v -> 'b' FROM docs WHERE v @> '{\"a\": 7}'"))
        .containsExactly("7|{\"c\": [1.5, \"é\", null]}");
  }

  /** The layouts and the codec are also Hive's. */
  @Test
  void sparksLegacyFilesAreReadAndRewritten(@TempDir Path folder) throws SQLException {
    String source = "`parquet`.`" + folder + "`";
    Stream.of(
            "SET spark.sql.parquet.writeLegacyFormat = true",
            """
            INSERT OVERWRITE DIRECTORY '%s' USING parquet OPTIONS (compression 'lz4')
            SELECT id, CAST(id / 7 AS decimal(5, 2)) AS small, CAST(-id / 7 AS decimal(30, 2)) AS big,
              array(id, 2) AS filled, array(id, NULL) AS holed, array(named_struct('x', id)) AS structs,
              map(id, array(1)) AS m, TIMESTAMP '1969-12-31 23:59:59.999999' AS ts
            FROM range(0, 3, 1, 1)
            """
                .formatted(folder),
            "CREATE TABLE public.legacy USING iceberg TBLPROPERTIES ('write.parquet.compression-codec' = 'lz4',"
                + " 'write.delete.mode' = 'merge-on-read') AS SELECT * FROM "
                + source,
            "DELETE FROM public.legacy WHERE id = 1")
        .forEach(spark::sql);
    execute(
        ana,
        "CALL system.add_files(table => 'public.legacy', source_table => '" + source + "')",
        "CALL system.rewrite_data_files(table => 'public.legacy', options => map('rewrite-all', 'true'))");

    assertThat(spark.sql("SELECT * FROM public.legacy"))
        .containsExactlyInAnyOrderElementsOf(
            spark.sql(
                "SELECT * FROM %s UNION ALL SELECT * FROM %1$s WHERE id <> 1".formatted(source)));
  }

  @Test
  void trinoAndSparkFindRowsThroughBloomFiltersOnACurve() throws SQLException {
    execute(
        ana,
        "CREATE TABLE bloom AS SELECT n AS a, n * 10000000019 AS b, 'é' || md5(n::text) AS c, md5(n::text)::uuid AS d FROM generate_series(1, 20000) AS g(n)");
    var properties =
        gateway
            .gateway()
            .lakehouse()
            .load(new TableName("lake", "public", "bloom"))
            .orElseThrow()
            .updateProperties();
    Stream.of("a", "b", "c", "d")
        .forEach(
            column ->
                properties.set("write.parquet.bloom-filter-enabled.column." + column, "true"));
    properties.commit();
    execute(
        ana,
        "CALL system.rewrite_data_files(table => 'public.bloom', sort_order => 'hilbert(a, c)')");

    String code = "a1d0c6e8-3f02-7327-d846-1063f4ac58a6";
    String count = "SELECT count(*) FROM public.bloom WHERE ";
    for (String lookup :
        List.of("a = 42", "b IN (1, 420000000798)", "c = 'é" + code.replace("-", "") + "'")) {
      assertThat(trino.run(count + lookup)).containsExactly(List.of("1"));
      assertThat(spark.sql(count + lookup)).containsExactly("1");
      assertThat(rows(ana, count + lookup)).containsExactly("1");
    }
    assertThat(trino.run(count + "d = UUID '" + code + "'")).containsExactly(List.of("1"));
    assertThat(rows(ana, count + "d = '" + code + "'")).containsExactly("1");
  }

  @Test
  void othersReadWhatEachKindOfChangeLeaves() throws IOException, SQLException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "../.ci/python", "src/test/resources/io/lakegate/server/read_with_pyiceberg.py"));
    List<String> expected = new ArrayList<>();
    for (String kind :
        List.of("2 merge-on-read", "3 merge-on-read", "2 copy-on-write", "3 copy-on-write")) {
      String name = "changed" + kind.replaceAll("\\W", "");
      boolean hasLineage = kind.startsWith("3");
      execute(
          ana,
          ("CREATE TABLE %s (id int PRIMARY KEY, part int, note text) PARTITIONED BY (part)"
                  + " WITH ('format-version' = '%s', 'write.update.mode' = '%s',"
                  + " 'write.delete.mode' = '%3$s', 'write.merge.mode' = '%3$s')")
              .formatted(name, kind.charAt(0), kind.substring(2)),
          "INSERT INTO " + name + " SELECT n, n % 3, 'é' FROM generate_series(1, 30) n");
      String lineage = "SELECT id, _row_id, _last_updated_sequence_number FROM public." + name;
      List<String> before =
          hasLineage ? spark.sql(lineage + " WHERE id IN (1, 2) ORDER BY id") : List.of();
      for (String change : CHANGES) {
        execute(ana, change.replace("@", name));
        String all = "SELECT * FROM public." + name;
        List<String> ours = rows(ana, all).stream().sorted().toList();
        assertThat(spark.sql(all)).as(change).containsExactlyInAnyOrderElementsOf(ours);
        if (!hasLineage) {
          assertThat(trino.run(all).stream().map(row -> String.join("|", row)))
              .containsExactlyInAnyOrderElementsOf(ours);
        } else if (change.startsWith("MERGE")) {
          assertThat(spark.sql(lineage + " WHERE id IN (1, 2) ORDER BY id"))
              .containsExactly(before.get(0).replaceFirst("1$", "2"), before.get(1));
        }
        command.add(
            Tables.metadata(
                    gateway
                        .gateway()
                        .lakehouse()
                        .load(new TableName("lake", "public", name))
                        .orElseThrow())
                .metadataFileLocation());
        expected.add(ours.stream().map(row -> "'" + row + "'").toList().toString());
      }
    }
    Process python =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    assertThat(python.inputReader(StandardCharsets.UTF_8).lines())
        .containsExactlyElementsOf(expected);
  }

  @Test
  void trinosTable() throws IOException, SQLException {
    String rows =
        " SELECT id, 'n' || CAST(id AS varchar), CAST(id AS decimal(38, 9)) / 7, uuid(), ROW(id, ARRAY['a', NULL]) FROM UNNEST(sequence(%d, %d)) AS t(id)";
    Stream.of(
            "CREATE TABLE public.trino (id bigint NOT NULL, label varchar, price decimal(38, 9), code uuid, more ROW(a bigint, b ARRAY(varchar))) WITH (partitioning = ARRAY['bucket(id, 2)'])",
            "INSERT INTO public.trino" + rows.formatted(0, 99),
            "DELETE FROM public.trino WHERE id % 7 = 0",
            "INSERT INTO public.trino" + rows.formatted(100, 199),
            "UPDATE public.trino SET label = 'é' WHERE id % 5 = 0")
        .forEach(trino::run);
    String first =
        rows(ana, "SELECT snapshot_id FROM public.trino.snapshots WHERE operation = 'delete'")
            .get(0);
    execute(ana, "CALL system.create_tag('public.trino', 'early', " + first + ")");

    maintain("public.trino", (snapshot, filter) -> throughTrino("public.trino", snapshot, filter));

    assertThat(spark.sql("SELECT count(*), count(DISTINCT code), max(more.a) FROM public.trino"))
        .containsExactly("185|185|199");
    assertThat(distinctValues("public.trino")).contains("id 185.0", "label 149.0");
    // Trino merges our sketches with its own, so it counts a value twice unless both hash it alike.
    trino.run("INSERT INTO public.trino SELECT * FROM public.trino");
    assertThat(distinctValues("public.trino"))
        .contains("id 185.0", "label 149.0", "price 185.0", "code 185.0");
  }

  @Test
  void aTableWithEqualityDeletes() throws IOException, SQLException {
    execute(
        ana,
        "CREATE TABLE upserts AS SELECT n::bigint AS id, 'n' || n::text AS label FROM generate_series(0, 99) AS g(n)");
    for (long id = 40; id < 44; id++) {
      Table table = table("public.upserts");
      Schema key = table.schema().select("id");
      EqualityDeleteWriter<Record> writer =
          new GenericFileWriterFactory.Builder(table)
              .equalityFieldIds(new int[] {1})
              .equalityDeleteRowSchema(key)
              .build()
              .newEqualityDeleteWriter(
                  table
                      .encryption()
                      .encrypt(
                          table
                              .io()
                              .newOutputFile(
                                  table.locationProvider().newDataLocation(id + ".parquet"))),
                  table.spec(),
                  null);
      try (writer) {
        writer.write(GenericRecord.create(key).copy("id", id));
      }
      table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
      execute(ana, "CALL system.create_tag('public.upserts', 'without" + id + "')");
      if (id % 2 == 1) {
        execute(ana, "INSERT INTO upserts VALUES (" + id + ", 'z')");
      }
    }

    maintain(
        "public.upserts", (snapshot, filter) -> throughTrino("public.upserts", snapshot, filter));

    assertThat(spark.sql("SELECT id, label FROM public.upserts WHERE id BETWEEN 40 AND 43"))
        .containsExactlyInAnyOrder("41|z", "43|z");
  }

  /**
   * Runs the sequence twice, so that the files it replaced expire, with every file old enough to be
   * an orphan.
   */
  private static void maintain(String name, BiFunction<Long, String, List<String>> reader)
      throws IOException, SQLException {
    Table before = table(name);
    Map<Long, List<List<String>>> rowsBefore = new HashMap<>();
    for (Snapshot snapshot : before.snapshots()) {
      rowsBefore.put(snapshot.snapshotId(), read(reader, snapshot.snapshotId()));
    }
    Path stray =
        Files.writeString(
            LocalFiles.path(before.location()).resolve("data/stray.parquet"), "stray");
    for (int round = 0; round < 2; round++) {
      try (Stream<Path> files = Files.walk(LocalFiles.path(before.location()))) {
        for (Path file : files.toList()) {
          Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(8))));
        }
      }
      assertThat(rows(ana, "CALL system.maintain('" + name + "')"))
          .allMatch(row -> row.contains("|succeeded|"));
    }

    Table after = table(name);
    assertThat(stray).doesNotExist();
    assertThat(after.refs().keySet()).isEqualTo(before.refs().keySet());
    assertThat(after.currentSnapshot().summary()).containsEntry("total-delete-files", "0");
    assertThat(rowsBefore.keySet()).anyMatch(id -> after.snapshot(id) == null);
    before
        .refs()
        .forEach(
            (ref, was) ->
                assertThat(ref.equals("main") || after.refs().get(ref).equals(was))
                    .as(ref)
                    .isTrue());
    for (Snapshot snapshot : after.snapshots()) {
      assertThat(read(reader, snapshot.snapshotId()))
          .isEqualTo(
              rowsBefore.getOrDefault(
                  snapshot.snapshotId(), rowsBefore.get(before.currentSnapshot().snapshotId())));
    }
  }

  private static List<List<String>> read(
      BiFunction<Long, String, List<String>> reader, long snapshot) {
    return FILTERS.stream()
        .map(filter -> reader.apply(snapshot, filter).stream().sorted().toList())
        .toList();
  }

  private static List<String> throughTrino(String name, long snapshot, String filter) {
    return trino.run("SELECT * FROM " + name + " FOR VERSION AS OF " + snapshot + filter).stream()
        .map(List::toString)
        .toList();
  }

  private static List<String> distinctValues(String name) {
    return trino.run("SHOW STATS FOR " + name).stream()
        .map(row -> row.get(0) + " " + row.get(2))
        .toList();
  }

  private static Table table(String name) {
    return gateway
        .gateway()
        .lakehouse()
        .load(new TableName("lake", "public", name.substring("public.".length())))
        .orElseThrow();
  }
}
