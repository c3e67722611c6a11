package io.lakegate.loadtest;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Seeded TPC-H queries as a team sends them: many small ones, and a few large. */
final class MixedWorkload {
  private static final int LOOKUPS = 6;

  private final Random random = new Random(7);
  private final int orderKeys;

  record Query(String kind, String sql) {}

  MixedWorkload(double scale) {
    this.orderKeys = (int) (6_000_000 * scale);
  }

  /** The same kinds each time, with new constants and in a new order. */
  List<Query> round() {
    List<Query> queries = new ArrayList<>();
    for (int i = 0; i < LOOKUPS; i++) {
      int key = random.nextInt(orderKeys);
      queries.add(
          new Query(
              "lookup",
              "SELECT l_orderkey, l_linenumber, l_extendedprice FROM tpch.lineitem WHERE l_orderkey BETWEEN %d AND %d ORDER BY 1, 2"
                  .formatted(key, key + 40)));
    }
    queries.add(
        new Query(
            "report",
            "SELECT l_returnflag, l_linestatus, sum(l_quantity), count(*) FROM tpch.lineitem WHERE l_shipdate <= DATE '1998-%02d-01' GROUP BY 1, 2 ORDER BY 1, 2"
                .formatted(1 + random.nextInt(9))));
    queries.add(
        new Query(
            "small join",
            "SELECT n_name, sum(c_acctbal) FROM tpch.customer JOIN tpch.nation ON c_nationkey = n_nationkey WHERE n_regionkey = %d GROUP BY 1 ORDER BY 1"
                .formatted(random.nextInt(5))));
    queries.add(
        new Query(
            "large grouping",
            "SELECT l_partkey, l_shipdate, sum(l_extendedprice), count(*) FROM tpch.lineitem WHERE l_quantity > %d GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 10"
                .formatted(1 + random.nextInt(3))));
    queries.add(
        new Query(
            "large join",
            "SELECT o_custkey, l_shipmode, sum(l_extendedprice), max(o_comment) FROM tpch.orders JOIN tpch.lineitem ON l_orderkey = o_orderkey WHERE l_quantity > %d GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 10"
                .formatted(1 + random.nextInt(3))));
    Collections.shuffle(queries, random);
    return queries;
  }
}
