package io.lakegate.compactor;

import static java.util.Objects.requireNonNull;

import io.lakegate.compactor.KeyRanges.Range;
import io.lakegate.lake.layout.Curve;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;

/** Finds files that lie close on a curve. Manifests have bounds only for each of its columns. */
final class CurveNeighbours {
  private CurveNeighbours() {}

  /** Outwards from the file that is lowest in all columns. */
  static List<DataFile> nearestFirst(List<DataFile> files, Curve curve, Schema schema) {
    Map<String, int[]> ranks = new HashMap<>();
    files.forEach(file -> ranks.put(file.location(), new int[curve.columns().size()]));
    for (int axis = 0; axis < curve.columns().size(); axis++) {
      String column = schema.findColumnName(curve.columns().get(axis));
      List<Range> ranges =
          new KeyRanges(SortOrder.builderFor(schema).asc(column).build(), schema)
              .of(files)
              .orElse(List.of());
      for (int rank = 0; rank < ranges.size(); rank++) {
        requireNonNull(ranks.get(ranges.get(rank).file().location()))[axis] = rank;
      }
    }
    int[] corner =
        ranks.values().stream()
            .min(Comparator.comparingLong(place -> Arrays.stream(place).asLongStream().sum()))
            .orElse(new int[0]);
    return files.stream()
        .sorted(
            Comparator.comparingInt(
                file -> distance(corner, requireNonNull(ranks.get(file.location())))))
        .toList();
  }

  private static int distance(int[] a, int[] b) {
    return IntStream.range(0, a.length).map(i -> Math.abs(a[i] - b[i])).max().orElse(0);
  }
}
