package io.lakegate.agent.layout;

import io.lakegate.agent.store.RecordedRead;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The reads of one user that filter on the same columns.
 *
 * @param reads newest first
 */
record Habit(String user, Set<Integer> columns, List<RecordedRead> reads) {
  /** Reads with no condition on any of the columns belong to no habit. */
  static List<Habit> of(Workload workload, Set<Integer> columns) {
    Map<List<Object>, Habit> habits = new LinkedHashMap<>();
    for (RecordedRead read : workload.reads()) {
      Set<Integer> used = new HashSet<>(Workload.columns(read.read().filter()));
      used.retainAll(columns);
      String user = read.caller().user();
      if (!used.isEmpty()) {
        habits
            .computeIfAbsent(List.of(user, used), key -> new Habit(user, used, new ArrayList<>()))
            .reads()
            .add(read);
      }
    }
    return List.copyOf(habits.values());
  }

  /** At most so many reads, at even steps through time, newest first. */
  List<RecordedRead> spread(int atMost) {
    int count = Math.min(atMost, reads.size());
    return IntStream.range(0, count).mapToObj(i -> reads.get(i * reads.size() / count)).toList();
  }
}
