package io.lakegate.agent.layout;

import io.lakegate.lake.layout.Curve;
import io.lakegate.lake.layout.CurveIndex;
import io.lakegate.lake.layout.TableLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Puts sampled rows in the order that a rewrite would. */
final class RowOrders {
  /** A row's key and its present place are packed into one long. */
  private static final int PLACE_BITS = 20;

  private static final int KEY_BITS = Long.SIZE - 1 - PLACE_BITS;

  private RowOrders() {}

  /** The rows' numbers in a layout's order, whatever its directions. */
  static int[] of(TableLayout layout, Map<Integer, RankedColumn> columns, int rows) {
    int[] order = IntStream.range(0, rows).toArray();
    if (!layout.isOrdered()) {
      return order;
    }
    // Ties are scattered, as a parallel sort does not keep them in their order of arrival.
    SplittableRandom random = new SplittableRandom(rows);
    for (int i = 1; i < rows; i++) {
      int other = random.nextInt(i + 1);
      order[i] = order[other];
      order[other] = i;
    }
    List<RankedColumn> key =
        layout.keyColumns().stream().map(id -> Objects.requireNonNull(columns.get(id))).toList();
    Curve curve = layout.curve();
    if (curve != null) {
      return sort(order, along(curve, key));
    }
    for (int i = key.size() - 1; i >= 0; i--) {
      Grain grain = Grain.of(layout.order().fields().get(i).transform()).orElseThrow();
      order = sort(order, key.get(i).ranksAt(grain));
    }
    return order;
  }

  static int[] by(RankedColumn column, int rows) {
    return sort(IntStream.range(0, rows).toArray(), column::rankAt);
  }

  private static IntToLongFunction along(Curve curve, List<RankedColumn> key) {
    CurveIndex index = new CurveIndex(curve);
    int[] cells = new int[key.size()];
    int excess =
        Math.max(0, key.size() * Integer.numberOfTrailingZeros(CurveIndex.CELLS) - KEY_BITS);
    return row -> {
      for (int i = 0; i < cells.length; i++) {
        cells[i] = key.get(i).cellAt(row);
      }
      return index.of(cells) >> excess;
    };
  }

  /** Stable. */
  private static int[] sort(int[] order, IntToLongFunction key) {
    long[] packed = new long[order.length];
    Arrays.setAll(packed, i -> key.applyAsLong(order[i]) << PLACE_BITS | i);
    Arrays.sort(packed);
    return Arrays.stream(packed).mapToInt(p -> order[(int) (p % (1 << PLACE_BITS))]).toArray();
  }
}
