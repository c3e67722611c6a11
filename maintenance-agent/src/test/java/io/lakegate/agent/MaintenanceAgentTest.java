package io.lakegate.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.LocalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class MaintenanceAgentTest extends AgentFixture {
  private static final TableName OTHER = new TableName("lake", "shop", "other");

  @Test
  void sortsAHotTableUnpromptedAndSaysWhy() throws IOException {
    List<String> heard = new CopyOnWriteArrayList<>();
    listener =
        new MaintenanceListener() {
          @Override
          public void rewriting(TableName table, List<String> sortKey, String reason) {
            heard.add(table + " " + sortKey);
          }

          @Override
          public void recorded(MaintenanceEvent event) {
            heard.add(event.status().label());
          }
        };
    interval = Duration.ofMillis(10);
    policy = policy.with(Setting.TARGET_FILE_SIZE, 100_000L);
    restart(MaintenanceMode.ADAPTIVE);
    createFragmented(ORDERS);
    int fragments = files(ORDERS).size();
    Expression lookup = Expressions.equal("customer", 4242);
    List<Object> answer = ids(lookup);

    agent.start();
    read(24, AgentFixture::byCustomer);
    await().atMost(Duration.ofMinutes(1)).until(() -> heard.size() == 2);

    assertThat(heard).containsExactly("lake.shop.orders [customer]", "succeeded");
    MaintenanceEvent event = store.events.get(0);
    assertThat(event.reason()).contains("sorted by customer");
    assertThat(event.before().files()).isEqualTo(fragments);
    assertThat(event.after().files()).isEqualTo(files(ORDERS).size()).isGreaterThan(5);
    assertThat(event.after().rows()).isEqualTo(ROWS);
    assertThat(event.snapshotId()).isEqualTo(table(ORDERS).currentSnapshot().snapshotId());
    assertThat(table(ORDERS).newScan().filter(lookup).planFiles()).hasSize(1);
    assertThat(ids(lookup)).isNotEmpty().containsExactlyInAnyOrderElementsOf(answer);
  }

  @Test
  void doesNothingWhileNothingChanges() {
    createFragmented(ORDERS);
    read(19, AgentFixture::byCustomer);
    assertThat(pass()).isEmpty();
    read(1, AgentFixture::byCustomer);
    assertThat(pass()).containsExactly("sort succeeded [customer]");
    assertThat(pass()).isEmpty();

    int loads = store.workloadLoads.get();
    assertThat(pass()).isEmpty();
    assertThat(store.workloadLoads).hasValue(loads);

    restart(MaintenanceMode.ADAPTIVE);
    assertThat(pass()).isEmpty();
    read(100, AgentFixture::byCustomer);
    assertThat(pass()).isEmpty();
  }

  @Test
  void smallAppendsAreMergedWithoutTheRestOfTheTable() {
    policy = policy.with(Setting.TARGET_FILE_SIZE, 256L << 20);
    restart(MaintenanceMode.ADAPTIVE);
    createFragmented(ORDERS);
    read(30, AgentFixture::byCustomer);
    pass();
    String sorted = files(ORDERS).get(0).location();

    for (int append = 1; append <= 12; append++) {
      insert(ORDERS, 200, "eu");
      read(5, AgentFixture::byCustomer);
      pass();
    }

    assertThat(files(ORDERS)).hasSizeLessThan(7).extracting(DataFile::location).contains(sorted);
    assertThat(store.events.subList(1, store.events.size()))
        .isNotEmpty()
        .allMatch(event -> event.before().rows() <= 2400)
        .allMatch(event -> event.sortKey().equals(List.of("customer")));
  }

  @Test
  void largeAppendsAreSortedAloneUntilTooManyOverlap() {
    policy = policy.with(Setting.TARGET_FILE_SIZE, 90_000L);
    restart(MaintenanceMode.SCHEDULED);
    create(ORDERS);
    table(ORDERS).replaceSortOrder().asc("customer").commit();

    for (int append = 0; append < 5; append++) {
      insert(ORDERS, 20_000, "eu");
      pass();
    }

    assertThat(pass()).isEmpty();
    assertThat(store.events)
        .extracting(event -> event.before().rows())
        .containsExactly(20_000L, 20_000L, 20_000L, 20_000L, 100_000L);
  }

  @Test
  void aBusyPartitionWaitsUntilItIsQuiet() {
    create(ORDERS, "region");
    insert(ORDERS, 30_000, "eu");
    Instant between = Instant.ofEpochMilli(table(ORDERS).currentSnapshot().timestampMillis() + 1);
    insert(ORDERS, 30_000, "us");
    quietFor = Duration.ofHours(1);
    restart(MaintenanceMode.ADAPTIVE);
    read(30, AgentFixture::byCustomer);
    assertThat(pass()).isEmpty();

    clock.stopAt(between.plus(quietFor));
    assertThat(pass()).containsExactly("sort succeeded [customer]");
    assertThat(store.events.get(0).before().rows()).isEqualTo(30_000);
    assertThat(pass()).isEmpty();

    // The agent's own commit is still less than an hour old.
    long lastWrite = table(ORDERS).history().get(1).timestampMillis();
    clock.stopAt(Instant.ofEpochMilli(lastWrite).plus(quietFor));
    assertThat(pass()).containsExactly("compact succeeded [customer]");
    assertThat(files(ORDERS)).hasSize(2);
  }

  @Test
  void binPacksAHotTableWithNoFiltersAndLeavesAColdOne() {
    createFragmented(ORDERS);
    createFragmented(OTHER);
    read(30, i -> ScanFilter.ALL);

    assertThat(pass()).containsExactly("compact succeeded []");
    assertThat(files(ORDERS)).hasSize(1);
    assertThat(files(OTHER)).hasSizeGreaterThan(20);
  }

  @Test
  void manualModeRecommendsOnceAndChangesNothing() {
    restart(MaintenanceMode.MANUAL);
    createFragmented(ORDERS);
    String version = TableUtil.metadataFileLocation(table(ORDERS));
    read(30, AgentFixture::byCustomer);
    assertThat(pass()).containsExactly("sort recommended [customer]");

    restart(MaintenanceMode.MANUAL);
    read(30, AgentFixture::byCustomer);
    assertThat(pass()).isEmpty();
    assertThat(TableUtil.metadataFileLocation(table(ORDERS))).isEqualTo(version);
  }

  @Test
  void scheduledModeCompactsEveryTableInItsDeclaredOrder() {
    restart(MaintenanceMode.SCHEDULED);
    createFragmented(ORDERS);
    createFragmented(OTHER);
    create(new TableName("lake", "shop", "empty"));
    table(OTHER).replaceSortOrder().desc("product").commit();
    read(100, AgentFixture::byCustomer);

    assertThat(pass())
        .containsExactlyInAnyOrder("compact succeeded []", "compact succeeded [product]");
    assertThat(sortKey()).isEmpty();
    assertThat(pass()).isEmpty();
  }

  @Test
  void aPinnedOrderWinsOverTheReadsAndIsWrittenOnce() {
    policy = policy.with(Setting.SORT_ORDER, "ZORDER(product, \"placed\")");
    restart(MaintenanceMode.ADAPTIVE);
    createFragmented(ORDERS);
    assertThat(pass()).containsExactly("sort succeeded [zorder(product, placed)]");

    read(100, AgentFixture::byCustomer);
    assertThat(pass()).isEmpty();

    policy = policy.with(Setting.SORT_ORDER, "nothing");
    restart(MaintenanceMode.ADAPTIVE);
    assertThat(pass()).containsExactly("inspect skipped []");
    assertThat(store.events.get(1).reason()).contains("sort-order", "\"nothing\"");
  }

  @Test
  void aFailingTableBacksOffAndHoldsUpNoOther() throws IOException {
    createFragmented(ORDERS);
    createFragmented(OTHER);
    Path file = LocalFiles.path(files(ORDERS).get(0).location());
    byte[] content = Files.readAllBytes(file);
    Files.writeString(file, "not Parquet");
    read(40, AgentFixture::byCustomer);
    read(OTHER, "ana", 30, AgentFixture::byCustomer);

    assertThat(pass()).containsExactly("inspect failed []", "sort succeeded [customer]");
    assertThat(store.events.get(0).reason()).contains(file.getFileName().toString());
    assertThat(pass()).isEmpty();
    clock.skip(interval.multipliedBy(2));
    assertThat(pass()).containsExactly("inspect failed []");

    Files.write(file, content);
    restart(MaintenanceMode.ADAPTIVE);
    clock.skip(interval.multipliedBy(2));
    assertThat(pass()).isEmpty();
    clock.skip(interval.multipliedBy(2));
    assertThat(pass()).containsExactly("sort succeeded [customer]");
  }

  @Test
  void anUnsafeTableIsSkippedOnceWithTheReason() {
    createFragmented(ORDERS);
    table(ORDERS).updateSchema().addColumn("digest", Types.StructType.of()).commit();
    read(30, i -> ScanFilter.ALL);

    assertThat(pass()).containsExactly("compact skipped []");
    assertThat(store.events.get(0).reason()).contains("digest");
    restart(MaintenanceMode.ADAPTIVE);
    assertThat(pass()).isEmpty();
  }

  @Test
  void aNewTableDoesNotInheritTheReadsOfADroppedOne() {
    create(ORDERS);
    read(30, AgentFixture::byCustomer);
    assertThat(pass()).isEmpty();
    lake.dropTables(List.of(ORDERS), false);
    createFragmented(ORDERS);

    assertThat(pass()).isEmpty();
    read(30, AgentFixture::byProduct);
    assertThat(pass()).containsExactly("sort succeeded [product]");
  }

  @Test
  void closingCancelsTheRewrite() {
    listener =
        new MaintenanceListener() {
          @Override
          public void rewriting(TableName table, List<String> sortKey, String reason) {
            agent.close();
          }
        };
    restart(MaintenanceMode.ADAPTIVE);
    createFragmented(ORDERS);
    read(30, AgentFixture::byCustomer);

    assertThat(pass()).containsExactly("sort cancelled [customer]");
    assertThat(sortKey()).isEmpty();
  }

  private List<Object> ids(Expression filter) throws IOException {
    List<Object> ids = new ArrayList<>();
    try (var rows = IcebergGenerics.read(table(ORDERS)).where(filter).build()) {
      rows.forEach(row -> ids.add(row.getField("id")));
    }
    return ids;
  }
}
