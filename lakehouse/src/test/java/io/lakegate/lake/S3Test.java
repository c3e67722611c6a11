package io.lakegate.lake;

import static io.lakegate.lake.TestLake.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.CatalogType;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.fetch.Transfer;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.write.WriteOptions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A REST catalog over real MinIO. The gateway has no keys but those that the catalog vends. */
@Tag("services")
class S3Test extends CatalogContract {
  private Service minio;
  private RestServer server;

  @Override
  boolean holdsViews() {
    return true;
  }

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

  /** What a scan of some columns was to fetch and did, once the query has given its one value. */
  private static FileScan run(
      TestLake on,
      TableName name,
      ScanFilter filter,
      long enough,
      int id,
      String query,
      String answer) {
    LakeView view = on.lakehouse.view();
    TableRef ref = TableRef.of(name);
    List<TableColumn> columns = view.table(ref).orElseThrow().columns().subList(0, id);
    FileScan plan =
        (FileScan)
            view.plan(new TableScan(ref, columns, filter, Set.of(), Set.of(), Set.of(), enough));
    plan.toFetch();
    try (DuckDbSession session = on.duckDb.session(new Cancellation())) {
      assertThat(TestLake.query(session, query.formatted(ReaderSql.onlyRelation(session, plan))))
          .containsExactly(answer);
    }
    return plan;
  }

  private static FileScan sumOfIds(TestLake on, TableName name) {
    return run(
        on, name, ScanFilter.ALL, TableScan.ALL_ROWS, 1, "SELECT sum(f1) FROM %s", "4999950000");
  }

  private static FileScan lookUp(TestLake on, TableName name, long id) {
    return run(
        on,
        name,
        new ScanFilter.Compare(1, ScanFilter.Operator.EQ, id),
        TableScan.ALL_ROWS,
        2,
        "SELECT f2 = sha256(f1::VARCHAR) || sha256((-f1)::VARCHAR) FROM %s WHERE f1 = " + id,
        "true");
  }

  /** One file of 100,000 rows in small row groups, with a narrow column and a wide one. */
  private TableName notes() {
    TableName name =
        lake.create(
            NestedField.optional(1, "id", Types.LongType.get()),
            NestedField.optional(2, "note", Types.StringType.get()));
    lake.lakehouse
        .view()
        .appendTo(name)
        .write(
            table ->
                lake.write(
                    table,
                    "SELECT i, sha256(i::VARCHAR) || sha256((-i)::VARCHAR) FROM range(100000) t(i)",
                    new WriteOptions(Long.MAX_VALUE, 4096, SortOrder.unsorted())));
    return name;
  }

  @Test
  void aScanFetchesWhatItsPlanSaysAndNoChunkTwice() {
    TableName name = notes();
    long size = lake.files(name).get(0).fileSizeInBytes();
    assertThat(sumOfIds(lake, name).fetched()).as("what was written").isEqualTo(Transfer.NONE);
    TestLake cold = open(config, FileCacheConfig.DEFAULT_BYTES);

    FileScan count =
        run(cold, name, ScanFilter.ALL, TableScan.ALL_ROWS, 0, "SELECT count(*) FROM %s", "100000");
    FileScan preview =
        run(cold, name, ScanFilter.ALL, 3, 2, "SELECT count(f2) FROM (FROM %s LIMIT 3)", "3");
    FileScan lookup = lookUp(cold, name, 50_000);
    FileScan narrow = sumOfIds(cold, name);
    FileScan all =
        run(
            cold,
            name,
            ScanFilter.ALL,
            TableScan.ALL_ROWS,
            2,
            "SELECT count(DISTINCT f2) FROM %s",
            "100000");

    assertThat(count.fetched()).isEqualTo(Transfer.NONE);
    assertThat(preview.fetched().requests()).as("the footer and a row group").isBetween(2L, 3L);
    assertThat(List.of(preview, lookup, narrow))
        .allSatisfy(plan -> assertThat(plan.fetched().bytes()).isBetween(1L, size / 15))
        .allSatisfy(plan -> assertThat(plan.size().bytes()).isBetween(1L, size / 15));
    assertThat(List.of(lookup, narrow, all))
        .allSatisfy(plan -> assertThat(plan.fetched()).isEqualTo(plan.toFetch()));
    assertThat(all.fetched().bytes()).isLessThan(size - size / 30);
    assertThat(List.of(lookUp(cold, name, 99_999), sumOfIds(cold, name)))
        .allSatisfy(plan -> assertThat(plan.fetched()).isEqualTo(Transfer.NONE));
  }

  @Test
  void aScanLargerThanTheCacheStopsAtItsLimitAndSparesWhatIsCached() {
    TableName name = notes();
    long size = lake.files(name).get(0).fileSizeInBytes();
    TestLake small = open(config, size / 10);
    lookUp(small, name, 70_000);

    FileScan all =
        run(
            small,
            name,
            ScanFilter.ALL,
            TableScan.ALL_ROWS,
            2,
            "SELECT count(DISTINCT f2) FROM %s",
            "100000");
    FileScan first =
        run(
            small,
            name,
            ScanFilter.ALL,
            TableScan.ALL_ROWS,
            2,
            "SELECT count(*) FROM (FROM %s WHERE f2 LIKE 'a%%' LIMIT 5)",
            "5");

    assertThat(all.fetched().bytes()).isBetween(size * 9 / 10, size);
    assertThat(first.fetched().bytes()).isLessThan(size * 3 / 4);
    assertThat(lookUp(small, name, 70_000).fetched()).isEqualTo(Transfer.NONE);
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

    // The writer's own cache still has the file.
    TestLake cold = open(config, FileCacheConfig.DEFAULT_BYTES);
    assertFails(ErrorCode.IO_ERROR, "missing", () -> cold.rows(name));
  }

  @Test
  void credentialsThatAreRefusedAreVendedAnew() {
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

    assertThat(other.rows(name)).containsExactly("1|a");
    other.insert(name, "VALUES (2, 'a')");
    assertThat(other.rows(name)).containsExactlyInAnyOrder("1|a", "2|a");
  }
}
