package io.lakegate.engine.jdbc;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.engine.remote.Connector;
import io.lakegate.engine.remote.RemoteConfig;
import io.lakegate.engine.remote.RemoteSettings;
import io.lakegate.engine.snowflake.SnowflakeConnector;
import io.lakegate.engine.trino.TrinoConnector;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/**
 * An engine behind a driver that the operator supplies.
 *
 * @param driver a jar with the driver and all that it needs. It gets a class loader of its own, so
 *     its libraries cannot clash with the gateway's.
 */
public record JdbcConfig(RemoteSettings settings, Path driver, EngineDialect dialect)
    implements RemoteConfig {
  public JdbcConfig {
    if (dialect == EngineDialect.DUCKDB) {
      throw new IllegalArgumentException("dialect must be trino or snowflake");
    } else if (!Files.isRegularFile(driver)) {
      throw new IllegalArgumentException(
          "driver must be a jar file, but there is none at " + driver);
    } else if (dialect == EngineDialect.SNOWFLAKE) {
      SnowflakeConnector.check(settings);
    }
  }

  /** Throws {@link IllegalArgumentException} if the jar has no driver for the URL. */
  @Override
  public Connector connector(InstantSource clock) {
    // The loader stays open: a driver's own threads may load classes at any later time.
    Driver found = load();
    return dialect == EngineDialect.TRINO
        ? new TrinoConnector(settings, found)
        : new SnowflakeConnector(settings, found, clock);
  }

  private Driver load() {
    try {
      ClassLoader loader =
          new URLClassLoader(
              new URL[] {driver.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
      for (Driver candidate : ServiceLoader.load(Driver.class, loader)) {
        if (candidate.acceptsURL(settings.url())) {
          return candidate;
        }
      }
    } catch (IOException | SQLException | ServiceConfigurationError | LinkageError e) {
      throw new IllegalArgumentException(
          "driver " + driver + " cannot be loaded: " + settings.scrubbed(e.toString()));
    }
    throw new IllegalArgumentException(
        "driver " + driver + " has no JDBC driver that accepts the url");
  }
}
