package io.lakegate.server.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.TestGateway;
import io.lakegate.server.cli.Main;
import io.lakegate.server.flight.FlightFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Needs what {@code .ci/node} installs. */
@Tag("services")
class TypeScriptClientTest {
  @TempDir Path folder;

  @Test
  void theOfficialClientWorksOverHttpAndStdio() throws Exception {
    try (TestGateway gateway = McpLake.start(folder)) {
      Path output = folder.resolve("output");
      ProcessBuilder builder =
          new ProcessBuilder(
                  "../.ci/node",
                  Path.of(getClass().getResource("client.cjs").toURI()).toString(),
                  FlightFixture.ENDLESS,
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  Main.class.getName(),
                  "mcp",
                  "--endpoint=held")
              .redirectErrorStream(true)
              .redirectOutput(output.toFile());
      builder
          .environment()
          .putAll(
              Map.of(
                  "CLASSPATH", System.getProperty("java.class.path"),
                  "LAKEGATE_URL", gateway.gateway().adminUrl(),
                  "LAKEGATE_TOKEN", McpLake.TOKEN,
                  "APPROVER", TestAgent.basic("amy")));
      Process node = builder.start();
      try {
        assertThat(node.waitFor(4, TimeUnit.MINUTES)).isTrue();
        assertThat(node.exitValue()).as(Files.readString(output)).isZero();
      } finally {
        node.descendants().forEach(ProcessHandle::destroyForcibly);
        node.destroyForcibly();
      }
    }
  }
}
