package io.lakegate.pipeline.counter;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;

/** How far each counter has counted. Replicas share it, and no rollback undoes it. */
public interface CounterStore {
  /** Makes a counter known, unless it is. With no last value, it has given none. */
  void begin(String id, OptionalLong last);

  /** Empty if the counter is not known. */
  Optional<OptionalLong> last(String id);

  /**
   * Gives a counter a new last value, while no one else can, and durably.
   *
   * @param next gets the last value so far
   * @return false if the counter is not known
   */
  boolean advance(String id, ToLongFunction<OptionalLong> next);
}
