package io.lakegate.agent.layout;

import io.lakegate.agent.store.RecordedRead;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.type.StructFields;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.Schema;

/** Which columns a replay can and should look at. */
final class FilterColumns {
  private static final int MAX_COLUMNS = 8;

  private FilterColumns() {}

  /**
   * The columns that some reads filter on. Frequency only earns a column its replay, and each user
   * has an even say in it. For a column that leads an index, one read is enough.
   */
  static List<Integer> of(TableFiles table, Workload workload, int fewestReads) {
    Map<String, Double> byUser = new HashMap<>();
    workload
        .reads()
        .forEach(read -> byUser.merge(user(read), workload.freshness(read), Double::sum));
    Map<Integer, Integer> counts = new TreeMap<>();
    Map<Integer, Double> weights = new HashMap<>();
    for (RecordedRead read : workload.reads()) {
      double weight = workload.freshness(read) / byUser.getOrDefault(user(read), 1.0);
      for (int column : Workload.columns(read.read().filter())) {
        counts.merge(column, 1, Integer::sum);
        weights.merge(column, weight, Double::sum);
      }
    }
    Set<Integer> indexed = IndexHints.leadingColumns(table.table());
    counts
        .entrySet()
        .removeIf(each -> each.getValue() < fewestReads && !indexed.contains(each.getKey()));
    return counts.keySet().stream()
        .filter(id -> canRank(table.table().schema(), id) && !isConstantInEachPartition(table, id))
        .sorted(Comparator.comparingDouble(id -> -weights.getOrDefault(id, 0.0)))
        .limit(MAX_COLUMNS)
        .toList();
  }

  /** False for an order on a bucket or a prefix, or on a column whose values are not ranked. */
  static boolean canSimulate(TableLayout layout, Schema schema) {
    return layout.keyColumns().stream().allMatch(id -> canRank(schema, id))
        && layout.order().fields().stream()
            .allMatch(field -> Grain.of(field.transform()).isPresent());
  }

  private static String user(RecordedRead read) {
    return read.caller().user();
  }

  static boolean canRank(Schema schema, int fieldId) {
    return !StructFields.path(schema, fieldId).isEmpty()
        && RankedColumn.canRank(schema.findType(fieldId));
  }

  private static boolean isConstantInEachPartition(TableFiles table, int fieldId) {
    return table.partitions().stream()
        .allMatch(partition -> partition.spec().identitySourceIds().contains(fieldId));
  }
}
