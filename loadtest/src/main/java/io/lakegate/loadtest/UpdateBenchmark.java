package io.lakegate.loadtest;

import static io.lakegate.loadtest.SpeedLake.execute;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Each contender has a table of its own over the same files. They take turns at going first. */
@Command(name = "update", description = "A one-row UPDATE of sorted line items, beside Trino.")
final class UpdateBenchmark implements Callable<Integer> {
  private static final double TARGET = 5;
  private static final int FILES_AT_SCALE_ONE = 12;
  private static final String CATALOG = "lakegate_update";
  private static final String UPDATE =
      "UPDATE %s SET l_comment = 'updated' WHERE l_orderkey = %d AND l_linenumber = 1";

  @Option(names = "--trino", required = true, description = "What .ci/trino start printed.")
  private String trinoUrl = "";

  @Option(names = "--scale", description = "TPC-H's scale factor. Default: ${DEFAULT-VALUE}")
  private double scale = 1;

  @Option(names = "--updates", description = "Timed ones. Default: ${DEFAULT-VALUE}")
  private int count = 40;

  @Option(names = "--warm-up", description = "Untimed ones. Default: ${DEFAULT-VALUE}")
  private int warmUp = 40;

  private record Contender(Connection connection, String table, Latencies times) {}

  @Override
  public Integer call() throws IOException, SQLException {
    try (ScratchFolder folder = ScratchFolder.create();
        LineItemLake lake = new LineItemLake(folder.path(), "");
        Connection gateway = lake.connect();
        Connection trino = DriverManager.getConnection(trinoUrl, "loadtest", null)) {
      lake.load(scale, (int) Math.ceil(scale * FILES_AT_SCALE_ONE));
      execute(
          gateway,
          "CALL system.rewrite_data_files(table => 'tpch.lineitem', strategy => 'sort',"
              + " sort_order => 'l_orderkey', options => map('rewrite-all', 'true'))");
      Contender ours = new Contender(gateway, "tpch." + lake.twin(), new Latencies("Lakegate"));
      String other = "tpch." + lake.twin();
      Contender theirs = new Contender(trino, CATALOG + "." + other, new Latencies("Trino"));
      List<Long> orders =
          numbers(
              gateway,
              "SELECT l_orderkey FROM tpch.lineitem WHERE l_linenumber = 1"
                  + " ORDER BY md5(l_orderkey::text) LIMIT "
                  + (warmUp + count));
      execute(trino, RoutingBenchmark.createCatalog(CATALOG, lake.catalogFolder()));
      try {
        race(new ArrayList<>(List.of(ours, theirs)), orders);
        for (String table : List.of(CATALOG + "." + ours.table(), theirs.table())) {
          List<Long> updated =
              numbers(trino, "SELECT l_orderkey FROM " + table + " WHERE l_comment = 'updated'");
          Expect.that(
              updated.size() == orders.size() && updated.containsAll(orders),
              "other rows of %s were updated",
              table);
        }
      } finally {
        execute(trino, "DROP CATALOG " + CATALOG);
      }
      double speed = theirs.times().median() / ours.times().median();
      return Target.atLeast(TARGET, speed, "Speed, over Trino's") ? 0 : 1;
    }
  }

  private void race(List<Contender> contenders, List<Long> orders) throws SQLException {
    for (int i = 0; i < orders.size(); i++) {
      if (i == warmUp) {
        System.out.println("Warmed up");
        contenders.forEach(contender -> contender.times().reset());
      }
      for (Contender contender : contenders) {
        try (Statement statement = contender.connection().createStatement()) {
          long start = System.nanoTime();
          int rows = statement.executeUpdate(UPDATE.formatted(contender.table(), orders.get(i)));
          contender.times().add(System.nanoTime() - start);
          Expect.that(rows == 1, "%d rows were updated", rows);
        }
      }
      Collections.rotate(contenders, 1);
    }
    contenders.forEach(contender -> contender.times().print());
  }

  private static List<Long> numbers(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<Long> numbers = new ArrayList<>();
      while (rows.next()) {
        numbers.add(rows.getLong(1));
      }
      return numbers;
    }
  }
}
