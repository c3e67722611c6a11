package io.lakegate.agent.layout;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.compactor.Compactor;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RowSample;
import io.lakegate.compactor.TableFiles;
import io.lakegate.compactor.TrialWrite;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.scan.FileOutline;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.DataFile;

/**
 * Does the advisor's reading of one table, and keeps the latest of it for as long as memory allows.
 * For one thread at a time.
 */
public final class Samples {
  private static final int SMALLEST_ROW_GROUP = 4096;
  private static final int MIN_ROWS = 1 << 14;
  private static final int MAX_ROWS = 1 << 17;
  private static final int MAX_ROWS_IN_ALL = 1 << 18;

  /** A partition this large is not sampled again until a fiftieth of its rows have changed. */
  private static final long COSTLY_ROWS = 10_000_000;

  private final Compactor compactor;
  private SoftReference<Map<List<Object>, Sampled>> latest = new SoftReference<>(Map.of());

  /** One partition: its files as they lie, and a sample of its rows. */
  record Sampled(PartitionFiles partition, StoredFiles stored, PartitionSample rows) {
    /** Otherwise the stored bytes are right for the reads together, but not for each. */
    boolean knowsEveryFile() {
      return stored.files().size() == partition.files().size();
    }
  }

  public Samples(Compactor compactor) {
    this.compactor = compactor;
  }

  /** One for each partition, in their order. */
  List<Sampled> of(
      TableFiles table,
      List<PartitionFiles> partitions,
      Set<Integer> columns,
      Cancellation cancellation) {
    Map<List<Object>, Sampled> known = Objects.requireNonNullElse(latest.get(), Map.of());
    Map<List<Object>, Sampled> kept = new HashMap<>();
    List<Sampled> all = new ArrayList<>();
    TableLayout declared = TableLayout.declaredBy(table.table());
    for (PartitionFiles partition : partitions) {
      List<Object> key =
          List.of(Layouts.key(partition), columns, table.metadata().currentSchemaId());
      Sampled old = known.get(key);
      Sampled sampled =
          old != null && locations(old.partition()).equals(locations(partition))
              ? old
              : new Sampled(
                  partition,
                  StoredFiles.read(table.table(), declared, partition, columns, cancellation),
                  old != null && stillFits(old.rows(), partition)
                      ? old.rows()
                      : draw(table, partition, columns, partitions.size(), cancellation));
      kept.put(key, sampled);
      all.add(sampled);
    }
    latest = new SoftReference<>(kept);
    return all;
  }

  /** Writes the rows that meet a filter in a layout, to see how much room they take. */
  List<FileOutline> trial(
      TableFiles table,
      PartitionFiles partition,
      ScanFilter filter,
      TableLayout layout,
      FileLayout shape,
      Cancellation cancellation) {
    return compactor.withSession(
        cancellation,
        session -> TrialWrite.of(session, table, partition, filter, layout, shape.rowGroupRows()));
  }

  private PartitionSample draw(
      TableFiles table,
      PartitionFiles partition,
      Set<Integer> columns,
      int partitions,
      Cancellation cancellation) {
    long wanted = 2L * PartitionSample.MIN_BLOCK_ROWS * partition.rows() / SMALLEST_ROW_GROUP;
    int rows =
        (int)
            Math.max(MIN_ROWS, Math.min(wanted, Math.min(MAX_ROWS, MAX_ROWS_IN_ALL / partitions)));
    return new PartitionSample(
        partition.rows(),
        compactor.withSession(
            cancellation,
            session -> RowSample.draw(session, table.table(), partition, columns, rows)));
  }

  private static boolean stillFits(PartitionSample sample, PartitionFiles partition) {
    return partition.rows() >= COSTLY_ROWS
        && Math.abs(partition.rows() - sample.partitionRows()) < partition.rows() / 50;
  }

  private static List<String> locations(PartitionFiles partition) {
    return partition.files().stream().map(DataFile::location).toList();
  }
}
