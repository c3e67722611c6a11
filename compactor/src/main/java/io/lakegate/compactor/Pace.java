package io.lakegate.compactor;

/**
 * How much a rewrite may attempt, going by earlier ones. It halves what has run out of room, and
 * wins it back slowly.
 *
 * @param groupBytes the most that one sort should be given
 * @param successes in a row, since the last change
 */
record Pace(int threads, long groupBytes, int successes) {
  static final Pace FULL = new Pace(Integer.MAX_VALUE, Long.MAX_VALUE, 0);

  /** Trying more may waste a run, so it is tried once in so many. */
  static final int SUCCESSES_PER_STEP = 8;

  private static final long SMALLEST_GROUP = 16 << 20;

  /** After a run on so many threads has run out of memory. */
  Pace fewerThreads(int used) {
    return new Pace(Math.max(1, used / 2), groupBytes, 0);
  }

  /** After a run with a group of this size has run out of room, however few its threads. */
  Pace smallerGroups(long largest) {
    return new Pace(threads, Math.max(SMALLEST_GROUP, Math.min(groupBytes, largest / 2)), 0);
  }

  /** A limit is raised only by runs that came near it. */
  Pace succeeded(int allowedThreads, long largest) {
    boolean fewer = threads < allowedThreads;
    boolean smaller = largest > groupBytes / 2;
    if (!fewer && !smaller) {
      return this;
    } else if (successes + 1 < SUCCESSES_PER_STEP) {
      return new Pace(threads, groupBytes, successes + 1);
    }
    return new Pace(fewer ? 2 * threads : threads, smaller ? groupBytes / 2 * 3 : groupBytes, 0);
  }
}
