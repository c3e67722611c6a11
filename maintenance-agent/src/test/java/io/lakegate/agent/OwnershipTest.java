package io.lakegate.agent;

import static io.lakegate.agent.Ledger.JANUARY;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.LakeCatalog;
import io.lakegate.lake.catalog.LocalFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No way of deleting files reaches those that someone else owns or refers to. */
@Tag("slow")
class OwnershipTest extends LedgerFixture {
  /** The ways in which a table gives up all its files. */
  enum Release {
    EXPIRY,
    SWEEP,
    DROP,
    DROP_SCHEMA,
    PURGE
  }

  private Ledger elsewhere(String name) {
    lake.createSchema(new SchemaName("lake", "other"), true);
    Ledger made = ledger(name, name, 2);
    TableName moved = new TableName("lake", "other", name);
    lake.source("lake")
        .tables()
        .renameTable(LakeCatalog.identifier(made.name), LakeCatalog.identifier(moved));
    return new Ledger(lake, moved);
  }

  private void release(Release way) {
    keepTrashFor(way == Release.PURGE ? Duration.ofHours(1) : Duration.ZERO);
    switch (way) {
      case EXPIRY -> {
        empty(ledger);
        expireAll();
      }
      case SWEEP -> {
        empty(ledger);
        ledger
            .table()
            .expireSnapshots()
            .expireOlderThan(Long.MAX_VALUE)
            .cleanupLevel(ExpireSnapshots.CleanupLevel.NONE)
            .commit();
        sweep();
      }
      case DROP -> drop(ledger);
      case DROP_SCHEMA -> lake.dropSchema(ledger.name.schemaName(), false, true);
      case PURGE -> {
        drop(ledger);
        clock.skip(Duration.ofHours(2));
        agent.runOnce();
      }
    }
  }

  private static void empty(Ledger table) {
    table.table().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
  }

  @ParameterizedTest
  @EnumSource
  void borrowedFilesStayHoweverTheyAreSpeltAndTheRestGo(Release way) throws IOException {
    Ledger borrower = elsewhere("borrower");
    Files.createSymbolicLink(folder.resolve("link"), ledger.folder());
    List<UnaryOperator<String>> spellings =
        List.of(
            file -> file,
            file -> file.replace("file://", ""),
            file -> file.replace("file://", "file:").replace("/data/", "//metadata/../data/./"),
            file -> file.replace("/warehouse/sales/", "/link/"),
            file -> file.replace("/data/", "/d%61ta/"),
            file -> file.replace("file://", "file://host/mnt"),
            this::linkUnderAnotherName);
    List<Path> lent = new ArrayList<>();
    for (UnaryOperator<String> spelling : spellings) {
      DataFile file = ledger.append(JANUARY, lent.size());
      lend(file, borrower, spelling);
      lent.add(path(file));
    }
    empty(borrower); // Only its earlier snapshots have them now.
    DataFile own = ledger.append(JANUARY, 100);
    Path namesake = Files.copy(path(own), folder.resolve(path(own).getFileName()));
    lend(own, borrower, file -> namesake.toString());

    release(way);

    assertThat(lent).allMatch(Files::exists);
    assertThat(path(own)).doesNotExist();
  }

  private String linkUnderAnotherName(String file) {
    try {
      return Files.createSymbolicLink(folder.resolve("alias.parquet"), LocalFiles.path(file))
          .toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @ParameterizedTest
  @EnumSource
  void filesOfATableThatNoCatalogKnowsStayIfItsMetadataLiesInTheLocation(Release way) {
    Ledger stranger = ledger("stranger", "sales", 2);
    DataFile lent = ledger.append(JANUARY, 1);
    lend(lent, stranger, file -> file);
    DataFile theirs = stranger.append(JANUARY, 2);
    forget(stranger);

    if (way == Release.SWEEP) {
      assertDeletesNothing(() -> release(way), "shared with another table");
    } else {
      release(way);
    }
    assertThat(List.of(path(lent), path(theirs))).allMatch(Files::exists);
  }

  @ParameterizedTest
  @EnumSource
  void filesImportedFromADeltaTableInTheLocationStay(Release way) throws IOException {
    DataFile own = ledger.append(JANUARY, 1);
    ledger.stray("old/_delta_log/00000000000000000000.json");
    Path theirs = Files.copy(path(own), ledger.folder().resolve("old/part-0.parquet"));
    lend(own, ledger, file -> LocalFiles.location(theirs));

    release(way);

    assertThat(theirs).exists();
    assertThat(path(own)).doesNotExist();
  }

  @Test
  void aLoanCountsAtOnceAndSoDoesOneOfATableInTheTrash() {
    Ledger borrower = elsewhere("borrower");
    DataFile first = ledger.append(JANUARY, 1);
    DataFile second = ledger.append(JANUARY, 2);
    expireAll();
    // Behind the back of every cache.
    lake.source("lake").load(borrower.name).orElseThrow().newAppend().appendFile(first).commit();
    Ledger dropped = elsewhere("dropped");
    lend(second, dropped, file -> file);
    drop(dropped);

    rewriteAll();
    assertThat(expireAll()).startsWith(0L);

    call("restore", dropped.name);
    assertThat(borrower.ids()).containsExactly(1L);
    assertThat(dropped.ids()).containsExactly(2L);
  }

  @Test
  void aDroppedTablesBorrowedFilesGoWithTheirLastBorrower() {
    keepTrashFor(Duration.ZERO);
    Path location = ledger.folder();
    Ledger borrower = elsewhere("borrower");
    DataFile lent = ledger.append(JANUARY, 1);
    lend(lent, borrower, file -> file);

    drop(ledger);
    restart(MaintenanceMode.MANUAL);
    agent.runOnce();
    assertThat(borrower.ids()).containsExactly(1L);
    assertThat(agent.trash().list()).isEmpty();

    drop(borrower);
    assertThat(location).doesNotExist();
    assertThat(store.trash.all()).isEmpty();
  }

  @Test
  void aStrangerIsFoundInTheMiddleOfALongHistoryWhichAloneIsSwept() {
    ledger.table().updateProperties().set("write.metadata.previous-versions-max", "5").commit();
    commit(ledger, 18);
    Ledger stranger = ledger("stranger", "sales", 2);
    stranger.append(JANUARY, 1);
    Set<Path> theirs = new HashSet<>(ledger.filesOnDisk());
    theirs.removeIf(file -> !file.toString().endsWith(".json"));
    String uuid = stranger.table().uuid().toString();
    forget(stranger);
    commit(ledger, 25);
    assertDeletesNothing(this::sweep, "shared with another table");

    theirs.stream()
        .filter(file -> file.toFile().exists() && text(file).contains(uuid))
        .forEach(LocalFiles::deleteQuietly);
    assertThat(sweep()).filteredOn(file -> file.toString().endsWith(".metadata.json")).hasSize(39);
  }

  @Test
  void aCopyThatWentItsOwnWayLongAgoIsFound() {
    ledger.table().updateProperties().set("write.metadata.previous-versions-max", "5").commit();
    Ledger copy = new Ledger(lake, new TableName("lake", "shop", "copy"));
    lake.registerTable(copy.name, TableUtil.metadataFileLocation(ledger.table()));
    copy.append(JANUARY, 1);
    copy.append(JANUARY, 2);
    forget(copy);
    commit(ledger, 25);

    assertDeletesNothing(this::sweep, "a copy that another catalog commits to");
  }

  private static void commit(Ledger table, int times) {
    Table handle = table.table();
    IntStream.range(0, times).forEach(i -> handle.updateProperties().set("n", "" + i).commit());
  }

  private static String text(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void theAgentsOwnPassesTakeTheSameCare() {
    Ledger borrower = elsewhere("borrower");
    DataFile lent = ledger.append(JANUARY, 1);
    DataFile own = ledger.append(JANUARY, 2);
    lend(lent, borrower, file -> file);
    empty(ledger);
    Ledger outer = ledger("outer", "outer", 2);
    ledger("inner", "outer/inner", 2);
    Path stray = outer.stray("data/stray");
    policy = policy.with(Setting.KEEP_SNAPSHOTS, 1);
    restart(MaintenanceMode.SCHEDULED);
    clock.skip(Duration.ofDays(8));

    assertThat(pass()).contains("expire_snapshots succeeded []", "remove_orphans skipped []");
    assertThat(List.of(path(lent), stray)).allMatch(Files::exists);
    assertThat(path(own)).doesNotExist();
  }

  @Test
  void aTableWithUnreadableMetadataCanBeDroppedAndLeavesItsFiles() throws IOException {
    DataFile file = ledger.append(JANUARY, 1);
    Files.writeString(LocalFiles.path(TableUtil.metadataFileLocation(ledger.table())), "{");

    release(Release.PURGE);

    assertThat(lake.tables()).isEmpty();
    assertThat(store.trash.all()).isEmpty();
    assertThat(path(file)).exists();
  }

  @Test
  void aViewInTheLocationStaysAndAHalfWrittenFileGoes() {
    ViewCatalog views = (ViewCatalog) lake.source("lake").tables();
    TableIdentifier view = TableIdentifier.of("shop", "v");
    views
        .buildView(view)
        .withSchema(Ledger.SCHEMA)
        .withDefaultNamespace(view.namespace())
        .withQuery("spark", "SELECT 1 x")
        .withLocation(ledger.table().location())
        .create();
    Path half = ledger.stray("metadata/00009-half.metadata.json");

    assertThat(sweep()).containsExactly(half);
    keepTrashFor(Duration.ZERO);
    drop(ledger);
    assertThat(views.loadView(view).sqlFor("spark").sql()).isEqualTo("SELECT 1 x");
  }

  @Test
  void metadataOfALaterFormatVersionIsSomeonesToo() throws IOException {
    Files.writeString(ledger.stray("metadata/00001-new.metadata.json"), "{\"format-version\": 9}");

    assertDeletesNothing(this::sweep, "shared with another table");
  }

  @Test
  void otherFormatsKeepTheirFoldersAtAnyDepthAndTheLocationItself() {
    List<String> signs =
        List.of(
            "_delta_log/00000000000000000000.json",
            ".hoodie/hoodie.properties",
            "schema/schema-0",
            "snapshot/snapshot-1",
            "delta_0000001_0000001_0000/bucket_00000",
            "base_0000005_v0000012/bucket_00000",
            "_spark_metadata/0",
            "_versions/1.manifest");
    for (int i = 0; i < signs.size(); i++) {
      for (String place : List.of("old" + i + "/", "data/a/b" + i + "/")) {
        ledger.stray(place + signs.get(i));
        ledger.stray(place + "part-0.parquet");
        ledger.stray(place + "bucket-0/data-1.parquet");
      }
    }
    ledger.stray("hive/day=1/delta_0000001_0000001/bucket_00000");
    ledger.stray("hive/day=2/000000_0");
    ledger.stray("new/_log_of_tomorrow/1");
    ledger.stray("new/part-0.parquet");
    ledger.stray("old/_SUCCESS");
    Path stray = ledger.stray("old/part-0.parquet");
    assertThat(sweep()).containsExactly(stray);

    for (String sign : signs) {
      Path file = ledger.stray(sign);
      assertDeletesNothing(this::sweep, "location is also that of");
      LocalFiles.deleteQuietly(file);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"metadata", "list"})
  void aNeighbourWithoutItsMetadataOrListKeepsItsLoansAndStopsNothing(String lost)
      throws IOException {
    Ledger borrower = elsewhere("borrower");
    DataFile lent = ledger.append(JANUARY, 1);
    DataFile own = ledger.append(JANUARY, 2);
    lend(lent, borrower, file -> file);
    Table table = borrower.table();
    Files.writeString(
        LocalFiles.path(
            lost.equals("list")
                ? table.currentSnapshot().manifestListLocation()
                : TableUtil.metadataFileLocation(table)),
        "{");

    release(Release.EXPIRY);

    assertThat(path(lent)).exists();
    assertThat(path(own)).doesNotExist();
  }

  @Test
  void aNeighbourWithoutAManifestStopsDeletionUntilItIsDropped() throws IOException {
    Ledger broken = elsewhere("broken");
    DataFile lent = ledger.append(JANUARY, 1);
    lend(lent, broken, file -> file);
    Files.delete(
        LocalFiles.path(
            broken.table().currentSnapshot().allManifests(broken.table().io()).get(0).path()));

    release(Release.DROP);
    assertThat(path(lent)).exists();
    assertThat(agent.trash().list()).hasSize(1);
    assertThat(store.events)
        .last()
        .extracting(MaintenanceEvent::reason)
        .asString()
        .contains("lake.other.broken", "repair or drop");

    drop(broken);
    clock.skip(Duration.ofHours(1));
    agent.runOnce();
    assertThat(path(lent)).doesNotExist();
  }

  @Test
  void anUnchangedNeighboursManifestsAreReadOnce() throws IOException {
    Ledger neighbour = elsewhere("neighbour");
    neighbour.append(JANUARY, 1);
    String theirs = neighbour.folder().toString();
    ledger.append(JANUARY, 1);
    assertThat(filesRead(() -> release(Release.EXPIRY))).anyMatch(file -> file.startsWith(theirs));

    DataFile own = ledger.append(JANUARY, 2);
    assertThat(filesRead(() -> release(Release.EXPIRY))).noneMatch(file -> file.startsWith(theirs));
    assertThat(path(own)).doesNotExist();
    keepTrashFor(Duration.ofDays(1));
    assertThat(filesRead(() -> drop(ledger))).noneMatch(file -> file.endsWith(".avro"));
  }

  private List<String> filesRead(Runnable work) throws IOException {
    Path dump = folder.resolve("reads.jfr");
    try (Recording recording = new Recording()) {
      recording.enable("jdk.FileRead").withoutThreshold().withoutStackTrace();
      recording.start();
      work.run();
      recording.dump(dump);
    }
    return RecordingFile.readAllEvents(dump).stream()
        .map(event -> String.valueOf(event.getString("path")))
        .toList();
  }
}
