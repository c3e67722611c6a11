package io.lakegate.lake.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.JavaDeletes;
import io.lakegate.lake.LakeTest;
import io.lakegate.lake.TestLake;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** A manifest that a scan has no need of is taken away, so that reading it would fail. */
class ManifestReadsTest extends LakeTest {
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(1, "id", Types.IntegerType.get()),
          Types.NestedField.optional(2, "part", Types.StringType.get()));

  private final TableName name =
      lake.create(SCHEMA, PartitionSpec.builderFor(SCHEMA).identity("part").build(), Map.of());

  private void removeManifestsOfLastCommit() {
    Table table = lake.table(name);
    table.currentSnapshot().allManifests(table.io()).stream()
        .filter(manifest -> manifest.snapshotId() == table.currentSnapshot().snapshotId())
        .forEach(manifest -> table.io().deleteFile(manifest.path()));
  }

  @Test
  void theDeletesOfOtherPartitionsAreNotRead() {
    lake.insert(name, "VALUES (1, 'a'), (2, 'a'), (3, 'b'), (4, 'b')");
    Table table = lake.table(name);
    List<DataFile> files = new ArrayList<>(lake.files(name));
    files.sort(Comparator.comparing(file -> file.partition().get(0, String.class)));
    for (DataFile file : files) {
      table
          .newRowDelta()
          .addDeletes(JavaDeletes.positions(table, FileFormat.PARQUET, List.of(file), 0))
          .commit();
    }
    removeManifestsOfLastCommit();

    ScanFilter first = new ScanFilter.Compare(2, ScanFilter.Operator.EQ, "a");
    assertThat(lake.query("FROM " + lake.relation(TableRef.of(name), first)))
        .containsExactly("2|a");
    TestLake.assertFails(ErrorCode.IO_ERROR, "missing", () -> lake.rows(name));
  }

  @Test
  void aPreviewReadsOnlyManifestsWithEnoughRows() {
    for (int commit = 0; commit < 3; commit++) {
      lake.insert(name, "VALUES (1, 'a'), (2, 'a')");
    }
    removeManifestsOfLastCommit();

    assertThat(preview(4).size().rows()).isEqualTo(4);
    TestLake.assertFails(ErrorCode.IO_ERROR, "missing", () -> preview(5));
  }

  private ScanPlan preview(long rows) {
    return lake.lakehouse
        .view()
        .plan(
            new TableScan(
                TableRef.of(name), List.of(), ScanFilter.ALL, Set.of(), Set.of(), Set.of(), rows));
  }
}
