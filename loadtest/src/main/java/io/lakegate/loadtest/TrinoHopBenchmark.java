package io.lakegate.loadtest;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The contenders take turns, and each round another goes first. */
@Command(name = "trino", description = "A small query pinned to Trino, beside Trino directly.")
final class TrinoHopBenchmark implements Callable<Integer> {
  private static final double TARGET = 1.10;
  private static final double TARGET_SHARE_OF_PEER = 0.5;
  private static final String CATALOG = "lakegate_hop";
  private static final String QUERY = "SELECT n_name FROM %s.tpch.nation WHERE n_regionkey = %d";
  private static final String CONFIG =
      """
      engines:
        local: {}
        cluster: {type: trino, url: "%s", catalogs: {lake: %s}}
      """;

  @Mixin private SpeedLake.Options options = new SpeedLake.Options();

  @Option(names = "--trino", required = true, description = "What .ci/trino start printed.")
  private String trinoUrl = "";

  @Option(names = "--peer", description = "The JDBC URL of a Trino Gateway before that Trino.")
  private @Nullable String peerUrl;

  @Option(names = "--queries", description = "Timed ones. Default: ${DEFAULT-VALUE}")
  private int count = 500;

  @Option(names = "--warm-up", description = "Untimed ones. Default: ${DEFAULT-VALUE}")
  private int warmUp = 2000;

  private final Latencies direct = new Latencies("Trino directly");
  private final Latencies through = new Latencies("through Lakegate");
  private final Latencies peer = new Latencies("through Trino Gateway");

  @Override
  public Integer call() throws IOException, SQLException {
    try (SpeedLake lake = options.open(CONFIG.formatted(trinoUrl, CATALOG));
        Connection trino = DriverManager.getConnection(trinoUrl, "loadtest", null);
        Connection gateway = lake.connectUncached();
        Connection proxy =
            peerUrl == null ? null : DriverManager.getConnection(peerUrl, "loadtest", null)) {
      SpeedLake.execute(
          trino, RoutingBenchmark.createCatalog(CATALOG, lake.lake().catalogFolder()));
      try {
        SpeedLake.execute(gateway, "SET lakegate.engine = 'cluster'");
        Map<Latencies, Connection> contenders = new LinkedHashMap<>();
        contenders.put(direct, trino);
        contenders.put(through, gateway);
        if (proxy != null) {
          contenders.put(peer, proxy);
        }
        race(contenders);
      } finally {
        SpeedLake.execute(trino, "DROP CATALOG " + CATALOG);
      }
    }
    boolean met = Target.atMost(TARGET, through.median() / direct.median(), "Over Trino directly");
    if (peerUrl != null) {
      double share = (through.median() - direct.median()) / (peer.median() - direct.median());
      met &= Target.atMost(TARGET_SHARE_OF_PEER, share, "Time added, over Trino Gateway's");
    }
    return met ? 0 : 1;
  }

  private void race(Map<Latencies, Connection> contenders) throws SQLException {
    List<Latencies> order = new ArrayList<>(contenders.keySet());
    for (int i = -warmUp; i < count; i++) {
      if (i == 0) {
        order.forEach(Latencies::reset);
      }
      List<Long> answers = new ArrayList<>();
      for (Latencies contender : order) {
        String sql =
            QUERY.formatted(contender.equals(through) ? "lake" : CATALOG, Math.floorMod(i, 5));
        try (Statement statement = requireNonNull(contenders.get(contender)).createStatement()) {
          answers.add(contender.time(() -> statement.executeQuery(sql)));
        }
      }
      answers.forEach(answer -> Latencies.requireSame(answer, answers.get(0)));
      Collections.rotate(order, 1);
    }
    contenders.keySet().forEach(Latencies::print);
  }
}
