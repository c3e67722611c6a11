package io.lakegate.server.config;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.agent.config.Policy;
import io.lakegate.routing.Rule;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A section that the API can replace. Its JSON is read by the code that reads the file, and fails
 * with a {@link ConfigException}.
 *
 * <p>A new version is read strictly: each name in it must be one that the file defines. A stored
 * one is not, so that removing a user or an engine never makes the other rules fall away.
 */
public enum EditableSection {
  ROUTING_RULES("routing-rules"),
  POLICIES("policies");

  /** YAML takes JSON, but for some characters that it needs escaped. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\x7F-\\x9F\\u2028\\u2029\\uFEFF\\uFFFE\\uFFFF\\p{Cs}]");

  private final String key;

  EditableSection(String key) {
    this.key = key;
  }

  public String key() {
    return key;
  }

  public JsonNode inFile(GatewayConfig config) {
    return this == ROUTING_RULES ? config.admin().routingRules() : config.admin().policies();
  }

  /** Reads a new version, and only refuses or not. */
  public void check(JsonNode document, GatewayConfig config) {
    if (this == ROUTING_RULES) {
      rules(document, config, true);
    } else {
      read(
          document,
          root -> {
            ConfigReader.checkScopes(root, config.lake().names());
            return MaintenanceReader.checked(root, config);
          });
    }
  }

  public static List<Rule> storedRules(JsonNode document, GatewayConfig config) {
    return rules(document, config, false);
  }

  public static Map<String, Policy> storedPolicies(JsonNode document) {
    return POLICIES.read(document, root -> MaintenanceReader.policies(root.section(POLICIES.key)));
  }

  private static List<Rule> rules(JsonNode document, GatewayConfig config, boolean strict) {
    RoutingReader reader =
        new RoutingReader(
            config.lake().names(),
            config.engines().stream().map(EngineConfig::name).toList(),
            config.endpoints().stream().map(GatewayConfig.Endpoint::name).toList(),
            config.security().users(),
            strict);
    return ROUTING_RULES.read(
        document,
        root -> {
          List<Rule> rules = reader.rules(root.sections(ROUTING_RULES.key));
          for (GatewayConfig.Endpoint endpoint : config.endpoints()) {
            RoutingReader.checkUnanalyzed(root, endpoint, config.engines(), rules);
          }
          return rules;
        });
  }

  private <T> T read(JsonNode document, Function<Section, T> reader) {
    if (this == ROUTING_RULES ? !document.isArray() : !document.isObject()) {
      throw new ConfigException(
          key
              + ": expected "
              + (this == ROUTING_RULES ? "a list of rules" : "an object of scopes"));
    }
    // A client's text must not read the server's environment.
    String literal = document.toString().replace("${", "$${");
    String json =
        UNPRINTABLE
            .matcher(literal)
            .replaceAll(
                match ->
                    Matcher.quoteReplacement(
                        String.format(Locale.ROOT, "\\u%04x", (int) match.group().charAt(0))));
    try {
      return reader.apply(
          Section.root(new ConfigSource("", key + ": " + json, Path.of(""), Map.of())));
    } catch (ConfigException e) {
      throw new ConfigException(String.valueOf(e.getMessage()).replaceFirst("^:(1:)? ", ""));
    }
  }
}
