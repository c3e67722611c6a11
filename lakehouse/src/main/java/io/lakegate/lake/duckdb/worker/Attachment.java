package io.lakegate.lake.duckdb.worker;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Names an object in a worker, so that SQL can pass it to a Java function by its id. It lasts until
 * it is removed, or the connection that brought it is closed.
 */
public record Attachment<T extends Serializable>(long id) implements Serializable {
  private static final AtomicLong LAST_ID = new AtomicLong();
  private static final Map<Long, Held> HELD = new ConcurrentHashMap<>();

  private record Held(WorkerConnection owner, Serializable value) {}

  public Attachment() {
    this(LAST_ID.incrementAndGet());
  }

  public Task<Boolean> put(T value) {
    return connection -> HELD.put(id, new Held(connection, value)) == null;
  }

  /** Its value is the object as the worker has left it. */
  public Task<T> take() {
    return connection -> {
      T value = get();
      HELD.remove(id);
      return value;
    };
  }

  public Task<Boolean> remove() {
    return connection -> HELD.remove(id) != null;
  }

  /** In the worker, from any thread. */
  @SuppressWarnings("unchecked") // Only put(T) stores under this id.
  public T get() {
    return (T) requireNonNull(HELD.get(id), "The work has ended").value();
  }

  static void removeAll(WorkerConnection owner) {
    HELD.values().removeIf(held -> held.owner().equals(owner));
  }
}
