package io.lakegate.engine.snowflake;

import io.lakegate.engine.remote.Connector;
import io.lakegate.engine.remote.RemoteConfig;
import io.lakegate.engine.remote.RemoteSettings;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import net.snowflake.client.api.driver.SnowflakeDriver;

/** One Snowflake warehouse, reached with the bundled driver. */
public record SnowflakeConfig(RemoteSettings settings) implements RemoteConfig {
  /** The logins that need no person at a browser, and the properties that each one needs. */
  private static final Map<String, List<String>> LOGINS =
      Map.of(
          "snowflake_jwt", List.of("user", "private_key_file|private_key_base64"),
          "programmatic_access_token", List.of("user", "token"),
          "oauth", List.of("token"),
          "oauth_client_credentials",
              List.of("oauthClientId", "oauthClientSecret", "oauthTokenRequestUrl"),
          "snowflake", List.of("user", "password|private_key_file|private_key_base64"));

  public SnowflakeConfig {
    if (!settings.url().startsWith("jdbc:snowflake://")) {
      throw new IllegalArgumentException(
          "url must look like jdbc:snowflake://account.snowflakecomputing.com");
    }
    SnowflakeConnector.check(settings);
    List<String> needed =
        LOGINS.get(settings.property("authenticator").orElse("snowflake").toLowerCase(Locale.ROOT));
    if (needed == null) {
      throw new IllegalArgumentException(
          "properties.authenticator must be one of " + new TreeSet<>(LOGINS.keySet()));
    }
    for (String choices : needed) {
      if (Arrays.stream(choices.split("\\|")).allMatch(key -> settings.property(key).isEmpty())) {
        throw new IllegalArgumentException(
            "properties must have " + choices.replace("|", " or ") + " for this authenticator");
      }
    }
  }

  @Override
  public Connector connector(InstantSource clock) {
    return new SnowflakeConnector(settings, new SnowflakeDriver(), clock);
  }
}
