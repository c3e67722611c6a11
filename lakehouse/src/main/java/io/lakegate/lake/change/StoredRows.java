package io.lakegate.lake.change;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.scan.RowLocation;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.catalog.PromptPool;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.scan.PlannedFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;

/** Reads the table that is changed, and remembers the files that its rows were located in. */
final class StoredRows {
  private final LakeView lake;
  private final TableName name;
  private final Map<Long, Located> files = new HashMap<>();
  private final List<ScanFilter> searched = new ArrayList<>();

  /** A data file, and a plan that knows its deletes. */
  record Located(PlannedFile file, FileScan plan) {
    List<DeleteFile> positionDeletes() {
      return plan.deletes().positionDeletes(file);
    }

    /** Those that concern no other data file. */
    List<DeleteFile> ownDeletes() {
      return positionDeletes().stream().filter(ContentFileUtil::isFileScoped).toList();
    }

    PositionDeleteIndex load(List<DeleteFile> deletes) {
      FileIO io = plan.table().io();
      return deletes.isEmpty()
          ? PositionDeleteIndex.empty()
          : new BaseDeleteLoader(
                  each -> io.newInputFile(each.location(), each.fileSizeInBytes()),
                  PromptPool.INSTANCE)
              .loadPositionDeletes(deletes, file.location());
    }

    DataFile dataFile() {
      DataFiles.Builder builder =
          DataFiles.builder(file.spec())
              .withPath(file.location())
              .withFormat(file.format())
              .withFileSizeInBytes(file.bytes())
              .withRecordCount(file.rows());
      return (file.spec().isPartitioned() ? builder.withPartition(file.partition()) : builder)
          .build();
    }
  }

  StoredRows(LakeView lake, TableName name) {
    this.lake = lake;
    this.name = name;
  }

  /** To write files for. */
  Table table() {
    return lake.changes().table(name);
  }

  List<TableColumn> columns() {
    return lake.table(TableRef.of(name)).orElseThrow().columns();
  }

  FileScan plan(List<TableColumn> columns, ScanFilter filter) {
    return (FileScan)
        lake.plan(new TableScan(TableRef.of(name), columns, filter, Set.of(), Set.of(), Set.of()));
  }

  /** The files that can hold some keys, with the locations of their rows. */
  FileScan search(List<TableColumn> columns, ScanFilter keys) {
    searched.add(keys);
    FileScan plan =
        plan(Stream.concat(columns.stream(), RowLocation.COLUMNS.stream()).toList(), keys);
    remember(plan);
    return plan;
  }

  /** What other writers must not have added, for the searches to have been complete. */
  ScanFilter searched() {
    return ScanFilter.or(searched);
  }

  void remember(FileScan plan) {
    for (PlannedFile file : plan.files()) {
      Located known = files.putIfAbsent(file.number(), new Located(file, plan));
      if (known != null && !known.file().location().equals(file.location())) {
        throw new IllegalStateException("Two files have the number " + file.number());
      }
    }
  }

  Located file(long number) {
    return requireNonNull(files.get(number));
  }
}
