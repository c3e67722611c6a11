package io.lakegate.lake.layout;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Maps a column's values to the cells of a curve, so that each cell gets about as many rows. Equal
 * values share the cell in the middle of their ranks, and nulls come last.
 */
final class RankScale<T> implements Serializable {
  private final Comparator<? super T> order;
  private final List<T> points = new ArrayList<>();

  /** The cell below each point, then that of the point itself, and at the end the one above all. */
  private final int[] cells;

  private final int nullCell;

  RankScale(List<? extends @Nullable T> sample, Comparator<? super T> order) {
    this.order = order;
    List<T> sorted = new ArrayList<>();
    sample.stream().filter(Objects::nonNull).forEach(sorted::add);
    sorted.sort(order);
    int used = (int) ((CurveIndex.CELLS - 1L) * sorted.size() / Math.max(1, sample.size()));
    int[] found = new int[2 * used + 1];
    for (int cell = 0; cell < used; cell++) {
      T value = sorted.get((int) ((cell + 1L) * sorted.size() / (used + 1)));
      if (points.isEmpty() || order.compare(points.get(points.size() - 1), value) != 0) {
        points.add(value);
      }
      int above = 2 * points.size();
      found[above] = cell + 1;
      found[above - 1] = (found[above - 2] + found[above] + 1) / 2;
    }
    cells = Arrays.copyOf(found, 2 * points.size() + 1);
    nullCell = (used + CurveIndex.CELLS) / 2;
  }

  /** The distinct values at which the cell changes, in order. */
  List<T> points() {
    return points;
  }

  int cellOf(@Nullable T value) {
    if (value == null) {
      return nullCell;
    }
    int found = Collections.binarySearch(points, value, order);
    return found >= 0 ? cellAt(found, true) : cellAt(-found - 1, false);
  }

  /** For a caller that searches {@link #points} itself. */
  int cellAt(int pointsBelow, boolean onNextPoint) {
    return cells[2 * pointsBelow + (onNextPoint ? 1 : 0)];
  }
}
