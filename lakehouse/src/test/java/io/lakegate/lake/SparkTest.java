package io.lakegate.lake;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableVersion;
import io.lakegate.lake.scan.FileScan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that real Spark wrote, read here; and the reverse. */
@Tag("services")
class SparkTest {
  private static final String COLUMNS = "(id int, name string, part int)";
  private static TestLake lake;
  private static Spark spark;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    lake = new TestLake(folder);
    spark = new Spark("lake", folder);
  }

  @AfterAll
  static void stop() {
    spark.close();
    lake.close();
  }

  private static void assertSameRows(TableName name, TableVersion version, String asOf) {
    lake.now = lake.now.plusSeconds(1);
    assertThat(
            lake.query("FROM " + lake.relation(new TableRef(name, null, version), ScanFilter.ALL)))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(spark.sql("SELECT * FROM " + name + asOf));
  }

  private static void assertSameRows(TableName name) {
    assertSameRows(name, new TableVersion.Current(), "");
  }

  @ParameterizedTest
  @CsvSource({"2, parquet", "3, parquet", "2, orc", "3, avro"})
  void readsWhatSparkDeletedAndUpdated(int version, String format) {
    TableName name = lake.newName();
    spark.sql(
        """
        CREATE TABLE %s %s USING iceberg PARTITIONED BY (part) TBLPROPERTIES ('format-version' = '%d',
        'write.format.default' = '%s', 'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read')
        """
            .formatted(name, COLUMNS, version, format));
    spark.sql("INSERT INTO " + name + " SELECT id, 'n' || id, nullif(id % 3, 0) FROM range(300)");
    spark.sql("DELETE FROM " + name + " WHERE id % 7 = 0");
    spark.sql("ALTER TABLE " + name + " CREATE TAG earlier");
    spark.sql("ALTER TABLE " + name + " RENAME COLUMN name TO label");
    spark.sql("UPDATE " + name + " SET label = 'é' WHERE id % 5 = 0");

    assertSameRows(name);
    assertSameRows(name, new TableVersion.Ref("earlier"), " VERSION AS OF 'earlier'");
    assertThat(((FileScan) lake.plan(TableRef.of(name), ScanFilter.ALL)).deleteFiles())
        .isNotEmpty()
        .allMatch(file -> file.format().name().equalsIgnoreCase(version == 3 ? "puffin" : format));
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void readsWhatAddFilesImported(String format) {
    TableName name = lake.newName();
    Path folder = lake.folder.resolve("hive-" + format);
    spark.sql(
        """
        CREATE TABLE spark_catalog.default.%s USING %s PARTITIONED BY (part) LOCATION '%s' AS
        SELECT int(id) AS id, 'n' || id AS name, timestamp'2020-01-02 03:04:05.000006' AS at,
        array(int(id), 1) AS list, int(nullif(id %% 3, 0)) AS part FROM range(0, 30, 1, 1)
        """
            .formatted(name.name(), format, folder));
    // Spark's ORC files hold a timestamp without its zone.
    String timestamp = format.equals("orc") ? "timestamp_ntz" : "timestamp";
    spark.sql(
        """
        CREATE TABLE %s (id int, name string, at %s, list array<int>, part int) USING iceberg
        PARTITIONED BY (part) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')
        """
            .formatted(name, timestamp));
    spark.sql(
        "CALL lake.system.add_files('s.%s', '`%s`.`%s`')".formatted(name.name(), format, folder));
    spark.sql("ALTER TABLE " + name + " RENAME COLUMN name TO label");
    spark.sql("DELETE FROM " + name + " WHERE id % 4 = 0");

    List<String> expected =
        spark.sql("SELECT id, label, unix_micros(timestamp(at)), part, string(list) FROM " + name);
    assertThat(lake.query("SELECT f1, f2, epoch_us(f3), f5, f4 FROM " + lake.relation(name)))
        .hasSize(22)
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(
            lake.query("SELECT f1, f2, epoch_us(f3), f5 FROM " + lake.relation(name, 1, 2, 3, 5)))
        .containsExactlyInAnyOrderElementsOf(
            expected.stream().map(row -> row.substring(0, row.lastIndexOf('|'))).toList());
  }

  @Test
  void sparkReadsAndFiltersWhatWasWrittenHere() {
    TableName name = lake.newName();
    spark.sql(
        "CREATE TABLE "
            + name
            + " (id int NOT NULL, name string, amount decimal(38,9), at timestamp, x double, s struct<a: int, l: array<string>>, m map<string, int>)"
            + " USING iceberg PARTITIONED BY (bucket(2, id), days(at)) TBLPROPERTIES ('format-version' = '3')");
    lake.insert(
        name,
        """
        VALUES (1, 'aaaaaaaaaaaaaaaé€ and a long tail', 1.000000001, TIMESTAMPTZ '2020-01-02 03:04:05.000999+00', 'NaN'::DOUBLE, {a: 1, l: ['x']}, MAP {'k': 2}),
          (2, NULL, NULL, NULL, 2, NULL, NULL)
        """);

    assertThat(
            spark.sql(
                "SELECT id, amount, at, x, s.a, s.l[0], m['k'] FROM " + name + " ORDER BY id"))
        .containsExactly(
            "1|1.000000001|2020-01-02T03:04:05.000999Z|NaN|1|x|2",
            "2|NULL|NULL|2.0|NULL|NULL|NULL");
    assertThat(
            spark.sql(
                "SELECT id FROM "
                    + name
                    + " WHERE id = 1 AND name = 'aaaaaaaaaaaaaaaé€ and a long tail' AND at = timestamp'2020-01-02 03:04:05.000999' AND isnan(x)"))
        .containsExactly("1");
  }
}
