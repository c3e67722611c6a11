package io.lakegate.lake;

import io.lakegate.api.scan.ScanFilter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * The values that some rows have in a table's unique keys.
 *
 * @param byKey under the field ids of each key; the values are as in a {@link ScanFilter}
 */
public record KeyValues(Map<List<Integer>, Set<List<Object>>> byKey) {
  public KeyValues() {
    this(new ConcurrentHashMap<>());
  }

  /** False if they were there already. */
  public boolean add(List<Integer> key, List<Object> values) {
    return byKey.computeIfAbsent(key, absent -> ConcurrentHashMap.newKeySet()).add(values);
  }

  void addAll(KeyValues more) {
    more.byKey.forEach((key, all) -> all.forEach(values -> add(key, values)));
  }

  boolean overlaps(KeyValues few) {
    return few.byKey.entrySet().stream()
        .anyMatch(
            key ->
                key.getValue().stream()
                    .anyMatch(byKey.getOrDefault(key.getKey(), Set.of())::contains));
  }

  /** Admits each row that has any of the values. */
  ScanFilter filter() {
    return ScanFilter.or(byKey.keySet().stream().map(this::filter).toList());
  }

  /** Likewise, for one of the keys. */
  public ScanFilter filter(List<Integer> key) {
    Set<List<Object>> all = byKey.getOrDefault(key, Set.of());
    return ScanFilter.and(
        IntStream.range(0, key.size())
            .<ScanFilter>mapToObj(
                i ->
                    new ScanFilter.In(
                        key.get(i), all.stream().map(each -> each.get(i)).distinct().toList()))
            .toList());
  }
}
