package io.lakegate.agent;

import static io.lakegate.agent.Ledger.JANUARY;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.agent.config.Budget;
import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceEvent.Trigger;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableName;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulingTest extends LedgerFixture {
  private static final Instant NOON =
      LocalDate.now(ZoneOffset.UTC).plusDays(10).atTime(12, 0).toInstant(ZoneOffset.UTC);

  @Test
  void aScheduleRunsTheWholeSequenceInOrderAndOnce() {
    policy = Policy.EMPTY.with(Setting.SCHEDULE, "0 3 * * *").with(Setting.KEEP_SNAPSHOTS, 1);
    clock.stopAt(NOON);
    restart(MaintenanceMode.SCHEDULED);
    ledger.table().updateSpec().addField("day").commit();
    fragment(ledger, 5);
    ledger.append(Ledger.FEBRUARY, 9);
    ledger.stray("data/old.parquet");
    List<String> rows = ledger.rows();

    assertThat(pass()).isEmpty();
    clock.skip(Duration.ofHours(15).minusSeconds(1));
    assertThat(pass()).isEmpty();
    clock.skip(Duration.ofMinutes(11));
    assertThat(pass())
        .containsExactly(
            "expire_snapshots succeeded []",
            "remove_orphans succeeded []",
            "compact succeeded []",
            "rewrite_manifests succeeded []",
            "statistics succeeded []",
            "statistics succeeded []");
    assertThat(store.events).allMatch(event -> event.trigger() == Trigger.SCHEDULED);
    assertThat(ledger.rows()).isEqualTo(rows);
    fragment(ledger, 5);
    assertThat(pass()).isEmpty();
  }

  @Test
  void workWaitsForTheWindow() {
    policy = Policy.EMPTY.with(Setting.WINDOW, "22:00-06:00");
    clock.stopAt(NOON);
    restart(MaintenanceMode.ADAPTIVE);
    fragment(ledger, 5);

    assertThat(pass()).isEmpty();
    clock.skip(Duration.ofHours(13));
    assertThat(pass()).containsExactly("compact succeeded []", "statistics succeeded []");
  }

  @Test
  void manualModeAndADryRunChangeNothing() {
    fragment(ledger, 7);
    ledger.deleteByPosition(1);
    ledger.stray("data/old.parquet");
    clock.skip(Duration.ofDays(8));
    Set<Path> files = ledger.filesOnDisk();

    assertThat(pass()).containsExactly("remove_orphans recommended []");
    assertThat(call("maintain", "dry_run", true))
        .extracting(row -> row.get(0) + " " + row.get(1) + " " + row.get(3))
        .containsExactly(
            "expire_snapshots dry_run 3",
            "remove_orphans dry_run 1",
            "compact dry_run 7",
            "rewrite_deletes dry_run 0",
            "rewrite_manifests dry_run 7",
            "statistics dry_run 0");
    assertThat(ledger.filesOnDisk()).isEqualTo(files);
  }

  @Test
  void theBudgetGoesToTheWorstAndHottestFirst() {
    policy = Policy.EMPTY.with(Setting.STATISTICS, false);
    budget = new Budget(1, 1000L);
    clock.stopAt(Instant.now());
    restart(MaintenanceMode.ADAPTIVE);
    Ledger hot = ledger("zz", "zz", 2);
    fragment(ledger, 5);
    fragment(hot, 5);
    read(hot.name, "ana", 5, i -> ScanFilter.ALL);

    assertThat(pass()).hasSize(1);
    assertThat(pass()).isEmpty();
    clock.skip(Duration.ofHours(12));
    assertThat(pass()).hasSize(1);
    assertThat(store.events)
        .extracting(MaintenanceEvent::table)
        .containsExactly(hot.name, ledger.name);
  }

  @Test
  void tablesAreWorkedOnSideBySide() {
    java.util.concurrent.CyclicBarrier both = new java.util.concurrent.CyclicBarrier(2);
    listener =
        new MaintenanceListener() {
          @Override
          public void rewriting(TableName table, List<String> sortKey, String reason) {
            org.assertj.core.api.Assertions.assertThatNoException()
                .isThrownBy(() -> both.await(1, TimeUnit.MINUTES));
          }
        };
    policy = Policy.EMPTY.with(Setting.STATISTICS, false);
    budget = new Budget(2, null);
    restart(MaintenanceMode.ADAPTIVE);
    fragment(ledger, 5);
    fragment(ledger("other", "other", 1), 5);

    assertThat(pass()).containsExactly("compact succeeded []", "compact succeeded []");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPartitionThatIsNeverQuietIsCompactedOnlyIfThatCannotFailItsWriter(
      boolean deletesByPosition) {
    policy = Policy.EMPTY.with(Setting.STATISTICS, false);
    quietFor = Duration.ofMinutes(5);
    restart(MaintenanceMode.ADAPTIVE);
    fragment(ledger, 5);
    clock.stopAt(Instant.now().minus(Duration.ofMinutes(61)));
    assertThat(pass()).isEmpty();

    ledger.upsert(JANUARY, 1, "again");
    if (deletesByPosition) {
      ledger.deleteByPosition(2);
    }
    clock.stopAt(Instant.now());
    assertThat(pass()).hasSize(deletesByPosition ? 0 : 1);
  }

  private static void fragment(Ledger table, int files) {
    LongStream.range(0, files).forEach(id -> table.append(JANUARY, id));
  }
}
