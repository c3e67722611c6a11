package io.lakegate.loadtest;

import io.lakegate.server.demo.Lookups;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The rewrite is asked for with {@code CALL}, and runs in the agent's compactor like any other. */
@Command(name = "beside-rewrite", description = "Lookups while another table is being sorted.")
final class BesideRewriteBenchmark implements Callable<Integer> {
  private static final double TARGET = 3;

  @Mixin private SpeedLake.Options options = new SpeedLake.Options();

  @Option(names = "--lookups", description = "Timed when idle. Default: ${DEFAULT-VALUE}")
  private int count = 2000;

  @Option(names = "--warm-up", description = "Untimed ones. Default: ${DEFAULT-VALUE}")
  private int warmUp = 5000;

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException, ExecutionException {
    Latencies idle = new Latencies("idle");
    Latencies busy = new Latencies("beside the rewrite");
    try (SpeedLake lake = options.open("");
        Connection reader = lake.connectUncached();
        Connection admin = lake.lake().connect()) {
      Lookups lookups = LookupBenchmark.lookups(lake, SpeedLake.BY_PART);
      Random random = new Random(42);
      String other = lake.lake().twin();
      FutureTask<Boolean> rewrite = new FutureTask<>(() -> sort(admin, other));
      try (PreparedStatement lookup = reader.prepareStatement(lookups.sql())) {
        for (int i = -warmUp; !rewrite.isDone(); i++) {
          if (i == 0) {
            idle.reset();
          } else if (i == count) {
            new Thread(rewrite, "rewrite").start();
          }
          lookup.setLong(1, 1 + random.nextLong(lookups.keys()));
          (i < count ? idle : busy).time(lookup::executeQuery);
        }
      }
      rewrite.get();
    }
    idle.print();
    busy.print();
    return Target.atMost(TARGET, busy.millis(99) / idle.millis(99), "p99 over idle") ? 0 : 1;
  }

  private static boolean sort(Connection admin, String table) throws SQLException {
    SpeedLake.sortByPart(admin, table);
    return true;
  }
}
