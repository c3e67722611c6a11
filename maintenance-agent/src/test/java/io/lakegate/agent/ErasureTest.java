package io.lakegate.agent;

import static io.lakegate.agent.Ledger.JANUARY;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.health.Insight;
import io.lakegate.agent.health.Tier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In manual mode, and with a retention that would keep everything. */
class ErasureTest extends LedgerFixture {
  @BeforeEach
  void setDeadline() {
    Policy keeping = Policy.EMPTY.with(Setting.KEEP_SNAPSHOTS_FOR, Duration.ofDays(999));
    Policy erasing = Policy.EMPTY.with(Setting.ERASE_WITHIN, Duration.ofDays(4));
    agent.setPolicies(Map.of("*", keeping, "lake.shop.sales", erasing, "lake.shop.other", erasing));
  }

  @ParameterizedTest
  @CsvSource({"position, 2", "position, 3", "equality, 2", "file, 1"})
  void aDeletedRowLeavesEveryFile(String how, int version) {
    ledger = ledger("other", "other", version);
    DataFile untouched = ledger.append(JANUARY, 7);
    DataFile holder = ledger.append(JANUARY, 1, 2);
    switch (how) {
      case "position" -> ledger.deleteByPosition(2);
      case "equality" ->
          ledger
              .table()
              .newRowDelta()
              .addDeletes(Ledger.equalityDelete(ledger.table(), 0, JANUARY, 2))
              .commit();
      default ->
          ledger
              .table()
              .newOverwrite()
              .deleteFile(holder)
              .addFile(Ledger.write(ledger.table(), JANUARY, "new", 1))
              .commit();
    }
    List<String> rows = ledger.rows();

    pass();
    assertThat(path(holder)).as("a mistake can still be undone").exists();

    assertThat(passAfter(Duration.ofHours(25))).contains("erase succeeded []");
    assertThat(ledger.rows()).isEqualTo(rows);
    assertThat(ledger.table().snapshots()).hasSize(1);
    assertThat(ledger.filesOnDisk().stream().filter(ErasureTest::holdsRows))
        .hasSize(2)
        .doesNotContain(path(holder));
    assertThat(files(ledger.name)).hasSize(2);
    assertThat(path(untouched)).exists();
    assertThat(passAfter(Duration.ofDays(2))).noneMatch(event -> event.contains("succeeded"));
  }

  @Test
  void historyStaysWhereNothingWasDeletedOrNoPolicyAsks() {
    Ledger outside = ledger("outside", "outside", 2);
    outside.append(JANUARY, 1, 2);
    outside.deleteByPosition(1);
    ledger.append(JANUARY, 1);
    ledger.append(JANUARY, 2);
    rewriteAll();

    passAfter(Duration.ofDays(9));

    assertThat(outside.table().snapshots()).hasSize(2);
    assertThat(ledger.table().snapshots()).hasSize(3);
  }

  @Test
  void aTagIsReportedAtOnceAndNeverDropped() {
    DataFile holder = ledger.append(JANUARY, 1);
    ledger.table().manageSnapshots().createTag("audit", ledger.snapshot()).commit();
    ledger.append(JANUARY, 2);
    assertThat(health(ledger.name).tier()).isEqualTo(Tier.HEALTHY);

    ledger.table().newDelete().deleteFile(holder).commit();
    assertThat(obstacles()).singleElement().asString().contains("audit");
    passAfter(Duration.ofDays(2));
    assertThat(path(holder)).exists();
    assertThat(obstacles()).singleElement().asString().contains("audit");

    ledger.table().manageSnapshots().removeTag("audit").commit();
    pass();
    assertThat(path(holder)).doesNotExist();
    assertThat(obstacles()).isEmpty();
  }

  @Test
  void aPauseHoldsItUpAndThatIsReported() {
    DataFile holder = ledger.append(JANUARY, 1);
    ledger.table().newDelete().deleteFile(holder).commit();
    agent.pause("ana");

    passAfter(Duration.ofHours(49));

    assertThat(path(holder)).exists();
    assertThat(obstacles()).singleElement().asString().contains("not been erased");
  }

  @Test
  void theTrashAndOtherCachesAreEmptiedInTime() {
    int[] emptied = {0};
    agent.alsoErase(() -> emptied[0]++);
    DataFile holder = ledger.append(JANUARY, 1);
    drop(ledger);
    pass();
    pass();
    assertThat(path(holder)).exists();

    passAfter(Duration.ofHours(25));

    assertThat(path(holder)).doesNotExist();
    assertThat(emptied[0]).isEqualTo(2);
  }

  private List<String> passAfter(Duration time) {
    clock.skip(time);
    return pass();
  }

  private List<String> obstacles() {
    return health(ledger.name).insights().stream()
        .filter(insight -> insight.kind() == Insight.Kind.ERASURE)
        .map(Insight::cause)
        .toList();
  }

  private static boolean holdsRows(Path file) {
    return file.toString().matches(".*/data/[^.].*\\.(parquet|puffin)");
  }
}
