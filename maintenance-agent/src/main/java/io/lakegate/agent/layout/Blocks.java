package io.lakegate.agent.layout;

import io.lakegate.api.scan.ScanFilter;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Sampled rows cut into blocks, which stand for row groups. An engine reads a block unless its
 * bounds rule the filter out.
 */
final class Blocks {
  private static final String LAST_CHARACTER = Character.toString(Character.MAX_CODE_POINT);

  private final int[] sizes;
  private final int rows;
  private final Map<Integer, Bounds> bounds = new HashMap<>();

  /** Cuts the rows listed in {@code order} into blocks of the given sizes. */
  Blocks(Map<Integer, RankedColumn> columns, int[] order, int[] sizes) {
    this.sizes = sizes;
    this.rows = order.length;
    columns.forEach((id, column) -> bounds.put(id, new Bounds(column, order, sizes)));
  }

  /** The share of the rows that lie in blocks which must be read. Ignored columns skip nothing. */
  double shareRead(ScanFilter filter, Set<Integer> ignored) {
    IntPredicate mustRead = compile(filter, ignored);
    int read = 0;
    for (int block = 0; block < sizes.length; block++) {
      read += mustRead.test(block) ? sizes[block] : 0;
    }
    return read / (double) Math.max(1, rows);
  }

  private IntPredicate compile(ScanFilter filter, Set<Integer> ignored) {
    if (filter instanceof ScanFilter.OnColumn condition) {
      Bounds column = bounds.get(condition.fieldId());
      return column == null || ignored.contains(condition.fieldId())
          ? block -> true
          : column.compile(condition);
    }
    boolean all = filter instanceof ScanFilter.And;
    List<IntPredicate> terms =
        (filter instanceof ScanFilter.And and ? and.terms() : ((ScanFilter.Or) filter).terms())
            .stream().map(term -> compile(term, ignored)).toList();
    return block -> {
      for (IntPredicate term : terms) {
        if (term.test(block) != all) {
          return !all;
        }
      }
      return all;
    };
  }

  /** One column's ranks in each block. In a block of nulls the least is above the greatest. */
  private static final class Bounds {
    private final RankedColumn column;
    private final int[] min;
    private final int[] max;
    private final BitSet hasNull = new BitSet();

    Bounds(RankedColumn column, int[] order, int[] sizes) {
      this.column = column;
      min = new int[sizes.length];
      max = new int[sizes.length];
      Arrays.fill(min, RankedColumn.NULL);
      Arrays.fill(max, -1);
      int next = 0;
      for (int block = 0; block < sizes.length; block++) {
        for (int i = 0; i < sizes[block]; i++) {
          int rank = column.rankAt(order[next++]);
          if (rank == RankedColumn.NULL) {
            hasNull.set(block);
          } else {
            min[block] = Math.min(min[block], rank);
            max[block] = Math.max(max[block], rank);
          }
        }
      }
    }

    IntPredicate compile(ScanFilter.OnColumn condition) {
      if (condition instanceof ScanFilter.Compare compare) {
        int rank = column.rankOf(compare.value());
        return switch (compare.operator()) {
          case EQ -> overlaps(rank, rank);
          case NE -> overlaps(0, rank - 1).or(overlaps(rank + 1, RankedColumn.NULL));
          case LT -> overlaps(0, rank - 1);
          case LE -> overlaps(0, rank);
          case GT -> overlaps(rank + 1, RankedColumn.NULL);
          case GE -> overlaps(rank, RankedColumn.NULL);
        };
      } else if (condition instanceof ScanFilter.In in) {
        int[] ranks = in.values().stream().mapToInt(column::rankOf).sorted().toArray();
        return block -> {
          int found = Arrays.binarySearch(ranks, min[block]);
          int first = found >= 0 ? found : -found - 1;
          return first < ranks.length && ranks[first] <= max[block];
        };
      } else if (condition instanceof ScanFilter.StartsWith starts) {
        return overlaps(
            column.rankOf(starts.prefix()), column.rankOf(starts.prefix() + LAST_CHARACTER));
      }
      return condition instanceof ScanFilter.IsNull ? hasNull::get : block -> max[block] >= 0;
    }

    private IntPredicate overlaps(int from, int to) {
      return block -> min[block] <= to && max[block] >= from;
    }
  }
}
