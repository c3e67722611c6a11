package io.lakegate.lake.layout;

import com.google.common.primitives.Longs;
import org.jspecify.annotations.Nullable;

/**
 * The units that a reader of the rewritten rows can skip.
 *
 * @param fileSize the target, in bytes
 */
public record FileLayout(long fileSize, int rowGroupRows) {
  private static final long LARGEST_FILE = 256L << 20;
  private static final long SMALLEST_SORTED_FILE = 2L << 20;
  private static final long SMALLEST_UNSORTED_FILE = 32L << 20;
  public static final int FILES = 32;
  private static final int ROW_GROUPS = 512;
  private static final int FINER = 4;

  /** DuckDB writes rows in vectors of this many, so row groups are multiples of it. */
  public static final int VECTOR_ROWS = 2048;

  private static final int SMALLEST_ROW_GROUP = 2 * VECTOR_ROWS;
  private static final int LARGEST_ROW_GROUP = 60 * VECTOR_ROWS;
  private static final long LARGEST_ROW_GROUP_BYTES = 8L << 20;

  // On a store, anything smaller arrives in no less time, and makes scans ask more often.
  private static final long SMALLEST_SORTED_OBJECT = 16L << 20;
  private static final long SMALLEST_ROW_GROUP_BYTES_ON_STORE = 1L << 20;

  /**
   * Rows that are laid out together.
   *
   * @param bytes in Parquet files
   * @param onStore whether reading them takes requests to an object store
   */
  public record Volume(long rows, long bytes, boolean onStore) {}

  /**
   * Sizes files and row groups for a partition. A lookup costs one footer and one row group, so
   * both are kept small beside the partition. That goes for unsorted rows too, whose order of
   * arrival often serves filters on time or on an id.
   *
   * @param configuredFileSize null to choose one
   */
  public static FileLayout of(Volume all, TableLayout layout, @Nullable Long configuredFileSize) {
    return ofRun(all, 0, layout, configuredFileSize);
  }

  /**
   * The same for one run. A lookup reads something of each, so a run that is the lesser part of its
   * partition may be cut finer than would suit scans of the whole.
   *
   * @param otherRows those that the partition has beside the run
   */
  public static FileLayout ofRun(
      Volume all, long otherRows, TableLayout layout, @Nullable Long configuredFileSize) {
    boolean onStore = all.onStore();
    int finer = layout.isOrdered() && all.rows() < otherRows ? FINER : 1;
    long smallestSorted = (onStore ? SMALLEST_SORTED_OBJECT : SMALLEST_SORTED_FILE) / finer;
    long smallest = layout.isOrdered() ? smallestSorted : SMALLEST_UNSORTED_FILE;
    double rowBytes = Math.max(1, all.bytes() / (double) Math.max(1, all.rows()));
    long wantedRows =
        Math.max(
            all.rows() / ROW_GROUPS,
            onStore ? (long) (SMALLEST_ROW_GROUP_BYTES_ON_STORE / rowBytes / finer) : 0);
    long fileSize =
        configuredFileSize != null
            ? configuredFileSize
            : Longs.constrainToRange(all.bytes() / FILES, smallest, LARGEST_FILE);
    long rows = Longs.constrainToRange(wantedRows, SMALLEST_ROW_GROUP / finer, LARGEST_ROW_GROUP);
    if (layout.rowGroupRows() != null) {
      // A size that suited a small partition would bloat the footers of one that has grown.
      rows = Math.max(layout.rowGroupRows(), rows / 4);
    }
    // A writer holds a whole row group in memory, so wide rows get fewer to a group.
    rows = Math.min(rows, (long) (Math.min(fileSize, LARGEST_ROW_GROUP_BYTES) / rowBytes));
    return new FileLayout(fileSize, (int) Math.max(1, rows / VECTOR_ROWS) * VECTOR_ROWS);
  }
}
