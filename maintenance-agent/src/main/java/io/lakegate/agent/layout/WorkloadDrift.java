package io.lakegate.agent.layout;

import io.lakegate.agent.store.RecordedRead;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Notices that a user has dropped a pattern, long before its reads would have decayed. Only that
 * user's own later reads show it, so nobody can talk over another. A user who has ever gone back to
 * a pattern is taken to work in cycles, and drops none.
 */
final class WorkloadDrift {
  /** An absence is no accident once this many reads were to be expected in it. */
  private static final double EXPECTED = 8;

  /** A pattern that keeps less than this share of its former rate is dropped. */
  private static final double REMNANT = 0.2;

  private static final Duration STILL_AT_WORK = Duration.ofHours(1);

  private final Set<AccessPattern> dropped = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<AccessPattern> fading = new ArrayList<>();

  /**
   * Judges patterns.
   *
   * @param fewestReads the later reads that it takes to drop one
   * @param share and what share of its own reads they must be
   */
  WorkloadDrift(Workload workload, List<AccessPattern> patterns, int fewestReads, double share) {
    IdentityHashMap<RecordedRead, AccessPattern> patternOf = new IdentityHashMap<>();
    patterns.forEach(pattern -> pattern.reads().forEach(read -> patternOf.put(read, pattern)));
    Map<String, List<AccessPattern>> byUser = new HashMap<>();
    for (RecordedRead read : workload.reads()) {
      AccessPattern pattern = patternOf.get(read);
      if (pattern != null) {
        byUser.computeIfAbsent(pattern.user(), user -> new ArrayList<>()).add(pattern);
      }
    }
    byUser.forEach(
        (user, newestFirst) -> {
          List<AccessPattern> own =
              patterns.stream().filter(pattern -> pattern.user().equals(user)).toList();
          if (own.stream().noneMatch(pattern -> cameBack(pattern, newestFirst, fewestReads))) {
            own.forEach(pattern -> judge(pattern, newestFirst, fewestReads, share, workload.now()));
          }
        });
  }

  boolean isDropped(AccessPattern pattern) {
    return dropped.contains(pattern);
  }

  boolean hasDropped() {
    return !dropped.isEmpty();
  }

  /** Whether a pattern on one of some columns has stopped, but not yet for long enough to tell. */
  boolean isFading(List<Integer> columns) {
    return fading.stream().anyMatch(pattern -> !Collections.disjoint(pattern.columns(), columns));
  }

  private void judge(
      AccessPattern pattern, List<AccessPattern> all, int fewestReads, double share, Instant now) {
    int window = (int) Math.max(fewestReads, share * pattern.reads().size());
    if (window < all.size() && hasFallen(pattern, all, window)) {
      dropped.add(pattern);
    } else if (hasFallen(pattern, all, places(pattern, all).get(0))
        && all.get(0).reads().get(0).at().plus(STILL_AT_WORK).isAfter(now)) {
      fading.add(pattern);
    }
  }

  /** Whether the pattern is all but missing from a number of the newest reads. */
  private static boolean hasFallen(AccessPattern pattern, List<AccessPattern> all, int newest) {
    List<Integer> places = places(pattern, all);
    long recent = places.stream().filter(place -> place < newest).count();
    double expected = (places.size() - recent) / (double) (all.size() - newest) * newest;
    return expected >= EXPECTED && recent < REMNANT * expected;
  }

  /** Whether it has a long gap, with a real run of reads on either side. */
  private static boolean cameBack(AccessPattern pattern, List<AccessPattern> all, int fewestReads) {
    List<Integer> places = places(pattern, all);
    int run = Math.max(2, fewestReads / 4);
    for (int i = run; i + run <= places.size(); i++) {
      int gap = places.get(i) - places.get(i - 1) - 1;
      double rate = run / (places.get(i + run - 1) - places.get(i) + 1.0);
      double rateAfter = run / (places.get(i - 1) - places.get(i - run) + 1.0);
      if (gap >= fewestReads && gap * Math.min(rate, rateAfter) >= 2 * EXPECTED) {
        return true;
      }
    }
    return false;
  }

  @SuppressWarnings("ReferenceEquality") // Comparing by value would go through every read.
  private static List<Integer> places(AccessPattern pattern, List<AccessPattern> all) {
    List<Integer> places = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i) == pattern) {
        places.add(i);
      }
    }
    return places;
  }
}
