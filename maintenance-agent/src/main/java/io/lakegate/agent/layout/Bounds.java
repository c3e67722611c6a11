package io.lakegate.agent.layout;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.lake.scan.FileOutline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One column's least and greatest rank in each of some files or row groups. Where there are only
 * nulls, the least is above the greatest.
 */
final class Bounds {
  private static final String LAST_CHARACTER = Character.toString(Character.MAX_CODE_POINT);

  private static final int GAPS_TO_AN_END = 5;

  private final RankedColumn column;
  private final int[] min;
  private final int[] max;
  private final BitSet hasNull = new BitSet();

  private Bounds(RankedColumn column, int blocks) {
    this.column = column;
    min = new int[blocks];
    max = new int[blocks];
    Arrays.fill(min, RankedColumn.NULL);
    Arrays.fill(max, -1);
  }

  /** Of sampled rows, listed in {@code order}. Block b runs from {@code starts[b]} to the next. */
  static Bounds ofRows(RankedColumn column, int[] order, int[] starts) {
    Bounds bounds = new Bounds(column, starts.length - 1);
    for (int block = 0; block + 1 < starts.length; block++) {
      for (int i = starts[block]; i < starts[block + 1]; i++) {
        int rank = column.rankAt(order[i]);
        if (rank == RankedColumn.NULL) {
          bounds.hasNull.set(block);
        } else {
          bounds.min[block] = Math.min(bounds.min[block], rank);
          bounds.max[block] = Math.max(bounds.max[block], rank);
        }
      }
    }
    return bounds;
  }

  /** Of real files or row groups. Ranked among themselves, their bounds compare exactly. */
  static Bounds ofParts(List<FileOutline.Part> parts, int fieldId) {
    List<@Nullable Object> ends = new ArrayList<>();
    for (FileOutline.Part part : parts) {
      FileOutline.Chunk chunk = part.columns().get(fieldId);
      ends.add(chunk == null ? null : chunk.min());
      ends.add(chunk == null ? null : chunk.max());
    }
    Bounds bounds = new Bounds(new RankedColumn(ends), parts.size());
    for (int i = 0; i < parts.size(); i++) {
      FileOutline.Chunk chunk = parts.get(i).columns().get(fieldId);
      bounds.hasNull.set(i, chunk == null || chunk.mayHaveNulls());
      if (chunk == null || chunk.mayHaveValues()) {
        bounds.min[i] = ends.get(2 * i) == null ? 0 : bounds.column.rankAt(2 * i);
        bounds.max[i] = bounds.column.rankAt(2 * i + 1);
      }
    }
    return bounds;
  }

  /** Widens bounds of text as a manifest does, which keeps only so many characters. */
  Bounds truncate(int length) {
    for (int i = 0; i < min.length; i++) {
      if (max[i] >= 0
          && column.valueOf(min[i]) instanceof String least
          && column.valueOf(max[i]) instanceof String greatest) {
        min[i] = column.rankOf(least.substring(0, Math.min(length, least.length())));
        if (greatest.length() > length) {
          max[i] = column.rankOf(greatest.substring(0, length) + LAST_CHARACTER);
        }
      }
    }
    return this;
  }

  /**
   * Widens bounds of sampled rows to what all the rows would give. A block that comes about as near
   * to an end of the column as its sampled rows are to each other does reach that end. Otherwise a
   * filter on the last hour would seem to skip most blocks of any layout.
   *
   * @param sampled the share of the rows that were drawn
   */
  Bounds extend(int[] starts, double sampled) {
    int all = column.rowsBelow(RankedColumn.NULL);
    for (int i = 0; i < min.length; i++) {
      if (max[i] >= 0) {
        int below = column.rowsBelow(min[i]);
        int above = all - column.rowsBelow(max[i] + 1);
        int between = Math.max(0, column.rowsBelow(max[i]) - column.rowsBelow(min[i] + 1));
        double reach = GAPS_TO_AN_END * (1 - sampled) * between / (starts[i + 1] - starts[i]);
        min[i] = below < reach ? 0 : min[i];
        max[i] = above < reach ? RankedColumn.NULL - 1 : max[i];
      }
    }
    return this;
  }

  /** For nulls that are too rare for each block's sample, but not for the block. */
  void assumeNulls() {
    hasNull.set(0, min.length);
  }

  /** The condition that a block's rows meet. For bounds of sampled rows. */
  ScanFilter box(int fieldId, int block) {
    List<ScanFilter> terms = new ArrayList<>();
    if (hasNull.get(block)) {
      terms.add(new ScanFilter.IsNull(fieldId));
    }
    if (max[block] >= 0) {
      terms.add(
          ScanFilter.and(
              List.of(
                  new ScanFilter.Compare(
                      fieldId, ScanFilter.Operator.GE, column.valueOf(min[block])),
                  new ScanFilter.Compare(
                      fieldId, ScanFilter.Operator.LE, column.valueOf(max[block])))));
    }
    return ScanFilter.or(terms);
  }

  /** The blocks that a filter cannot rule out. Ignored columns, and unknown ones, skip nothing. */
  static IntPredicate mustRead(
      ScanFilter filter, Map<Integer, Bounds> columns, Set<Integer> ignored) {
    if (filter instanceof ScanFilter.OnColumn condition) {
      Bounds column = columns.get(condition.fieldId());
      return column == null || ignored.contains(condition.fieldId())
          ? block -> true
          : column.mustRead(condition);
    }
    boolean all = filter instanceof ScanFilter.And;
    return Workload.terms(filter).stream()
        .map(term -> mustRead(term, columns, ignored))
        .reduce(all ? IntPredicate::and : IntPredicate::or)
        .orElse(block -> all);
  }

  private IntPredicate mustRead(ScanFilter.OnColumn condition) {
    if (condition instanceof ScanFilter.Compare compare) {
      int rank = column.rankOf(compare.value());
      // An even rank is a gap with no bound in it, so there a strict comparison is the same.
      return switch (compare.operator()) {
        case EQ -> overlaps(rank, rank);
        case NE -> overlaps(0, rank - 1).or(overlaps(rank + 1, RankedColumn.NULL));
        case LT -> overlaps(0, rank - rank % 2);
        case LE -> overlaps(0, rank);
        case GT -> overlaps(rank + rank % 2, RankedColumn.NULL);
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
