package io.lakegate.loadtest;

import io.lakegate.loadtest.differential.Dialect;
import io.lakegate.loadtest.differential.Differential;
import io.lakegate.loadtest.differential.Report;
import java.io.IOException;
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

  @Override
  public Integer call() throws IOException, SQLException {
    try (DifferentialServers servers = new DifferentialServers(trinoUrl, mysqld)) {
      Connection gateway = gatewayUrl == null ? servers.gateway(dialect) : servers.at(gatewayUrl);
      Connection reference =
          referenceUrl == null ? servers.reference(dialect) : servers.at(referenceUrl);
      dialect.setUp(gateway);
      dialect.setUp(reference);
      dialect.chooseEngine(gateway, engine);
      Report report =
          new Differential(dialect, gateway, reference).run(kind, seed, count, System.out::println);
      System.out.print(report);
      return report.faults().isEmpty() ? 0 : 1;
    }
  }
}
