package io.lakegate.server;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakegate.engine.remote.RemoteSettings;
import io.lakegate.engine.snowflake.MockSnowflake;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Map;
import net.snowflake.client.api.driver.SnowflakeDriver;

/**
 * A gateway with DuckDB as {@code local}, and a mock of Snowflake's API behind the real driver
 * twice: as the engine {@code snow}, and as {@code generic}, which loads the driver from its jar.
 */
public final class SnowflakeGateway implements AutoCloseable {
  private static final String ENGINES =
      """
      engines:
        local: {type: duckdb}
        snow: {type: snowflake, url: "%1$s", properties: %2$s, catalogs: {lake: linked}, price: {per-hour: 2}}
        generic: {type: jdbc, driver: "%3$s", dialect: snowflake, url: "%1$s", properties: %2$s, catalogs: {lake: linked}, price: {per-hour: 2}}
      """;

  private final MockSnowflake snowflake;
  private final TestGateway gateway;

  public SnowflakeGateway(Path folder, String yaml) throws IOException, URISyntaxException {
    snowflake = new MockSnowflake(() -> gateway().gateway().lakehouse(), folder);
    RemoteSettings settings =
        snowflake.settings(Map.of("authenticator", "programmatic_access_token", "token", "s3cret"));
    Path jar =
        Path.of(SnowflakeDriver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String properties = new ObjectMapper().writeValueAsString(settings.properties());
    gateway = TestGateway.start(folder, ENGINES.formatted(settings.url(), properties, jar) + yaml);
  }

  public MockSnowflake snowflake() {
    return snowflake;
  }

  public TestGateway gateway() {
    return gateway;
  }

  @Override
  public void close() {
    gateway.close();
    snowflake.close();
  }
}
