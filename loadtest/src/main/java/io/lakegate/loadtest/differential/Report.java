package io.lakegate.loadtest.differential;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a run has found. */
public final class Report {
  private final Map<Verdict.Kind, Integer> counts = new EnumMap<>(Verdict.Kind.class);
  private final Map<String, Refusal> refusals = new LinkedHashMap<>();
  private final List<String> faults = new ArrayList<>();

  private record Refusal(String cause, int count, String shortest) {
    Refusal plus(Refusal other) {
      boolean shorter = other.shortest.length() < shortest.length();
      return new Refusal(cause, count + other.count, shorter ? other.shortest : shortest);
    }
  }

  void count(Verdict verdict, String sql) {
    counts.merge(verdict.kind(), 1, Integer::sum);
    if (verdict.kind() == Verdict.Kind.REFUSED) {
      refusals.merge(verdict.detail(), new Refusal(verdict.detail(), 1, sql), Refusal::plus);
    }
  }

  int faultCount() {
    return counts.entrySet().stream()
        .filter(each -> each.getKey().isFault())
        .mapToInt(Map.Entry::getValue)
        .sum();
  }

  void addFault(String fault) {
    faults.add(fault);
  }

  /** Each shrunk to a small case, with its difference. */
  public List<String> faults() {
    return faults;
  }

  public double shareOf(Verdict.Kind kind) {
    return counts.getOrDefault(kind, 0) / (double) total();
  }

  private int total() {
    return counts.values().stream().mapToInt(Integer::intValue).sum();
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(total() + " queries\n");
    counts.forEach(
        (kind, count) ->
            text.append(line(count, kind.name().toLowerCase(Locale.ROOT).replace('_', ' '))));
    text.append(refusals.isEmpty() ? "" : "Refused, by cause\n");
    refusals.values().stream()
        .sorted(Comparator.comparingInt(Refusal::count).reversed())
        .forEach(each -> text.append(line(each.count, each.cause + "\n\t\t  " + each.shortest)));
    return text.toString();
  }

  private String line(int count, String what) {
    return "%8d %6.2f%%  %s%n".formatted(count, 100.0 * count / total(), what);
  }
}
