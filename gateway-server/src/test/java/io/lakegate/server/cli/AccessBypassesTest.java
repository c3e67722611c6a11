package io.lakegate.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.server.config.ConfigFile;
import io.lakegate.server.config.GatewayConfig;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessBypassesTest {
  private static final String ENGINES =
      "engines: {local: {}, cluster: {type: trino, url: \"jdbc:trino://127.0.0.1:1\"}}\n";

  @Test
  void namesWhoHasAPassThroughEndpointAndAnother() {
    GatewayConfig config =
        read(
            """
            endpoints: {bi: {pass-through: cluster}, etl: {}}
            users:
              ana: {password: long enough, endpoints: [bi]}
              bob: {password: long enough}
              loader: {password: long enough, endpoints: [etl]}
            """);
    assertThat(AccessBypasses.of(config))
        .containsExactly(
            "bi: the user bob can also reach its tables through etl, where only the gateway's guards apply");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {offload: shadow} | only applies with pass-through
          {pass-through: local} | type: trino
          {pass-through: clutser} | cluster
          {pass-through: cluster, offload: always} | verified
          {pass-through: cluster, statements: [select]} | could not be enforced
          {pass-through: cluster, engines: [cluster], native-sql: true} | either this or native-sql
          """)
  void whatCouldNotHoldIsRefused(String endpoint, String words) {
    assertThatThrownBy(() -> read("endpoints: {bi: " + endpoint + "}")).hasMessageContaining(words);
  }

  @Test
  void aRuleThatNeedsAnalysisCannotDenyThere() {
    String yaml =
        """
        endpoints: {bi: {pass-through: cluster, offload: off}}
        routing-rules: [{name: hr, when: {table: "lake.hr.*"}, deny: not for you}]
        """;
    assertThatThrownBy(() -> read(yaml)).hasMessageContaining("bi has pass-through");
  }

  private static GatewayConfig read(String yaml) {
    return ConfigFile.parse(ENGINES + yaml, Path.of(".")).config();
  }
}
