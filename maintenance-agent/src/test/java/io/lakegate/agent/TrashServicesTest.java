package io.lakegate.agent;

import static io.lakegate.agent.Ledger.JANUARY;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.RestServer;
import io.lakegate.lake.Service;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.CatalogType;
import io.lakegate.lake.type.SqlTypes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.projectnessie.client.NessieClientBuilder;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.model.Branch;
import org.projectnessie.model.Reference;

/** The trash and the proof of ownership on external catalogs, with their tables on real MinIO. */
@Tag("services")
class TrashServicesTest extends LedgerFixture {
  private static Service minio;

  private final List<AutoCloseable> servers = new ArrayList<>();

  @BeforeAll
  static void startStore(@TempDir Path shared) throws IOException {
    minio = Service.start("minio", shared);
  }

  @AfterAll
  static void stopStore() {
    minio.close();
  }

  @AfterEach
  void stopServers() throws Exception {
    for (AutoCloseable server : servers) {
      server.close();
    }
  }

  private <T extends AutoCloseable> T own(T server) {
    servers.add(server);
    return server;
  }

  private Map<String, String> open(CatalogType type) throws Exception {
    Map<String, String> properties = new HashMap<>(minio.s3Properties());
    String warehouse = "s3://lake/" + UUID.randomUUID();
    properties.put("warehouse", warehouse);
    switch (type) {
      case JDBC -> properties.put("uri", "jdbc:sqlite:" + folder.resolve("jdbc.db"));
      case REST ->
          properties.put(
              "uri",
              own(new RestServer(folder, Service.freePort(), warehouse, minio.s3Properties()))
                  .url());
      case NESSIE -> properties.put("uri", own(Service.start("nessie", folder)).url() + "/api/v2");
      case GLUE, DYNAMODB, S3TABLES ->
          properties.put(
              type.name().toLowerCase(Locale.ROOT) + ".endpoint",
              own(Service.start("moto", folder)).url());
    }
    lake.close();
    lake =
        Lakehouse.open(
            List.of(
                new CatalogConfig.External(
                    "lake", type, "lake", properties, Duration.ofSeconds(1))),
            new FileCacheConfig(folder.resolve("cache"), 100_000_000),
            InstantSource.system());
    restart(MaintenanceMode.MANUAL);
    lake.createSchema(ledger.name.schemaName(), true);
    ledger = create("sales");
    return properties;
  }

  private Ledger create(String name) {
    TableName table = new TableName("lake", "shop", name);
    lake.createTable(
        new TableDefinition(table, SqlTypes.columns(Ledger.SCHEMA, Map.of()), List.of(), Map.of()),
        false);
    lake.load(table).orElseThrow().updateProperties().set("gc.enabled", "true").commit();
    return new Ledger(lake, table);
  }

  private List<String> filesIn(String location) {
    List<String> files = new ArrayList<>();
    ((SupportsPrefixOperations) lake.source("lake").io())
        .listPrefix(location + "/")
        .forEach(file -> files.add(file.location()));
    return files;
  }

  private byte[] bytes(String location) throws IOException {
    try (InputStream in = lake.source("lake").io().newInputFile(location).newStream()) {
      return in.readAllBytes();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"JDBC", "REST", "NESSIE", "GLUE", "DYNAMODB"})
  void tablesAndFilesComeBackAndAreFreedOnlyByAPolicy(CatalogType type) throws Exception {
    open(type);
    String location = ledger.table().location();
    DataFile lent = ledger.append(JANUARY, 1);
    ledger.table().manageSnapshots().createTag("first", ledger.snapshot()).commit();
    ledger.append(JANUARY, 2);
    var history = ledger.history();
    String stray = Ledger.write(ledger.table(), JANUARY, "stray", 9).location();
    byte[] strayBytes = bytes(stray);
    String empty = location + "/data/empty file";
    ledger.table().io().newOutputFile(empty).create().close();

    clock.skip(Duration.ofDays(8));
    assertThat(call("remove_orphan_files"))
        .containsExactlyInAnyOrder(List.of(stray), List.of(empty));
    assertThat(filesIn(location)).doesNotContain(stray);
    call("restore");
    assertThat(bytes(stray)).isEqualTo(strayBytes);
    assertThat(call("remove_orphan_files")).hasSize(2);

    lake.dropSchema(ledger.name.schemaName(), false, true);
    clock.skip(Duration.ofDays(400));
    agent.runOnce();
    assertThat(agent.trash().list()).singleElement().matches(item -> item.purgeAt() == null);
    call("restore");
    assertThat(ledger.history()).isEqualTo(history);
    assertThat(ledger.table().refs()).containsKey("first");

    Ledger borrower = create("borrower");
    lend(lent, borrower, file -> file.replace("s3:", "s3a:"));
    keepTrashFor(Duration.ZERO);
    drop(ledger);
    assertThat(filesIn(location)).containsExactly(lent.location());
    assertThat(borrower.ids()).containsExactly(1L);
    drop(borrower);
    assertThat(filesIn(location)).isEmpty();
  }

  @Test
  void anErasureEmptiesTheStoreAndTheFileCacheOfAnEqualityDelete() throws Exception {
    open(CatalogType.REST);
    agent.setPolicies(Map.of("*", Policy.EMPTY.with(Setting.ERASE_WITHIN, Duration.ofDays(4))));
    ledger.append(JANUARY, 1, 2);
    Table table = ledger.table();
    table.newRowDelta().addDeletes(Ledger.equalityDelete(table, 0, JANUARY, 2)).commit();

    clock.skip(Duration.ofHours(25));
    assertThat(pass()).contains("erase succeeded []");
    assertThat(cachedFiles()).as("the rewrite has fetched the old file").isNotEmpty();
    clock.skip(Duration.ofHours(25));
    pass();

    assertThat(cachedFiles()).isEmpty();
    assertThat(filesIn(table.location() + "/data"))
        .containsExactly(files(ledger.name).get(0).location());
    assertThat(ledger.ids()).containsExactly(1L);
  }

  private List<Path> cachedFiles() throws IOException {
    try (Stream<Path> all = Files.walk(folder.resolve("cache"))) {
      return all.filter(Files::isRegularFile).filter(file -> file.toFile().length() > 0).toList();
    }
  }

  @Test
  void whatOtherBranchesAndTagsOfNessieUseStays() throws Exception {
    Map<String, String> properties = open(CatalogType.NESSIE);
    keepTrashFor(Duration.ZERO);
    String location = ledger.table().location();
    try (NessieApiV2 nessie =
        NessieClientBuilder.createClientBuilder(null, null)
            .withUri(properties.get("uri"))
            .build(NessieApiV2.class)) {
      ledger.append(JANUARY, 1);
      Reference tag = branchOff(nessie, hash -> org.projectnessie.model.Tag.of("release", hash));
      ledger.append(JANUARY, 2);
      Reference branch = branchOff(nessie, hash -> Branch.of("dev", hash));
      Ledger onBranch = new Ledger(lake, new TableName("lake", "shop", "sales@dev"));
      LongStream.of(3, 4, 5).forEach(id -> onBranch.append(JANUARY, id));
      DataFile mainOnly = ledger.append(JANUARY, 6);
      String stray = Ledger.write(ledger.table(), JANUARY, "stray", 9).location();

      rewriteAll();
      assertThat(expireAll()).startsWith(1L);
      clock.skip(Duration.ofDays(8));
      assertThat(call("remove_orphan_files")).containsExactly(List.of(stray));
      drop(ledger);

      assertThat(filesIn(location)).doesNotContain(mainOnly.location());
      assertThat(onBranch.ids()).containsExactly(1L, 2L, 3L, 4L, 5L);
      nessie
          .deleteReference()
          .reference(nessie.getReference().refName(branch.getName()).get())
          .delete();
      clock.skip(Duration.ofDays(2));
      agent.runOnce();
      assertThat(new Ledger(lake, new TableName("lake", "shop", "sales@" + tag.getName())).ids())
          .containsExactly(1L);
    }
  }

  private static Reference branchOff(NessieApiV2 nessie, Function<String, Reference> at)
      throws IOException {
    return nessie
        .createReference()
        .sourceRefName("main")
        .reference(at.apply(nessie.getDefaultBranch().getHash()))
        .create();
  }
}
