package io.lakegate.server.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.Service;
import io.lakegate.lake.TestLake;
import io.lakegate.lake.catalog.FileCache;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.server.TestGateway;
import io.lakegate.server.mysql.MysqlDriver;
import io.lakegate.server.types.RareValues;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The suites' answers hold on real MinIO when the file cache has no room at all, so that each scan
 * is fed to DuckDB. Every fourth case runs, or by {@code -Dlakegate.stride} more or fewer.
 */
@Tag("services")
class StoreConformanceTest {
  private static final int STRIDE = Integer.getInteger("lakegate.stride", 4);

  private static Service minio;
  private static TestGateway gateway;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    minio = Service.start("minio", folder);
    gateway =
        TestGateway.start(
            folder,
            "file-cache: {size: 1 MB}\ncatalogs: {lake: {type: jdbc, properties: %s}}\n"
                .formatted(
                    new ObjectMapper().writeValueAsString(minio.catalog(folder).properties())));
    try (Connection connection = gateway.connect()) {
      TestGateway.execute(connection, "create schema public", "create table first (id int)");
      TableName table = new TableName("lake", "public", "first");
      FileCache cache =
          TableStorage.of(gateway.gateway().lakehouse().load(table).orElseThrow().io()).cache();
      byte[] all = new byte[(int) cache.capacity()];
      FileCache.Copy neverClosed =
          cache.load(
              FileCache.Source.named("another statement's"),
              TableStorage.WHOLE,
              all.length,
              FileCache.Use.QUERY,
              file -> Files.write(file, all),
              () -> {});
      assertThat(neverClosed).isNotNull();
      TestGateway.execute(connection, "drop table first");
    }
  }

  @AfterAll
  static void stop() {
    try {
      gateway.close();
    } finally {
      minio.close();
    }
  }

  @AfterEach
  void dropTheSuitesSchema() throws Exception {
    try (Connection connection = gateway.connect()) {
      TestGateway.execute(connection, "drop schema shop cascade");
    }
  }

  private static <T> Stream<T> some(List<T> cases) {
    return IntStream.range(0, cases.size()).filter(i -> i % STRIDE == 0).mapToObj(cases::get);
  }

  @Test
  void postgresAnswers() throws Exception {
    try (Connection connection = gateway.connect("ana", "lakegate?preferQueryMode=simple")) {
      TestGateway.execute(connection, Resources.text("setup.sql"));
      assertThat(
              some(Suite.cases())
                  .flatMap(each -> each.differenceOf(each.runOn(connection)).stream()))
          .isEmpty();
    }
  }

  @Test
  void rareTypesAreImportedReadAndSorted() throws Exception {
    Lakehouse lake = gateway.gateway().lakehouse();
    try (Connection db = gateway.connect()) {
      TestGateway.execute(db, "create schema shop");
      TestLake.catalog(lake)
          .buildTable(TableIdentifier.of("shop", "rare"), RareValues.SCHEMA)
          .withProperty("format-version", "3")
          .create();
      Table table = lake.load(new TableName("lake", "shop", "rare")).orElseThrow();
      String folder = table.location() + "-incoming";
      RareValues.shredded(table, folder, RareValues.rows(0, 70));
      TestGateway.execute(db, "call system.add_files('shop.rare', '`parquet`.`" + folder + "`')");
      table.refresh();
      Map<Integer, String> before = RareValues.read(table);

      assertThat(
              TestGateway.rows(db, "select count(v), count(g) from shop.rare where tz < 'epoch'"))
          .containsExactly("24|28");
      TestGateway.execute(
          db,
          "update shop.rare set id = id where id < 9",
          "call system.rewrite_data_files('shop.rare', 'sort', 'tz', map('rewrite-all', 'true'))");
      table.refresh();
      assertThat(RareValues.read(table)).hasSize(70).isEqualTo(before);
    }
  }

  @Test
  void mysqlAnswers() throws Exception {
    try (Connection connection =
        MysqlDriver.CONNECTOR_J.connect(gateway, "", MysqlSuite.DRIVER_OPTIONS)) {
      MysqlSuite.setUp(connection);
      assertThat(
              some(MysqlSuite.cases("cases"))
                  .flatMap(
                      each -> each.differenceOf(MysqlSuite.run(connection, each.sql())).stream()))
          .isEmpty();
    }
  }
}
