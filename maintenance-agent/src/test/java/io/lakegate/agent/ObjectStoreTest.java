package io.lakegate.agent;

import static io.lakegate.agent.Ledger.JANUARY;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.agent.procedure.Invocation;
import io.lakegate.agent.store.MaintenanceEvent.Status;
import io.lakegate.agent.store.RecordedRead;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.RestServer;
import io.lakegate.lake.Service;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.CatalogType;
import io.lakegate.lake.type.SqlTypes;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole sequence through a real REST catalog, on real MinIO. */
@Tag("services")
class ObjectStoreTest {
  @Test
  void theSequenceKeepsEveryRowThroughALostReplyAndOtherSpellings(@TempDir Path folder)
      throws Exception {
    MemoryStore store = new MemoryStore();
    TestClock clock = new TestClock();
    try (Service minio = Service.start("minio", folder);
        RestServer server =
            new RestServer(
                folder, Service.freePort(), "s3://lake/warehouse", minio.s3Properties());
        Lakehouse lake = open(folder, server, minio);
        MaintenanceAgent agent =
            new MaintenanceAgent(
                MaintenanceConfig.DEFAULT,
                lake,
                store,
                store,
                folder.resolve("spill"),
                clock,
                MaintenanceListener.NONE)) {
      Ledger sibling = create(lake, "sales_old");
      sibling.append(JANUARY, 7);
      Ledger sales = create(lake, "sales");
      LongStream.range(0, 6).forEach(id -> sales.append(JANUARY, id));
      sales.deleteByPosition(2);
      sales.upsert(JANUARY, 3, "again");
      Table table = sales.table();
      DataFile file = Ledger.write(table, JANUARY, "s3a", 9);
      table
          .newAppend()
          .appendFile(
              DataFiles.builder(table.spec())
                  .copy(file)
                  .withPath(file.location().replace("s3:", "s3a:"))
                  .build())
          .commit();
      String stray = Ledger.write(table, JANUARY, "stray", 10).location();
      List<String> rows = sales.rows();
      clock.skip(Duration.ofDays(8));

      assertThat(call(agent, "remove_orphan_files", Map.of())).containsExactly(List.of(stray));
      simulateThroughALostReply(agent, store, clock, server, sales);
      for (String procedure :
          List.of(
              "rewrite_data_files",
              "rewrite_manifests",
              "compute_table_stats",
              "expire_snapshots")) {
        server.loseNextReply = true;
        call(
            agent,
            procedure,
            procedure.startsWith("expire") ? Map.of("retain_last", 1L) : Map.of());
        assertThat(server.loseNextReply).as(procedure + " made no commit").isFalse();
      }

      assertThat(store.events).allMatch(event -> event.status() == Status.SUCCEEDED);
      assertThat(sales.rows()).isEqualTo(rows);
      assertThat(sibling.ids()).containsExactly(7L);
      assertThat(((SupportsPrefixOperations) table.io()).listPrefix(table.location() + "/data/"))
          .hasSize(1);
      assertThat(call(agent, "remove_orphan_files", Map.of())).isEmpty();
    }
  }

  private static void simulateThroughALostReply(
      MaintenanceAgent agent, MemoryStore store, TestClock clock, RestServer server, Ledger sales) {
    Table before = sales.table();
    QueryEvent.Read read =
        new QueryEvent.Read(
            sales.name,
            before.uuid().toString(),
            AgentFixture.equal(1, 3L),
            Set.of(1, 3),
            Set.of(1),
            Set.of(),
            Set.of(),
            0,
            0);
    store.reads.add(
        new RecordedRead(clock.instant(), Duration.ZERO, new Caller("ana", "", "", ""), "", read));
    Map<String, SnapshotRef> refs = before.refs();
    int snapshots = before.history().size();
    server.loseNextReply = true;

    assertThat(call(agent, "simulate_layouts", Map.of("sort_orders", List.of("hilbert(id, note)"))))
        .hasSize(2);

    assertThat(sales.table().refs()).isEqualTo(refs);
    assertThat(sales.table().snapshots()).hasSize(snapshots);
    assertThat(((SupportsPrefixOperations) before.io()).listPrefix(before.location() + "/"))
        .noneMatch(file -> file.location().contains("simulation"));
  }

  private static Lakehouse open(Path folder, RestServer server, Service minio) {
    Map<String, String> properties = new HashMap<>(minio.s3Properties());
    properties.put("uri", server.url());
    return Lakehouse.open(
        List.of(
            new CatalogConfig.External(
                "lake", CatalogType.REST, "lake", properties, Duration.ofSeconds(1))),
        new FileCacheConfig(folder.resolve("cache"), 100_000_000),
        InstantSource.system());
  }

  private static Ledger create(Lakehouse lake, String name) {
    TableName table = new TableName("lake", "shop", name);
    lake.createSchema(table.schemaName(), true);
    lake.createTable(
        new TableDefinition(table, SqlTypes.columns(Ledger.SCHEMA, Map.of()), List.of(), Map.of()),
        false);
    return new Ledger(lake, table);
  }

  private static List<List<Object>> call(
      MaintenanceAgent agent, String procedure, Map<String, Object> named) {
    Invocation call =
        new Invocation(
            "lake",
            procedure,
            List.of("shop.sales"),
            named,
            ZoneOffset.UTC,
            (table, sql) -> ScanFilter.ALL,
            () -> {});
    return agent.procedures().call(call, new Cancellation());
  }
}
