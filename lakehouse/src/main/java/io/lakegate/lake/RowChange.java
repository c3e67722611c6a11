package io.lakegate.lake;

import com.google.common.collect.Sets;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.lake.catalog.Tables;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DeleteFileSet;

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

  /** The sum of this change and one that was worked out on its result. */
  RowChange then(RowChange next) {
    Set<String> gone = Tables.locations(next.removed);
    Set<String> ours = gone.isEmpty() ? Set.of() : Tables.locations(added);
    DeleteFileSet replaced = DeleteFileSet.of(next.removedDeletes);
    DeleteFileSet ourDeletes = DeleteFileSet.of(addedDeletes);
    return new RowChange(
        join(added.stream().filter(file -> !gone.contains(file.location())), next.added.stream()),
        join(
            removed.stream(),
            next.removed.stream().filter(file -> !ours.contains(file.location()))),
        join(
            addedDeletes.stream()
                .filter(file -> !replaced.contains(file))
                .filter(file -> !gone.contains(ContentFileUtil.referencedDataFileLocation(file))),
            next.addedDeletes.stream()),
        join(
            removedDeletes.stream(),
            next.removedDeletes.stream().filter(file -> !ourDeletes.contains(file))),
        Set.copyOf(Sets.union(deletedFrom, next.deletedFrom)),
        next.conflictingRows.equals(ScanFilter.NONE)
            ? conflictingRows
            : ScanFilter.or(List.of(conflictingRows, next.conflictingRows)));
  }

  private static <T> List<T> join(Stream<T> first, Stream<T> second) {
    return Stream.concat(first, second).toList();
  }

  Set<String> addedLocations() {
    return Stream.<ContentFile<?>>concat(added.stream(), addedDeletes.stream())
        .map(ContentFile::location)
        .collect(Collectors.toSet());
  }

  boolean onlyAdds() {
    return removed.isEmpty() && addedDeletes.isEmpty() && removedDeletes.isEmpty();
  }

  boolean changesFiles() {
    return !added.isEmpty() || !onlyAdds();
  }
}
