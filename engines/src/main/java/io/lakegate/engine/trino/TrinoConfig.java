package io.lakegate.engine.trino;

import io.lakegate.engine.remote.Connector;
import io.lakegate.engine.remote.RemoteConfig;
import io.lakegate.engine.remote.RemoteSettings;
import io.trino.jdbc.TrinoDriver;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.List;

/** A Trino cluster, reached with the bundled driver. */
public record TrinoConfig(RemoteSettings settings) implements RemoteConfig {
  public TrinoConfig {
    if (!settings.url().startsWith(TrinoConnector.URL_PREFIX)) {
      throw new IllegalArgumentException("url must look like jdbc:trino://host:port");
    }
    settings.checkNotSet(List.of("timezone", "clientTags", "traceToken", "validateConnection"));
    try {
      // This checks the URL and the properties, and sends nothing.
      new TrinoDriver().connect(settings.url(), TrinoConnector.properties(settings)).close();
    } catch (SQLException | RuntimeException e) {
      throw new IllegalArgumentException(
          "url or properties are not valid: " + settings.scrubbed(String.valueOf(e.getMessage())));
    }
  }

  @Override
  public Connector connector(InstantSource clock) {
    return new TrinoConnector(settings, new TrinoDriver());
  }
}
