package io.lakegate.agent;

import static io.lakegate.agent.Ledger.JANUARY;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.agent.cleanup.KnownTables;
import io.lakegate.agent.cleanup.Retention;
import io.lakegate.agent.cleanup.SnapshotExpiry;
import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.metadata.ManifestRewrite;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceEvent.Figures;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.agent.store.MaintenanceEvent.Status;
import io.lakegate.agent.store.MaintenanceEvent.Trigger;
import io.lakegate.agent.work.RunningQueries;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.catalog.LocalFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SnapshotExpiryTest extends LedgerFixture {
  @Test
  void everyRefThatSurvivesReadsAsBefore() {
    ledger.append(JANUARY, 1);
    long tagged = ledger.snapshot();
    call("create_tag", "tag", "kept", "retain_days", 1L);
    DataFile second = overwrite(2);
    ledger
        .table()
        .manageSnapshots()
        .createTag("aged", ledger.snapshot())
        .setMaxRefAgeMs("aged", 1)
        .commit();
    overwrite(3);
    call("create_branch", "branch", "audit");
    long branched = ledger.snapshot();
    overwrite(4);
    var before = ledger.history();
    Set<Path> files = ledger.filesOnDisk();

    List<Object> foreseen =
        call("expire_snapshots", "older_than", "2999-01-01 00:00:00", "dry_run", true).get(0);
    assertThat(ledger.filesOnDisk()).isEqualTo(files);
    assertThat(expireAll()).isEqualTo(foreseen).startsWith(1L);

    assertThat(ledger.table().refs()).containsOnlyKeys("main", "kept", "audit");
    assertThat(ledger.history()).containsOnlyKeys(tagged, branched, ledger.snapshot());
    assertThat(before).containsAllEntriesOf(ledger.history());
    assertThat(LocalFiles.path(second.location())).doesNotExist();
    clock.skip(Duration.ofDays(8));
    assertThat(call("remove_orphan_files")).as("what expiry left behind").isEmpty();
  }

  @Test
  void aMiddleSnapshotCanGoAloneButNotOneThatARefNames() {
    ledger.append(JANUARY, 1);
    ledger.append(JANUARY, 2);
    long middle = ledger.snapshot();
    overwrite(3);
    var history = ledger.history();

    assertDeletesNothing(
        () -> call("expire_snapshots", "snapshot_ids", List.of(ledger.snapshot())), "main");
    assertThat(call("expire_snapshots", "snapshot_ids", List.of(middle)).get(0)).startsWith(1L);

    history.remove(middle);
    assertThat(ledger.history()).isEqualTo(history);
  }

  @Test
  void bothAgeAndCountHoldAndTheTablesOwnSettingsCanOnlyKeepMore() {
    policy = Policy.EMPTY.with(Setting.KEEP_SNAPSHOTS, 2);
    restart(MaintenanceMode.MANUAL);
    LongStream.range(0, 5).forEach(id -> ledger.append(JANUARY, id));

    call("expire_snapshots");
    assertThat(ledger.table().snapshots()).hasSize(5);
    clock.skip(Duration.ofDays(8));
    ledger.table().updateProperties().set("history.expire.min-snapshots-to-keep", "3").commit();
    call("expire_snapshots");
    assertThat(ledger.table().snapshots()).hasSize(3);
    ledger.table().updateProperties().set("history.expire.min-snapshots-to-keep", "1").commit();
    call("expire_snapshots");
    assertThat(ledger.table().snapshots()).hasSize(2);
  }

  @Test
  void theStateAtTheStartOfTheKeptTimeStaysReadable() {
    policy = Policy.EMPTY.with(Setting.KEEP_SNAPSHOTS, 1);
    restart(MaintenanceMode.MANUAL);
    ledger.append(JANUARY, 1);
    overwrite(2);
    long then = ledger.snapshot();
    overwrite(3);
    clock.stopAt(
        Instant.ofEpochMilli(ledger.table().currentSnapshot().timestampMillis() - 1)
            .plus(Duration.ofDays(7)));

    call("expire_snapshots");

    assertThat(ledger.history()).containsOnlyKeys(then, ledger.snapshot());
  }

  @Test
  void aSnapshotThatAQueryReadsStays() {
    DataFile read = ledger.append(JANUARY, 1);
    LakeView view = lake.view();
    TableRef ref = TableRef.of(ledger.name);
    ScanPlan plan =
        view.plan(new TableScan(ref, List.of(), ScanFilter.ALL, Set.of(), Set.of(), Set.of()));
    try (RunningQueries.Hold query = agent.queries().hold(List.of(plan))) {
      overwrite(2);
      expireAll();
      assertThat(ledger.history()).hasSize(2);
    }
    expireAll();
    assertThat(LocalFiles.path(read.location())).doesNotExist();
  }

  @Test
  void borrowedFilesAreNeverDeleted() {
    Ledger lender = ledger("lender", "lender", 2);
    ledger.table().newAppend().appendFile(lender.append(JANUARY, 1)).commit();
    overwrite(2);
    ledger.stray("data/old.parquet");
    ledger.table().updateProperties().set("gc.enabled", "false").commit();
    clock.skip(Duration.ofDays(8));

    assertDeletesNothing(this::expireAll, "gc.enabled");
    assertDeletesNothing(() -> call("remove_orphan_files"), "gc.enabled");
    assertThat(ledger.table().snapshots()).hasSize(2);

    ledger.table().updateProperties().remove("gc.enabled").commit();
    assertThat(expireAll()).startsWith(0L);
    assertThat(lender.ids()).containsExactly(1L);
  }

  @ParameterizedTest
  @EnumSource(names = {"LOST", "LANDS_AND_CATALOG_DIES", "REFUSED"})
  void noFileGoesUnlessTheCommitIsKnownToHaveLanded(FaultyTable.Commit fate) {
    ledger.append(JANUARY, 1);
    overwrite(2);
    Table faulty = FaultyTable.of(ledger.table(), () -> fate, location -> {});
    SnapshotExpiry expiry =
        new SnapshotExpiry(
            ledger.name, faulty, Set::of, new KnownTables(lake, List::of), new Cancellation());

    assertDeletesNothing(
        () ->
            expiry.run(
                new Retention(Instant.now().plusSeconds(60), 1, Set.of(), false), Runnable::run),
        fate == FaultyTable.Commit.REFUSED ? "injected" : "no file was deleted");
  }

  @ParameterizedTest
  @EnumSource(names = {"LANDS_BUT_REFUSED", "LANDS_WITHOUT_REPLY"})
  void aManifestRewriteThatLandedCountsWhateverTheReply(FaultyTable.Commit fate) {
    LongStream.range(0, 3).forEach(id -> ledger.append(JANUARY, id));

    Snapshot made =
        new ManifestRewrite(FaultyTable.of(ledger.table(), () -> fate, location -> {}), null)
            .run(Runnable::run);

    assertThat(ledger.snapshot()).isEqualTo(made.snapshotId());
    assertThat(ledger.table().snapshots()).hasSize(4);
    assertThat(ledger.ids()).containsExactly(0L, 1L, 2L);
  }

  @Test
  void nothingIsDeletedForAnHourAfterACommitOfUnknownOutcome() {
    ledger.append(JANUARY, 1);
    overwrite(2);
    store.append(
        new MaintenanceEvent(
            "1",
            clock.instant(),
            Duration.ZERO,
            ledger.name,
            lake.view().tableId(ledger.name),
            Trigger.CALL,
            Operation.COMPACT,
            Status.UNKNOWN,
            List.of(),
            "",
            Figures.NONE,
            null,
            null));

    assertDeletesNothing(this::expireAll, "unknown");
    assertDeletesNothing(() -> call("remove_orphan_files"), "unknown");
    clock.skip(Duration.ofMinutes(61));
    assertThat(expireAll()).startsWith(1L);
  }

  private DataFile overwrite(long id) {
    Table table = ledger.table();
    DataFile file = Ledger.write(table, JANUARY, "", id);
    table.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue()).addFile(file).commit();
    return file;
  }
}
