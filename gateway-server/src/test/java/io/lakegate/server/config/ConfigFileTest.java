package io.lakegate.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.api.access.PasswordVerifier;
import io.lakegate.server.login.Account;
import io.lakegate.server.login.Users;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
  private static final Map<String, String> ENVIRONMENT =
      Map.of("ANA_PASSWORD", "s3cret: #1", "BOT_PASSWORD", "${OTHER}");

  @TempDir Path folder;

  @Test
  void theExampleIsValid() {
    Path example = Path.of("../conf/lakegate.yaml");
    ConfigFile file = ConfigFile.read(example, ENVIRONMENT);
    GatewayConfig config = file.config();

    assertThat(config.dataDir()).isEqualTo(Path.of("../data").toAbsolutePath().normalize());
    assertThat(config.engines().get(0).backend()).isEqualTo(EngineConfig.DuckDb.defaults(1));
    assertThat(config.maintenance().mode()).isEqualTo(MaintenanceMode.ADAPTIVE);
    assertThat(config.endpoints().get(1).guards().endpoint().readOnly()).isTrue();
    Users users = config.security().users();
    assertThat(users.accounts().values())
        .extracting(users::endpointsOf)
        .containsExactly(List.of("analytics", "agents"), List.of("agents"));
    assertThat(users.accounts().get("ana").password().matches("s3cret: #1")).isTrue();
    assertThat(users.accounts().get("bot").password().matches("${OTHER}")).isTrue();
    assertThat(file.effectiveYaml())
        .contains("max-spill: 100 GB")
        .doesNotContain("s3cret", "SCRAM");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "# nothing\n", "---\n", "engines:\nusers: {}\nrouting-rules: []\nlisten: ~"})
  void emptySectionsMeanTheDefaults(String yaml) {
    GatewayConfig config = ConfigFile.parse(yaml, folder).config();

    assertThat(config.dataDir()).isEqualTo(folder.resolve("data"));
    assertThat(config.listen())
        .isEqualTo(new GatewayConfig.Listen("127.0.0.1", 5433, 3307, 32010, 8081, 8090));
    assertThat(config.endpoints())
        .singleElement()
        .extracting("name", "catalog", "engines")
        .containsExactly("lakegate", "lake", List.of("local"));
    assertThat(config.maintenance().mode()).isEqualTo(MaintenanceMode.MANUAL);
  }

  @Test
  void theEffectiveSettingsReadBackTheSame() {
    ConfigFile file = ConfigFile.parse("maintenance: {interval: 1h 30m}", folder);

    assertThat(ConfigFile.parse(file.effectiveYaml(), folder)).isEqualTo(file);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsWhatWindowsSaves(String charset) throws IOException {
    Path file = folder.resolve("lakegate.yaml");
    Files.writeString(
        file,
        "\uFEFFlisten:\r\n  postgres: 1\r\nendpoints:\r\n  café:\r\n",
        Charset.forName(charset));

    GatewayConfig config = ConfigFile.read(file, Map.of()).config();

    assertThat(config.listen().postgres()).isEqualTo(1);
    assertThat(config.endpoints().get(0).name()).isEqualTo("café");
  }

  @Test
  void refusesToGuessAnEncoding() throws IOException {
    Path file = folder.resolve("lakegate.yaml");
    Files.writeString(file, "users:\n  ana: {password: café}\n", StandardCharsets.ISO_8859_1);

    assertThatThrownBy(() -> ConfigFile.read(file, Map.of()))
        .hasMessageContaining(":2: this is not UTF-8");
  }

  @Test
  void namesAMarkdownFence() {
    assertThatThrownBy(() -> ConfigFile.parse("```yaml\nversion: 1\n```\n", folder))
        .hasMessageContaining(":1: remove this line");
  }

  @ParameterizedTest
  @ValueSource(strings = {"10gb", "10 GB", "10\u00A0GB", "10GiB", "10g", "10240 mb", "10.0 Gi"})
  void readsSizes(String size) {
    assertThat(Units.parseSize(size)).isEqualTo(10L << 30);
  }

  @ParameterizedTest
  @ValueSource(strings = {"90m", "1.5h", "1h30m", "90 Minutes", "5400 s"})
  void readsTimes(String time) {
    assertThat(Units.parseTime(time)).isEqualTo(Duration.ofMinutes(90));
  }

  @Test
  void keepsAPasswordAsItWasWritten() {
    String stored = PasswordVerifier.of("hunter2").encoded();
    String yaml = "users: {a: {password: 007}, b: {password: '$${x}'}, c: {password: '%s'}}";

    Map<String, Account> users =
        ConfigFile.parse(yaml.formatted(stored), folder).config().security().users().accounts();

    assertThat(users.get("a").password().matches("007")).isTrue();
    assertThat(users.get("b").password().matches("${x}")).isTrue();
    assertThat(users.get("c").password().matches("hunter2")).isTrue();
  }

  @Test
  void followsAnchorsAndMerges() {
    String yaml = "engines:\n  a: &base {memory: 1gb, threads: 1}\n  b: {<<: *base, threads: 3}";

    assertThat(ConfigFile.parse(yaml, folder).config().engines().get(1).backend())
        .extracting("memory", "threads")
        .containsExactly(1L << 30, 3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          listen:¶  host: localhost¶  postgress: 1 | :3: unknown key "postgress" in listen; did you mean "postgres"?
          data_dir: x | :1: unknown key "data_dir" in the file; did you mean "data-dir"?
          endpoints: {a: {guards: {readonly: true}}} | did you mean "read-only"?
          version: 1¶listen: {}¶version: 1 | :3: version is given twice; it is also on line 1
          version: 2 | reads version 1
          listen: 5433 | listen must hold keys
          listen:¶→postgres: 1 | :2: indent with spaces
          version: 1¶listen:\u00A0{}¶users: {} | :2: not valid YAML. This line has a no-break
          listen:¶\u00A0\u00A0postgres: 1 | This line has a no-break
          users: {a: {password: hunter2\u00A0}} | users.a.password: the value begins or ends with an invisible
          users: {a: {guards: {masks: [{column: “*ssn*”, with: hash}]}}} | column: these quotes are typographic
          version: 1¶\032x | :2: the character U+001A cannot
          endpoints:¶  a:¶    guards:¶      max-scan: | :4: endpoints.a.guards.max-scan: the value is missing
          endpoints: {a: {guards: {read-only: }}} | read-only: the value is missing
          groups: {a: {guards: {approval: {scan-above: }}}} | scan-above: the value is missing
          routing-rules: [{name: a, deny: x, unless: {scan-below: }}] | scan-below: the value is missing
          listen: {postgres: 70000} | listen.postgres: "70000" is not a whole number from 0 to 65535
          listen: {postgres: 8090} | also that of listen.postgres
          listen: {host: 0.0.0.0} | first add a users section
          engines: {a: {memory: 4}} | "4" is not a size
          engines: {a: {memory: 1 MB}} | at least 64 MB
          engines: {a: {price: {per-hour: -1}}} | not a number
          engines: {../a: {}} | a name may have
          endpoints: {a: {engines: [big]}} | there is no engine "big"; choose from: local
          endpoints: {a: {guards: {read-only: maybe}}} | neither true nor false
          users: {ana: {admin: true}} | users.ana: a user needs a password
          users: {ana: {password: "${NOPE}"}} | the environment variable NOPE is not set
          users: {ana: {password: ${NOPE}}} | Put quotes around
          users: {ana: {password:hunter2}} | put a space after the colon of "password"
          users: {ana: {password: "hunter2} | not valid YAML
          users: {ana: {password: SCRAM-SHA-256$hunter2}} | the verifier is damaged
          users: {ana: {password: x, endpoints: []}} | list at least one
          maintenance: {interval: 5} | "5" is not a time
          maintenance: {interval: 1ms} | maintenance: interval must be
          maintenance: {policies: {prod.shop: {}}} | there is no catalog "prod"
          listen: {mysql: 5433} | listen.mysql: port 5433 is also that of listen.postgres
          listen: {flight: 5433} | listen.flight: port 5433 is also that of listen.postgres
          state: {url: "jdbc:mysql://db/lakegate"} | state.url: write jdbc:postgresql://HOST
          catalogs: {prod: {type: rest, properties: {url: x}}} | needs the property "uri"
          catalogs: {prod: {properties: {uri: x}}} | give the catalog
          catalogs: {prod: {type: s3tables, properties: {warehouse: x}}} | must be a table bucket
          catalogs: {prod: {type: rest, uri: x}} | such as uri, go under properties
          catalogs: {prod: {type: rest, properties: {uri: "host:8181"}}} | properties.uri: begin it with https://
          engines: {a: {url: "jdbc:trino://host"}} | other than DuckDB, give its type
          engines: {a: {type: trino, user: x}} | such as user, go under properties
          engines: {a: {type: trino, url: "jdbc:x", catalogs: {iceberg: lake}}} | write our name for the catalog
          colour: red | unknown key "colour" in the file. The keys here
          file-cache: {size: 0 B} | at least 1 MB
          engines: {a: {type: trino, url: x}} | engines.a: url must start with "jdbc:"
          users: {a: {token: hunter2}, b: {token: hunter2}} | users.b: the token is also that of a
          users: {ana: {password: x, roles: [boss]}} | not one of: admin, approver, viewer
          oidc: {issuer: "https://id.example.com"} | oidc.audience: give the value
          oidc: {issuer: "http://id.example.com", audience: a} | keys must come by https://
          tls: {certificate: a.pem} | tls.key: give the path
          tls: {certificate: a.pem, key: a.pem} | a.pem does not exist
          tls: {certificate: a.pem, key: "-----BEGIN hunter2"} | not its content
          limits: {message-size: 2 GB} | must be from 1 KB to 1 GB
          limits: {idle-timeout: 0} | idle-timeout must be above 0
          endpoints: {a: {optimize: cheap}} | "cheap" is not one of: cost, latency, throughput
          endpoints: {a: {guards: {max-scan: much}}} | is not a size
          routing-rules: [{name: a}] | routing-rules[1]: a rule needs either engines or deny
          maintenance: {policies: {"*": {orphan-age: 1h}}} | orphan-age: must be from 1d
          """)
  void namesTheFaultAndNoSecret(String yaml, String message) {
    assertThatThrownBy(() -> ConfigFile.parse(yaml.replace('¶', '\n').replace('→', '\t'), folder))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }
}
