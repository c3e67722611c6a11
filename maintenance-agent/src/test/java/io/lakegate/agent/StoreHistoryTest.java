package io.lakegate.agent;

import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.Service;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.LakeCatalog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** The same histories on real MinIO, through a cache that holds two or three files. */
@Tag("services")
class StoreHistoryTest extends RandomHistoryTest {
  private static Service minio;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("lakegate.seeds", 1));
  }

  @BeforeAll
  static void startStore(@TempDir Path folder) throws IOException {
    minio = Service.start("minio", folder);
  }

  @AfterAll
  static void stopStore() {
    minio.close();
  }

  /** A step takes many requests here, so a history is short unless more are asked for. */
  @Override
  int steps() {
    return Integer.getInteger("lakegate.seeds") == null ? 15 : super.steps();
  }

  @Override
  Lakehouse openLake() {
    return Lakehouse.open(
        List.of(minio.catalog(folder)),
        new FileCacheConfig(folder.resolve("file-cache"), 3000),
        InstantSource.system());
  }

  @Override
  Ledger ledger(String name, String location, int formatVersion) {
    TableName table = new TableName("lake", "shop", name);
    lake.source("lake")
        .tables()
        .createTable(
            LakeCatalog.identifier(table),
            Ledger.SCHEMA,
            PartitionSpec.unpartitioned(),
            Map.of(
                "format-version", "" + formatVersion,
                "commit.retry.min-wait-ms", "1",
                "commit.retry.max-wait-ms", "2"));
    return new Ledger(lake, table);
  }
}
