package io.lakegate.compactor;

import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.layout.TableLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/**
 * Picks the files of a partition that are worth rewriting in a given layout.
 *
 * <p>A file is only ever merged with others that together match its size. So a row is rewritten
 * once each time its partition doubles, and small appends never drag in the rest of the table.
 */
public final class RewritePlanner {
  /** Unsorted files are sorted, however few, once they hold this share of a partition. */
  private static final double UNSORTED_SHARE = 0.2;

  private static final double DELETED_SHARE = 0.3;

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

  /** The small files, if there are enough of them to merge. */
  public Optional<FileGroup> smallFiles(PartitionFiles partition) {
    return group(partition, mergeable(partition));
  }

  /** The small files, and those that break the order if they are a real part of the partition. */
  public Optional<FileGroup> smallAndUnsortedFiles(PartitionFiles partition) {
    List<DataFile> chosen = new ArrayList<>(mergeable(partition));
    if (layout.isOrdered()) {
      PartitionFiles unsorted = partition.only(file -> !isInOrder(file));
      if (isScattered(partition)) {
        chosen.addAll(partition.files());
      } else if (unsorted.rows() >= UNSORTED_SHARE * partition.rows()
          && unsorted.rows() > layout(partition).rowGroupRows()) {
        chosen.addAll(unsorted.files());
      }
    }
    return group(partition, chosen);
  }

  /** The small files, even if one of them holds most of their rows. */
  public Optional<FileGroup> allSmallFiles(PartitionFiles partition) {
    List<DataFile> small = small(partition);
    return group(partition, small.size() >= minInputFiles ? small : List.of());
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
    return deleted > 0 && deleted >= DELETED_SHARE * file.recordCount();
  }

  private Optional<FileGroup> group(PartitionFiles partition, List<DataFile> chosen) {
    Set<String> locations = Tables.locations(chosen);
    return chosen.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new FileGroup(
                partition.only(file -> locations.contains(file.location())), layout(partition)));
  }

  /** Fewest rows first. */
  private List<DataFile> small(PartitionFiles partition) {
    long smallBelow = layout(partition).fileSize() / 3;
    return partition.files().stream()
        .filter(file -> file.fileSizeInBytes() < smallBelow)
        .sorted(Comparator.comparingLong(DataFile::recordCount))
        .toList();
  }

  private List<DataFile> mergeable(PartitionFiles partition) {
    List<DataFile> small = small(partition);
    // Rows are the measure here, because a tiny file is mostly footer.
    int count = small.size();
    long rows = Tables.rows(small);
    while (count > 0 && 2 * small.get(count - 1).recordCount() > rows) {
      count--;
      rows -= small.get(count).recordCount();
    }
    return count >= minInputFiles ? small.subList(0, count) : List.of();
  }

  /** Whether the file says that it was written in the order. */
  public boolean isInOrder(DataFile file) {
    return layout.isOrderOf(file, table.table());
  }

  /** Whether many commits, none of them holding most of the rows, cover the same keys. */
  private boolean isScattered(PartitionFiles partition) {
    Map<Long, Long> rowsByCommit = new HashMap<>();
    for (DataFile file : partition.files()) {
      rowsByCommit.merge(file.fileSequenceNumber(), file.recordCount(), Long::sum);
    }
    return rowsByCommit.size() >= minInputFiles
        && 2 * Collections.max(rowsByCommit.values()) <= partition.rows()
        && deepestOverlap(partition.files()) >= minInputFiles;
  }

  /** The most files whose bounds hold any one value of the first sort column. */
  private int deepestOverlap(List<DataFile> files) {
    int first = layout.keyColumns().get(0);
    Type.PrimitiveType type = table.table().schema().findType(first).asPrimitiveType();
    List<Object> starts = new ArrayList<>();
    List<Object> ends = new ArrayList<>();
    for (DataFile file : files) {
      ByteBuffer lower = Tables.metric(file.lowerBounds(), first);
      ByteBuffer upper = Tables.metric(file.upperBounds(), first);
      if (lower != null && upper != null) {
        starts.add(Conversions.fromByteBuffer(type, lower));
        ends.add(Conversions.fromByteBuffer(type, upper));
      }
    }
    Comparator<Object> comparator = Comparators.forType(type);
    starts.sort(comparator);
    ends.sort(comparator);
    int deepest = 0;
    int ended = 0;
    for (int started = 0; started < starts.size(); started++) {
      while (ended < started && comparator.compare(ends.get(ended), starts.get(started)) < 0) {
        ended++;
      }
      deepest = Math.max(deepest, started + 1 - ended);
    }
    return deepest;
  }
}
