package io.lakegate.routing;

import io.lakegate.api.query.Shape;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How runs have differed from the {@link Speed} model, on every engine. It keeps ratios, not times,
 * so what it has learnt still holds when a table grows or a re-sort shrinks the scan. Thread-safe.
 *
 * <p>A run counts for less with each later run of its fingerprint on any engine. An engine that was
 * slow once, or failed, is therefore tried again in time, however often or seldom the query comes.
 */
public final class Timings {
  public static final int FINGERPRINTS = 5000;
  static final int RUNS_KEPT = 64;
  private static final double FADING = 0.9;

  /** The weight of the engine's record on similar queries, with the latest run of this one as 1. */
  private static final double PRIOR_WEIGHT = 0.02;

  private static final double LEARNING_RATE = 0.2;
  private static final double MOST_SURPRISE = Math.log(8);

  /** The logarithm is that of the measured over the modelled time. */
  public record Run(
      String engine, double modelMillis, long bytes, double logRatio, Ending ending) {}

  /** Queries of one shape whose modelled times have as many digits. */
  public record Kind(String engine, Shape shape, int magnitude) {
    static Kind of(String engine, Work work, double modelMillis) {
      return new Kind(engine, work.shape(), (int) Math.log10(modelMillis));
    }
  }

  private final Map<String, Deque<Run>> runs = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<Kind, Double> logRatios = new HashMap<>();
  private final Set<String> changed = new HashSet<>();

  /**
   * What is worth keeping over a restart. Failures are not, since a restart often brings their
   * cure.
   *
   * @param runs by fingerprint, the least recently used first; of each, the newest run first
   */
  public record Lessons(Map<String, List<Run>> runs, Map<Kind, Double> biases) {}

  public Timings() {}

  public Timings(Lessons earlier) {
    earlier
        .runs()
        .forEach((fingerprint, latest) -> runs.put(fingerprint, new ArrayDeque<>(latest)));
    logRatios.putAll(earlier.biases());
    forgetOldest();
  }

  /** The fingerprints that have run since the last call. */
  public synchronized Lessons takeNews() {
    Map<String, List<Run>> news = new LinkedHashMap<>();
    runs.forEach(
        (fingerprint, latest) -> {
          if (changed.remove(fingerprint)) {
            news.put(
                fingerprint,
                latest.stream().filter(run -> run.ending() == Ending.FINISHED).toList());
          }
        });
    return new Lessons(news, Map.copyOf(logRatios));
  }

  private void forgetOldest() {
    for (Iterator<String> oldest = runs.keySet().iterator();
        runs.size() > FINGERPRINTS;
        oldest.remove()) {
      changed.remove(oldest.next());
    }
  }

  synchronized double correct(String engine, Work work, double modelMillis) {
    double weights = PRIOR_WEIGHT;
    double sum = PRIOR_WEIGHT * logRatios.getOrDefault(Kind.of(engine, work, modelMillis), 0.0);
    double recency = 1;
    for (Run run : runsOf(work)) {
      if (run.engine().equals(engine) && run.ending() == Ending.FINISHED) {
        double distance = Math.log(modelMillis / run.modelMillis());
        double weight = recency * Math.exp(-distance * distance);
        weights += weight;
        sum += weight * run.logRatio();
      }
      recency *= FADING;
    }
    return modelMillis * Math.exp(sum / weights);
  }

  /** Why the engine is likely to fail, going by its latest run of a comparable size. */
  synchronized @Nullable String doubt(String engine, Work work) {
    long bytes = work.size().bytes();
    for (Run run : runsOf(work)) {
      if (!run.engine().equals(engine)) {
        continue;
      }
      if (run.ending() == Ending.REFUSED) {
        return "it refused this query lately";
      } else if (run.ending() == Ending.EXHAUSTED && bytes >= run.bytes() / 2) {
        return "it ran out of memory on this query lately";
      } else if (run.ending() == Ending.FINISHED && run.bytes() >= bytes) {
        return null;
      }
    }
    return null;
  }

  synchronized void record(
      String engine, Work work, double modelMillis, double millis, Ending ending) {
    double logRatio = Math.log(Math.max(millis, 0.1) / modelMillis);
    Deque<Run> latest = runs.computeIfAbsent(work.fingerprint(), key -> new ArrayDeque<>(2));
    latest.addFirst(new Run(engine, modelMillis, work.size().bytes(), logRatio, ending));
    if (latest.size() > RUNS_KEPT) {
      latest.removeLast();
    }
    changed.add(work.fingerprint());
    forgetOldest();
    if (ending == Ending.FINISHED) {
      Kind kind = Kind.of(engine, work, modelMillis);
      double known = logRatios.getOrDefault(kind, 0.0);
      double surprise = Math.max(-MOST_SURPRISE, Math.min(MOST_SURPRISE, logRatio - known));
      logRatios.put(kind, known + LEARNING_RATE * surprise);
    }
  }

  private Collection<Run> runsOf(Work work) {
    Deque<Run> latest = runs.get(work.fingerprint());
    return latest == null ? List.of() : latest;
  }
}
