package io.lakegate.agent.layout;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.layout.TableLayout;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Counts the bytes that reads take from real files, by their manifests and footers. */
public final class ReadCost {
  private final PartitionReach reach;
  private final List<Blocks> partitions;

  /** Reads the footers, for the columns that some reads filter on. */
  public ReadCost(
      TableFiles files,
      TableLayout layout,
      List<QueryEvent.Read> reads,
      Cancellation cancellation) {
    Set<Integer> filtered =
        reads.stream()
            .flatMap(read -> Workload.columns(read.filter()).stream())
            .filter(id -> FilterColumns.canRank(files.table().schema(), id))
            .collect(Collectors.toSet());
    this.reach = new PartitionReach(files);
    this.partitions =
        files.partitions().stream()
            .map(part -> StoredFiles.read(files.table(), layout, part, filtered, cancellation))
            .map(StoredFiles::blocks)
            .toList();
  }

  /** The rows that the read found say how many row groups its Bloom filters let through. */
  public double bytes(QueryEvent.Read read, long rowsFound) {
    BitSet visited = reach.of(read.filter());
    double rowsEach = rowsFound / (double) Math.max(1, visited.cardinality());
    Map<Integer, List<Object>> values = PartitionScan.equalities(read.filter());
    PartitionScan scan =
        PartitionScan.of(
            read,
            Set.of(),
            (id, value) -> rowsEach / values.getOrDefault(id, List.of(value)).size());
    return visited.stream().mapToDouble(i -> partitions.get(i).bytesRead(scan)).sum();
  }
}
