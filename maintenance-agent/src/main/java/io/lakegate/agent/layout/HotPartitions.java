package io.lakegate.agent.layout;

import io.lakegate.agent.layout.ReadMix.Visit;
import io.lakegate.agent.layout.Samples.Sampled;
import io.lakegate.agent.store.RecordedRead;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.TableFiles;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionField;

/**
 * The few partitions that are sampled: those from which reads take the most bytes, so that others
 * get their turn as these are put right. The first of them stands in for the rest.
 */
final class HotPartitions {
  private static final int SAMPLED = 6;
  private static final int MAX_FILES_WEIGHED = 20_000;
  private static final int READS_WEIGHED = 32;

  private final TableFiles table;
  private final PartitionReach reach;
  private final long[] bytes;
  private final List<Integer> reached;
  private final List<Integer> hottest;
  private final List<Sampled> samples;
  private final Set<Integer> rangePartitioned;

  HotPartitions(
      TableFiles table,
      Workload workload,
      Set<Integer> columns,
      Samples source,
      Cancellation cancellation) {
    this.table = table;
    this.reach = new PartitionReach(table);
    this.bytes = table.partitions().stream().mapToLong(PartitionFiles::bytes).toArray();
    double[] weight = new double[bytes.length];
    for (RecordedRead read : workload.reads()) {
      double freshness = workload.freshness(read);
      reach.of(read.read().filter()).stream().forEach(i -> weight[i] += freshness);
    }
    reached =
        IntStream.range(0, weight.length)
            .filter(i -> weight[i] > 0 && table.partitions().get(i).rows() > 0)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> -weight[i] * bytes[i]))
            .toList();
    hottest = reached.size() <= SAMPLED ? reached : byPlannedBytes(workload, columns, weight);
    samples =
        source.of(
            table, hottest.stream().map(table.partitions()::get).toList(), columns, cancellation);
    rangePartitioned =
        table.table().spec().fields().stream()
            .filter(field -> field.transform().preservesOrder())
            .map(PartitionField::sourceId)
            .collect(Collectors.toSet());
  }

  List<Sampled> samples() {
    return samples;
  }

  /** The size of all the partitions that the reads go to. */
  long bytesReached() {
    return reached.stream().mapToLong(i -> bytes[i]).sum();
  }

  List<Visit> visits(RecordedRead read) {
    BitSet visited = reach.of(read.read().filter());
    long unsampled = visited.stream().mapToLong(i -> bytes[i]).sum();
    List<Visit> visits = new ArrayList<>();
    for (int s = 0; s < hottest.size(); s++) {
      if (visited.get(hottest.get(s))) {
        Sampled sample = samples.get(s);
        visits.add(
            new Visit(s, sample, PartitionScan.of(read.read(), Set.of(), sample.rows()), 1, false));
        unsampled -= bytes[hottest.get(s)];
      }
    }
    if (unsampled > 0 && !samples.isEmpty()) {
      // The stand-in holds another range of the partition columns than the read asked for.
      Sampled first = samples.get(0);
      PartitionScan scan = PartitionScan.of(read.read(), rangePartitioned, first.rows());
      visits.add(new Visit(0, first, scan, unsampled / (double) first.partition().bytes(), true));
    }
    return visits;
  }

  private List<Integer> byPlannedBytes(Workload workload, Set<Integer> columns, double[] weight) {
    Map<Integer, Double> planned = new HashMap<>();
    int files = 0;
    for (int i : reached) {
      PartitionFiles partition = table.partitions().get(i);
      if (files < MAX_FILES_WEIGHED || planned.size() < SAMPLED) {
        files += partition.files().size();
        Blocks blocks = StoredFiles.listed(table.table(), partition, columns);
        double mean =
            workload.reads().stream()
                .filter(read -> reach.of(read.read().filter()).get(i))
                .limit(READS_WEIGHED)
                .mapToDouble(
                    read ->
                        blocks.bytesRead(
                            PartitionScan.of(
                                read.read(), Set.of(), PartitionScan.Frequencies.UNIQUE)))
                .average()
                .orElse(0);
        planned.put(i, weight[i] * mean);
      }
    }
    return reached.stream()
        .sorted(Comparator.comparingDouble(i -> -planned.getOrDefault(i, 0.0)))
        .limit(SAMPLED)
        .toList();
  }
}
