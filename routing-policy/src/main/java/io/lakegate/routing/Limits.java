package io.lakegate.routing;

import java.time.Duration;

/** How many statements run on an engine at once, and how many wait for how long. */
public record Limits(int maxConcurrent, int maxQueued, Duration queueTimeout) {
  public static final Limits DEFAULT = new Limits(32, 1000, Duration.ofMinutes(5));
}
