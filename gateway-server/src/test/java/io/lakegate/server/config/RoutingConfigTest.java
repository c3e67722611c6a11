package io.lakegate.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.routing.Price;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutingConfigTest {
  private static final String TRINO =
      "engines: {c: {type: trino, url: 'jdbc:trino://127.0.0.1:1'}}\n";

  @TempDir Path folder;

  @Test
  void checkShowsEnginesAndRulesWithoutSecrets() {
    ConfigFile file =
        ConfigFile.parse(
            """
            engines:
              c:
                type: trino
                url: "jdbc:trino://127.0.0.1:1?SSL=true&accessToken=hunter2"
                properties: {user: gate, password: hunter2}
                price: {per-tb: 5, minimum-billed: 10 MB}
              s:
                type: snowflake
                url: "jdbc:snowflake://127.0.0.1:1"
                properties: {user: gate, password: hunter2, warehouse: w}
                price: {per-hour: 3}
            routing-rules:
              - {name: big, when: {shape: [join, scan], scan-above: 50 GB}, engines: c}
            """,
            folder);

    assertThat(file.effectiveYaml())
        .contains("user: gate", "scan-above: 50 GB", "fallback: true", "minimum-billed: 10 MB")
        .doesNotContain("hunter2");
    assertThat(file.config().engines())
        .extracting(EngineConfig::price)
        .containsExactly(
            new Price(0, 5, 10 << 20, Duration.ZERO, Duration.ZERO),
            new Price(3, 0, 0, Duration.ofMinutes(1), Duration.ofMinutes(10)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          engines: {a: {type: trino}} | give the engine's JDBC URL
          engines: {a: {url: x}} | unknown key "url"
          engines: {a: {type: jdbc, url: "jdbc:x:y"}} | needs a driver
          engines: {a: {type: trino, url: "jdbc:x", catalogs: {lak: x}}} | did you mean "lake"?
          engines: {a: {type: trino, url: "jdbc:x", properties: {password:hunter2}}} | put a space
          engines: {a: {price: {auto-suspend: 1m}}} | need per-hour
          endpoints: {a: {optimize: latency, latency-target: 1s}} | only applies with optimize: cost
          endpoints: {a: {statements: []}} | give at least one value
          routing-rules: {name: a} | expected a list
          routing-rules: [{name: a, deny: x}, {name: a, deny: y}] | there is another rule
          routing-rules: [{name: a, deny: false}] | give the message
          routing-rules: [{name: a, deny: x, when: {table: "hr.*"}}] | there is no catalog "hr"
          routing-rules: [{name: a, deny: x, when: {table: pay}}] | catalog.schema.table
          routing-rules: [{name: a, deny: x, when: {group: hr}}] | there is no group "hr"
          routing-rules: [{name: a, deny: x, when: {user: }}] | give at least one value
          endpoints: {a: {native-sql: true}} | not a DuckDB
          ¶endpoints: {a: {native-sql: true, guards: {read-only: true}}} | could not be enforced
          ¶endpoints: {a: {native-sql: true, statements: select}} | could not be enforced
          ¶endpoints: {a: {native-sql: true}}§routing-rules: [{name: r, deny: x, when: {shape: join}}] | rule "r" could not be enforced
          """)
  void namesTheFault(String yaml, String message) {
    assertThatThrownBy(() -> ConfigFile.parse(yaml.replace("¶", TRINO).replace('§', '\n'), folder))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }
}
