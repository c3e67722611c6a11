package io.lakegate.loadtest;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.loadtest.differential.Dialect;
import io.lakegate.loadtest.differential.Differential;
import io.lakegate.loadtest.differential.Draw;
import io.lakegate.loadtest.differential.Reference;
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
    Pair both = new Pair(Dialect.POSTGRES);
    both.assertAgreement("local", "query", 1000, 0.9);
    both.assertAgreement("local", "structure", 150, 0.8);
    both.assertAgreement("cluster", "query", 100, 0.5);
  }

  @Test
  void mysql() throws Exception {
    new Pair(Dialect.MYSQL).assertAgreement("local", "query", 300, 0.9);
  }

  @Test
  void trino() throws Exception {
    Pair both = new Pair(Dialect.TRINO);
    both.assertAgreement("local", "query", 60, 0.8);
    both.assertAgreement("cluster", "query", 10, 0.4);
  }

  private static final class Pair {
    private final Dialect dialect;
    private final Connection gateway;
    private final Differential differential;

    Pair(Dialect dialect) throws Exception {
      this.dialect = dialect;
      gateway = servers.gateway(dialect);
      Connection reference = servers.reference(dialect);
      dialect.setUp(gateway);
      dialect.setUp(reference);
      differential = new Differential(dialect, gateway, new Reference(dialect, reference, null));
    }

    void assertAgreement(String engine, String kind, int count, double leastAnswered)
        throws Exception {
      dialect.chooseEngine(gateway, engine);
      Report report = differential.run(new Draw(dialect.grammar(), kind, 1, count), 5, fault -> {});
      assertThat(report.faults()).isEmpty();
      assertThat(report.shareOf(Verdict.Kind.SAME_ROWS))
          .as("%s", report)
          .isGreaterThan(leastAnswered);
    }
  }
}
