package io.lakegate.sql.jsonpath;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** An expression of a path, which gives its items one by one. */
interface Items {
  void find(Search search, Consumer<String> found);

  default Items then(Step step) {
    return (search, found) -> find(search, item -> step.take(search, item, found));
  }

  default List<String> in(Search search) {
    List<String> all = new ArrayList<>();
    find(search, all::add);
    return all;
  }

  default List<String> unwrappedIn(Search search) {
    return in(search).stream().flatMap(item -> search.unwrapped(item).stream()).toList();
  }

  /** A lax search stops at the first item, and so never meets a later mismatch. */
  default boolean existIn(Search search) {
    List<String> found = new ArrayList<>();
    try {
      find(search, found::add);
    } catch (Mismatch e) {
      if (!search.lax || found.isEmpty()) {
        throw e;
      }
    }
    return !found.isEmpty();
  }
}
