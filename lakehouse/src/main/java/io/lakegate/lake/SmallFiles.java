package io.lakegate.lake;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableVersion;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.scan.ScanPlanner;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.PartitionSet;

/** Joins the small files that a transaction's statements have staged for one table. */
final class SmallFiles {
  private static final long SMALL_BYTES = 2 << 20;

  /** How many files beyond one for each partition are worth a rewrite. */
  private static final int SURPLUS = 8;

  private SmallFiles() {}

  /** Empty while there are too few. */
  static Optional<RowChange> join(
      PendingTable table,
      StagedFiles staged,
      ScanPlanner planner,
      BiFunction<Table, FileScan, List<DataFile>> writer) {
    TableMetadata metadata = table.defined().metadata();
    RowChange rows = table.withoutBuffer().rows();
    List<DataFile> small =
        rows.added().stream()
            .filter(file -> file.fileSizeInBytes() < SMALL_BYTES && staged.has(file.location()))
            .toList();
    PartitionSet partitions = PartitionSet.create(metadata.specsById());
    small.forEach(file -> partitions.add(file.specId(), file.partition()));
    // In format 3 an updated row keeps its id, which only the statement's own file has.
    if (small.size() < 2 * partitions.size() - 1 + SURPLUS
        || (metadata.formatVersion() >= 3 && !rows.onlyAdds())) {
      return Optional.empty();
    }
    TableState state = table.state();
    List<TableColumn> columns = state.columns(TableVersion.CURRENT).columns();
    FileScan all =
        planner.plan(
            state,
            new TableScan(
                TableRef.of(table.name()), columns, ScanFilter.ALL, Set.of(), Set.of(), Set.of()));
    Set<String> locations = Tables.locations(small);
    FileScan files =
        all.only(all.files().stream().filter(file -> locations.contains(file.location())).toList());
    if (files.files().size() != small.size()) {
      throw new IllegalStateException("A staged file is missing from its transaction's plan");
    }
    return Optional.of(RowChange.replacing(small, writer.apply(table.handle(), files)));
  }
}
