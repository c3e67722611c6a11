package io.lakegate.loadtest;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.loadtest.differential.Dialect;
import io.lakegate.loadtest.differential.Differential;
import io.lakegate.loadtest.differential.Report;
import io.lakegate.loadtest.differential.Verdict;
import java.sql.Connection;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The quick form of {@code loadtest/run differential}. */
@Tag("services")
class DifferentialTest {
  private static DifferentialServers servers;

  @BeforeAll
  static void start() throws Exception {
    String trino = requireNonNull(System.getenv("LAKEGATE_TRINO_URL"), "LAKEGATE_TRINO_URL");
    servers = new DifferentialServers(trino, "../.ci/mysqld");
  }

  @AfterAll
  static void stop() {
    servers.close();
  }

  @Test
  void postgres() throws Exception {
    Differential both = setUp(Dialect.POSTGRES);
    assertAgreement(both, "local", 1000, 0.9);
    assertThat(both.run("structure", 2, 150, fault -> {}).faults()).isEmpty();
    assertAgreement(both, "cluster", 100, 0.5);
  }

  @Test
  void mysql() throws Exception {
    assertAgreement(setUp(Dialect.MYSQL), "local", 300, 0.9);
  }

  @Test
  void trino() throws Exception {
    Differential both = setUp(Dialect.TRINO);

    assertAgreement(both, "local", 60, 0.8);
    assertAgreement(both, "cluster", 10, 0.4);
  }

  private static Differential setUp(Dialect dialect) throws Exception {
    Connection gateway = servers.gateway(dialect);
    Connection reference = servers.reference(dialect);
    dialect.setUp(gateway);
    dialect.setUp(reference);
    return new Differential(dialect, gateway, reference);
  }

  private static void assertAgreement(
      Differential both, String engine, int count, double leastAnswered) throws Exception {
    both.dialect().chooseEngine(both.gateway(), engine);
    Report report = both.run("query", 1, count, fault -> {});
    assertThat(report.faults()).isEmpty();
    assertThat(report.shareOf(Verdict.Kind.SAME_ROWS))
        .as("%s", report)
        .isGreaterThan(leastAnswered);
  }
}
