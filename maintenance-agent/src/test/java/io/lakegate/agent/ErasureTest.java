package io.lakegate.agent;

import static io.lakegate.agent.Ledger.JANUARY;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.health.Insight;
import io.lakegate.agent.health.Tier;
import io.lakegate.agent.metadata.ManifestScrub;
import io.lakegate.lake.catalog.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In manual mode, and with a retention that would keep everything. */
@Tag("slow")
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
    assertThat(ledger.table().currentSnapshot().allManifests(ledger.table().io()))
        .as("the entry of a removed file has its bounds")
        .noneMatch(ManifestFile::hasDeletedFiles);
    assertThat(passAfter(Duration.ofDays(2))).noneMatch(event -> event.contains("succeeded"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rollback", "replace", "expired elsewhere"})
  void soDoesOneThatNoCommitOnMainShows(String how) {
    ledger.append(JANUARY, 1);
    long before = ledger.snapshot();
    pass();
    DataFile holder = ledger.append(JANUARY, 2);
    Table table = ledger.table();
    switch (how) {
      case "rollback" -> table.manageSnapshots().rollbackTo(before).commit();
      case "replace" -> {
        TableOperations operations = Tables.operations(table);
        TableMetadata old = operations.current();
        operations.commit(
            old,
            old.buildReplacement(
                old.schema(), old.spec(), old.sortOrder(), old.location(), Map.of()));
        ledger.append(JANUARY, 1);
      }
      default -> {
        table.newDelete().deleteFile(holder).commit();
        table
            .expireSnapshots()
            .expireOlderThan(Long.MAX_VALUE)
            .cleanupLevel(ExpireSnapshots.CleanupLevel.NONE)
            .commit();
      }
    }
    Path uncommitted = path(Ledger.write(ledger.table(), JANUARY, "pending", 3));

    assertThat(passAfter(Duration.ofHours(25))).contains("erase succeeded []");

    assertThat(path(holder)).doesNotExist();
    assertThat(uncommitted).exists();
    assertThat(ManifestScrub.needed(ledger.table())).isEmpty();
    assertThat(ledger.ids()).containsExactly(1L);
    assertThat(obstacles()).isEmpty();
    assertThat(passAfter(Duration.ofDays(2))).noneMatch(event -> event.contains("succeeded"));
  }

  @Test
  void deletesThatCannotBeAppliedAreReported() throws IOException {
    DataFile holder = ledger.append(JANUARY, 1, 2);
    ledger.deleteByPosition(2);
    Files.write(path(holder), new byte[(int) holder.fileSizeInBytes()]);

    passAfter(Duration.ofHours(25));

    assertThat(obstacles()).singleElement().asString().contains("has failed");
  }

  @Test
  void aShortDeadlineShortensThePause() {
    agent.setPolicies(Map.of("*", Policy.EMPTY.with(Setting.ERASE_WITHIN, Duration.ofSeconds(32))));
    assertThat(agent.config().betweenPasses()).hasSeconds(2);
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
