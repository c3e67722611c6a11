package io.lakegate.compactor;

import io.lakegate.lake.layout.TableLayout;
import org.jspecify.annotations.Nullable;

/**
 * What a commit needs to know of the larger rewrite that it is a part of.
 *
 * @param goal the layout that the whole will have; the slice's own is another if it only cuts a
 *     file up
 * @param property holds the state of the partition's sort; null if the slices are independent
 * @param state its new value; null once the sort is done
 * @param words for people
 */
public record RewriteSlice(
    TableLayout goal, @Nullable String property, @Nullable String state, String words) {

  public boolean endsASort() {
    return property != null && state == null;
  }
}
