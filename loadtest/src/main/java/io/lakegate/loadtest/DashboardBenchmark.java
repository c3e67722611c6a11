package io.lakegate.loadtest;

import io.lakegate.server.wiring.Gateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** pgbench is the client of both. The gateway keeps its history and its audit trail as ever. */
@Command(
    name = "dashboard",
    description = "A cached report, beside a primary-key lookup through pgbouncer.")
final class DashboardBenchmark implements Callable<Integer> {
  private static final double TARGET = 0.7;
  private static final Pattern RATE = Pattern.compile("tps = ([0-9.]+)");
  private static final String REPORT =
      """
      SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice), count(*)
      FROM tpch.lineitem WHERE l_shipdate >= date '1995-01-01' GROUP BY 1, 2 ORDER BY 1, 2;
      """;
  private static final String LOOKUP =
      """
      \\set key random(1, 100000)
      SELECT abalance FROM pgbench_accounts WHERE aid = :key;
      """;

  @Mixin private SpeedLake.Options options = new SpeedLake.Options();

  @Option(names = "--clients", description = "Default: ${DEFAULT-VALUE}")
  private int clients = 32;

  @Option(names = "--seconds", description = "Timed, for each. Default: ${DEFAULT-VALUE}")
  private int seconds = 20;

  @Option(names = "--warm-up", description = "Seconds for the JVM. Default: ${DEFAULT-VALUE}")
  private int warmUp = 60;

  @Override
  public Integer call() throws IOException, SQLException {
    try (SpeedLake lake = options.open("");
        LocalPostgres postgres = new LocalPostgres(lake.folder())) {
      Gateway gateway = lake.lake().gateway();
      Map<String, String> ours = login(gateway.postgresPort(), "bench", "lakegate");
      Map<String, String> theirs = login(postgres.startBouncer(), LocalPostgres.USER, "postgres");
      Path report = Files.writeString(lake.folder().resolve("report.sql"), REPORT);
      Path lookup = Files.writeString(lake.folder().resolve("lookup.sql"), LOOKUP);

      rate(postgres, ours, report, warmUp);
      double cached = rate(postgres, ours, report, seconds);
      try (Connection connection = lake.lake().connect()) {
        // Reading the history waits for what is queued, which must not slow the other side.
        SpeedLake.execute(connection, "SELECT 1 FROM system.queries LIMIT 1");
      }
      postgres.client(theirs, "pgbench", "--initialize", "--quiet");
      rate(postgres, theirs, lookup, 1);
      double pooled = rate(postgres, theirs, lookup, seconds);

      System.out.printf(
          "  Lakegate, cached report   %,8.0f a second%n  pgbouncer and PostgreSQL  %,8.0f a second%n",
          cached, pooled);
      return Target.atLeast(TARGET, cached / pooled, "Throughput of " + clients + " clients")
          ? 0
          : 1;
    }
  }

  private static Map<String, String> login(int port, String user, String database) {
    return Map.of(
        "PGHOST", "127.0.0.1",
        "PGPORT", Integer.toString(port),
        "PGUSER", user,
        "PGPASSWORD", user,
        "PGDATABASE", database);
  }

  private double rate(LocalPostgres postgres, Map<String, String> login, Path script, int time)
      throws IOException {
    String output =
        postgres.client(
            login,
            "pgbench",
            "--no-vacuum",
            "--client=" + clients,
            "--time=" + time,
            "--file=" + script);
    Matcher rate = RATE.matcher(output);
    if (!rate.find()) {
      throw new IOException("pgbench gave no rate: " + output);
    }
    return Double.parseDouble(rate.group(1));
  }
}
