package io.lakegate.agent;

import static io.lakegate.agent.Ledger.JANUARY;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.health.FileCounts;
import io.lakegate.agent.health.Observations;
import io.lakegate.agent.health.PartitionHealth;
import io.lakegate.agent.health.ReadHabits;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.health.TableShape;
import io.lakegate.agent.health.Tier;
import io.lakegate.agent.health.WriteHabits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HealthTest extends LedgerFixture {
  @Test
  void aSmallTableThatCannotBeImprovedIsHealthy() {
    assertThat(health(ledger.name).tier()).isEqualTo(Tier.HEALTHY);
    LongStream.range(0, 4).forEach(id -> ledger.append(JANUARY, id));
    assertThat(findings()).isEmpty();

    ledger.append(JANUARY, 4);
    assertThat(findings()).containsExactly("small_files CRITICAL");
    assertThat(health(ledger.name).insights().get(0).remedy())
        .isEqualTo("CALL system.rewrite_data_files(table => 'lake.shop.sales')");
    call("rewrite_data_files");
    assertThat(findings()).isEmpty();
  }

  @Test
  void eachThresholdCanBeSet() {
    policy =
        Policy.EMPTY
            .with(Setting.MANIFESTS_WARNING, 2)
            .with(Setting.MANIFESTS_CRITICAL, 6)
            .with(Setting.SNAPSHOTS_WARNING, 4)
            .with(Setting.DELETE_FILES_CRITICAL, "30%");
    restart(MaintenanceMode.MANUAL);
    LongStream.range(0, 3).forEach(id -> ledger.append(JANUARY, id, id + 10, id + 20));
    ledger.deleteByPosition(1);
    ledger.deleteByPosition(11);

    assertThat(findings())
        .containsExactly("delete_files CRITICAL", "manifests HIGH", "snapshots WARNING");
    assertThat(health(ledger.name).tier()).isEqualTo(Tier.CRITICAL);
  }

  @ParameterizedTest
  @CsvSource({"2, false", "2, true", "3, false"})
  void deletesCountOnlyOnceTheyTakeARealShare(int version, boolean byEquality) {
    ledger = ledger("t", "t", version);
    LongConsumer delete =
        byEquality
            ? id ->
                ledger
                    .table()
                    .newRowDelta()
                    .addDeletes(Ledger.equalityDelete(ledger.table(), 0, null, id))
                    .commit()
            : ledger::deleteByPosition;
    ledger.append(JANUARY, LongStream.range(0, 250).toArray());
    LongStream.of(1, 2).forEach(delete);
    assertThat(findings()).isEmpty();
    assertThat(call("rewrite_data_files").get(0).get(0)).hasToString("0");

    delete.accept(3);
    assertThat(findings()).containsExactly("delete_files CRITICAL");
    assertThat(call("rewrite_data_files").get(0).get(0)).hasToString("1");
  }

  @Test
  void oneDeletedRowIsLeftAloneEvenInATinyTable() {
    ledger.append(JANUARY, 1, 2);
    ledger.deleteByPosition(1);

    assertThat(findings()).isEmpty();
    assertThat(call("rewrite_data_files").get(0).get(0)).hasToString("0");
  }

  @Test
  void partitionsAreGradedApartAndTheWriterIsAdvised() {
    create(ORDERS, "region");
    insert(ORDERS, "SELECT i, 1, 'p', true, 1, 'r' || i, NULL FROM range(100) AS t(i)");
    insert(ORDERS, 30_000, "eu");

    TableHealth health = health(ORDERS);
    assertThat(health.insights())
        .extracting(insight -> insight.kind().label())
        .containsExactly("small_files", "over_partitioning");
    assertThat(health.tier()).isEqualTo(Tier.WARNING);
    assertThat(health.observed().shape().worstPartitions().subList(0, 2))
        .extracting(PartitionHealth::tier)
        .containsExactly(Tier.CRITICAL, Tier.HEALTHY);
    assertThat(health.observed().shape().worstPartitions().get(0).partition())
        .isEqualTo("region=eu");
  }

  @Test
  void frequentScatteredCommitsAndSkewGetAdviceThatChangesNoTier() {
    TableShape shape =
        new TableShape(FileCounts.NONE, 1, 0, 20, 50_000_000, 900_000_000, List.of());
    Observations observed =
        new Observations(
            shape, 30, new WriteHabits(30, 3600, 5000, 8, false), ReadHabits.NONE, 10L, null);

    TableHealth health = TableHealth.of(ORDERS, observed, Policy.EMPTY);

    assertThat(health.insights())
        .extracting(insight -> insight.kind().label())
        .containsExactly("orphans", "partition_skew", "commit_rate", "distribution_mode");
    assertThat(health.tier()).isEqualTo(Tier.HEALTHY);
  }

  @Test
  void readsShowABadLayoutAndASlowdown() {
    createFragmented(ORDERS);
    latency = Duration.ofMillis(40);
    read(30, AgentFixture::byCustomer);
    latency = Duration.ofMillis(120);
    read(20, AgentFixture::byCustomer);
    pass();

    assertThat(health(ORDERS).insights())
        .extracting(insight -> insight.kind().label())
        .contains("layout", "latency");
    assertThat(health(ORDERS).observed().reads().slowdown()).isEqualTo(3);
    call("maintain", ORDERS);
    assertThat(sortKey()).containsExactly("customer");
    assertThat(health(ORDERS).insights())
        .extracting(insight -> insight.kind().label())
        .containsExactly("latency");
  }

  @Test
  void anUnchangedTableIsGradedWithoutItsManifestsAndABrokenOneIsCritical() throws IOException {
    ledger.append(JANUARY, 1);
    pass();
    for (Path file : ledger.filesOnDisk()) {
      if (file.toString().endsWith(".avro")) {
        Files.delete(file);
      }
    }

    assertThat(pass()).isEmpty();
    assertThat(health(ledger.name).observed().shape().files().dataFiles()).isEqualTo(1);
    restart(MaintenanceMode.MANUAL);
    assertThat(findings()).containsExactly("unreadable CRITICAL");
  }

  private List<String> findings() {
    return health(ledger.name).insights().stream()
        .map(insight -> insight.kind().label() + " " + insight.severity())
        .toList();
  }
}
