package io.lakegate.loadtest;

import io.lakegate.loadtest.differential.Dialect;
import io.lakegate.loadtest.differential.Differential;
import io.lakegate.loadtest.differential.Draw;
import io.lakegate.loadtest.differential.Reference;
import io.lakegate.loadtest.differential.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Exits with 1 on a wrong answer, a wrong error or an internal error. */
@Command(
    name = "differential",
    description = "Seeded random queries, compared with the dialect's own server.")
final class DifferentialRun implements Callable<Integer> {
  @Option(names = "--dialect", description = "${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}")
  private Dialect dialect = Dialect.POSTGRES;

  @Option(names = "--seed", description = "Default: ${DEFAULT-VALUE}")
  private long seed = 1;

  @Option(names = "--count", description = "Of queries. Default: ${DEFAULT-VALUE}")
  private int count = 20_000;

  @Option(
      names = "--kind",
      description = "What to draw from the grammar. Default: ${DEFAULT-VALUE}")
  private String kind = "mixed";

  @Option(
      names = "--engine",
      description = "local, or cluster for Trino. Default: ${DEFAULT-VALUE}")
  private String engine = "local";

  @Option(names = "--trino", description = "What .ci/trino start printed.")
  private @Nullable String trinoUrl;

  @Option(names = "--mysqld", description = "MySQL's server program. Default: ${DEFAULT-VALUE}")
  private String mysqld = ".ci/mysqld";

  @Option(
      names = "--gateway",
      description = "The JDBC URL, with a login, of a running one. Its schema random is replaced.")
  private @Nullable String gatewayUrl;

  @Option(names = "--reference", description = "Likewise for the dialect's own server.")
  private @Nullable String referenceUrl;

  @Option(names = "--answers", description = "Keeps the reference's answers for later runs.")
  private @Nullable Path answers;

  @Option(names = "--record-only", description = "Fills --answers, and starts no gateway.")
  private boolean recordOnly;

  @Option(names = "--shrink", description = "How many faults to shrink. Default: ${DEFAULT-VALUE}")
  private int mostShrunk = 100;

  @Override
  public Integer call() throws IOException, SQLException {
    if (recordOnly && answers == null) {
      throw new IllegalArgumentException("--record-only needs --answers");
    }
    try (DifferentialServers servers = new DifferentialServers(trinoUrl, mysqld)) {
      Connection server =
          referenceUrl == null ? servers.reference(dialect) : servers.at(referenceUrl);
      dialect.setUp(server);
      Reference reference = new Reference(dialect, server, answers);
      Draw draw = new Draw(dialect.grammar(), kind, seed, count);
      if (recordOnly) {
        draw.record(reference);
        return 0;
      }
      Connection gateway = gatewayUrl == null ? servers.gateway(dialect) : servers.at(gatewayUrl);
      dialect.setUp(gateway);
      dialect.chooseEngine(gateway, engine);
      Report report =
          new Differential(dialect, gateway, reference).run(draw, mostShrunk, System.out::println);
      System.out.print(report);
      return report.faults().isEmpty() ? 0 : 1;
    }
  }
}
