package io.lakegate.agent;

import static io.lakegate.agent.Ledger.JANUARY;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.LocalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrphanRemovalTest extends LedgerFixture {
  @Test
  void onlyTheOldStrayGoes() throws IOException {
    ledger = ledger("v3", "v3", 3);
    ledger.table().updateSpec().addField("day").commit();
    ledger.append(JANUARY, 1, 2, 3);
    ledger.deleteByPosition(2);
    call("compute_table_stats");
    call("compute_partition_stats");
    Table table = ledger.table();
    table
        .newAppend()
        .appendFile(Ledger.write(table, JANUARY, "on a branch", 4))
        .toBranch("audit")
        .commit();
    table.newAppend().appendFile(Ledger.write(table, JANUARY, "staged", 5)).stageOnly().commit();
    ledger.stray("metadata/version-hint.text");
    ledger.stray("data/_SUCCESS");
    ledger.stray("data/.old.parquet.crc");
    ledger.stray("_temporary/0/part-0");
    Path old = ledger.stray("data/_day=1/old.parquet");
    clock.skip(Duration.ofDays(8));
    Files.setLastModifiedTime(
        ledger.stray("data/uncommitted.parquet"),
        FileTime.from(clock.instant().minus(Duration.ofDays(6))));
    Set<Path> files = ledger.filesOnDisk();
    var history = ledger.history();

    assertThat(call("remove_orphan_files", "dry_run", true))
        .containsExactly(List.of(LocalFiles.location(old)));
    assertThat(ledger.filesOnDisk()).isEqualTo(files);
    assertThat(health(ledger.name).observed().orphanBytes()).isEqualTo(5);
    assertThat(call("remove_orphan_files")).containsExactly(List.of(LocalFiles.location(old)));

    files.remove(old);
    assertThat(ledger.filesOnDisk())
        .filteredOn(file -> !file.toString().endsWith(".trashed"))
        .containsExactlyInAnyOrderElementsOf(files);
    assertThat(ledger.history()).isEqualTo(history);
    assertThat(health(ledger.name).observed().orphanBytes()).isZero();
  }

  @Test
  void aFileIsLiveHoweverItsPathIsSpelt() {
    for (UnaryOperator<String> spelling :
        List.<UnaryOperator<String>>of(
            path -> path,
            path -> "file:" + path,
            path -> "file://localhost" + path,
            path -> "file://" + path.replace("/data/", "//data/./"),
            path -> path.replace("/data/", "/metadata/../data/"))) {
      appendAs(spelling);
    }
    clock.skip(Duration.ofDays(8));

    assertThat(call("remove_orphan_files")).isEmpty();
    assertThat(ledger.ids()).hasSize(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/d%61ta/", "/DATA/", "/../link/data/", "//elsewhere"})
  void aSpellingThatCannotBeExplainedStopsTheSweep(String folderName) throws IOException {
    Files.createSymbolicLink(ledger.folder().resolveSibling("link"), ledger.folder());
    appendAs(
        path ->
            folderName.startsWith("//")
                ? "file:" + folderName + path
                : path.replace("/data/", folderName));
    ledger.stray("data/old.parquet");
    clock.skip(Duration.ofDays(8));

    assertDeletesNothing(
        () -> call("remove_orphan_files"), "does not match the metadata", "may be the live file");
  }

  @Test
  void aMissingFileOrManifestStopsTheSweep() throws IOException {
    DataFile file = ledger.append(JANUARY, 1);
    ledger.stray("data/old.parquet");
    clock.skip(Duration.ofDays(8));

    Files.delete(LocalFiles.path(file.location()));
    assertDeletesNothing(() -> call("remove_orphan_files"), "lacks the live file");
    Files.delete(
        LocalFiles.path(
            ledger.table().currentSnapshot().allManifests(ledger.table().io()).get(0).path()));
    assertDeletesNothing(() -> call("remove_orphan_files"), "missing");
  }

  @Test
  void aSiblingIsLeftAloneAndANestedOrSharedLocationIsRefused() {
    ledger.append(JANUARY, 1);
    Ledger sibling = ledger("sales_old", "sales_old", 2);
    sibling.append(JANUARY, 2);
    clock.skip(Duration.ofDays(8));
    assertThat(call("remove_orphan_files")).isEmpty();
    assertThat(sibling.ids()).containsExactly(2L);

    Ledger nested = ledger("eu", "sales/eu", 2);
    nested.append(JANUARY, 3);
    assertDeletesNothing(() -> call("remove_orphan_files"), "nested", "lake.shop.eu");
    assertDeletesNothing(
        () -> call("remove_orphan_files", nested.name), "nested", "lake.shop.sales");
    forget(nested);
    assertDeletesNothing(() -> call("remove_orphan_files"), "another table is nested");

    ledger = ledger("twin", "sales_old", 2);
    assertDeletesNothing(() -> call("remove_orphan_files"), "shared with lake.shop.sales_old");
    forget(sibling);
    assertDeletesNothing(() -> call("remove_orphan_files"), "shared with another table");
  }

  @Test
  void aFolderThatAnotherTableWritesToIsRefused() {
    Ledger guest = ledger("guest", "guest", 2);
    guest
        .table()
        .updateProperties()
        .set("write.data.path", ledger.table().location() + "/data")
        .commit();
    guest.append(JANUARY, 1);
    clock.skip(Duration.ofDays(8));

    assertDeletesNothing(() -> call("remove_orphan_files"), "nested", "lake.shop.guest");
  }

  @Test
  void aCopyThatAnotherCatalogCommitsToIsRefused() {
    ledger.append(JANUARY, 1);
    Ledger copy = new Ledger(lake, new TableName("lake", "shop", "copy"));
    call(
        "register_table",
        copy.name,
        "metadata_file",
        TableUtil.metadataFileLocation(ledger.table()));
    copy.append(JANUARY, 2);
    copy.append(JANUARY, 3);
    clock.skip(Duration.ofDays(8));

    assertDeletesNothing(() -> call("remove_orphan_files"), "shares its files with lake.shop.copy");
    assertDeletesNothing(this::expireAll, "shares its files with lake.shop.copy");
    forget(copy);
    assertDeletesNothing(
        () -> call("remove_orphan_files"), "a copy that another catalog commits to");
  }

  @Test
  void anImplausibleDeleteNeedsTheCallersWord() {
    IntStream.range(0, 100).forEach(i -> ledger.stray("data/" + i + ".parquet"));
    clock.skip(Duration.ofDays(8));

    assertDeletesNothing(() -> call("remove_orphan_files"), "implausibly, 100 files with 100%");
    assertThat(call("remove_orphan_files", "max_percent", 100L)).hasSize(100);
  }

  @Test
  void argumentsCannotReachYoungFilesOrOtherFolders() {
    ledger.stray("data/young.parquet");

    assertDeletesNothing(
        () -> call("remove_orphan_files", "older_than", clock.instant().minusSeconds(23 * 3600)),
        "24 hours");
    assertDeletesNothing(
        () -> call("remove_orphan_files", "location", ledger.table().location() + "/.."),
        "not inside");
    assertDeletesNothing(
        () -> call("remove_orphan_files", "prefix_mismatch_mode", "DELETE"),
        "prefix_mismatch_mode");
  }

  private void appendAs(UnaryOperator<String> spelling) {
    Table table = ledger.table();
    DataFile file = Ledger.write(table, JANUARY, "", 1);
    String location = spelling.apply(LocalFiles.path(file.location()).toString());
    table
        .newFastAppend()
        .appendFile(DataFiles.builder(table.spec()).copy(file).withPath(location).build())
        .commit();
  }
}
