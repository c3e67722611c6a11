package io.lakegate.agent.health;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.layout.Layouts;
import io.lakegate.agent.metadata.ManifestRewrite;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RewritePlanner;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.layout.TableLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;

/**
 * What a snapshot's manifests say about a table.
 *
 * @param mergeableManifests how many fewer manifests there would be after a rewrite
 * @param worstPartitions at most 100, worst first
 */
public record TableShape(
    FileCounts files,
    int manifests,
    int mergeableManifests,
    int partitions,
    long medianPartitionBytes,
    long largestPartitionBytes,
    List<PartitionHealth> worstPartitions) {
  public static final TableShape EMPTY = new TableShape(FileCounts.NONE, 0, 0, 0, 0, 0, List.of());

  private static final int PARTITIONS_KEPT = 100;

  /** Reads the manifests of the current snapshot. */
  public static TableShape of(Table table, Policy policy) {
    if (table.currentSnapshot() == null) {
      return EMPTY;
    }
    TableFiles files = TableFiles.outline(table);
    RewritePlanner planner = Layouts.planner(files, TableLayout.declaredBy(table), policy);
    List<PartitionHealth> partitions = new ArrayList<>();
    for (PartitionFiles partition : files.partitions()) {
      long small =
          planner.smallFiles(partition).stream()
              .flatMap(group -> group.input().files().stream())
              .filter(file -> file.fileSizeInBytes() < policy.get(Setting.SMALL_FILE_SIZE))
              .count();
      FileCounts counts = count(files, partition.files(), small);
      Tier tier =
          Tier.of(
              Stream.concat(
                  counts.smallSeverity(policy).stream(), counts.deleteSeverity(policy).stream()));
      partitions.add(new PartitionHealth(name(partition), partition.spec().specId(), tier, counts));
    }
    long[] sizes =
        partitions.stream().mapToLong(partition -> partition.files().bytes()).sorted().toArray();
    ManifestRewrite merge = new ManifestRewrite(table, null);
    return new TableShape(
        count(
            files,
            files.files(),
            partitions.stream().mapToLong(partition -> partition.files().smallFiles()).sum()),
        table.currentSnapshot().allManifests(table.io()).size(),
        merge.chosen().size() - merge.expected(),
        sizes.length,
        sizes.length == 0 ? 0 : sizes[(sizes.length - 1) / 2],
        sizes.length == 0 ? 0 : sizes[sizes.length - 1],
        partitions.stream()
            .sorted(
                Comparator.comparing(PartitionHealth::tier)
                    .thenComparingLong(
                        partition ->
                            partition.files().smallFiles() + partition.files().deleteFiles())
                    .thenComparingLong(partition -> partition.files().bytes())
                    .reversed())
            .limit(PARTITIONS_KEPT)
            .toList());
  }

  /** The largest partition's bytes over the median's. */
  public double skew() {
    return largestPartitionBytes / (double) Math.max(1, medianPartitionBytes);
  }

  private static String name(PartitionFiles partition) {
    PartitionSpec spec = partition.spec();
    return spec.isUnpartitioned() ? "" : spec.partitionToPath(partition.partition());
  }

  private static FileCounts count(TableFiles table, List<DataFile> files, long small) {
    Set<DeleteFile> deletes = table.deletesOf(files);
    return new FileCounts(
        files.size(),
        Tables.bytes(files),
        Tables.rows(files),
        small,
        deletes.size(),
        table.costlyDeleteFiles(files),
        deletes.stream().mapToLong(DeleteFile::recordCount).sum());
  }
}
