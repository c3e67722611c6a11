package io.lakegate.agent.cleanup;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;

/**
 * What has been learnt from files that never change, within a share of the heap. Thread-safe.
 *
 * @param <V> what is kept of one file
 */
final class ImmutableFileCache<V> {
  private static final int HEAP_SHARE = 32;
  private static final int ENTRY_BYTES = 150;

  /** A path without a UUID, such as {@code t/metadata/v1.metadata.json}, may be used again. */
  private static final Pattern UNIQUE =
      Pattern.compile("\\p{XDigit}{8}(-?\\p{XDigit}{4}){4}\\p{XDigit}{8}[^/]*$");

  private final Cache<String, V> known;

  ImmutableFileCache(ToIntFunction<V> bytes) {
    known =
        Caffeine.newBuilder()
            .maximumWeight(Runtime.getRuntime().maxMemory() / HEAP_SHARE)
            .weigher((String key, V value) -> ENTRY_BYTES + key.length() + bytes.applyAsInt(value))
            .build();
  }

  /** Two catalogs may use one location for different stores. */
  V get(String catalog, String location, Supplier<V> read) {
    return get(catalog, location, read, value -> true);
  }

  V get(String catalog, String location, Supplier<V> read, Predicate<V> worthKeeping) {
    String key = catalog + "\n" + location;
    V value = known.getIfPresent(key);
    if (value == null) {
      value = read.get();
      if (worthKeeping.test(value) && UNIQUE.matcher(location).find()) {
        known.put(key, value);
      }
    }
    return value;
  }
}
