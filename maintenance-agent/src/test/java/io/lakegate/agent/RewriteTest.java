package io.lakegate.agent;

import static io.lakegate.agent.Ledger.FEBRUARY;
import static io.lakegate.agent.Ledger.JANUARY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.store.MaintenanceEvent.Status;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.Declarations;
import io.lakegate.api.table.Index;
import io.lakegate.compactor.DeleteRewrite;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.DuckDbSql;
import io.lakegate.lake.type.StoredDeclarations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.SortField;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rewrites of tables with deletes, lineage and a past, beside other writers. */
@Tag("slow")
class RewriteTest extends LedgerFixture {
  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void aDeleteDuringARewriteCostsOnlyItsOwnPartitionASecondTry(int version) {
    ledger = ledger("t", "t", version);
    ledger.table().updateSpec().addField("day").commit();
    ledger.append(JANUARY, 1, 2, 3);
    ledger.append(FEBRUARY, 4, 5);
    race = () -> ledger.deleteByPosition(2);

    assertThat(rewriteAll()).startsWith(2L, 2L).endsWith(0L, 1L);

    assertThat(ledger.ids()).containsExactly(1L, 3L, 4L, 5L);
    assertThat(store.events).extracting(event -> event.after().rows()).containsExactly(2L, 2L);
    assertThat(store.events.get(0).reason()).contains("left out 1 partition");
    expireAll();
    assertThat(ledger.folder().resolve("data").toFile().list()).hasSize(2);
  }

  @Test
  void aRewriteSortsByAnIndexUntilTheTableHasAnOrder() {
    ledger.append(FEBRUARY, 1, 2);
    ledger.append(JANUARY, 3);
    int day = ledger.table().schema().findField("day").fieldId();
    Declarations indexed =
        Declarations.NONE.withIndexes(List.of(Index.on("by_day", Index.Kind.HINT, List.of(day))));
    ledger
        .table()
        .updateProperties()
        .set(StoredDeclarations.PROPERTY, StoredDeclarations.property(indexed).orElseThrow())
        .commit();

    rewriteAll();

    assertThat(Ledger.read(IcebergGenerics.read(ledger.table())).get(0).getField("id"))
        .isEqualTo(3L);
    assertThat(ledger.table().sortOrder().fields())
        .singleElement()
        .returns(day, SortField::sourceId);
  }

  @Test
  void anUpsertDuringARewriteHoldsThroughAManifestRewrite() {
    ledger.append(JANUARY, 1, 2);
    ledger.append(JANUARY, 3);
    race = () -> ledger.upsert(JANUARY, 2, "again");

    rewriteAll();
    assertThat(call("rewrite_manifests").get(0)).endsWith(1L);

    assertThat(ledger.rows())
        .containsExactly("1|2026-01-15|new", "2|2026-01-15|again", "3|2026-01-15|new");
    assertThat(store.events).allMatch(event -> event.status() == Status.SUCCEEDED);
  }

  @Test
  void anEqualityDeleteInAnOldPartitionFollowsRowsThatMoveToANewOne() {
    ledger.table().updateSpec().addField(Expressions.month("day")).commit();
    ledger.append(JANUARY, 1, 2);
    ledger.table().updateSpec().removeField("day_month").addField("day").commit();
    race =
        () ->
            ledger
                .table()
                .newRowDelta()
                .addDeletes(Ledger.equalityDelete(ledger.table(), 1, JANUARY, 2))
                .commit();

    rewriteAll();

    assertThat(ledger.ids()).containsExactly(1L);
  }

  @Test
  void aGlobalEqualityDeleteStaysWhileAnyPartitionNeedsIt() {
    policy = Policy.EMPTY.with(Setting.DELETE_FILES_WARNING, "500%");
    restart(MaintenanceMode.MANUAL);
    ledger.table().updateSpec().addField("day").commit();
    ledger.append(FEBRUARY, 2, 9);
    LongStream.range(0, 5).forEach(id -> ledger.append(JANUARY, id));
    ledger
        .table()
        .newRowDelta()
        .addDeletes(Ledger.equalityDelete(ledger.table(), 0, null, 2))
        .commit();

    assertThat(
            call("rewrite_data_files", "options", Map.of("remove-dangling-deletes", "true")).get(0))
        .startsWith(5L, 1L)
        .endsWith(0L);
    assertThat(ledger.ids()).containsExactly(0L, 1L, 3L, 4L, 9L);
    assertThat(rewriteAll()).endsWith(1L);
    assertThat(ledger.ids()).containsExactly(0L, 1L, 3L, 4L, 9L);
  }

  @Test
  void rowsKeepTheirLineage() {
    ledger = ledger("t", "t", 3);
    ledger.append(JANUARY, 10, 11);
    ledger.append(JANUARY, 12, 13);
    ledger.deleteByPosition(11);

    call("rewrite_data_files", "sort_order", "id DESC");
    assertThat(lineage()).containsExactly("13 3 2", "12 2 2", "10 0 1");
    assertThat(ledger.table().currentSnapshot().summary()).containsEntry("total-delete-files", "0");
    assertThat(ledger.table().sortOrder().isUnsorted()).isTrue();

    ledger.append(JANUARY, 14);
    List<String> before = lineage();
    call("rewrite_manifests");
    rewriteAll();
    assertThat(lineage()).containsExactlyInAnyOrderElementsOf(before).contains("10 0 1");
  }

  @Test
  void rowsThatGetTheirIdsDuringARewriteKeepThem() {
    ledger.append(JANUARY, 10, 11);
    ledger.table().updateProperties().set("format-version", "3").commit();
    List<String> numbered = new ArrayList<>();
    race =
        () -> {
          ledger.append(JANUARY, 12);
          numbered.addAll(lineage());
        };

    rewriteAll();

    assertThat(lineage()).hasSize(3).containsExactlyInAnyOrderElementsOf(numbered);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void positionDeletesAreMergedAndDanglingOnesDropped(int version) {
    ledger.append(JANUARY, 1, 2, 3, 4);
    DataFile gone = ledger.append(JANUARY, 5, 6);
    LongStream.of(1, 3, 5).forEach(ledger::deleteByPosition);
    ledger.table().newDelete().deleteFile(gone).commit();
    ledger.table().updateProperties().set("format-version", "" + version).commit();

    assertThat(call("rewrite_position_delete_files").get(0)).startsWith(3L, 1L);

    assertThat(ledger.ids()).containsExactly(2L, 4L);
    assertThat(TableFiles.outline(ledger.table()).deletes().values().stream().flatMap(List::stream))
        .extracting(DeleteFile::format)
        .containsExactly(version == 2 ? FileFormat.PARQUET : FileFormat.PUFFIN);
    assertThat(call("rewrite_position_delete_files").get(0)).startsWith(0L, 0L);
  }

  @Test
  void aDeleteFileIsNotDroppedAfterARollbackHasRevivedItsRows() {
    DataFile file = ledger.append(JANUARY, 1, 2);
    ledger.deleteByPosition(1);
    long withRows = ledger.snapshot();
    ledger.table().newDelete().deleteFile(file).commit();
    DeleteRewrite dangling =
        new DeleteRewrite(TableFiles.outline(ledger.table()), partition -> true, 2);
    call("rollback_to_snapshot", "snapshot_id", withRows);

    assertThatThrownBy(() -> dangling.run(ledger.table(), Runnable::run, new Cancellation()))
        .hasMessageContaining("rolled back");
    assertThat(ledger.ids()).containsExactly(2L);
  }

  @Test
  void everyPartitionSpecAndNullPartitionSurvivesTheSequence() {
    ledger.table().updateSpec().addField(Expressions.month("day")).commit();
    Stream.of(JANUARY, JANUARY.plusDays(1), FEBRUARY, null).forEach(day -> ledger.append(day, 2));
    ledger.table().updateSpec().removeField("day_month").addField("day").commit();
    Stream.of(JANUARY, FEBRUARY, null).forEach(day -> ledger.append(day, 3));
    ledger.table().updateProperties().set("commit.manifest.target-size-bytes", "20000").commit();
    var before = ledger.history().get(ledger.snapshot());

    call("rewrite_manifests");
    assertThat(ledger.table().currentSnapshot().allManifests(ledger.table().io()))
        .hasSizeLessThan(7)
        .extracting(ManifestFile::partitionSpecId)
        .containsOnly(1, 2);
    assertThat(ledger.history().get(ledger.snapshot())).isEqualTo(before);
    rewriteAll();
    assertThat(call("maintain")).extracting(row -> row.get(1)).containsOnly("succeeded");
    assertThat(ledger.history().get(ledger.snapshot())).isEqualTo(before);
  }

  @Test
  void importedFilesKeepTheirValuesAndGainFieldIds() throws IOException {
    Table table = ledger.table();
    table.updateSpec().addField("day").commit();
    table
        .updateProperties()
        .set(
            "schema.name-mapping.default",
            NameMappingParser.toJson(MappingUtil.create(table.schema())))
        .commit();
    Path file = ledger.folder().resolve("imported.parquet");
    try (DuckDbSession session = session()) {
      session.execute(
          "COPY (SELECT 'kept' AS note, range AS id FROM range(2)) TO "
              + DuckDbSql.string(file.toString()));
    }
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(LocalFiles.location(file))
                .withFileSizeInBytes(Files.size(file))
                .withRecordCount(2)
                .withPartitionPath("day=" + JANUARY)
                .build())
        .commit();
    table.updateSchema().renameColumn("note", "remark").commit();
    table.newRowDelta().addDeletes(Ledger.equalityDelete(table, 0, null, 0)).commit();

    rewriteAll();

    ledger.table().updateProperties().remove("schema.name-mapping.default").commit();
    assertThat(ledger.rows()).containsExactly("1|2026-01-15|kept");
  }

  @Test
  void nestedFieldsKeepTheirValuesThroughARename() throws IOException {
    Table table = ledger.table();
    table
        .updateSchema()
        .addColumn(
            "place", Types.StructType.of(NestedField.optional(9, "a", Types.IntegerType.get())))
        .commit();
    insert(ledger.name, "SELECT 1, NULL, NULL, {'a': 7}");
    table = ledger.table();
    table
        .updateSchema()
        .renameColumn("place.a", "b")
        .updateColumn("place.a", Types.LongType.get())
        .commit();
    table.updateSchema().addColumn("place", "a", Types.IntegerType.get()).commit();

    rewriteAll();

    Record place =
        (Record) Ledger.read(IcebergGenerics.read(ledger.table())).get(0).getField("place");
    assertThat(Arrays.asList(place.getField("b"), place.getField("a"))).containsExactly(7L, null);
  }

  @Test
  void sketchesCountDistinctValuesAndBuildOnEarlierOnes() throws IOException {
    DataFile first = ledger.append(JANUARY, LongStream.range(0, 500).toArray());
    ledger.deleteByPosition(7);
    call("compute_table_stats");
    assertThat(distinctValues()).containsExactly("499", "1", "1");

    ledger.append(FEBRUARY, LongStream.range(400, 700).toArray());
    Files.delete(LocalFiles.path(first.location())); // Only the appended rows may be read.
    call("compute_table_stats");
    assertThat(distinctValues()).containsExactly("699", "2", "1");
  }

  private List<String> distinctValues() {
    return ledger.table().statisticsFiles().stream()
        .filter(file -> file.snapshotId() == ledger.snapshot())
        .flatMap(file -> file.blobMetadata().stream())
        .map(blob -> blob.properties().get("ndv"))
        .toList();
  }

  private List<String> lineage() {
    Table table = ledger.table();
    return Ledger.read(
            IcebergGenerics.read(table)
                .project(MetadataColumns.schemaWithRowLineage(table.schema())))
        .stream()
        .map(
            row ->
                row.get(0)
                    + " "
                    + row.getField("_row_id")
                    + " "
                    + row.getField("_last_updated_sequence_number"))
        .toList();
  }
}
