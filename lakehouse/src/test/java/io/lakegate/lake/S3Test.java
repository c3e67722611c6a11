package io.lakegate.lake;

import static io.lakegate.lake.TestLake.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.CatalogType;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A REST catalog over real MinIO. The gateway has no keys but those that the catalog vends. */
@Tag("services")
class S3Test extends CatalogContract {
  private static final String WIDE =
      "SELECT i, '%s' FROM (SELECT hash(j) %% 2000000000 AS i FROM range(25000) t(j))";
  private Service minio;
  private RestServer server;

  @Override
  CatalogConfig start() throws Exception {
    minio = own(Service.start("minio", folder));
    server =
        own(
            new RestServer(
                folder, Service.freePort(), "s3://lake/warehouse", minio.s3Properties()));
    server.vended = minio.s3Properties();
    return external(
        CatalogType.REST,
        Map.of(
            "uri",
            server.url(),
            "s3.endpoint",
            minio.url(),
            "s3.path-style-access",
            "true",
            "client.region",
            "us-east-1"));
  }

  private static ScanFilter part(String value) {
    return new ScanFilter.Compare(2, ScanFilter.Operator.EQ, value);
  }

  @Test
  void plansCountWhatIsNotCachedYet() {
    TableName name = create("VALUES (1, 'a'), (2, 'b')");
    TableRef ref = TableRef.of(name);
    long all = lake.files(name).stream().mapToLong(file -> file.fileSizeInBytes()).sum();
    assertThat(lake.query("SELECT count(*) FROM " + lake.relation(name, new Integer[0])))
        .containsExactly("2");
    assertThat(lake.plan(ref, ScanFilter.ALL).size().uncachedBytes()).isEqualTo(all);

    assertThat(lake.query("FROM " + lake.relation(ref, part("a")))).containsExactly("1|a");
    assertThat(lake.plan(ref, part("a")).size().uncachedBytes()).isZero();
    assertThat(lake.plan(ref, ScanFilter.ALL).size().uncachedBytes()).isBetween(1L, all - 1);
  }

  @Test
  void aScanLargerThanTheCacheRunsAndLeavesItWithinItsSize() {
    TableName name = create(WIDE.formatted("a") + " UNION ALL " + WIDE.formatted("b"));
    TestLake small = open(config, 150_000);

    assertThat(small.rows(name)).hasSize(50_000).isEqualTo(lake.rows(name));
    small.reader.releaseFiles();
    assertThat(small.folder.resolve("file-cache").toFile().list()).hasSize(1);
  }

  @Test
  void readsEverySpellingFormatAndKindOfDelete() {
    TableName name = create("VALUES (1, 'a'), (2, 'a')");
    Table table = lake.table(name);
    table.updateProperties().set("format-version", "3").commit();
    var orc =
        TestLake.javaFile(
            table,
            "s3a://lake/else where/x=%20.orc",
            FileFormat.ORC,
            Stream.of(3, 4).map(id -> TestLake.row(table.schema().asStruct(), id, "a")).toList());
    table
        .newRowDelta()
        .addRows(orc)
        .addDeletes(JavaDeletes.vectors(table, List.of(orc), 0).get(0))
        .addDeletes(
            JavaDeletes.equality(
                table, FileFormat.AVRO, table.spec(), orc.partition(), List.of("id"), 1))
        .commit();

    assertThat(lake.rows(name)).containsExactlyInAnyOrder("2|a", "4|a");
    assertThat(lake.plan(TableRef.of(name), ScanFilter.ALL).size().uncachedBytes()).isZero();
  }

  @Test
  void anObjectThatIsReplacedAndImportedAgainIsFetchedAgainAndOnlyThen() {
    TableName name = create("VALUES (0, 'a')");
    Table table = lake.table(name);
    String location = "s3://lake/in/day.parquet";
    Set<Long> sizes = new HashSet<>();
    for (int id : List.of(1, 2)) {
      table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
      table.io().deleteFile(location);
      DataFile file =
          TestLake.javaFile(
              table,
              location,
              FileFormat.PARQUET,
              List.of(TestLake.row(table.schema().asStruct(), id, "a")));
      sizes.add(file.fileSizeInBytes());
      table.newAppend().appendFile(file).commit();
      assertThat(lake.rows(name)).containsExactly(id + "|a");
    }
    assertThat(sizes).hasSize(1);

    table.rewriteManifests().clusterBy(file -> "all").commit();
    table.io().deleteFile(location);
    assertThat(lake.rows(name)).containsExactly("2|a");
  }

  @Test
  void aMissingObjectIsAnErrorNotFewerRows() {
    TableName name = create("VALUES (1, 'a'), (2, 'b')");
    lake.table(name).io().deleteFile(lake.files(name).get(0).location());

    assertFails(ErrorCode.IO_ERROR, "missing", () -> lake.rows(name));
  }

  @Test
  void credentialsAreVendedAnewBeforeTheyExpire() {
    TableName name = create("VALUES (1, 'a')");
    TestLake other = open(config, FileCacheConfig.DEFAULT_BYTES);
    Map<String, String> wrong = new HashMap<>(minio.s3Properties());
    wrong.put("s3.secret-access-key", "no-longer-good");
    server.vended = wrong;
    try {
      assertFails(
          ErrorCode.INSUFFICIENT_PRIVILEGE, "denied the gateway access", () -> other.rows(name));
      assertFails(
          ErrorCode.INSUFFICIENT_PRIVILEGE,
          "denied the gateway access",
          () -> other.insert(name, "VALUES (2, 'a')"));
      assertThat(other.folder.resolve("spill")).isEmptyDirectory();
    } finally {
      server.vended = minio.s3Properties();
    }

    other.now = other.now.plus(Duration.ofMinutes(5));
    assertThat(other.rows(name)).containsExactly("1|a");
  }
}
