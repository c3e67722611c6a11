package io.lakegate.agent.health;

import org.jspecify.annotations.Nullable;

/**
 * All that is known about a table's state.
 *
 * @param orphanBytes as of the last sweep; null before the first
 * @param layoutAdvice why another sort order would serve the reads better; null if none would
 */
public record Observations(
    TableShape shape,
    int snapshots,
    WriteHabits writes,
    ReadHabits reads,
    @Nullable Long orphanBytes,
    @Nullable String layoutAdvice) {
  public static final Observations NONE =
      new Observations(TableShape.EMPTY, 0, WriteHabits.NONE, ReadHabits.NONE, null, null);
}
