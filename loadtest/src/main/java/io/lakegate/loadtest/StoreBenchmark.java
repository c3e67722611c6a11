package io.lakegate.loadtest;

import io.lakegate.api.query.Amounts;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Every contender reads the same files, from a MinIO that a relay makes seem far away. */
@Command(name = "store", description = "Queries and rewrites on S3, beside Trino.")
final class StoreBenchmark implements Callable<Integer> {
  enum Work {
    LOOKUP,
    REPORT,
    SCAN,
    TPCH,
    WARM,
    LARGE,
    RESORT
  }

  @Option(names = "--trino", description = "What .ci/trino start printed.")
  private @Nullable String trinoUrl;

  @Option(names = "--alone", description = "Leaves out Trino, and its targets.")
  private boolean alone;

  @Option(names = "--work", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}")
  private List<Work> works = List.of(Work.values());

  @Option(names = "--queries", split = ",", description = "Some of TPC-H's, by number.")
  private List<Integer> queries = IntStream.rangeClosed(1, 22).boxed().toList();

  @Option(names = "--scale", description = "Of every table. Default: ${DEFAULT-VALUE}")
  private double scale = 1;

  @Option(names = "--rounds", description = "Scales the number of runs. Default: ${DEFAULT-VALUE}")
  private int rounds = 3;

  @Option(names = "--lake", description = "A folder that keeps the tables for later runs.")
  private @Nullable Path kept;

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    Expect.that(
        alone || trinoUrl != null || works.stream().allMatch(work -> work.compareTo(Work.TPCH) > 0),
        "Give --trino, or --alone");
    System.out.printf(
        "Scale %s; MinIO at %d ms and %s a second for each connection; Java %s on %d cores%n",
        scale,
        FarRelay.DELAY.toMillis(),
        Amounts.size(FarRelay.BYTES_PER_SECOND),
        Runtime.version(),
        Runtime.getRuntime().availableProcessors());
    boolean met = true;
    try (ScratchFolder scratch = ScratchFolder.create();
        StoreTables sources = new StoreTables(kept == null ? scratch.path() : kept, scale);
        StoreLake lake = new StoreLake(scratch.path(), sources);
        LineItemLake gateway = lake.gateway(lake.home(), "");
        Connection connection = gateway.connect();
        ColdQueries cold = new ColdQueries(lake, connection, alone ? null : trinoUrl, rounds)) {
      StoreRewrites rewrites = new StoreRewrites(lake, rounds);
      for (Work work : works) {
        met &=
            switch (work) {
              case LOOKUP -> cold.lookup();
              case REPORT -> cold.report();
              case SCAN -> cold.scan();
              case TPCH -> cold.tpch(queries);
              case WARM -> WarmQueries.run(lake, queries, rounds);
              case LARGE -> rewrites.largerThanCache(connection);
              case RESORT -> rewrites.resort(connection, scale);
            };
      }
    }
    return met ? 0 : 1;
  }
}
