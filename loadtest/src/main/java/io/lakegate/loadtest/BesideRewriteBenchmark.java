package io.lakegate.loadtest;

import io.lakegate.lake.Lakehouse;
import io.lakegate.server.demo.Lookups;
import io.lakegate.server.demo.Resort;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The agent finds a new table whose policy pins a sort order, and rewrites it unprompted. */
@Command(name = "beside-rewrite", description = "Lookups while another table is being sorted.")
final class BesideRewriteBenchmark implements Callable<Integer> {
  private static final double TARGET = 3;
  private static final Duration PATIENCE = Duration.ofMinutes(30);
  private static final String CONFIG =
      """
      maintenance:
        interval: 1s
        quiet-for: 0s
        policies: {lake.tpch.%s: {mode: adaptive, sort-order: l_partkey, statistics: false}}
      """;

  @Mixin private SpeedLake.Options options = new SpeedLake.Options();

  @Option(names = "--lookups", description = "Timed when idle. Default: ${DEFAULT-VALUE}")
  private int count = 2000;

  @Option(names = "--warm-up", description = "Untimed ones. Default: ${DEFAULT-VALUE}")
  private int warmUp = 5000;

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException, ExecutionException {
    String other = "copy_" + System.currentTimeMillis();
    Latencies idle = new Latencies("idle");
    Latencies busy = new Latencies("beside the rewrite");
    try (SpeedLake lake = options.open(CONFIG.formatted(other));
        Connection reader = lake.connectUncached();
        Connection admin = lake.lake().connect()) {
      Lookups lookups = LookupBenchmark.lookups(lake, SpeedLake.BY_PART);
      Random random = new Random(42);
      Lakehouse lakehouse = lake.lake().gateway().lakehouse();
      FutureTask<Resort> rewrite =
          new FutureTask<>(
              () -> {
                Instant start = Instant.now();
                LineItemLake.twin(lakehouse, "lineitem", other);
                return Resort.await(admin, other, start, PATIENCE);
              });
      try (PreparedStatement lookup = reader.prepareStatement(lookups.sql())) {
        for (int i = -warmUp; !rewrite.isDone(); i++) {
          if (i == 0) {
            idle.reset();
          } else if (i == count) {
            new Thread(rewrite, "watcher").start();
          }
          lookup.setLong(1, 1 + random.nextLong(lookups.keys()));
          (i < count ? idle : busy).time(lookup::executeQuery);
        }
      }
      System.out.printf("  the agent sorted the other table in %.1f s%n", rewrite.get().seconds());
    }
    idle.print();
    busy.print();
    return Target.atMost(TARGET, busy.millis(99) / idle.millis(99), "p99 over idle") ? 0 : 1;
  }
}
