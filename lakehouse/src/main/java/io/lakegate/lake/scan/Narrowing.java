package io.lakegate.lake.scan;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.Parallel;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.fetch.StoredParquet;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.types.Type;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A scan that has learnt, from a join, which keys it needs.
 *
 * @param skips whether that spares it a good part of its rows
 */
public record Narrowing(FileScan plan, boolean skips) {
  private static final Logger LOG = LoggerFactory.getLogger(Narrowing.class);

  private static final int FOOTERS = 8;
  private static final double WORTH_A_PLAN = 0.9;

  /** DuckDB tests each row that it does read against the list. */
  private static final double WORTH_A_CONDITION = 0.5;

  private static final int MOST_IN_SQL = 2000;
  private static final int MOST_RECORDED = 256;
  private static final int PLACE_BYTES = 64;

  /**
   * Plans the scan anew, unless that would only cost time. The history gets the keys either way.
   */
  public static Narrowing of(ScanPlanner planner, FileScan wide, ScanFilter keys, Runnable stop) {
    TableScan scan = wide.scan().withFilter(both(wide.scan().filter(), keys));
    FileScan narrow = wide.replacedBy(planner.plan(wide.table(), scan), wide.joined());
    double withinFiles = shareOfRowGroups(wide, narrow, stop);
    boolean skips = withinFiles * rows(narrow.files()) < WORTH_A_PLAN * rows(wide.files());
    int values = keys instanceof ScanFilter.In in ? in.weight() : 0;
    // DuckDB finds the range of a join's keys by itself, and takes long over a list of ranges.
    boolean tellsDuckDb =
        withinFiles <= WORTH_A_CONDITION
            && !(keys instanceof ScanFilter.Or)
            && values <= MOST_IN_SQL;
    FileScan.Joined joined =
        new FileScan.Joined(
            wide.ownFilter(),
            both(wide.joined().recorded(), values > MOST_RECORDED ? brief(keys, wide) : keys),
            both(wide.keyFilter(), tellsDuckDb ? keys : ScanFilter.ALL));
    // A few keys can still be ruled out by Bloom filters.
    boolean probes = values > 0 && values <= RowGroupFilter.MAX_PROBES;
    FileScan plan = wide.replacedBy(skips || probes ? narrow : wide, joined);
    // Measuring may fetch footers, which the statement's end must not wait for.
    plan.size();
    return new Narrowing(plan, skips);
  }

  private static ScanFilter both(ScanFilter one, ScanFilter other) {
    return ScanFilter.and(List.of(one, other));
  }

  private static long rows(List<PlannedFile> files) {
    return files.stream().mapToLong(PlannedFile::rows).sum();
  }

  /** Judged by a few of the files that are left, beside what was read of those before. */
  private static double shareOfRowGroups(FileScan wide, FileScan narrow, Runnable stop) {
    List<PlannedFile> large =
        narrow.files().stream()
            .filter(file -> file.format() == FileFormat.PARQUET && !file.isEncrypted())
            .filter(file -> file.bytes() > StoredParquet.SMALL_BYTES)
            .toList();
    if (large.isEmpty() || !(wide.table().io() instanceof TableStorage storage)) {
      return 1;
    }
    int count = Math.min(FOOTERS, large.size());
    List<PlannedFile> some =
        IntStream.range(0, count).mapToObj(i -> large.get(i * large.size() / count)).toList();
    ReadPlanner before = wide.planner(storage);
    ReadPlanner after = narrow.planner(storage);
    LongAdder were = new LongAdder();
    LongAdder are = new LongAdder();
    Consumer<PlannedFile> weigh =
        file -> {
          try {
            are.add(after.rowsWithinBounds(file, stop));
            were.add(before.rowsWithinBounds(file, stop));
          } catch (RuntimeException e) {
            stop.run();
            // DuckDB may be able to read the file, and otherwise reports the cause.
            LOG.debug("A join's keys are weighed without a footer", e);
          }
        };
    if (LocalFiles.isRemote(some.get(0).location())) {
      Parallel.fetchEach(some, stop, weigh);
    } else {
      some.forEach(weigh);
    }
    double skipped = were.sum() == 0 ? 0 : 1 - are.sum() / (double) were.sum();
    return 1 - skipped * rows(large) / Math.max(1, rows(narrow.files()));
  }

  /** Ranges around the values, which end at the widest gaps between them. */
  private static ScanFilter brief(ScanFilter keys, FileScan plan) {
    ScanFilter.In in = (ScanFilter.In) keys;
    Type type = plan.schema().findType(in.fieldId());
    TreeMap<byte[], Object> sorted = new TreeMap<>(Arrays::compareUnsigned);
    for (Object value : in.values()) {
      byte[] key = SortKeys.ofValue(type, value);
      if (key == null) {
        return ScanFilter.ALL;
      }
      sorted.put(key, value);
    }
    List<Object> values = List.copyOf(sorted.values());
    int width =
        Math.min(PLACE_BYTES, sorted.keySet().stream().mapToInt(key -> key.length).max().orElse(0));
    List<BigInteger> places =
        sorted.keySet().stream().map(key -> new BigInteger(1, Arrays.copyOf(key, width))).toList();
    IntFunction<BigInteger> gap = i -> places.get(i).subtract(places.get(i - 1));
    List<Integer> starts =
        IntStream.range(1, values.size())
            .filter(i -> gap.apply(i).compareTo(BigInteger.ONE) > 0)
            .boxed()
            .sorted(Comparator.comparing(gap::apply, Comparator.reverseOrder()))
            .limit(MOST_RECORDED / 2 - 1)
            .sorted()
            .toList();
    List<ScanFilter> ranges = new ArrayList<>();
    for (int i = 0; i <= starts.size(); i++) {
      Object first = values.get(i == 0 ? 0 : starts.get(i - 1));
      Object last = values.get((i == starts.size() ? values.size() : starts.get(i)) - 1);
      ranges.add(
          first.equals(last)
              ? new ScanFilter.Compare(in.fieldId(), ScanFilter.Operator.EQ, first)
              : both(
                  new ScanFilter.Compare(in.fieldId(), ScanFilter.Operator.GE, first),
                  new ScanFilter.Compare(in.fieldId(), ScanFilter.Operator.LE, last)));
    }
    return ScanFilter.or(ranges);
  }
}
