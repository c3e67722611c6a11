package io.lakegate.agent.layout;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.lake.catalog.Parallel;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.scan.FileOutline;
import io.lakegate.lake.write.BloomFilters;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;

/**
 * A partition as it really lies.
 *
 * @param files those that {@code blocks} numbers: all, or an even choice that stands for all
 */
record StoredFiles(List<DataFile> files, Blocks blocks, Sizes sizes) {
  private static final int MAX_FILES = 1000;
  private static final int FOOTERS_AT_ONCE = 8;

  /** Reads the footers that say more than the manifest does. */
  static StoredFiles read(
      Table table,
      TableLayout layout,
      PartitionFiles partition,
      Set<Integer> filtered,
      Cancellation cancellation) {
    PartitionFiles some = partition.spread(MAX_FILES);
    boolean blooms = !layout.bloomColumns().isEmpty() || !BloomFilters.askedFor(table).isEmpty();
    FileOutline.Reader reader = new FileOutline.Reader(table.schema());
    List<FileOutline> outlines =
        Parallel.map(
            some.files(),
            FOOTERS_AT_ONCE,
            cancellation::throwIfCancelled,
            file ->
                !blooms && file.splitOffsets() != null && file.splitOffsets().size() == 1
                    ? reader.fromManifest(file)
                    : reader.fromFooter(file, table.io()));
    double scale = partition.rows() / (double) Math.max(1, some.rows());
    return new StoredFiles(
        some.files(),
        Blocks.of(outlines, filtered, scale, partition.isOnStore()),
        Sizes.guess(outlines, table.schema()));
  }

  /** Opens no file, so it sees no row groups. */
  static Blocks listed(Table table, PartitionFiles partition, Set<Integer> filtered) {
    PartitionFiles some = partition.spread(MAX_FILES);
    FileOutline.Reader reader = new FileOutline.Reader(table.schema());
    return Blocks.of(
        some.files().stream().map(reader::fromManifest).toList(),
        filtered,
        partition.rows() / (double) Math.max(1, some.rows()),
        partition.isOnStore());
  }
}
