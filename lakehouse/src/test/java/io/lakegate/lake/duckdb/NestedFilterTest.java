package io.lakegate.lake.duckdb;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.TestLake;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.scan.ReadPlanner;
import io.lakegate.lake.write.WriteOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NestedFilterTest {
  private static final int GROUP = 2048;
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "padding", Types.StringType.get()),
          optional(
              2,
              "s",
              Types.StructType.of(
                  optional(3, "tags", Types.ListType.ofOptional(6, Types.LongType.get())),
                  optional(4, "down", Types.LongType.get()),
                  optional(5, "up", Types.LongType.get()))));

  @Test
  void aFieldSkipsRowGroupsByItsIdWhereverItHasMoved(@TempDir Path folder) {
    try (TestLake lake = new TestLake(folder, CatalogConfig.embedded("lake", folder), 8 << 20)) {
      TableName name = lake.create(SCHEMA, PartitionSpec.unpartitioned(), Map.of());
      Table table = lake.table(name);
      String rows =
          "SELECT sha256(i::text), {tags: [-1], down: 20000 - i, up: i} FROM range(20000) t(i)";
      WriteOptions options =
          new WriteOptions(Long.MAX_VALUE, GROUP, SortOrder.unsorted(), Set.of(), "", 0);
      table.newAppend().appendFile(lake.write(table, rows, options).get(0)).commit();
      table.updateSchema().moveFirst("s.up").addColumn("s", "late", Types.LongType.get()).commit();
      lake.lakehouse.refresh(name);

      assertThat(firstRowsRead(lake, name, "s.up", 5000)).containsExactly(2L * GROUP);
      assertThat(firstRowsRead(lake, name, "s.down", 5000)).containsExactly(7L * GROUP);
      assertThat(firstRowsRead(lake, name, "s.late", 5000)).startsWith(0L);
      assertThat(firstRowsRead(lake, name, "s.up", 20_000)).isEmpty();
    }
  }

  private static List<Long> firstRowsRead(TestLake lake, TableName name, String field, long value) {
    LakeView view = lake.lakehouse.view();
    TableRef ref = TableRef.of(name);
    int id = lake.table(name).schema().findField(field).fieldId();
    ScanFilter filter = new ScanFilter.Compare(id, ScanFilter.Operator.EQ, value);
    List<TableColumn> columns = view.table(ref).orElseThrow().columns();
    FileScan plan =
        (FileScan) view.plan(new TableScan(ref, columns, filter, Set.of(), Set.of(), Set.of()));
    ReadPlanner planner =
        new ReadPlanner(
            TableStorage.of(plan.table().io()), plan.schema(), null, Set.of(1, 2), plan.demand());
    return plan.files().stream()
        .map(file -> planner.plan(file, ReadPlanner.Pieces.SMALL, bytes -> true, () -> {}))
        .flatMap(read -> read.pieces().stream())
        .map(piece -> piece.rows().first())
        .toList();
  }
}
