package io.lakegate.agent.layout;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.compactor.Compactor;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RewritePlanner;
import io.lakegate.compactor.RowSample;
import io.lakegate.compactor.TableFiles;
import java.lang.ref.SoftReference;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.DataFile;

/** Draws row samples of one table, and keeps the latest for as long as memory allows. */
public final class Samples {
  private static final int ROWS = 25_000;

  private final Compactor compactor;

  private SoftReference<Map<Key, PartitionSample>> latest = new SoftReference<>(Map.of());

  private record Key(List<String> files, Set<Integer> columns) {}

  public Samples(Compactor compactor) {
    this.compactor = compactor;
  }

  /** One sample for each partition, in their order. */
  List<PartitionSample> of(
      TableFiles table,
      RewritePlanner planner,
      List<PartitionFiles> partitions,
      Set<Integer> columns,
      Cancellation cancellation) {
    Map<Key, PartitionSample> known = Objects.requireNonNullElse(latest.get(), Map.of());
    Map<Key, PartitionSample> wanted = new LinkedHashMap<>();
    for (PartitionFiles partition : partitions) {
      Key key = new Key(partition.files().stream().map(DataFile::location).toList(), columns);
      PartitionSample sample = known.get(key);
      if (sample == null) {
        RowSample rows =
            compactor.withSession(
                cancellation,
                session -> RowSample.draw(session, table.table(), partition, columns, ROWS));
        boolean fragmented =
            planner
                .smallFiles(partition)
                .filter(small -> 2 * small.input().rows() > partition.rows())
                .isPresent();
        sample =
            new PartitionSample(
                partition, rows, planner.layout(partition).rowGroupRows(), fragmented);
      }
      wanted.put(key, sample);
    }
    latest = new SoftReference<>(wanted);
    return List.copyOf(wanted.values());
  }
}
