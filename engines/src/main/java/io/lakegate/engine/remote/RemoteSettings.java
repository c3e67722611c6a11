package io.lakegate.engine.remote;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The settings of any engine behind a JDBC driver. Bad ones raise {@link IllegalArgumentException},
 * with a message that starts with the key.
 *
 * @param properties for the driver, under its own names
 * @param catalogs the engine's name for each of our catalogs that it can read
 * @param poolSize the most statements that run on the engine at once; more wait
 */
public record RemoteSettings(
    String name,
    String url,
    Map<String, String> properties,
    Map<String, String> catalogs,
    int poolSize) {

  private static final int MAX_POOL_SIZE = 1024;
  private static final Pattern SECRET =
      Pattern.compile("(?i).*(password|pwd|passcode|token|secret|key|credential|header).*");

  public RemoteSettings {
    properties = Map.copyOf(properties);
    catalogs = Map.copyOf(catalogs);
    if (!url.startsWith("jdbc:")) {
      throw new IllegalArgumentException("url must start with \"jdbc:\"");
    } else if (catalogs.isEmpty() || catalogs.values().stream().anyMatch(String::isBlank)) {
      throw new IllegalArgumentException(
          "catalogs must give the engine's name for at least one catalog, as in {prod: iceberg}");
    } else if (poolSize < 1 || poolSize > MAX_POOL_SIZE) {
      throw new IllegalArgumentException(
          "max-concurrent must be from 1 to " + MAX_POOL_SIZE + ", not " + poolSize);
    }
  }

  /** Whether a driver property of this name must stay out of logs and listings. */
  public static boolean isSecret(String property) {
    return SECRET.matcher(property).matches();
  }

  /** A driver property, from the properties or the URL's parameters, in any case. */
  public Optional<String> property(String key) {
    return allProperties()
        .filter(entry -> entry.getKey().equalsIgnoreCase(key))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  private Stream<Map.Entry<String, String>> allProperties() {
    Stream<Map.Entry<String, String>> inUrl =
        Arrays.stream(url.split("[?&;]"))
            .skip(1)
            .map(pair -> pair.split("=", 2))
            .filter(pair -> pair.length == 2)
            .map(pair -> Map.entry(pair[0], pair[1]));
    return Stream.concat(properties.entrySet().stream(), inUrl);
  }

  /** Refuses settings that give a property whose value the gateway's answers depend on. */
  public void checkNotSet(Collection<String> pinned) {
    for (String key : pinned) {
      if (property(key).isPresent()) {
        throw new IllegalArgumentException(
            "properties must leave out \"" + key + "\", which the gateway sets itself");
      }
    }
  }

  /** The properties for the driver, with a default for each that is not set. */
  public Properties driverProperties(Map<String, String> defaults) {
    Properties all = new Properties();
    all.putAll(properties);
    defaults.forEach(
        (key, value) -> {
          if (property(key).isEmpty()) {
            all.put(key, value);
          }
        });
    return all;
  }

  /** The values of the secret properties, longest first. */
  public List<String> secrets() {
    return allProperties()
        .filter(entry -> isSecret(entry.getKey()) && !entry.getValue().isEmpty())
        .map(Map.Entry::getValue)
        .sorted(Comparator.comparing(String::length).reversed())
        .toList();
  }

  /** A driver's message without the URL or any secret. */
  public String scrubbed(String text) {
    return secrets().stream()
        .reduce(text.replace(url, "<url>"), (clean, secret) -> clean.replace(secret, "***"));
  }

  @Override
  public String toString() {
    return "engine \"" + name + "\"";
  }
}
