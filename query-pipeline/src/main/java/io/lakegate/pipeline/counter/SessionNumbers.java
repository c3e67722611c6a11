package io.lakegate.pipeline.counter;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The numbers that counters have given to one session. Thread-safe. */
public final class SessionNumbers {
  private final Map<String, Long> current = new HashMap<>();
  private @Nullable Long last;
  private long lastInsertId;

  /** MySQL's {@code LAST_INSERT_ID()}: the first number of the last statement that took any. */
  public synchronized long lastInsertId() {
    return lastInsertId;
  }

  public synchronized void reset() {
    current.clear();
    last = null;
    lastInsertId = 0;
  }

  synchronized void inserted(long first) {
    lastInsertId = first;
  }

  synchronized void gave(String counter, long value) {
    current.put(counter, value);
    last = value;
  }

  synchronized void set(String counter, long value) {
    current.put(counter, value);
  }

  synchronized Optional<Long> current(String counter) {
    return Optional.ofNullable(current.get(counter));
  }

  synchronized Optional<Long> last() {
    return Optional.ofNullable(last);
  }
}
