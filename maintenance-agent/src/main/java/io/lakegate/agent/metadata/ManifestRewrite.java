package io.lakegate.agent.metadata;

import static java.util.Objects.requireNonNull;

import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.commit.Commit;
import io.lakegate.lake.commit.Turn;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.util.PartitionMap;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Merges a table's small data manifests, each into a range of neighbouring partitions. */
public final class ManifestRewrite {
  private final Table table;
  private final long targetBytes;
  private final List<ManifestFile> chosen = new ArrayList<>();
  private int expected;

  /** Plans on the table as it is. {@code specId} keeps to one partition spec; null takes all. */
  public ManifestRewrite(Table table, @Nullable Integer specId) {
    this.table = table;
    this.targetBytes =
        PropertyUtil.propertyAsLong(
            table.properties(),
            TableProperties.MANIFEST_TARGET_SIZE_BYTES,
            TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT);
    Snapshot current = table.currentSnapshot();
    List<ManifestFile> all = current == null ? List.of() : current.dataManifests(table.io());
    all.stream()
        .filter(manifest -> specId == null || manifest.partitionSpecId() == specId)
        .filter(manifest -> manifest.length() < targetBytes / 2)
        .collect(Collectors.groupingBy(ManifestFile::partitionSpecId))
        .forEach(
            (spec, small) -> {
              if (small.size() > outputs(small)) {
                chosen.addAll(small);
                expected += outputs(small);
              }
            });
  }

  /** The manifests that are worth merging. */
  public List<ManifestFile> chosen() {
    return chosen;
  }

  /** About how many manifests will replace them. */
  public int expected() {
    return expected;
  }

  /** Commits, and returns the new snapshot. */
  public Snapshot run(Turn turn) {
    Set<String> paths = chosen.stream().map(ManifestFile::path).collect(Collectors.toSet());
    PartitionMap<Integer> ranges = ranges();
    return turn.call(
        () ->
            Commit.run(
                table,
                guarded -> {
                  Transaction transaction = guarded.newTransaction();
                  transaction
                      .rewriteManifests()
                      .rewriteIf(manifest -> paths.contains(manifest.path()))
                      .clusterBy(
                          file ->
                              Objects.requireNonNullElse(
                                  ranges.get(file.specId(), file.partition()), 0))
                      .commit();
                  transaction.commitTransaction();
                  return transaction.table().currentSnapshot();
                }));
  }

  private int outputs(List<ManifestFile> manifests) {
    return (int) (manifests.stream().mapToLong(ManifestFile::length).sum() / targetBytes) + 1;
  }

  /** Numbers the partitions of each spec so that each number gets an even share of the files. */
  private PartitionMap<Integer> ranges() {
    PartitionMap<Integer> ranges = PartitionMap.create(table.specs());
    Map<Integer, List<ManifestFile>> bySpec =
        chosen.stream().collect(Collectors.groupingBy(ManifestFile::partitionSpecId));
    if (expected == bySpec.size()) {
      return ranges;
    }
    List<PartitionFiles> all = TableFiles.outline(table).partitions();
    bySpec.forEach(
        (specId, manifests) -> {
          PartitionSpec spec = requireNonNull(table.specs().get(specId));
          List<PartitionFiles> partitions =
              all.stream()
                  .filter(partition -> partition.spec().specId() == specId)
                  .sorted(
                      Comparator.comparing(
                          PartitionFiles::partition, Comparators.forType(spec.partitionType())))
                  .toList();
          long total = partitions.stream().mapToLong(partition -> partition.files().size()).sum();
          long before = 0;
          for (PartitionFiles partition : partitions) {
            ranges.put(specId, partition.partition(), (int) (before * outputs(manifests) / total));
            before += partition.files().size();
          }
        });
    return ranges;
  }
}
