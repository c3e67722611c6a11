package io.lakegate.compactor;

import io.lakegate.compactor.KeyRanges.Range;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.layout.RunName;
import io.lakegate.lake.layout.TableLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;

/**
 * Parts a partition's files into runs, of each of which a lookup reads about one file. Files that
 * were put in order together are of one run, and so are files whose keys do not overlap.
 */
final class SortedRuns {
  /** Files are tried on so many of the largest runs, which bounds the time for many small ones. */
  private static final int RUNS_TRIED = 8;

  private final Table table;
  private final TableLayout layout;
  private final KeyRanges keys;

  /** Its ranges are empty if any is unknown, and nothing joins it then. */
  private record Run(List<DataFile> files, NavigableSet<Range> ranges) {}

  SortedRuns(Table table, TableLayout layout) {
    this.table = table;
    this.layout = layout;
    this.keys = new KeyRanges(layout.order(), table.schema());
  }

  List<PartitionFiles> of(PartitionFiles partition) {
    Map<Object, List<DataFile>> together = new LinkedHashMap<>();
    partition
        .files()
        .forEach(file -> together.computeIfAbsent(origin(file), k -> new ArrayList<>()).add(file));
    List<List<DataFile>> largestFirst = new ArrayList<>(together.values());
    largestFirst.sort(Comparator.comparingLong(files -> -Tables.rows(files)));
    List<Run> runs = new ArrayList<>();
    for (List<DataFile> files : largestFirst) {
      List<Range> ranges = keys.of(files).orElse(List.of());
      Run run =
          runs.stream().limit(RUNS_TRIED).filter(old -> fit(ranges, old)).findFirst().orElse(null);
      if (run == null) {
        run = new Run(new ArrayList<>(), new TreeSet<>(keys.order()));
        runs.add(run);
      }
      run.files().addAll(files);
      run.ranges().addAll(ranges);
    }
    return runs.stream()
        .map(run -> new PartitionFiles(partition.spec(), partition.partition(), run.files()))
        .toList();
  }

  /** Other writers name no runs, so one commit's files are taken for one. */
  private Object origin(DataFile file) {
    if (!layout.isOrderOf(file, table)) {
      return file.location();
    }
    return RunName.of(file.location())
        .<Object>map(name -> name)
        .orElse(Objects.requireNonNullElse(file.fileSequenceNumber(), 0L));
  }

  private boolean fit(List<Range> ranges, Run run) {
    return !ranges.isEmpty()
        && !run.ranges().isEmpty()
        && ranges.stream()
            .noneMatch(
                range ->
                    Stream.of(run.ranges().floor(range), run.ranges().ceiling(range))
                        .anyMatch(next -> next != null && keys.overlap(range, next)));
  }
}
