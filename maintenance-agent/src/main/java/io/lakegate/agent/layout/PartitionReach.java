package io.lakegate.agent.layout;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.scan.PartitionProjection;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.expressions.Evaluator;

/** Which partitions of a table each filter has to read. */
public final class PartitionReach {
  private final TableFiles table;
  private final Map<ScanFilter, BitSet> reached = new HashMap<>();

  public PartitionReach(TableFiles table) {
    this.table = table;
  }

  /** The indexes of the partitions that reads with a condition on some columns go to. */
  public BitSet ofReadsOn(Predicate<Integer> columns, Workload workload) {
    BitSet union = new BitSet();
    workload.filters().stream()
        .filter(filter -> Workload.columns(filter).stream().anyMatch(columns))
        .forEach(filter -> union.or(of(filter)));
    return union;
  }

  public List<PartitionFiles> partitions(ScanFilter filter) {
    return of(filter).stream().mapToObj(table.partitions()::get).toList();
  }

  /** Indexes into the table's partitions. The caller must not change the set. */
  BitSet of(ScanFilter filter) {
    return reached.computeIfAbsent(filter, this::evaluate);
  }

  private BitSet evaluate(ScanFilter filter) {
    Map<Integer, Evaluator> bySpec = new HashMap<>();
    BitSet matches = new BitSet();
    for (int i = 0; i < table.partitions().size(); i++) {
      PartitionFiles partition = table.partitions().get(i);
      PartitionSpec spec = partition.spec();
      matches.set(
          i,
          spec.isUnpartitioned()
              || bySpec
                  .computeIfAbsent(spec.specId(), id -> evaluator(spec, filter))
                  .eval(partition.partition()));
    }
    return matches;
  }

  private Evaluator evaluator(PartitionSpec spec, ScanFilter filter) {
    return new Evaluator(spec.partitionType(), PartitionProjection.of(filter, spec));
  }
}
