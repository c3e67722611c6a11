package io.lakegate.loadtest;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives a gateway and Trino the same queries, each on tables that neither has seen. */
final class ColdQueries implements AutoCloseable {
  private static final String LOOKUP = "SELECT * FROM events WHERE id = %d";
  private static final String REPORT =
      "SELECT store, count(*), sum(amount) FROM events GROUP BY store ORDER BY store";
  private static final String SCAN = "SELECT max(a), max(b), max(c) FROM events";

  private final String catalog = "store_" + UUID.randomUUID().toString().substring(0, 8);
  private final StoreLake lake;
  private final Connection gateway;
  private final @Nullable Connection trino;
  private final int rounds;

  /** Theirs is ours again if there is no Trino. */
  private record Pair(StoreRun ours, StoreRun theirs) {}

  ColdQueries(StoreLake lake, Connection gateway, @Nullable String trinoUrl, int rounds)
      throws SQLException {
    this.lake = lake;
    this.gateway = gateway;
    this.rounds = rounds;
    trino = trinoUrl == null ? null : DriverManager.getConnection(trinoUrl, "loadtest", null);
    if (trino != null) {
      SpeedLake.execute(trino, lake.createTrinoCatalog(catalog));
      trino.setCatalog(catalog);
    }
  }

  boolean lookup() throws IOException, SQLException {
    Random random = new Random(1);
    long keys = lake.sources().events();
    return small(
        "cold lookup", race(3 * rounds, () -> LOOKUP.formatted(1 + random.nextLong(keys))));
  }

  boolean report() throws IOException, SQLException {
    return small("cold report", race(2 * rounds, () -> REPORT));
  }

  private boolean small(String work, Pair pair) {
    boolean met = time(0.5, work, pair);
    double bytes = (double) pair.ours().bytes() / pair.theirs().bytes();
    return trino == null || (Target.atMost(1.2, bytes, work + ", bytes over Trino's") && met);
  }

  boolean scan() throws IOException, SQLException {
    return time(1, "cold scan", race(rounds, () -> SCAN));
  }

  private boolean time(double target, String work, Pair pair) {
    print(work, pair);
    return trino == null
        || Target.atMost(
            target, pair.ours().millis() / pair.theirs().millis(), work + ", time over Trino's");
  }

  /** As many runs are untimed as are timed. */
  private Pair race(int count, Supplier<String> queries) throws IOException, SQLException {
    List<Pair> pairs = new ArrayList<>();
    for (int i = 0; i < 2 * count; i++) {
      pairs.add(run(queries.get(), List.of(StoreTables.EVENTS)));
    }
    return combine(pairs.subList(count, 2 * count), StoreRun::median);
  }

  boolean tpch(List<Integer> numbers) throws IOException, SQLException {
    List<Pair> pairs = new ArrayList<>();
    for (boolean timed : List.of(false, true)) {
      for (int number : numbers) {
        String sql = TpchBenchmark.query(number).replaceFirst(";$", "");
        Pair pair = run(sql, tablesOf(sql));
        if (timed) {
          print("q" + number, pair);
          pairs.add(pair);
        }
      }
    }
    Pair total = combine(pairs, StoreRun::total);
    print("cold TPC-H", total);
    return trino == null
        || Target.atLeast(
            2, total.theirs().millis() / total.ours().millis(), "cold TPC-H, speed over Trino's");
  }

  private static List<String> tablesOf(String sql) {
    return TpchTable.getTables().stream()
        .map(TpchTable::getTableName)
        .filter(table -> Pattern.compile("\\b" + table + "\\b").matcher(sql).find())
        .toList();
  }

  private Pair run(String sql, List<String> tables) throws IOException, SQLException {
    String schema = lake.fresh(tables);
    SpeedLake.execute(gateway, "SET search_path = " + schema);
    StoreRun ours = StoreRun.of(lake.relay(), gateway, sql);
    if (trino == null) {
      return new Pair(ours, ours);
    }
    trino.setSchema(schema);
    StoreRun theirs = StoreRun.of(lake.relay(), trino, sql);
    ours.requireSameRows(theirs, sql);
    return new Pair(ours, theirs);
  }

  private static Pair combine(List<Pair> pairs, Function<List<StoreRun>, StoreRun> how) {
    return new Pair(
        how.apply(pairs.stream().map(Pair::ours).toList()),
        how.apply(pairs.stream().map(Pair::theirs).toList()));
  }

  private void print(String work, Pair pair) {
    System.out.printf(
        "  %-12s Lakegate %s%s%n",
        work, pair.ours(), trino == null ? "" : " | Trino " + pair.theirs());
  }

  @Override
  public void close() throws SQLException {
    if (trino != null) {
      try (trino) {
        SpeedLake.execute(trino, "DROP CATALOG " + catalog);
      }
    }
  }
}
