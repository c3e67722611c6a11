package io.lakegate.engine.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.engine.jdbc.JdbcConfig;
import io.lakegate.engine.snowflake.SnowflakeConfig;
import io.lakegate.engine.trino.TrinoConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteConfigTest {
  private static final String TRINO = "jdbc:trino://127.0.0.1:1";
  private static final String SNOWFLAKE = "jdbc:snowflake://127.0.0.1:1";
  private static final Map<String, String> CATALOGS = Map.of("lake", "iceberg");

  private static RemoteSettings settings(String url, String... pairs) {
    Map<String, String> properties = new HashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      properties.put(pairs[i], pairs[i + 1]);
    }
    return new RemoteSettings("e", url, properties, CATALOGS, 1);
  }

  private static void assertRefused(String message, ThrowingCallable work) {
    assertThatThrownBy(work)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void checksTheSharedSettings() {
    assertRefused("url must", () -> settings("https://127.0.0.1"));
    assertRefused("catalogs must", () -> new RemoteSettings("e", TRINO, Map.of(), Map.of(), 1));
    assertRefused(
        "max-concurrent must", () -> new RemoteSettings("e", TRINO, Map.of(), CATALOGS, 0));
  }

  @Test
  void keepsSecretsOutOfText() {
    RemoteSettings settings =
        settings(TRINO + "?accessToken=abc123", "password", "hunter2", "user", "ana");
    assertThat(settings.scrubbed("ana hunter2 abc123 " + settings.url()))
        .isEqualTo("ana *** *** <url>");
    assertThat(settings.toString()).doesNotContain("hunter2", "abc123");
  }

  @Test
  void checksTrinoSettings() {
    assertRefused("jdbc:trino://", () -> new TrinoConfig(settings(SNOWFLAKE)));
    assertRefused("\"timezone\"", () -> new TrinoConfig(settings(TRINO + "?timezone=CET")));
    assertRefused("usr", () -> new TrinoConfig(settings(TRINO, "usr", "ana")));
    assertRefused("TLS", () -> new TrinoConfig(settings(TRINO, "password", "hunter2")));
  }

  @Test
  void checksSnowflakeSettings() {
    assertRefused(
        "warehouse",
        () -> new SnowflakeConfig(settings(SNOWFLAKE, "user", "u", "password", "hunter2")));
    assertRefused(
        "private_key_file",
        () -> new SnowflakeConfig(settings(SNOWFLAKE, "warehouse", "w", "user", "u")));
    assertRefused(
        "token",
        () -> new SnowflakeConfig(settings(SNOWFLAKE, "warehouse", "w", "authenticator", "OAUTH")));
    assertRefused(
        "must be one of",
        () ->
            new SnowflakeConfig(
                settings(SNOWFLAKE, "warehouse", "w", "authenticator", "externalbrowser")));
    assertRefused(
        "\"WEEK_START\"", () -> new SnowflakeConfig(settings(SNOWFLAKE, "week_start", "7")));
  }

  @Test
  void checksGenericSettings(@TempDir Path folder) throws IOException {
    Path jar = folder.resolve("driver.jar");
    assertRefused("there is none", () -> new JdbcConfig(settings(TRINO), jar, EngineDialect.TRINO));
    Files.writeString(jar, "no jar");
    assertRefused(
        "trino or snowflake", () -> new JdbcConfig(settings(TRINO), jar, EngineDialect.DUCKDB));
    assertRefused(
        "no JDBC driver",
        () ->
            new JdbcConfig(settings(TRINO), jar, EngineDialect.TRINO).connector(Clock.systemUTC()));
  }
}
