package io.lakegate.agent.layout;

import io.lakegate.agent.store.RecordedRead;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RewritePlanner;
import io.lakegate.compactor.TableFiles;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * Estimates the bytes that each recorded read costs under a layout. The most read partitions are
 * sampled, and the first of them stands in for the rest.
 */
final class Replay {
  private static final int SAMPLED_PARTITIONS = 6;

  /** A read that keeps more of its rows than this spends its time on them, whatever is skipped. */
  private static final double SELECTIVE_SHARE = 0.25;

  private final List<PartitionSample> samples;
  private final List<Read> reads = new ArrayList<>();
  private final long bytesReached;

  /** A recorded read, with the stored bytes of its columns that lie behind each sample. */
  record Read(RecordedRead recorded, List<Visit> visits, boolean selective) {}

  /** The part of a read that one sample answers for, leaving out some columns' conditions. */
  record Visit(PartitionSample sample, double bytes, Set<Integer> ignored) {}

  Replay(
      TableFiles table,
      RewritePlanner planner,
      Workload workload,
      Set<Integer> columns,
      Samples source,
      Cancellation cancellation) {
    List<PartitionFiles> partitions = table.partitions();
    long[] bytes = partitions.stream().mapToLong(PartitionFiles::bytes).toArray();
    PartitionReach reach = new PartitionReach(table);
    List<RecordedRead> filtered =
        workload.reads().stream()
            .filter(read -> !Collections.disjoint(Workload.columns(read.read().filter()), columns))
            .toList();

    double[] heat = new double[bytes.length];
    for (RecordedRead read : filtered) {
      double weight = workload.freshness(read);
      reach.of(read.read().filter()).stream().forEach(i -> heat[i] += weight * bytes[i]);
    }
    List<Integer> reached =
        IntStream.range(0, heat.length).filter(i -> heat[i] > 0).boxed().toList();
    List<Integer> hottest =
        reached.stream()
            .sorted(Comparator.comparingDouble(i -> -heat[i]))
            .limit(SAMPLED_PARTITIONS)
            .toList();
    bytesReached = reached.stream().mapToLong(i -> bytes[i]).sum();
    samples =
        source.of(
            table, planner, hottest.stream().map(partitions::get).toList(), columns, cancellation);

    Map<Integer, Double> columnShares = columnShares(table);
    Set<Integer> rangePartitioned =
        table.table().spec().fields().stream()
            .filter(field -> field.transform().preservesOrder())
            .map(PartitionField::sourceId)
            .collect(Collectors.toSet());
    for (RecordedRead read : filtered) {
      double share = projectedShare(read.read(), columnShares);
      BitSet visited = reach.of(read.read().filter());
      long unsampled = visited.stream().mapToLong(i -> bytes[i]).sum();
      List<Visit> visits = new ArrayList<>();
      for (int s = 0; s < hottest.size(); s++) {
        int partition = hottest.get(s);
        if (visited.get(partition)) {
          visits.add(new Visit(samples.get(s), share * bytes[partition], Set.of()));
          unsampled -= bytes[partition];
        }
      }
      if (unsampled > 0) {
        // The stand-in holds another range of the partition columns than the read asked for.
        visits.add(new Visit(samples.get(0), share * unsampled, rangePartitioned));
      }
      reads.add(new Read(read, visits, isSelective(read.read().filter(), visits)));
    }
  }

  /** Newest first. */
  List<Read> reads() {
    return reads;
  }

  /** The size of the partitions that the reads go to. */
  long bytesReached() {
    return bytesReached;
  }

  boolean leavesRoomAfter(int fieldId) {
    return samples.stream().anyMatch(sample -> sample.leavesRoomAfter(fieldId));
  }

  /** The cost of each of {@link #reads} with the rows sorted by a key, or by none. */
  double[] costs(List<Integer> key) {
    return reads.stream().mapToDouble(read -> cost(read, key)).toArray();
  }

  private static double cost(Read read, List<Integer> key) {
    double cost = 0;
    for (Visit visit : read.visits()) {
      Blocks blocks = key.isEmpty() ? visit.sample().unsorted() : visit.sample().sortedBy(key);
      double share = blocks.shareRead(read.recorded().read().filter(), visit.ignored());
      // A value between two blocks of the sample lies in a real one, and opening a file costs
      // about as much as reading one more.
      double block = 1.0 / visit.sample().blocks();
      cost += visit.bytes() * (Math.max(share, block) + block);
    }
    return cost;
  }

  private static boolean isSelective(ScanFilter filter, List<Visit> visits) {
    double kept = 0;
    double all = 0;
    for (Visit visit : visits) {
      kept += visit.bytes() * visit.sample().singleRows().shareRead(filter, visit.ignored());
      all += visit.bytes();
    }
    return kept <= SELECTIVE_SHARE * all;
  }

  /** Each top-level column's share of the table's bytes; even shares where none are recorded. */
  private static Map<Integer, Double> columnShares(TableFiles table) {
    Map<Integer, Long> leafBytes = new HashMap<>();
    for (PartitionFiles partition : table.partitions()) {
      for (DataFile file : partition.files()) {
        Objects.requireNonNullElse(file.columnSizes(), Map.<Integer, Long>of())
            .forEach((id, size) -> leafBytes.merge(id, size, Long::sum));
      }
    }
    Map<Integer, Double> shares = new HashMap<>();
    for (Types.NestedField column : table.table().schema().columns()) {
      long size =
          TypeUtil.indexById(Types.StructType.of(column)).keySet().stream()
              .mapToLong(id -> leafBytes.getOrDefault(id, 0L))
              .sum();
      shares.put(column.fieldId(), size + 1.0);
    }
    double total = shares.values().stream().mapToDouble(Double::doubleValue).sum();
    shares.replaceAll((id, size) -> size / total);
    return shares;
  }

  private static double projectedShare(QueryEvent.Read read, Map<Integer, Double> columnShares) {
    Set<Integer> columns = new HashSet<>(read.projectedColumns());
    columns.addAll(Workload.columns(read.filter()));
    // Decoding a column that compresses to nothing still takes time.
    double least = 0.25 / columnShares.size();
    return columns.stream()
        .mapToDouble(id -> Math.max(least, columnShares.getOrDefault(id, 0.0)))
        .sum();
  }
}
