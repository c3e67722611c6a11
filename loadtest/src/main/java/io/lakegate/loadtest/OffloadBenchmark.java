package io.lakegate.loadtest;

import io.lakegate.server.demo.DemoCertificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Both sides get the same queries from Trino's JDBC driver, and their answers must match. */
@Command(name = "offload", description = "A dashboard through pass-through, beside Trino directly.")
final class OffloadBenchmark implements Callable<Integer> {
  private static final double TARGET_SHARE = 0.8;
  private static final double TARGET_GAIN = 5;
  private static final double TARGET_HOP = 1.10;
  private static final String CATALOG = "lakegate_offload";
  private static final String CONFIG =
      """
      tls: {certificate: "%s", key: "%s", required: false}
      result-cache: {enabled: false}
      maintenance: {mode: manual}
      engines:
        local: {}
        cluster: {type: trino, url: "%s", catalogs: {lake: %s}}
      endpoints:
        lakegate: {engines: [local]}
        bi: {pass-through: cluster}
      """;

  /** Each takes a year, a month and a key. The last can never be offloaded. */
  private static final List<String> PANELS =
      List.of(
          """
          SELECT l_returnflag, l_linestatus, sum(l_quantity) AS units, sum(l_extendedprice) AS gross, count(*) AS n
          FROM lineitem WHERE l_shipdate >= DATE '%1$d-%2$02d-01' GROUP BY 1, 2 ORDER BY 1, 2;
          SELECT date_trunc('month', o_orderdate) AS month, count(*) AS orders, sum(o_totalprice) AS revenue
          FROM orders WHERE year(o_orderdate) = %1$d GROUP BY 1 ORDER BY 1;
          SELECT n_name, sum(o_totalprice) AS revenue FROM orders JOIN customer ON c_custkey = o_custkey
          JOIN nation ON n_nationkey = c_nationkey WHERE o_orderdate >= DATE '%1$d-%2$02d-01' GROUP BY 1 ORDER BY 2 DESC LIMIT 10;
          SELECT count(*) AS orders, count(DISTINCT o_custkey) AS customers FROM orders
          WHERE o_orderdate >= DATE '%1$d-%2$02d-01' AND o_orderdate < DATE '%1$d-%2$02d-01' + INTERVAL '1' MONTH;
          SELECT o_orderkey, o_orderdate, o_totalprice FROM orders WHERE o_custkey = %3$d ORDER BY o_orderkey;
          SELECT l_shipmode, count_if(l_receiptdate > l_commitdate) AS late, max(date_diff('day', l_shipdate, l_receiptdate)) AS days
          FROM lineitem WHERE year(l_shipdate) = %1$d GROUP BY l_shipmode LIMIT 1000;
          SELECT p_brand, sum(l_extendedprice * (1 - l_discount)) AS net FROM lineitem JOIN part ON p_partkey = l_partkey
          WHERE l_shipdate BETWEEN DATE '%1$d-%2$02d-01' AND DATE '%1$d-%2$02d-28' GROUP BY 1 ORDER BY net DESC, 1 LIMIT 5;
          SELECT o_orderpriority, count(*) AS n, rank() OVER (ORDER BY count(*) DESC) AS place
          FROM orders WHERE month(o_orderdate) = %2$d GROUP BY 1 ORDER BY 1;
          SELECT c_mktsegment, count(*) AS n, max(c_acctbal) AS richest FROM customer WHERE c_nationkey = %2$d GROUP BY 1;
          SELECT l_orderkey, l_quantity, l_shipdate FROM lineitem WHERE l_partkey = %3$d ORDER BY 1, 2, 3;
          SELECT o_orderstatus, sum(l_quantity) AS units FROM orders JOIN lineitem ON l_orderkey = o_orderkey
          WHERE o_orderdate BETWEEN DATE '%1$d-%2$02d-01' AND DATE '%1$d-%2$02d-28' GROUP BY 1 ORDER BY 1;
          SELECT s_name, s_acctbal FROM supplier WHERE s_nationkey = %2$d ORDER BY s_acctbal DESC, s_name LIMIT 20;
          SELECT max(committed_at) AS loaded FROM "orders$snapshots"
          """
              .split(";\n", -1));

  private static final String UNTAKEN = PANELS.get(PANELS.size() - 1);

  @Mixin private SpeedLake.Options options = new SpeedLake.Options(0.1);

  @Option(names = "--trino", required = true, description = "What .ci/trino start printed.")
  private String trinoUrl = "";

  @Option(
      names = "--trino-pid",
      description = "A file with its process id. Default: ${DEFAULT-VALUE}")
  private Path pidFile = Path.of(System.getenv().getOrDefault("TRINO_RUN", "target/trino"), "pid");

  @Option(names = "--rounds", description = "Timed ones, on each side. Default: ${DEFAULT-VALUE}")
  private int rounds = 22;

  @Option(names = "--warm-up", description = "Untimed rounds. Default: ${DEFAULT-VALUE}")
  private int warmUp = 12;

  @Option(names = "--hops", description = "Timed passed-through queries. Default: ${DEFAULT-VALUE}")
  private int hops = 150;

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    ProcessHandle cluster =
        ProcessHandle.of(Long.parseLong(Files.readString(pidFile).strip())).orElseThrow();
    try (ScratchFolder keys = ScratchFolder.create()) {
      return run(cluster, DemoCertificate.in(keys.path()));
    }
  }

  private int run(ProcessHandle cluster, DemoCertificate tls)
      throws IOException, SQLException, InterruptedException {
    try (SpeedLake lake =
            options.open(CONFIG.formatted(tls.certificate(), tls.key(), trinoUrl, CATALOG));
        Connection history = lake.lake().connect();
        Connection trino =
            DriverManager.getConnection(trinoUrl + "/" + CATALOG + "/tpch", "bench", null);
        Connection gateway = connect(lake.lake().gateway().trinoPort(), tls)) {
      SpeedLake.execute(
          trino, RoutingBenchmark.createCatalog(CATALOG, lake.lake().catalogFolder()));
      try {
        boolean met = dashboard(trino, gateway, history, cluster);
        return hop(trino, gateway) && met ? 0 : 1;
      } finally {
        SpeedLake.execute(trino, "DROP CATALOG " + CATALOG);
      }
    }
  }

  private static Connection connect(int port, DemoCertificate tls) throws SQLException {
    Properties login = new Properties();
    login.putAll(
        Map.of(
            "user",
            "bench#bi",
            "password",
            "bench",
            "SSL",
            "true",
            "SSLTrustStorePath",
            tls.certificate().toString()));
    return DriverManager.getConnection(
        "jdbc:trino://127.0.0.1:%d/%s/tpch".formatted(port, CATALOG), login);
  }

  private boolean dashboard(
      Connection trino, Connection gateway, Connection history, ProcessHandle cluster)
      throws SQLException, InterruptedException {
    Latencies direct = new Latencies("Trino directly");
    Latencies through = new Latencies("through Lakegate");
    play(trino, direct, 1, warmUp);
    play(gateway, through, 1, warmUp);
    direct.reset();
    through.reset();

    double start = cpuSeconds(cluster);
    List<Long> expected = play(trino, direct, 2, rounds);
    double between = cpuSeconds(cluster);
    List<Long> answers = play(gateway, through, 2, rounds);
    // The last checks are still to come.
    Thread.sleep(1000);
    double end = cpuSeconds(cluster);
    Expect.that(answers.equals(expected), "the answers differ");

    direct.print();
    through.print();
    System.out.printf(
        "  Trino's CPU time: %.1f s directly, %.1f s through Lakegate%n",
        between - start, end - between);
    boolean met =
        Target.atLeast(TARGET_SHARE, offloaded(history, answers.size()), "Share offloaded");
    met &= Target.atLeast(TARGET_GAIN, direct.median() / through.median(), "Median's gain");
    return Target.atLeast(
            TARGET_GAIN, (between - start) / (end - between), "Fall of Trino's CPU time")
        && met;
  }

  /** The same seed gives the same queries. */
  private static List<Long> play(Connection connection, Latencies times, long seed, int count)
      throws SQLException {
    Random random = new Random(seed);
    List<Long> answers = new ArrayList<>();
    for (int round = 0; round < count; round++) {
      Object[] values = {
        1992 + random.nextInt(6), 1 + random.nextInt(12), 1 + 3 * random.nextInt(400)
      };
      for (String panel : PANELS) {
        answers.add(time(connection, times, panel.formatted(values)));
      }
    }
    return answers;
  }

  private boolean hop(Connection trino, Connection gateway) throws SQLException {
    Latencies direct = new Latencies("a small query on Trino directly");
    Latencies through = new Latencies("the same, passed through");
    for (int i = -hops; i < hops; i++) {
      if (i == 0) {
        direct.reset();
        through.reset();
      }
      boolean directFirst = i % 2 == 0;
      Latencies.requireSame(
          time(directFirst ? trino : gateway, directFirst ? direct : through, UNTAKEN),
          time(directFirst ? gateway : trino, directFirst ? through : direct, UNTAKEN));
    }
    direct.print();
    through.print();
    return Target.atMost(
        TARGET_HOP, through.median() / direct.median(), "Passed through, over direct");
  }

  private static long time(Connection connection, Latencies times, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return times.time(() -> statement.executeQuery(sql));
    }
  }

  /** Of the latest queries. Also prints why the others were not. */
  private static double offloaded(Connection history, int queries) throws SQLException {
    String sql =
        """
        SELECT CASE WHEN engine = 'cluster' THEN route ELSE '' END, count(*) FROM (
          SELECT engine, route FROM system.queries WHERE protocol = 'trino' ORDER BY started_at DESC LIMIT %d
        ) latest GROUP BY 1 ORDER BY 2 DESC
        """;
    double share = 0;
    try (Statement statement = history.createStatement();
        ResultSet rows = statement.executeQuery(sql.formatted(queries))) {
      while (rows.next()) {
        String why = rows.getString(1);
        share += why.isEmpty() ? rows.getDouble(2) / queries : 0;
        System.out.printf("  %4d %s%n", rows.getLong(2), why.isEmpty() ? "offloaded" : why);
      }
    }
    return share;
  }

  /** Of the whole process, so planning, the gateway's questions and idling all count. */
  private static double cpuSeconds(ProcessHandle process) {
    return process.info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
  }
}
