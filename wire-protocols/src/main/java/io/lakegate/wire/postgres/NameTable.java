package io.lakegate.wire.postgres;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A session's statements or portals by name. The empty name always has room, and is reused freely.
 */
final class NameTable<T> {
  private final Map<String, T> entries = new HashMap<>();
  private final String noun;
  private final int limit;
  private final ErrorCode missing;
  private final ErrorCode duplicate;
  private final Consumer<T> release;

  private NameTable(
      String noun, int limit, ErrorCode missing, ErrorCode duplicate, Consumer<T> release) {
    this.noun = noun;
    this.limit = limit;
    this.missing = missing;
    this.duplicate = duplicate;
    this.release = release;
  }

  static NameTable<Prepared> statements(int limit) {
    return new NameTable<>(
        "prepared statement",
        limit,
        ErrorCode.UNDEFINED_PREPARED_STATEMENT,
        ErrorCode.DUPLICATE_PREPARED_STATEMENT,
        statement -> {});
  }

  static NameTable<Portal> portals(int limit) {
    return new NameTable<>(
        "portal", limit, ErrorCode.UNDEFINED_CURSOR, ErrorCode.DUPLICATE_CURSOR, Portal::close);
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
    entries.put(name, entry.get());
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
