package io.lakegate.agent.layout;

import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.ScanFilter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A read as one partition sees it.
 *
 * @param columns all that it reads, by field id
 * @param ignored columns whose conditions are left out
 * @param lookups for each column that must equal one of some values, how many rows have them
 */
record PartitionScan(
    ScanFilter filter, Set<Integer> columns, Set<Integer> ignored, Map<Integer, Double> lookups) {

  /** Says how many rows of a partition have a value. */
  interface Frequencies {
    /** For a partition that has not been sampled, every value is taken to be unique. */
    Frequencies UNIQUE = (fieldId, value) -> 1;

    double rowsWith(int fieldId, Object value);
  }

  static PartitionScan of(QueryEvent.Read read, Set<Integer> ignored, Frequencies frequencies) {
    Set<Integer> columns = new HashSet<>(read.projectedColumns());
    columns.addAll(Workload.columns(read.filter()));
    Map<Integer, Double> lookups = new HashMap<>();
    equalities(read.filter())
        .forEach(
            (id, values) ->
                lookups.put(
                    id,
                    values.stream().mapToDouble(value -> frequencies.rowsWith(id, value)).sum()));
    lookups.keySet().removeAll(ignored);
    return new PartitionScan(read.filter(), columns, ignored, lookups);
  }

  /** The conditions that a Bloom filter can answer: equalities that every row must meet. */
  static Map<Integer, List<Object>> equalities(ScanFilter filter) {
    Map<Integer, List<Object>> found = new HashMap<>();
    for (ScanFilter term : filter instanceof ScanFilter.And and ? and.terms() : List.of(filter)) {
      if (term instanceof ScanFilter.In in) {
        found.put(in.fieldId(), in.values());
      } else if (term instanceof ScanFilter.Compare compare
          && compare.operator() == ScanFilter.Operator.EQ) {
        found.put(compare.fieldId(), List.of(compare.value()));
      }
    }
    return found;
  }
}
