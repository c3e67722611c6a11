package io.lakegate.agent.layout;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.lake.scan.FileOutline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** One file of 16 columns of 1 MB each, in the order of the first. */
class BlocksTest {
  private static final int ROWS = 1 << 20;
  private static final PartitionScan NARROW_SCAN =
      new PartitionScan(ScanFilter.ALL, Set.of(1, 9), Set.of(), Map.of());
  private static final PartitionScan LOOKUP =
      new PartitionScan(
          new ScanFilter.Compare(1, ScanFilter.Operator.EQ, 5L), Set.of(1, 9), Set.of(), Map.of());

  private static FileOutline.Part part(long first, long rows) {
    Map<Integer, FileOutline.Chunk> columns = new HashMap<>();
    for (int id = 1; id <= 16; id++) {
      columns.put(
          id, new FileOutline.Chunk((double) rows, 0, first, first + rows - 1, false, true));
    }
    return new FileOutline.Part(rows, columns);
  }

  private static Blocks inRowGroups(int count, boolean onStore) {
    long rows = ROWS / count;
    List<FileOutline.Part> groups =
        IntStream.range(0, count).mapToObj(group -> part(group * rows, rows)).toList();
    return Blocks.of(List.of(new FileOutline(0, part(0, ROWS), groups)), Set.of(1), 1, onStore);
  }

  @Test
  void onADiskSmallRowGroupsCostAScanNothingAndHelpALookup() {
    assertThat(inRowGroups(256, false).bytesRead(NARROW_SCAN)).isEqualTo(2 << 20);
    assertThat(inRowGroups(256, false).bytesRead(LOOKUP)).isEqualTo(8 << 10);
  }

  @Test
  void onAStoreTheyCostAScanMoreThanTheyHelpALookup() {
    Blocks small = inRowGroups(256, true);
    Blocks large = inRowGroups(16, true);

    assertThat(small.bytesRead(NARROW_SCAN) / large.bytesRead(NARROW_SCAN)).isBetween(2.5, 3.0);
    assertThat(large.bytesRead(LOOKUP) / small.bytesRead(LOOKUP)).isBetween(1.0, 2.0);
    assertThat(small.mostBytes(NARROW_SCAN)).isEqualTo(small.bytesRead(NARROW_SCAN));
  }
}
