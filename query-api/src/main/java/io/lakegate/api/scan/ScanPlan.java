package io.lakegate.api.scan;

import java.util.List;

/** What must be read for one {@link TableScan}: the basis for routing, guards and re-sorting. */
public interface ScanPlan {
  TableScan scan();

  Size size();

  /**
   * The work left after pruning.
   *
   * @param bytes stored bytes of the projected columns
   * @param rows rows in the planned files, before filters and deletes
   * @param uncachedBytes what must first be fetched from remote storage for a local engine to read
   */
  record Size(long files, long deleteFiles, long rows, long bytes, long uncachedBytes) {
    public static final Size EMPTY = new Size(0, 0, 0, 0, 0);

    public Size plus(Size other) {
      return new Size(
          files + other.files,
          deleteFiles + other.deleteFiles,
          rows + other.rows,
          bytes + other.bytes,
          uncachedBytes + other.uncachedBytes);
    }
  }

  static Size total(List<? extends ScanPlan> plans) {
    return plans.stream().map(ScanPlan::size).reduce(Size.EMPTY, Size::plus);
  }
}
