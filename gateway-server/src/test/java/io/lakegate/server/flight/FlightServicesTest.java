package io.lakegate.server.flight;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.engine.trino.TestTrino;
import io.lakegate.server.TestGateway;
import io.lakegate.server.flight.FlightFixture.Client;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.flight.FlightInfo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("services")
class FlightServicesTest {
  @TempDir Path folder;

  @Test
  void trinoGivesTheSameSchemasAndRowsAsDuckDb() throws Exception {
    try (TestGateway first = TestGateway.start(folder)) {
      EveryType.create(first, "kinds");
    }
    String engines =
        """
        engines:
          local: {type: duckdb}
          cluster: {type: trino, url: "%s", properties: {user: lakegate}, catalogs: {lake: %s}}
        """;
    try (TestTrino trino = TestTrino.attach("lake", folder.resolve("data/catalogs/lake"));
        TestGateway gateway =
            TestGateway.start(folder, engines.formatted(TestTrino.url(), trino.catalog()));
        Client local = Client.of(gateway, "ana")) {
      Client cluster = local.as("ana");
      local.sql().executeUpdate("SET lakegate.engine = local", local.options());
      cluster.sql().executeUpdate("SET lakegate.engine = cluster", cluster.options());

      for (String sql :
          List.of(
              "SELECT * FROM kinds ORDER BY id",
              "SELECT count(*), min(n), sum(i), avg(id), max(tz) FROM kinds",
              "SELECT count(*), min(n), sum(i), avg(id), max(tz) FROM kinds WHERE s = 'none'",
              "SELECT * FROM kinds WHERE s = 'none'")) {
        FlightInfo expected = local.sql().execute(sql, local.options());
        FlightInfo actual = cluster.sql().execute(sql, cluster.options());
        assertThat(actual.getSchemaOptional()).isEqualTo(expected.getSchemaOptional());
        assertThat(cluster.rows(actual)).as(sql).isEqualTo(local.rows(expected));
      }
      assertThat(local.rows("SELECT count(*) FROM system.queries WHERE engine = 'cluster'"))
          .containsExactly("4");
    }
  }

  @Test
  void pyarrowQueriesBindsAndCancels() throws Exception {
    try (TestGateway gateway = TestGateway.start(folder)) {
      EveryType.create(gateway, "kinds");
      Path output = folder.resolve("output");
      Process python =
          new ProcessBuilder(
                  "../.ci/python",
                  Path.of(getClass().getResource("pyarrow_client.py").toURI()).toString(),
                  "grpc://127.0.0.1:" + gateway.gateway().flightPort(),
                  TestGateway.PASSWORD)
              .redirectErrorStream(true)
              .redirectOutput(output.toFile())
              .start();
      try {
        assertThat(python.waitFor(4, TimeUnit.MINUTES)).isTrue();
        assertThat(python.exitValue()).as(Files.readString(output)).isZero();
      } finally {
        python.destroyForcibly();
      }
    }
  }
}
