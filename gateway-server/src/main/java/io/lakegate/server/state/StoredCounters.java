package io.lakegate.server.state;

import io.lakegate.pipeline.counter.CounterStore;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import org.jdbi.v3.core.Handle;

/**
 * A column's counter has one row that says it is known, and one for its last value if it has any.
 */
public final class StoredCounters implements CounterStore {
  private static final String KNOWN = "column: ";
  private static final String LAST = "column value: ";

  private final StateDatabase database;

  StoredCounters(StateDatabase database) {
    this.database = database;
  }

  @Override
  public void begin(String id, OptionalLong last) {
    database.write(
        transaction -> {
          String insert = "INSERT INTO counters VALUES (?, ?) ON CONFLICT DO NOTHING";
          return transaction.execute(insert, KNOWN + id, 0) == 1
              && last.isPresent()
              && transaction.execute(insert, LAST + id, last.getAsLong()) == 1;
        });
  }

  @Override
  public boolean advance(String id, ToLongFunction<OptionalLong> next) {
    return database.write(
        transaction -> {
          if (transaction.execute("UPDATE counters SET last_seq = 0 WHERE name = ?", KNOWN + id)
              == 0) {
            return false;
          }
          transaction.execute(
              "INSERT INTO counters VALUES (?, ?)"
                  + " ON CONFLICT (name) DO UPDATE SET last_seq = excluded.last_seq",
              LAST + id,
              next.applyAsLong(value(transaction, LAST + id)));
          return true;
        });
  }

  @Override
  public Optional<OptionalLong> last(String id) {
    return database.read(
        handle ->
            value(handle, KNOWN + id).isPresent()
                ? Optional.of(value(handle, LAST + id))
                : Optional.empty());
  }

  private static OptionalLong value(Handle handle, String name) {
    return handle
        .select("SELECT last_seq FROM counters WHERE name = ?", name)
        .mapTo(Long.class)
        .findOne()
        .map(OptionalLong::of)
        .orElse(OptionalLong.empty());
  }
}
