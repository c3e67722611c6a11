package io.lakegate.agent;

import static io.lakegate.agent.Ledger.JANUARY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.health.Insight;
import io.lakegate.agent.health.Tier;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.PolarisStandIn;
import io.lakegate.lake.RestServer;
import io.lakegate.lake.Service;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.CatalogType;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A table of six small appends, all past the default retention, in a catalog with policies. */
class CatalogPolicyTest extends LedgerFixture {
  private static final String EXPIRY = "snapshot-expiry";

  private final PolarisStandIn polaris = new PolarisStandIn();
  private RestServer server;

  private void open(Map<String, String> more) throws Exception {
    server =
        new RestServer(folder, Service.freePort(), folder.resolve("rest").toString(), Map.of());
    server.polaris = polaris;
    Map<String, String> properties = new HashMap<>(more);
    properties.put("uri", server.url());
    lake.close();
    lake =
        Lakehouse.open(
            List.of(
                new CatalogConfig.External(
                    "lake", CatalogType.REST, "lake", properties, Duration.ZERO)),
            new FileCacheConfig(folder.resolve("cache"), 100_000_000),
            InstantSource.system());
    policy = Policy.EMPTY.with(Setting.STATISTICS, false);
    restart(MaintenanceMode.ADAPTIVE);
    lake.createSchema(ledger.name.schemaName(), true);
    ledger = ledger("sales", "served", 2);
    LongStream.range(0, 6).forEach(id -> ledger.append(JANUARY, id));
    clock.skip(Duration.ofDays(10));
  }

  @AfterEach
  void stopServer() throws Exception {
    server.close();
  }

  @Test
  void theNearestPolicyIsCarriedOutOnceTheModeAllowsIt() throws Exception {
    open(Map.of());
    polaris.listsRoute = false;
    polaris.attach(EXPIRY, "never", "{\"enable\": false}");
    polaris.attach(
        EXPIRY,
        "short",
        """
        {"version": "2025-02-03", "enable": true, "config": {"min_snapshot_to_keep": "2",
          "max_snapshot_age_days": 2, "max_ref_age_days": 3, "key1": "value1"}}""",
        "shop");
    polaris.attach(
        "data-compaction",
        "packed",
        """
        {"enable": true, "config": {"target_file_size_bytes": 134217728,
          "compaction_strategy": "bin-pack", "max-concurrent-file-group-rewrites": 5}}""",
        "shop",
        "sales");
    Path inside = ledger.stray("data/staging/a.parquet");
    Path outside = ledger.stray("data/b.parquet");
    polaris.attach(
        "orphan-file-removal",
        "staging",
        "{\"enable\": true, \"max_orphan_file_age_in_days\": 0, \"locations\": [\"%s\"]}"
            .formatted(inside.getParent()));
    long first = ledger.table().history().get(0).snapshotId();
    ledger.table().manageSnapshots().createTag("old", first).commit();
    ledger
        .table()
        .manageSnapshots()
        .createTag("audit", ledger.snapshot())
        .setMaxRefAgeMs("audit", Duration.ofDays(99).toMillis())
        .commit();

    assertThat(settings())
        .contains(
            "keep-snapshots 2 from polaris: ops.short (inherited)",
            "keep-snapshots-for 2d from polaris: ops.short (inherited)",
            "orphan-age 1d from polaris: ops.staging (inherited)",
            "choose-layout false from polaris: ops.packed",
            "rewrite-manifests true from default");
    agent.setMode(MaintenanceMode.MANUAL);
    assertThat(pass()).noneMatch(event -> event.contains("succeeded"));

    agent.setMode(MaintenanceMode.ADAPTIVE);
    clock.skip(Duration.ofDays(2));
    pass();

    assertThat(ledger.table().snapshots()).as("two, and the rewrite's").hasSize(3);
    assertThat(ledger.table().refs()).containsOnlyKeys("main", "audit");
    assertThat(files(ledger.name)).hasSize(1);
    assertThat(ledger.ids()).hasSize(6);
    assertThat(inside).doesNotExist();
    assertThat(outside).exists();
    assertThat(insights()).singleElement().asString().contains("max-concurrent");
  }

  @Test
  void aStepThatIsSwitchedOffOrInDoubtDeletesNothing() throws Exception {
    open(Map.of());
    Path stray = ledger.stray("data/a.parquet");
    polaris.attach("data-compaction", "off", "{\"enable\": false}");
    polaris.attach("orphan-file-removal", "off", "{\"enable\": false}");
    polaris.attach(EXPIRY, "off", "{\"enable\": false}");
    assertThat(agent.plan(table -> true)).isEmpty();
    assertThat(pass()).isEmpty();
    assertThat(call("maintain")).extracting(row -> row.get(0)).containsOnly("rewrite_manifests");

    for (String content :
        List.of(
            "{\"enable\": true, \"config\": {\"retain_last\": 100}}",
            "{\"enable\": true, \"config\": {\"max_snapshot_age_days\": -1}}",
            "{\"enable\": true, \"config\": {\"max_snapshot_age_days\": 9999}}",
            "{\"enable\": true, \"version\": \"2031-01-01\"}",
            "{\"enable\": true, \"keep\": \"all\"}",
            "{\"config\": {}}",
            "enable")) {
      polaris.attach(EXPIRY, "odd", content);
      assertThat(pass()).as(content).isEmpty();
      assertThat(insights()).singleElement().asString().contains("ops.odd is not understood");
    }
    assertDeletesNothing(this::expireAll, "ops.odd is not understood");

    // The page with the expiry's policy is the last.
    polaris.attach(EXPIRY, "on", "{\"enable\": true}");
    polaris.attach("orphan-file-removal", "on", "{\"enable\": true}");
    polaris.forbiddenPage = 2;
    assertThat(pass()).isEmpty();
    assertDeletesNothing(() -> call("remove_orphan_files"), "cannot be fetched", "not authorized");
    assertThat(settings()).anyMatch(row -> row.matches("expire-snapshots false from .*403.*"));
    assertThat(stray).exists();
    assertThat(ledger.table().snapshots()).hasSize(7);

    polaris.forbiddenPage = -1;
    assertThat(pass())
        .containsExactly("expire_snapshots succeeded []", "remove_orphans succeeded []");
    assertThat(insights()).isEmpty();
  }

  @Test
  void theLongerRetentionWinsAndOtherwiseThePolicyThatNamesTheCatalog() throws Exception {
    open(Map.of());
    polaris.attach(
        EXPIRY,
        "p",
        "{\"enable\": false, \"config\": {\"min_snapshot_to_keep\": 9, \"max_snapshot_age_days\": 1}}");
    polaris.attach("data-compaction", "p2", "{\"enable\": false}");
    agent.setPolicies(
        Map.of(
            "*",
            Policy.EMPTY
                .with(Setting.KEEP_SNAPSHOTS_FOR, Duration.ofDays(30))
                .with(Setting.EXPIRE_SNAPSHOTS, true),
            "lake.shop",
            Policy.EMPTY.with(Setting.KEEP_SNAPSHOTS, 1).with(Setting.COMPACT, true)));

    assertThat(settings())
        .contains(
            "keep-snapshots 9 from polaris: ops.p (inherited)",
            "keep-snapshots-for 30d from *",
            "expire-snapshots false from polaris: ops.p (inherited)",
            "compact true from lake.shop");
  }

  @Test
  void s3TablesIsLeftToAwsUnlessAPolicyNamesIt() throws Exception {
    open(Map.of("warehouse", "arn:aws:s3tables:eu-west-2:111122223333:bucket/b"));
    agent.setPolicies(Map.of("*", policy.with(Setting.MODE, "adaptive")));

    assertThat(pass()).noneMatch(event -> event.contains("succeeded"));
    assertThat(agent.plan(table -> true)).isEmpty();
    assertThat(settings()).contains("mode manual from s3tables");
    assertThat(health(ledger.name).tier()).isEqualTo(Tier.CRITICAL);
    assertThatExceptionOfType(GatewayException.class)
        .isThrownBy(() -> call("simulate_layouts"))
        .withMessageContaining("stops the catalog's own expiry");

    agent.setPolicies(Map.of("lake", policy.with(Setting.MODE, "adaptive")));
    assertThat(pass()).containsExactly("compact succeeded []");
  }

  private List<String> settings() {
    return agent
        .policies()
        .flatMap(table -> table.getValue().stream())
        .map(row -> row.key() + " " + row.value() + " from " + row.origin())
        .toList();
  }

  private List<String> insights() {
    return health(ledger.name).insights().stream()
        .filter(insight -> insight.kind() == Insight.Kind.CATALOG_POLICY)
        .map(Insight::cause)
        .toList();
  }
}
