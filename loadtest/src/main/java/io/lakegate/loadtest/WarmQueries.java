package io.lakegate.loadtest;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Gives one gateway TPC-H's queries on the store and on its local disk, by turns. */
final class WarmQueries {
  private WarmQueries() {}

  /** A query's best time counts, of the rounds after the one that fills the cache. */
  static boolean run(StoreLake lake, List<Integer> numbers, int rounds)
      throws IOException, SQLException {
    String schema =
        lake.fresh(TpchTable.getTables().stream().map(TpchTable::getTableName).toList());
    String catalogs =
        """
        catalogs:
          %1$s
          disk:
            type: jdbc
            catalog-name: lake
            properties: {uri: "jdbc:sqlite:%2$s/catalog.db", warehouse: "file://%2$s/warehouse"}
        endpoints: {lakegate: {catalog: lake}, disk: {catalog: disk}}
        result-cache: {enabled: false}
        """
            .formatted(lake.catalogYaml(), lake.sources().catalogFolder("tpch"));
    double storeTotal = 0;
    double diskTotal = 0;
    try (LineItemLake gateway = new LineItemLake(lake.home(), catalogs);
        Connection store = gateway.connect();
        Connection disk = gateway.connect("disk")) {
      SpeedLake.execute(store, "SET search_path = " + schema);
      SpeedLake.execute(disk, "SET search_path = tpch");
      for (int number : numbers) {
        String sql = TpchBenchmark.query(number);
        StoreRun.of(lake.relay(), store, sql)
            .requireSameRows(StoreRun.of(lake.relay(), disk, sql), sql);
        double onStore = Double.MAX_VALUE;
        double onDisk = Double.MAX_VALUE;
        for (int round = 0; round < rounds; round++) {
          onStore = Math.min(onStore, millis(store, sql));
          onDisk = Math.min(onDisk, millis(disk, sql));
        }
        storeTotal += onStore;
        diskTotal += onDisk;
      }
    }
    System.out.printf(
        "  warm TPC-H   on the store %,.0f ms | on the local disk %,.0f ms%n",
        storeTotal, diskTotal);
    return Target.atMost(1.1, storeTotal / diskTotal, "warm, time over the local disk's");
  }

  private static double millis(Connection connection, String sql) throws SQLException {
    long start = System.nanoTime();
    StoreRun.rows(connection, sql);
    return (System.nanoTime() - start) / 1e6;
  }
}
