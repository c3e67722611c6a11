package io.lakegate.lake;

import static io.lakegate.lake.TestLake.assertFails;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.MetadataTable;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableVersion;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.CatalogType;
import io.lakegate.lake.catalog.TableStorage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerPlanningTest {
  private static final Map<String, String> SERVER = Map.of("scan-planning-mode", "server");

  @TempDir Path folder;
  private RestServer server;
  private TestLake lake;
  private TableName name;

  @BeforeEach
  void start() throws Exception {
    server = new RestServer(folder, Service.freePort(), "file://" + folder, Map.of());
    lake = connect(Map.of());
    name = lake.create(optional(1, "id", Types.IntegerType.get()));
    lake.javaAppendRow(name, 1);
  }

  private TestLake connect(Map<String, String> more) {
    Map<String, String> properties = new HashMap<>(more);
    properties.put("uri", server.url());
    return new TestLake(
        folder.resolve("gateway"),
        new CatalogConfig.External("lake", CatalogType.REST, "lake", properties, Duration.ZERO),
        FileCacheConfig.DEFAULT_BYTES);
  }

  private void reconnect(Map<String, String> more) {
    lake.close();
    lake = connect(more);
  }

  @AfterEach
  void stop() throws Exception {
    lake.close();
    server.close();
  }

  @Test
  void aTablesDemandClosesEveryRoadAtOnceThoughItsManifestsAreCached() {
    assertThat(lake.rows(name)).containsExactly("1");
    server.tableConfig = SERVER;

    assertRefused(() -> lake.rows(name));
    assertRefused(() -> lake.relation(name, new Integer[0]));
    assertRefused(() -> lake.insert(name, "VALUES (2)"));
    for (MetadataTable kind : MetadataTable.values()) {
      assertRefused(
          () -> lake.plan(new TableRef(name, kind, new TableVersion.Current()), ScanFilter.ALL));
    }
    Table table = lake.table(name);
    assertRefused(() -> lake.files(name));
    assertRefused(() -> table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit());
    assertRefused(() -> TableStorage.of(table.io()).listPrefix(table.location()));
    String manifests = table.currentSnapshot().manifestListLocation();
    assertRefused(() -> lake.lakehouse.state(name).orElseThrow().io().newInputFile(manifests));
    assertThat(TableStorage.of(table.io()).forOwnership().newInputFile(manifests).exists())
        .isTrue();
    assertThat(lake.lakehouse.view().table(TableRef.of(name))).isPresent();

    server.tableConfig = Map.of();
    assertThat(lake.rows(name)).containsExactly("1");
  }

  @Test
  void theCatalogsDemandHoldsUnlessATableLiftsIt() {
    server.catalogConfig = SERVER;
    reconnect(Map.of("scan-planning-mode", "client"));
    assertRefused(() -> lake.rows(name));

    server.tableConfig = Map.of("scan-planning-mode", "client");
    assertThat(lake.rows(name)).containsExactly("1");
  }

  @Test
  void ourOwnSettingCannotLiftATablesDemand() {
    server.tableConfig = Map.of("scan-planning-mode", "SERVER");
    reconnect(Map.of("scan-planning-mode", "client"));
    assertRefused(() -> lake.rows(name));
  }

  @Test
  void aCatalogWithoutThePlanRouteIsRefusedForTheSameReason() {
    server.listsRoutes = false;
    reconnect(Map.of());
    assertThat(lake.rows(name)).containsExactly("1");

    server.tableConfig = SERVER;
    assertRefused(() -> lake.rows(name));
  }

  private static void assertRefused(ThrowingCallable road) {
    assertFails(ErrorCode.FEATURE_NOT_SUPPORTED, "demands server-side scan planning", road);
  }
}
