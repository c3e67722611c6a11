package io.lakegate.loadtest;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Each start is a new JVM with default settings. The first also creates the data directory. */
@Command(name = "startup", description = "The time to the first answer, and memory when idle.")
final class StartupBenchmark implements Callable<Integer> {
  private static final Duration REST = Duration.ofSeconds(3);

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    try (ScratchFolder folder = ScratchFolder.create()) {
      measure("first start", folder);
      measure("restart", folder);
    }
    return 0;
  }

  private static void measure(String label, ScratchFolder folder)
      throws IOException, SQLException, InterruptedException {
    long start = System.nanoTime();
    try (GatewayProcess gateway = GatewayProcess.withDefaultHeap(folder.path())) {
      long listening = System.nanoTime();
      try (Connection connection = gateway.connect("Postgres")) {
        SpeedLake.execute(connection, "SELECT 1");
      }
      long answered = System.nanoTime();
      Thread.sleep(REST.toMillis());
      System.out.printf(
          "  %-12s listening after %.1f s, first answer after %.1f s, then %d MB resident%n",
          label, (listening - start) / 1e9, (answered - start) / 1e9, gateway.residentMegabytes());
    }
  }
}
