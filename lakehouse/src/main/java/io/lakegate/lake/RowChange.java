package io.lakegate.lake;

import io.lakegate.api.scan.ScanFilter;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;

/**
 * What a statement does to a table's rows, worked out from the state that its {@link LakeView} has.
 * It conflicts with a commit that has since removed, or deleted rows from, a data file that it
 * removes or deletes rows from.
 *
 * @param removedDeletes those that the added ones replace, or whose data file is removed
 * @param deletedFrom the locations of the data files that the added deletes point into
 * @param conflictingRows rows that no other writer may have added meanwhile, such as those with the
 *     same keys; judged by the bounds of files
 */
public record RowChange(
    List<DataFile> added,
    List<DataFile> removed,
    List<DeleteFile> addedDeletes,
    List<DeleteFile> removedDeletes,
    Set<String> deletedFrom,
    ScanFilter conflictingRows) {

  public static RowChange adding(List<DataFile> files) {
    return replacing(List.of(), files);
  }

  public static RowChange replacing(List<DataFile> removed, List<DataFile> added) {
    return new RowChange(added, removed, List.of(), List.of(), Set.of(), ScanFilter.NONE);
  }

  public RowChange conflictingWith(ScanFilter rows) {
    return new RowChange(
        added,
        removed,
        addedDeletes,
        removedDeletes,
        deletedFrom,
        ScanFilter.or(List.of(conflictingRows, rows)));
  }

  boolean changesFiles() {
    return !(added.isEmpty()
        && removed.isEmpty()
        && addedDeletes.isEmpty()
        && removedDeletes.isEmpty());
  }
}
