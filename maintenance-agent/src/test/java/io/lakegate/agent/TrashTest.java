package io.lakegate.agent;

import static io.lakegate.agent.Ledger.JANUARY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.trash.Trash;
import io.lakegate.api.table.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrashTest extends LedgerFixture {
  private static final TableName RENAMED = new TableName("lake", "attic", "sales");

  @Test
  void aDroppedSchemaComesBackWithEverySnapshotAndTag() {
    ledger.append(JANUARY, 1);
    ledger.table().manageSnapshots().createTag("first", ledger.snapshot()).commit();
    long bytes = ledger.append(JANUARY, 2).fileSizeInBytes();
    var history = ledger.history();
    var refs = ledger.table().refs();

    lake.dropSchema(ledger.name.schemaName(), false, true);
    restart(MaintenanceMode.ADAPTIVE);
    clock.skip(Duration.ofDays(6));
    agent.runOnce();

    Trash.Item item = agent.trash().list().get(0);
    assertThat(List.of(item.kind(), item.table(), item.files(), item.bytes()))
        .containsExactly("table", ledger.name, 2L, 2 * bytes);
    assertThat(item.purgeAt()).isEqualTo(item.removedAt().plus(Duration.ofDays(7)));
    assertThat(call("restore"))
        .containsExactly(List.of(item.id(), "table", "lake", "shop", "sales", 2L, 2 * bytes));
    assertThat(ledger.history()).isEqualTo(history);
    assertThat(ledger.table().refs()).isEqualTo(refs);
    assertThat(agent.trash().list()).isEmpty();
    assertThatThrownBy(() -> call("restore")).hasMessageContaining("the trash has no entry");
  }

  @Test
  void aSuccessorInTheSameLocationIsNeitherReplacedNorHarmedNorHarms() {
    ledger.append(JANUARY, 1);
    drop(ledger);
    String first = agent.trash().list().get(0).id();
    ledger("sales", "sales", 2).append(JANUARY, 2);
    drop(ledger);
    ledger("sales", "sales", 2).append(JANUARY, 3);
    Path stray = ledger.stray("data/stray");
    keepTrashFor(Duration.ofDays(30));

    assertThatThrownBy(() -> call("restore")).hasMessageContaining("already exists");
    assertThat(sweep()).containsExactly(stray);
    assertThatThrownBy(() -> call("restore", "rename_to", "attic.sales"))
        .hasMessageContaining("swept files");
    call("restore", "id", first, "rename_to", "attic.sales");
    keepTrashFor(Duration.ZERO);
    agent.runOnce();

    assertThat(store.trash.all()).isEmpty();
    assertThat(new Ledger(lake, RENAMED).ids()).containsExactly(1L);
    assertThat(ledger.ids()).containsExactly(3L);
    assertThat(ledger.filesOnDisk())
        .filteredOn(file -> file.toString().endsWith(".parquet"))
        .hasSize(2);
  }

  @Test
  void spaceIsFreedInManualModeButNotWhilePaused() {
    ledger.table().updateProperties().set("write.metadata.previous-versions-max", "1").commit();
    DataFile file = ledger.append(JANUARY, 1);
    ledger.stray("data/." + path(file).getFileName() + ".crc");
    ledger.stray("data/stray");
    Path location = ledger.folder();
    sweep();
    clock.skip(Duration.ofDays(1));
    drop(ledger);
    clock.skip(Duration.ofDays(8));

    agent.pause("ana");
    restart(MaintenanceMode.MANUAL);
    agent.runOnce();
    assertThat(agent.trash().list()).extracting(Trash.Item::kind).containsExactly("table", "files");

    agent.resume("ana");
    agent.runOnce();
    assertThat(location).doesNotExist();
    assertThat(store.trash.all()).isEmpty();
  }

  @Test
  void whatMayBeSomeoneElsesIsNotFreedByDefault() {
    Ledger outside = Ledger.create(lake, "outside", folder.resolve("outside"), 2);
    DataFile theirs = outside.append(JANUARY, 1);
    DataFile shared = ledger.append(JANUARY, 1);
    ledger.table().updateProperties().set("gc.enabled", "false").commit();
    drop(outside);
    drop(ledger);
    clock.skip(Duration.ofDays(400));
    agent.runOnce();
    assertThat(agent.trash().list()).hasSize(2).allMatch(item -> item.purgeAt() == null);

    keepTrashFor(Duration.ofDays(7));
    agent.runOnce();
    assertThat(path(theirs)).doesNotExist();
    assertThat(path(shared)).exists();
  }

  @Test
  void aPurgeLeavesImportedFilesStraysAndATwin() {
    keepTrashFor(Duration.ZERO);
    Ledger borrower = ledger("borrower", "borrower", 2);
    lend(ledger.append(JANUARY, 1), borrower, file -> file);
    Path stray = borrower.stray("data/stray");
    TableName twin = new TableName("lake", "shop", "twin");
    lake.registerTable(twin, TableUtil.metadataFileLocation(ledger.table()));

    lake.dropTables(List.of(borrower.name, twin), false);

    assertThat(stray).exists();
    assertThat(folder.resolve("warehouse/borrower/metadata")).doesNotExist();
    assertThat(ledger.ids()).containsExactly(1L);
  }

  @Test
  void sweptFilesComeBackAndReplaceNothing() throws IOException {
    Ledger guest = ledger("guest", "guest", 2);
    guest
        .table()
        .updateProperties()
        .set("write.data.path", ledger.table().location() + "/x")
        .commit();
    Path theirs = path(guest.append(JANUARY, 1));
    byte[] bytes = Files.readAllBytes(theirs);
    forget(guest);
    Path taken = ledger.stray("data/k=a%2Fb c/taken");
    assertThat(sweep()).containsExactlyInAnyOrder(theirs, taken);
    assertThat(theirs).doesNotExist();
    keepTrashFor(Duration.ofDays(30));
    assertThat(sweep()).isEmpty();
    Files.writeString(taken, "newer");

    assertThatThrownBy(() -> call("restore")).hasMessageContaining("restored 1 of 2 files");
    assertThat(theirs).hasBinaryContent(bytes);
    assertThat(taken).hasContent("newer");

    Files.delete(taken);
    call("restore");
    assertThat(taken).hasContent("stray");
    assertThat(call("remove_orphan_files")).isEmpty();
    assertThat(ledger.folder().resolve("_lakegate_trash")).doesNotExist();
  }

  @Test
  void aSweptFileThatATableHasCommittedSinceIsPutBackAndNotPurged() {
    DataFile late = Ledger.write(ledger.table(), JANUARY, "late", 1);
    assertThat(sweep()).containsExactly(path(late));
    ledger.table().newAppend().appendFile(late).commit();

    clock.skip(Duration.ofDays(8));
    agent.runOnce();

    assertThat(ledger.ids()).containsExactly(1L);
    assertThat(store.trash.all()).isEmpty();
  }

  @Test
  void aCommitThatSlipsInBeforeTheDropIsInTheTrashToo() {
    Table other = lake.source("lake").load(ledger.name).orElseThrow();
    store.trash.beforeChange =
        () -> {
          store.trash.beforeChange = () -> {};
          other.newAppend().appendFile(Ledger.write(other, JANUARY, "last", 1)).commit();
        };
    drop(ledger);

    assertThat(agent.trash().list()).hasSize(1);
    call("restore");
    assertThat(ledger.ids()).containsExactly(1L);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
  void aCrashAtAnyStepOfSweepDropAndRestoreLosesNothing(int step) {
    ledger.append(JANUARY, 1);
    Path stray = ledger.stray("data/stray");
    crashAt(
        step,
        () -> {
          sweep();
          drop(ledger);
          call("restore");
          call("restore");
        });

    while (!agent.trash().list().isEmpty()) {
      call("restore");
    }
    clock.skip(Duration.ofDays(8));
    agent.runOnce();
    assertThat(ledger.ids()).containsExactly(1L);
    assertThat(stray).hasContent("stray");
    assertThat(store.trash.all()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aPurgeThatCrashesIsFinishedLater(int step) {
    ledger.append(JANUARY, 1);
    Path location = ledger.folder();
    drop(ledger);
    clock.skip(Duration.ofDays(8));
    crashAt(step, agent::runOnce);

    agent.runOnce();
    assertThat(location).doesNotExist();
    assertThat(store.trash.all()).isEmpty();
  }

  /** Nothing catches an error, so no clean-up runs that a kill would not let run. */
  private void crashAt(int step, Runnable work) {
    AtomicInteger left = new AtomicInteger(step);
    store.trash.beforeChange =
        () -> {
          if (left.getAndDecrement() == 0) {
            throw new UnknownError("killed");
          }
        };
    assertThatThrownBy(work::run).hasMessage("killed");
    restart(MaintenanceMode.MANUAL);
  }
}
