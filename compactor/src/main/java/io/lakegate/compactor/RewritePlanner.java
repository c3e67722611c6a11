package io.lakegate.compactor;

import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.layout.TableLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/**
 * Picks the files of a partition that are worth rewriting in a given layout.
 *
 * <p>Files are merged in tiers: a file, or a {@linkplain SortedRuns run} of them, only with others
 * that together outweigh it. So a row is rewritten once each time that the rows around it double,
 * and small appends never drag in the rest of the table.
 */
public final class RewritePlanner {
  /** Unsorted files are sorted, however few, once they hold this share of a partition. */
  private static final double UNSORTED_SHARE = 0.2;

  private static final double DELETED_SHARE = 0.3;

  /**
   * A merge is this many times as large as any of its parts. A sort is dearer, so it waits longer.
   */
  private static final double PACKED_GROWTH = 2;

  private static final double SORTED_GROWTH = 2.5;

  /** A file is small below this part of the size that it should have. */
  private static final int SMALL = 3;

  private final IdentityHashMap<PartitionFiles, List<PartitionFiles>> runs =
      new IdentityHashMap<>();
  private final TableFiles table;
  private final TableLayout layout;
  private final @Nullable Long fileSize;
  private final int minInputFiles;

  /**
   * Plans for one state of a table.
   *
   * @param fileSize null for the table's own property or, failing that, a size that suits the data
   * @param minInputFiles the fewest files that are worth merging
   */
  public RewritePlanner(
      TableFiles table, TableLayout layout, @Nullable Long fileSize, int minInputFiles) {
    String property = table.table().properties().get(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES);
    this.table = table;
    this.layout = layout;
    this.fileSize = fileSize == null && property != null ? Long.valueOf(property) : fileSize;
    this.minInputFiles = minInputFiles;
  }

  public FileLayout layout(PartitionFiles partition) {
    return FileLayout.of(partition.volume(), layout, fileSize);
  }

  /** All files of the partition's sort, if one has begun in slices. It goes before other work. */
  public Optional<FileGroup> unfinished(PartitionFiles partition) {
    return SortPass.of(table, partition, layout)
        .flatMap(
            pass ->
                with(partition, Optional.empty(), file -> pass.reads(file) || pass.wrote(file)));
  }

  /** The small files, if there are enough of them to merge. */
  public Optional<FileGroup> smallFiles(PartitionFiles partition) {
    return group(partition, mergeable(small(partition)));
  }

  /**
   * The small files, the runs that overlap, and the files that break the order if they are a real
   * part of the partition.
   */
  public Optional<FileGroup> smallAndUnsortedFiles(PartitionFiles partition) {
    List<DataFile> chosen = new ArrayList<>(mergeable(small(partition)));
    if (layout.isOrdered()) {
      PartitionFiles unsorted = partition.only(file -> !isInOrder(file));
      List<DataFile> toSort =
          unsorted.rows() >= UNSORTED_SHARE * partition.rows()
                  && unsorted.rows() > layout(partition).rowGroupRows()
              ? unsorted.files()
              : mergeable(runs(partition, file -> !isInOrder(file)));
      // They would be one more run.
      List<List<DataFile>> sorted = new ArrayList<>(runs(partition, this::isInOrder));
      sorted.addAll(toSort.isEmpty() ? List.of() : List.of(toSort));
      chosen.addAll(toSort);
      chosen.addAll(mergeable(sorted));
    }
    return group(partition, chosen);
  }

  /** The small files, even if one of them holds most of their rows. */
  public Optional<FileGroup> allSmallFiles(PartitionFiles partition) {
    List<List<DataFile>> small = small(partition);
    return group(partition, small.size() >= minInputFiles ? joined(small) : List.of());
  }

  /**
   * Adds to a group the files whose deletes are worth applying: all whose deletes are costly, once
   * the partition has enough delete files, and otherwise those that have lost many of their rows.
   *
   * @param share the delete files for each data file that are enough
   */
  public Optional<FileGroup> withDeletes(
      PartitionFiles partition, Optional<FileGroup> group, double share) {
    boolean many = table.costlyDeleteFiles(partition.files()) >= share * partition.files().size();
    return with(partition, group, file -> many ? table.hasCostlyDeletes(file) : isHollow(file));
  }

  /** Adds to a group the files that pass a test. */
  public Optional<FileGroup> with(
      PartitionFiles partition, Optional<FileGroup> group, Predicate<DataFile> test) {
    List<DataFile> chosen = new ArrayList<>(partition.only(test).files());
    group.ifPresent(planned -> chosen.addAll(planned.input().files()));
    return group(partition, chosen);
  }

  private boolean isHollow(DataFile file) {
    long deleted =
        table.deletesOf(file).stream()
            .filter(ContentFileUtil::isFileScoped)
            .mapToLong(DeleteFile::recordCount)
            .sum();
    return deleted > 1 && deleted >= DELETED_SHARE * file.recordCount();
  }

  /**
   * The new files are sized for the runs that they come from, which they will replace or rejoin.
   */
  private Optional<FileGroup> group(PartitionFiles partition, List<DataFile> chosen) {
    if (chosen.isEmpty()) {
      return Optional.empty();
    } else if (!layout.isOrdered()) {
      return Optional.of(new FileGroup(partition.only(chosen), layout(partition)));
    }
    Set<String> locations = Tables.locations(chosen);
    List<DataFile> sources =
        joined(
            runs(partition).stream()
                .map(PartitionFiles::files)
                .filter(run -> run.stream().anyMatch(file -> locations.contains(file.location())))
                .toList());
    return Optional.of(
        new FileGroup(partition.only(chosen), layout(partition.only(sources), partition.rows())));
  }

  private FileLayout layout(PartitionFiles run, long partitionRows) {
    return FileLayout.ofRun(run.volume(), partitionRows - run.rows(), layout, fileSize);
  }

  private List<List<DataFile>> runs(PartitionFiles partition, Predicate<DataFile> test) {
    return runs(partition).stream()
        .map(run -> run.only(test).files())
        .filter(files -> !files.isEmpty())
        .toList();
  }

  private List<PartitionFiles> runs(PartitionFiles partition) {
    return runs.computeIfAbsent(partition, new SortedRuns(table.table(), layout)::of);
  }

  /**
   * In parts. Files that are large enough for their own run are one part, and the others one each.
   */
  private List<List<DataFile>> small(PartitionFiles partition) {
    long smallBelow = layout(partition).fileSize() / SMALL;
    long rows = partition.rows();
    List<List<DataFile>> parts = new ArrayList<>();
    for (PartitionFiles run : layout.isOrdered() ? runs(partition) : List.of(partition)) {
      long tooSmall = layout(run, rows).fileSize() / SMALL;
      List<DataFile> together = new ArrayList<>();
      for (DataFile file : run.only(each -> each.fileSizeInBytes() < smallBelow).files()) {
        if (file.fileSizeInBytes() < tooSmall) {
          parts.add(List.of(file));
        } else {
          together.add(file);
        }
      }
      if (!together.isEmpty()) {
        parts.add(together);
      }
    }
    return parts;
  }

  /** The most of the smallest parts that none outweighs, if there are enough of them. */
  private List<DataFile> mergeable(List<List<DataFile>> parts) {
    // Rows are the measure here, because a tiny file is mostly footer.
    List<List<DataFile>> fewestFirst =
        parts.stream().sorted(Comparator.comparingLong(Tables::rows)).toList();
    double growth = layout.isOrdered() && minInputFiles > 2 ? SORTED_GROWTH : PACKED_GROWTH;
    int count = parts.size();
    long rows = Tables.rows(joined(parts));
    while (count > 0 && growth * (double) Tables.rows(fewestFirst.get(count - 1)) > (double) rows) {
      rows -= Tables.rows(fewestFirst.get(--count));
    }
    return count >= minInputFiles ? joined(fewestFirst.subList(0, count)) : List.of();
  }

  private static List<DataFile> joined(List<List<DataFile>> parts) {
    return parts.stream().flatMap(List::stream).toList();
  }

  /** Whether the file says that it was written in the order. */
  public boolean isInOrder(DataFile file) {
    return layout.isOrderOf(file, table.table());
  }
}
