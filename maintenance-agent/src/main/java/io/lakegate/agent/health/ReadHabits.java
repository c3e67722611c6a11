package io.lakegate.agent.health;

import io.lakegate.agent.store.RecordedRead;
import io.lakegate.api.scan.ScanFilter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How a table's recorded reads fare.
 *
 * @param scannedShare the part of the table that the newest filtered reads opened; null without any
 * @param slowdown the time that repeated statements take now over what they took before; null if
 *     none has run often enough, or slowly enough, to tell
 */
public record ReadHabits(int reads, @Nullable Double scannedShare, @Nullable Double slowdown) {
  public static final ReadHabits NONE = new ReadHabits(0, null, null);

  private static final int NEWEST = 20;
  private static final int MIN_RUNS = 10;

  /** Below this, a change in latency is noise. */
  private static final double NOTICEABLE_MILLIS = 50;

  /** {@code reads} are newest first. */
  public static ReadHabits of(List<RecordedRead> reads, long tableBytes) {
    var scanned =
        reads.stream()
            .map(RecordedRead::read)
            .filter(read -> !read.filter().equals(ScanFilter.ALL))
            .limit(NEWEST)
            .mapToDouble(read -> Math.min(1, read.bytes() / (double) Math.max(1, tableBytes)))
            .average();
    List<Double> ratios = new ArrayList<>();
    for (List<RecordedRead> runs :
        reads.stream().collect(Collectors.groupingBy(RecordedRead::fingerprint)).values()) {
      if (runs.size() >= MIN_RUNS) {
        int recent = Math.min(NEWEST, runs.size() / 2);
        double now = medianMillis(runs.subList(0, recent));
        double before = medianMillis(runs.subList(recent, runs.size()));
        if (Math.max(now, before) >= NOTICEABLE_MILLIS) {
          ratios.add(now / Math.max(1, before));
        }
      }
    }
    Collections.sort(ratios);
    return new ReadHabits(
        reads.size(),
        scanned.isPresent() ? scanned.getAsDouble() : null,
        ratios.isEmpty() ? null : ratios.get(ratios.size() / 2));
  }

  private static double medianMillis(List<RecordedRead> runs) {
    return runs.stream()
        .mapToDouble(run -> run.duration().toNanos() / 1e6)
        .sorted()
        .toArray()[runs.size() / 2];
  }
}
