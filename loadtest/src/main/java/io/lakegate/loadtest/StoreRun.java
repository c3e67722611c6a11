package io.lakegate.loadtest;

import com.google.common.primitives.Doubles;
import io.lakegate.api.query.Amounts;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** What a statement on the store took, from sending it to reading its last value. */
record StoreRun(double millis, long bytes, long requests, List<List<String>> rows) {
  /** PostgreSQL's quotients have more digits than Trino's, which may have only two decimals. */
  private static final double ROUNDING = 0.00501;

  interface Work {
    List<List<String>> run() throws IOException, SQLException;
  }

  static StoreRun of(FarRelay relay, Work work) throws IOException, SQLException {
    relay.take();
    long start = System.nanoTime();
    List<List<String>> rows = work.run();
    double millis = (System.nanoTime() - start) / 1e6;
    FarRelay.Traffic traffic = relay.take();
    return new StoreRun(millis, traffic.bytes(), traffic.requests(), rows);
  }

  static StoreRun of(FarRelay relay, Connection connection, String sql)
      throws IOException, SQLException {
    return of(relay, () -> rows(connection, sql));
  }

  static List<List<String>> rows(Connection connection, String sql) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      int columns = result.getMetaData().getColumnCount();
      while (result.next()) {
        List<String> row = new ArrayList<>(columns);
        for (int column = 1; column <= columns; column++) {
          row.add(String.valueOf(result.getString(column)));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  /** Of each figure by itself. */
  static StoreRun median(List<StoreRun> runs) {
    return new StoreRun(
        median(runs, StoreRun::millis),
        (long) median(runs, StoreRun::bytes),
        (long) median(runs, StoreRun::requests),
        List.of());
  }

  private static double median(List<StoreRun> runs, ToDoubleFunction<StoreRun> figure) {
    return runs.stream().mapToDouble(figure).sorted().toArray()[runs.size() / 2];
  }

  static StoreRun total(List<StoreRun> runs) {
    return new StoreRun(
        runs.stream().mapToDouble(StoreRun::millis).sum(),
        runs.stream().mapToLong(StoreRun::bytes).sum(),
        runs.stream().mapToLong(StoreRun::requests).sum(),
        List.of());
  }

  /** The rows must be the same and in the same order, but for the rounding of fractions. */
  void requireSameRows(StoreRun other, String sql) {
    Expect.that(rows.size() == other.rows.size(), "the numbers of rows differ: %s", sql);
    for (int row = 0; row < rows.size(); row++) {
      for (int column = 0; column < rows.get(row).size(); column++) {
        String one = rows.get(row).get(column);
        String another = other.rows.get(row).get(column);
        Expect.that(isSame(one, another), "%s differs from %s: %s", one, another, sql);
      }
    }
  }

  private static boolean isSame(String one, String another) {
    Double number = Doubles.tryParse(one);
    Double other = Doubles.tryParse(another);
    return one.equals(another)
        || (number != null && other != null && Math.abs(number - other) <= ROUNDING);
  }

  @Override
  public String toString() {
    return "%,7.0f ms %9s %,5d requests".formatted(millis, Amounts.size(bytes), requests);
  }
}
