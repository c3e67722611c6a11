package io.lakegate.agent.work;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.health.Observations;
import io.lakegate.agent.health.ReadHabits;
import io.lakegate.agent.health.TableShape;
import io.lakegate.agent.health.WriteHabits;
import io.lakegate.lake.catalog.TableState;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** What has been measured of one table. Safe for any number of threads. */
final class Chart {
  private final Supplier<Policy> newestPolicy;
  private TableShape shape = TableShape.EMPTY;
  private List<Object> shapeOf = List.of();
  private volatile @Nullable Long orphanBytes;
  private volatile @Nullable String layoutAdvice;

  Chart(Supplier<Policy> newestPolicy) {
    this.newestPolicy = newestPolicy;
  }

  /**
   * Reads manifests only if the table has a new snapshot, or a new idea of how its files should be.
   */
  synchronized TableShape shape(TableState table) {
    TableMetadata metadata = table.metadata();
    Policy policy = newestPolicy.get();
    Snapshot current = metadata.currentSnapshot();
    List<Object> version =
        List.of(
            current == null ? 0L : current.snapshotId(),
            metadata.defaultSortOrderId(),
            metadata.properties().hashCode(),
            policy.describe());
    if (!version.equals(shapeOf)) {
      shape = TableShape.of(table.table(), policy);
      shapeOf = version;
    }
    return shape;
  }

  Observations observe(TableState table, ReadHabits reads) {
    return new Observations(
        shape(table),
        table.metadata().snapshots().size(),
        WriteHabits.of(table.table()),
        reads,
        orphanBytes,
        layoutAdvice);
  }

  void noteOrphans(long bytes) {
    orphanBytes = bytes;
  }

  void noteLayoutAdvice(@Nullable String advice) {
    layoutAdvice = advice;
  }
}
