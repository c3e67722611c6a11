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
 * Notices that a user has dropped a habit, long before its reads would have decayed. Only that
 * user's own later reads show it, so nobody can talk over another. A user who has ever gone back to
 * a habit is taken to work in cycles, and drops none.
 */
final class Trend {
  /** An absence is no accident once this many reads were to be expected in it. */
  private static final double EXPECTED = 8;

  /** A habit that keeps less than this share of its former rate is dropped. */
  private static final double REMNANT = 0.2;

  private static final Duration STILL_AT_WORK = Duration.ofHours(1);

  private final Set<Habit> dropped = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Habit> fading = new ArrayList<>();

  /**
   * Judges habits.
   *
   * @param fewestReads the later reads that it takes to drop one
   * @param share and what share of its own reads they must be
   */
  Trend(Workload workload, List<Habit> habits, int fewestReads, double share) {
    IdentityHashMap<RecordedRead, Habit> habitOf = new IdentityHashMap<>();
    habits.forEach(habit -> habit.reads().forEach(read -> habitOf.put(read, habit)));
    Map<String, List<Habit>> byUser = new HashMap<>();
    for (RecordedRead read : workload.reads()) {
      Habit habit = habitOf.get(read);
      if (habit != null) {
        byUser.computeIfAbsent(habit.user(), user -> new ArrayList<>()).add(habit);
      }
    }
    byUser.forEach(
        (user, newestFirst) -> {
          List<Habit> own = habits.stream().filter(habit -> habit.user().equals(user)).toList();
          if (own.stream().noneMatch(habit -> cameBack(habit, newestFirst, fewestReads))) {
            own.forEach(habit -> judge(habit, newestFirst, fewestReads, share, workload.now()));
          }
        });
  }

  boolean isDropped(Habit habit) {
    return dropped.contains(habit);
  }

  boolean hasDropped() {
    return !dropped.isEmpty();
  }

  /** Whether a habit on one of some columns has stopped, but not yet for long enough to tell. */
  boolean isFading(List<Integer> columns) {
    return fading.stream().anyMatch(habit -> !Collections.disjoint(habit.columns(), columns));
  }

  private void judge(Habit habit, List<Habit> all, int fewestReads, double share, Instant now) {
    int window = (int) Math.max(fewestReads, share * habit.reads().size());
    if (window < all.size() && hasFallen(habit, all, window)) {
      dropped.add(habit);
    } else if (hasFallen(habit, all, places(habit, all).get(0))
        && all.get(0).reads().get(0).at().plus(STILL_AT_WORK).isAfter(now)) {
      fading.add(habit);
    }
  }

  /** Whether the habit is all but missing from a number of the newest reads. */
  private static boolean hasFallen(Habit habit, List<Habit> all, int newest) {
    List<Integer> places = places(habit, all);
    long recent = places.stream().filter(place -> place < newest).count();
    double expected = (places.size() - recent) / (double) (all.size() - newest) * newest;
    return expected >= EXPECTED && recent < REMNANT * expected;
  }

  /** Whether it has a long gap, with a real run of reads on either side. */
  private static boolean cameBack(Habit habit, List<Habit> all, int fewestReads) {
    List<Integer> places = places(habit, all);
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
  private static List<Integer> places(Habit habit, List<Habit> all) {
    List<Integer> places = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i) == habit) {
        places.add(i);
      }
    }
    return places;
  }
}
