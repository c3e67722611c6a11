package io.lakegate.wire.postgres;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.access.Lease;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.Weights;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A session's statements or portals by name. The empty name always has room, and is reused freely.
 */
final class NameTable<T> {
  private final Map<String, T> entries = new HashMap<>();
  private final Map<String, Lease> leases = new HashMap<>();
  private final BiFunction<String, T, Lease> keep;
  private final String noun;
  private final int limit;
  private final ErrorCode missing;
  private final ErrorCode duplicate;
  private final Consumer<T> release;

  private NameTable(
      String noun,
      int limit,
      ErrorCode missing,
      ErrorCode duplicate,
      BiFunction<String, T, Lease> keep,
      Consumer<T> release) {
    this.keep = keep;
    this.noun = noun;
    this.limit = limit;
    this.missing = missing;
    this.duplicate = duplicate;
    this.release = release;
  }

  static NameTable<Prepared> statements(int limit, QuerySession session) {
    return new NameTable<>(
        "prepared statement",
        limit,
        ErrorCode.UNDEFINED_PREPARED_STATEMENT,
        ErrorCode.DUPLICATE_PREPARED_STATEMENT,
        (name, statement) -> keep(session, name, statement.source(), statement.weight()),
        statement -> {});
  }

  static NameTable<Portal> portals(int limit, QuerySession session) {
    return new NameTable<>(
        "portal",
        limit,
        ErrorCode.UNDEFINED_CURSOR,
        ErrorCode.DUPLICATE_CURSOR,
        (name, portal) -> keep(session, name, portal, portal.weight(name)),
        Portal::close);
  }

  /** A user who has no room left must still be able to send a plain statement. */
  private static Lease keep(QuerySession session, String name, Object kept, long bytes) {
    return name.isEmpty() && bytes <= Weights.LIGHT ? Lease.NONE : session.keep(kept, bytes);
  }

  /** Makes an entry once its name is known to be free. The unnamed one goes even if that fails. */
  void define(String name, Supplier<T> entry) {
    if (name.isEmpty()) {
      remove(name);
    } else if (entries.containsKey(name)) {
      throw new GatewayException(duplicate, noun + " \"" + name + "\" already exists");
    } else if (entries.size() - (entries.containsKey("") ? 1 : 0) >= limit) {
      throw new GatewayException(
              ErrorCode.LIMIT_EXCEEDED, "a session can hold at most " + limit + " " + noun + "s")
          .withHint("Close those that are no longer needed.");
    }
    T made = entry.get();
    try {
      leases.put(name, keep.apply(name, made));
    } catch (GatewayException noRoom) {
      release.accept(made);
      throw noRoom;
    }
    entries.put(name, made);
  }

  T get(String name) {
    T entry = entries.get(name);
    if (entry == null) {
      throw new GatewayException(missing, noun + " \"" + name + "\" does not exist");
    }
    return entry;
  }

  Optional<T> find(String name) {
    return Optional.ofNullable(entries.get(name));
  }

  void removeIf(Predicate<T> ends) {
    Map.copyOf(entries)
        .forEach(
            (name, entry) -> {
              if (ends.test(entry)) {
                remove(name);
              }
            });
  }

  void remove(String name) {
    T entry = entries.remove(name);
    if (entry != null) {
      requireNonNull(leases.remove(name)).close();
      release.accept(entry);
    }
  }

  void removeNamed() {
    for (String name : List.copyOf(entries.keySet())) {
      if (!name.isEmpty()) {
        remove(name);
      }
    }
  }

  void clear() {
    remove("");
    removeNamed();
  }
}
