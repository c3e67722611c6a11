package io.lakegate.server.http;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list.
 *
 * @param next the {@code cursor} that gets the following part; null at the end
 * @param total the length of the whole list, where that is known without reading it all
 */
public record Page<T>(List<T> items, @Nullable String next, @Nullable Integer total) {
  /** Leaves items out after paging, so a page may be short and still have a next. */
  public Page<T> only(Predicate<T> kept) {
    return new Page<>(items.stream().filter(kept).toList(), next, null);
  }

  public <U> Page<U> map(Function<T, U> shown) {
    return new Page<>(items.stream().map(shown).toList(), next, total);
  }
}
