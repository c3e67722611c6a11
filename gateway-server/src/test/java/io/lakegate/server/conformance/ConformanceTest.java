package io.lakegate.server.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.TestGateway;
import java.nio.file.Path;
import java.sql.Connection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The gateway, on DuckDB, gives PostgreSQL's names, types, values and SQLSTATEs. */
class ConformanceTest {
  @Test
  void everyCaseHasPostgresAnswer(@TempDir Path folder) throws Exception {
    try (TestGateway gateway = TestGateway.start(folder);
        Connection connection = gateway.connect("ana", "lakegate?preferQueryMode=simple")) {
      TestGateway.execute(connection, Resources.text("setup.sql"));
      assertThat(
              Suite.cases().stream()
                  .flatMap(each -> each.differenceOf(each.runOn(connection)).stream()))
          .isEmpty();

      TestGateway.execute(connection, Edges.setup());
      Edges.check(connection, Edges.in("structure"), "structure");
      Edges.check(connection, Edges.in("cases"), "edges");
    }
  }
}
