package io.lakegate.agent.layout;

import io.lakegate.agent.store.RecordedRead;
import io.lakegate.compactor.PartitionFiles;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The reads of one user that filter on the same columns.
 *
 * @param reads newest first
 */
record AccessPattern(String user, Set<Integer> columns, List<RecordedRead> reads) {
  /** Reads with no condition on any of the columns belong to no pattern. */
  static List<AccessPattern> of(Workload workload, Set<Integer> columns) {
    Map<List<Object>, AccessPattern> patterns = new LinkedHashMap<>();
    for (RecordedRead read : workload.reads()) {
      Set<Integer> used = new HashSet<>(Workload.columns(read.read().filter()));
      used.retainAll(columns);
      String user = read.caller().user();
      if (!used.isEmpty()) {
        patterns
            .computeIfAbsent(
                List.of(user, used), key -> new AccessPattern(user, used, new ArrayList<>()))
            .reads()
            .add(read);
      }
    }
    return List.copyOf(patterns.values());
  }

  /** At most so many reads, at even steps through time, newest first. */
  List<RecordedRead> spread(int atMost) {
    return PartitionFiles.spread(reads, atMost);
  }
}
