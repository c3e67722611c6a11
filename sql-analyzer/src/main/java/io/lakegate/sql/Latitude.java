package io.lakegate.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How two right answers to one query, over the same rows, may differ.
 *
 * @param arbitrary why they need have nothing in common; null if they must
 * @param doubt what else may tell them apart, such as ties in a window's order; null if nothing
 * @param rounds whether floating-point values are added up, in no fixed order
 * @param order for each key of the final {@code ORDER BY}, the index of the column that shows it,
 *     or {@link #HIDDEN}
 * @param limit the most rows, or -1
 * @param skips whether the first rows are left out
 */
public record Latitude(
    @Nullable String arbitrary,
    @Nullable String doubt,
    boolean rounds,
    List<Integer> order,
    long limit,
    boolean skips) {
  public static final int HIDDEN = -1;
  public static final Latitude UNKNOWN =
      new Latitude("its answer is not known to be repeatable", null, false, List.of(), -1, false);
}
