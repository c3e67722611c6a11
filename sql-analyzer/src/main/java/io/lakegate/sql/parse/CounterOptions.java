package io.lakegate.sql.parse;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options of a sequence, as the grammar collects them. Those that are not given are null. */
public final class CounterOptions {
  public @Nullable String name;
  public @Nullable Long start;
  public @Nullable Long increment;
  public @Nullable Long min;
  public @Nullable Long max;
  public boolean restart;
  public @Nullable Long restartWith;

  /** Whether they say nothing but what a serial column does. */
  public boolean countFromOne() {
    return max == null
        && !restart
        && Stream.of(start, increment, min).allMatch(value -> value == null || value == 1);
  }

  public static CounterOptions restartingAt(long value) {
    CounterOptions options = new CounterOptions();
    options.restart = true;
    options.restartWith = value;
    return options;
  }
}
