package io.lakegate.loadtest;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;

/** The times of one contender's queries, each from sending it to reading its last value. */
final class Latencies {
  private final String label;
  private final Histogram nanos = new Histogram(3);

  interface Query {
    ResultSet run() throws SQLException;
  }

  Latencies(String label) {
    this.label = label;
  }

  /** Returns a hash of the rows' text that ignores their order. */
  long time(Query query) throws SQLException {
    long start = System.nanoTime();
    long hash = 0;
    try (ResultSet rows = query.run()) {
      int columns = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        List<String> row = new ArrayList<>(columns);
        for (int column = 1; column <= columns; column++) {
          row.add(String.valueOf(rows.getString(column)));
        }
        hash += hash(row);
      }
    }
    nanos.recordValue(System.nanoTime() - start);
    return hash;
  }

  void add(long tookNanos) {
    nanos.recordValue(tookNanos);
  }

  static long hash(List<String> row) {
    long hash = 1;
    for (String value : row) {
      hash = hash * 1_000_003 + value.hashCode();
    }
    return hash;
  }

  /** Forgets the times so far, which were those of warming up. */
  void reset() {
    nanos.reset();
  }

  double millis(double percentile) {
    return nanos.getValueAtPercentile(percentile) / 1e6;
  }

  double median() {
    return millis(50);
  }

  void print() {
    System.out.printf(
        "  %-34s median %7.2f ms   p90 %7.2f ms   p99 %7.2f ms   (%,d)%n",
        label, median(), millis(90), millis(99), nanos.getTotalCount());
  }

  static void requireSame(long answer, long other) {
    if (answer != other) {
      throw new IllegalStateException("the answers differ");
    }
  }
}
