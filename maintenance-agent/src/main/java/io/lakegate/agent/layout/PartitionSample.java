package io.lakegate.agent.layout;

import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RowSample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;

/** Rows drawn evenly from one partition, and the blocks that they fall into under each layout. */
final class PartitionSample {
  /** With fewer rows, a block's bounds are much tighter than those of the real row group. */
  private static final int MIN_BLOCK_ROWS = 100;

  private static final int SELECTIVITY_ROWS = 400;

  private final Map<Integer, RankedColumn> columns = new HashMap<>();
  private final int rows;
  private final int blocks;
  private final Map<List<Integer>, Blocks> sorted = new HashMap<>();
  private final Blocks unsorted;
  private final Blocks singleRows;

  /**
   * Ranks a sample.
   *
   * @param rowGroupRows what a rewrite would put in a row group
   * @param fragmented whether the files are due to be merged even if no key is chosen
   */
  PartitionSample(
      PartitionFiles partition, RowSample sample, int rowGroupRows, boolean fragmented) {
    sample.columns().forEach((id, values) -> columns.put(id, new RankedColumn(values)));
    rows = sample.rows();
    blocks = blocksFor(rows, (partition.rows() + rowGroupRows - 1) / rowGroupRows);
    int[] arrival = IntStream.range(0, rows).toArray();
    unsorted =
        new Blocks(
            columns,
            arrival,
            split(
                rows,
                fragmented
                    ? blocks
                    : blocksFor(
                        rows,
                        partition.files().stream()
                            .mapToLong(
                                file ->
                                    file.splitOffsets() == null ? 1 : file.splitOffsets().size())
                            .sum())));
    int picked = Math.min(rows, SELECTIVITY_ROWS);
    int[] spread = IntStream.range(0, picked).map(i -> (int) ((long) i * rows / picked)).toArray();
    singleRows = new Blocks(columns, spread, split(picked, picked));
  }

  /** How many blocks a rewrite is simulated with. */
  int blocks() {
    return blocks;
  }

  /** The rows as they will lie if no key is chosen. */
  Blocks unsorted() {
    return unsorted;
  }

  /** Blocks of one row, so that the share read is the share that matches. */
  Blocks singleRows() {
    return singleRows;
  }

  /** Whether rows that share a value of the column fill several blocks. */
  boolean leavesRoomAfter(int fieldId) {
    return column(fieldId).distinctValues() < blocks;
  }

  /** The rows sorted by a key of one or two columns. */
  Blocks sortedBy(List<Integer> key) {
    return sorted.computeIfAbsent(key, this::sort);
  }

  private Blocks sort(List<Integer> key) {
    long radix = RankedColumn.NULL + 1L;
    RankedColumn first = column(key.get(0));
    RankedColumn last = column(key.get(key.size() - 1));
    // Ties are scattered, as a parallel sort does not keep them in their order of arrival.
    List<Integer> shuffled = new ArrayList<>(IntStream.range(0, rows).boxed().toList());
    Collections.shuffle(shuffled, new Random(rows));
    long[] packed = new long[rows];
    for (int i = 0; i < rows; i++) {
      int row = shuffled.get(i);
      packed[i] = (first.rankAt(row) * radix + last.rankAt(row)) * radix + i;
    }
    int[] order =
        Arrays.stream(packed).sorted().mapToInt(p -> shuffled.get((int) (p % radix))).toArray();
    return new Blocks(columns, order, split(rows, blocks));
  }

  private RankedColumn column(int fieldId) {
    return Objects.requireNonNull(columns.get(fieldId));
  }

  private static int blocksFor(int sampledRows, long rowGroups) {
    return (int) Math.max(1, Math.min(rowGroups, sampledRows / MIN_BLOCK_ROWS));
  }

  private static int[] split(int rows, int parts) {
    return IntStream.range(0, parts).map(i -> rows / parts + (i < rows % parts ? 1 : 0)).toArray();
  }
}
